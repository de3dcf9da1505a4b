#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Quipwright
{
    /// <summary>Lends C the strings of one call as UTF-8, in an array that the next call uses again.</summary>
    internal sealed class PinnedText : IDisposable
    {
        private byte[] bytes = new byte[256];
        private int used;
        private GCHandle pin;

        /// <summary>The most room that a string can take, with its NUL.</summary>
        internal static int RoomFor(string? text) => text == null ? 0 : (3 * text.Length) + 1;

        /// <summary>Pins this much room, until <see cref="Dispose"/>.</summary>
        internal PinnedText Open(int room)
        {
            if (pin.IsAllocated) throw new QuipException("a function cannot call the world that is asking it");
            if (bytes.Length < room) bytes = new byte[2 * room];
            (used, pin) = (0, GCHandle.Alloc(bytes, GCHandleType.Pinned));
            return this;
        }

        internal IntPtr Add(string? text, string argument)
        {
            if (text == null) return IntPtr.Zero;
            var start = used;
            used += Native.WriteUtf8(text, argument, bytes, start);
            return pin.AddrOfPinnedObject() + start;
        }

        internal Native.RawValue Add(Value value) =>
            new Native.RawValue { Kind = value.Kind, Number = value.RawNumber, Text = Add(value.Text, nameof(value)) };

        public void Dispose() => pin.Free();
    }
}
