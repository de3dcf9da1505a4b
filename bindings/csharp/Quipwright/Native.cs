#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Quipwright
{
    /// <summary>The C interface, as <c>quipwright.h</c> has it. Text goes as bytes, so no code page touches it.</summary>
    internal static class Native
    {
        private const string Library = "quipwright_c";
        private const CallingConvention C = CallingConvention.Cdecl;
        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        internal enum Status { Ok = 0, BadRules = 3, Refused = 4 }

        internal enum Kind : uint { Unset = 0, Flag = 1, Number = 2, Text = 5 }

        [StructLayout(LayoutKind.Sequential)]
        internal struct RawValue
        {
            internal Kind Kind;
            internal double Number;
            internal IntPtr Name;
            internal IntPtr Text;
        }

        internal static byte[] Utf8(string text, string argument)
        {
            if (text == null) throw new ArgumentNullException(argument);
            if (text.Contains('\0')) throw new ArgumentException("This text has a NUL character in it.", argument);
            return Bytes(text + "\0", argument);
        }

        internal static byte[] Bytes(string text, string argument)
        {
            try
            {
                return Strict.GetBytes(text ?? throw new ArgumentNullException(argument));
            }
            catch (EncoderFallbackException error)
            {
                throw new ArgumentException("This text has half of a surrogate pair in it.", argument, error);
            }
        }

        // When Mono's marshaller refuses a closed handle, it never lets go of the others in that call.
        internal static T Live<T>(T handle, string name) where T : Handle => handle.IsClosed ? throw new ObjectDisposedException(name) : handle;

        internal static string Read(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

        internal static string LastError() => Read(quip_last_error());

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new QuipException(LastError());
        }

        [DllImport(Library, CallingConvention = C)] private static extern IntPtr quip_last_error();
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_loader_new(out LoaderHandle loader);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_loader_add_path(LoaderHandle loader, byte[] path);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_loader_add_file(LoaderHandle loader, byte[] name, byte[] bytes, UIntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_loader_end_layer(LoaderHandle loader);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_loader_load(LoaderHandle loader, out RulebookHandle rulebook);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_loader_diagnostics(LoaderHandle loader, out IntPtr json);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_name_new(RulebookHandle rulebook, byte[] text, out NameHandle name);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_fact_new(RulebookHandle rulebook, byte[] key, out FactHandle fact);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_new(RulebookHandle rulebook, ulong seed, out WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_dispatch(WorldHandle world, byte[] request, out IntPtr reply);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_save(WorldHandle world, out IntPtr save);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_load(WorldHandle world, byte[] save, out IntPtr dropped);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_reload(WorldHandle world, RulebookHandle rulebook, out IntPtr dropped);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_set(WorldHandle world, NameHandle who, FactHandle fact, RawValue value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_get(WorldHandle world, NameHandle who, FactHandle fact, out RawValue value);
        [DllImport(Library, CallingConvention = C)] private static extern void quip_loader_free(IntPtr loader);
        [DllImport(Library, CallingConvention = C)] private static extern void quip_rulebook_free(IntPtr rulebook);
        [DllImport(Library, CallingConvention = C)] private static extern void quip_name_free(IntPtr name);
        [DllImport(Library, CallingConvention = C)] private static extern void quip_fact_free(IntPtr fact);
        [DllImport(Library, CallingConvention = C)] private static extern void quip_world_free(IntPtr world);

        internal abstract class Handle : SafeHandle
        {
            protected Handle() : base(IntPtr.Zero, true) { }

            public sealed override bool IsInvalid => handle == IntPtr.Zero;

            protected abstract void Free();

            protected sealed override bool ReleaseHandle()
            {
                Free();
                return true;
            }
        }

        internal sealed class LoaderHandle : Handle { protected override void Free() => quip_loader_free(handle); }

        internal sealed class RulebookHandle : Handle { protected override void Free() => quip_rulebook_free(handle); }

        internal sealed class FactHandle : Handle { protected override void Free() => quip_fact_free(handle); }

        internal sealed class WorldHandle : Handle { protected override void Free() => quip_world_free(handle); }

        internal sealed class NameHandle : Handle
        {
            internal static readonly NameHandle Nobody = new NameHandle();

            protected override void Free() => quip_name_free(handle);
        }
    }
}
