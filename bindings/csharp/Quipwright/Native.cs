#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Quipwright
{
    /// <summary>The C interface, as <c>quipwright.h</c> has it. Text goes as bytes, so no code page touches it.</summary>
    internal static class Native
    {
#if QUIPWRIGHT_STATIC || (!UNITY_EDITOR && (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL))
        // There, the library is linked into the game itself.
        private const string Library = "__Internal";
#else
        private const string Library = "quipwright_c";
#endif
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

            /// <summary>One of an array. `Marshal.PtrToStructure` would need code that is not made ahead of time.</summary>
            internal static RawValue At(IntPtr first, int index)
            {
                var at = first + (index * (16 + (2 * IntPtr.Size)));
                var number = BitConverter.Int64BitsToDouble(Marshal.ReadInt64(at, 8));
                return new RawValue { Kind = (Kind)Marshal.ReadInt32(at), Number = number, Text = Marshal.ReadIntPtr(at, 16 + IntPtr.Size) };
            }

            internal Value ToValue() => Kind switch
            {
                Kind.Flag => Number != 0,
                Kind.Number => Number,
                Kind.Text => Read(Text),
                _ => Value.Unset,
            };
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct RawEntry
        {
            internal IntPtr Fact;
            internal RawValue Value;
        }

        [UnmanagedFunctionPointer(C)]
        internal delegate IntPtr Function(IntPtr userData, IntPtr args, UIntPtr count, ref RawValue result);

        internal enum HappeningKind { Line = 1, LineEnded = 2, ConversationEnded = 7 }

        [StructLayout(LayoutKind.Sequential)]
        internal struct RawHappening
        {
            internal HappeningKind Kind;
            internal IntPtr Who;
            internal long Conversation;
            internal IntPtr Answer;
            internal IntPtr Line;
            internal IntPtr Reason;
            internal double Time;
            internal IntPtr Choices;
            internal UIntPtr ChoiceCount;
            internal double Timeout;
        }

        internal static byte[] Utf8(string text, string argument)
        {
            if (text == null) throw new ArgumentNullException(argument);
            RefuseNul(text, argument);
            return Bytes(text + "\0", argument);
        }

        /// <summary>Returns how many bytes it took, with its NUL.</summary>
        internal static int WriteUtf8(string text, string argument, byte[] bytes, int start)
        {
            RefuseNul(text, argument);
            try
            {
                var length = Strict.GetBytes(text, 0, text.Length, bytes, start);
                bytes[start + length] = 0;
                return length + 1;
            }
            catch (EncoderFallbackException error)
            {
                throw HalfAPair(argument, error);
            }
        }

        internal static byte[] Bytes(string text, string argument)
        {
            try
            {
                return Strict.GetBytes(text ?? throw new ArgumentNullException(argument));
            }
            catch (EncoderFallbackException error)
            {
                throw HalfAPair(argument, error);
            }
        }

        private static void RefuseNul(string text, string argument)
        {
            if (text.Contains('\0')) throw new ArgumentException("This text has a NUL character in it.", argument);
        }

        private static ArgumentException HalfAPair(string argument, Exception error) =>
            new ArgumentException("This text has half of a surrogate pair in it.", argument, error);

        // When Mono's marshaller refuses a closed handle, it never lets go of the others in that call.
        internal static T Live<T>(T handle, string name) where T : Handle => handle.IsClosed ? throw new ObjectDisposedException(name) : handle;

        internal static string Read(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

        internal static string? ReadOptional(IntPtr text) => text == IntPtr.Zero ? null : Read(text);

        /// <summary>Whether the text is this word of ASCII. It makes no string.</summary>
        internal static bool Is(IntPtr text, string word)
        {
            for (var at = 0; at < word.Length; at++)
            {
                if (Marshal.ReadByte(text, at) != word[at]) return false;
            }
            return Marshal.ReadByte(text, word.Length) == 0;
        }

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
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_set_function(WorldHandle world, byte[] name, Function function, IntPtr userData);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_dispatch(WorldHandle world, byte[] request, out IntPtr reply);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_save(WorldHandle world, out IntPtr save);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_load(WorldHandle world, byte[] save, out IntPtr dropped);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_reload(WorldHandle world, RulebookHandle rulebook, out IntPtr dropped);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_set(WorldHandle world, NameHandle who, FactHandle fact, RawValue value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_get(WorldHandle world, NameHandle who, FactHandle fact, out RawValue value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_set_by_text(WorldHandle world, IntPtr who, IntPtr fact, RawValue value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_respond_by_text(WorldHandle world, IntPtr on, IntPtr who, IntPtr from, [In] RawEntry[] facts, UIntPtr count, AnswerHandle answer);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_take_notes(WorldHandle world, out IntPtr json);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_world_tick(WorldHandle world, double seconds, UIntPtr mostSteps, TickHandle tick, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_tick_new(out TickHandle tick);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_tick_happening(TickHandle tick, UIntPtr index, out RawHappening happening);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_tick_json(TickHandle tick, UIntPtr index, out IntPtr json);
        [DllImport(Library, CallingConvention = C)] internal static extern double quip_tick_behind(TickHandle tick);
        [DllImport(Library, CallingConvention = C)] internal static extern Status quip_answer_new(out AnswerHandle answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_reason(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_rule(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_who(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_speaker(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_text(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_plain_text(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_line(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_audio(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_take(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_json(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_tag(IntPtr answer, UIntPtr index);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_cut_off(IntPtr answer, UIntPtr index);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_action(IntPtr answer, UIntPtr index);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr quip_answer_argument_name(IntPtr answer, UIntPtr index, UIntPtr argument);
        [DllImport(Library, CallingConvention = C)] internal static extern RawValue quip_answer_argument(IntPtr answer, UIntPtr index, IntPtr name);
        [DllImport(Library, CallingConvention = C)] internal static extern byte quip_answer_awaits_report(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern long quip_answer_conversation(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern double quip_answer_time(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] internal static extern double quip_answer_duration(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] private static extern void quip_answer_free(IntPtr answer);
        [DllImport(Library, CallingConvention = C)] private static extern void quip_tick_free(IntPtr tick);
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

        internal sealed class AnswerHandle : Handle { protected override void Free() => quip_answer_free(handle); }

        internal sealed class TickHandle : Handle { protected override void Free() => quip_tick_free(handle); }

        internal sealed class WorldHandle : Handle
        {
            /// <summary>They are kept here, since a handle lives through each call that is made with it.</summary>
            internal Dictionary<string, GameFunction> Functions { get; } = new Dictionary<string, GameFunction>();

            protected override void Free() => quip_world_free(handle);
        }

        internal sealed class NameHandle : Handle
        {
            internal static readonly NameHandle Nobody = new NameHandle();

            protected override void Free() => quip_name_free(handle);
        }
    }
}
