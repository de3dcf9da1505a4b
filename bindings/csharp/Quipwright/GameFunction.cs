#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Quipwright
{
    /// <summary>One of the game's functions, as C calls it.</summary>
    internal sealed class GameFunction
    {
        // A runtime that compiles ahead of time can give C only a static method.
        internal static readonly Native.Function Entry = Call;

        private readonly Func<Value[], Value> function;
        private GCHandle self;
        private IntPtr lentText;

        internal GameFunction(Func<Value[], Value> function)
        {
            this.function = function;
            // It is weak, so that a function which refers to its world does not keep that alive.
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        ~GameFunction()
        {
            self.Free();
            Marshal.FreeCoTaskMem(lentText);
        }

        internal IntPtr UserData => GCHandle.ToIntPtr(self);

        [MonoPInvokeCallback(typeof(Native.Function))]
        private static IntPtr Call(IntPtr userData, IntPtr args, UIntPtr count, ref Native.RawValue result)
        {
            // Its world keeps it alive for as long as C can call it.
            var own = (GameFunction)GCHandle.FromIntPtr(userData).Target!;
            try
            {
                var values = new Value[(int)count];
                for (var index = 0; index < values.Length; index++) values[index] = Native.RawValue.At(args, index).ToValue();
                var answer = own.function(values);
                result = new Native.RawValue { Kind = answer.Kind, Number = answer.RawNumber, Text = own.Lend(answer.Text) };
                return IntPtr.Zero;
            }
            catch (Exception error)
            {
                return own.Lend($"{error.GetType().Name}: {error.Message}");
            }
        }

        /// <summary>Text that lasts until the next is lent.</summary>
        private IntPtr Lend(string? text)
        {
            Marshal.FreeCoTaskMem(lentText);
            lentText = text == null ? IntPtr.Zero : Marshal.StringToCoTaskMemUTF8(text);
            return lentText;
        }
    }

    /// <summary>Mono and IL2CPP know this by its name, and make the method callable from C ahead of time.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) => Signature = signature;

        public Type Signature { get; }
    }
}
