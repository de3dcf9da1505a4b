#nullable enable
using System;
using System.Globalization;

namespace Quipwright
{
    /// <summary>What a fact holds: a flag, a number, text or nothing. Each of those converts to it.</summary>
    public readonly struct Value : IEquatable<Value>
    {
        private static readonly double[] Scales = { 1, 1e2, 1e4, 1e6 };

        private Value(Native.Kind kind, double number, string? text) => (Kind, RawNumber, Text) = (kind, number, text);

        /// <summary>No value. Setting a fact to this unsets it.</summary>
        public static Value Unset => default;

        /// <summary>Whether there is a value.</summary>
        public bool IsSet => Kind != Native.Kind.Unset;

        /// <summary>The flag, if it is one.</summary>
        public bool? Flag => Kind == Native.Kind.Flag ? RawNumber != 0 : (bool?)null;

        /// <summary>The number, if it is one.</summary>
        public double? Number => Kind == Native.Kind.Number ? RawNumber : (double?)null;

        /// <summary>The text or the name of a character, if it is one.</summary>
        public string? Text { get; }

        internal Native.Kind Kind { get; }

        internal double RawNumber { get; }

        /// <summary>A flag.</summary>
        public static implicit operator Value(bool flag) => new Value(Native.Kind.Flag, flag ? 1 : 0, null);

        /// <summary>A whole number.</summary>
        public static implicit operator Value(long number) => (double)number;

        /// <summary>A number, which has to be finite.</summary>
        public static implicit operator Value(double number) =>
            double.IsFinite(number) ? new Value(Native.Kind.Number, number, null) : throw new ArgumentOutOfRangeException(nameof(number), "A number has to be finite.");

        /// <summary>The short decimal that it stands for, where there is one, so that 0.3f passes <c>x &lt;= 0.3</c>.</summary>
        public static implicit operator Value(float number)
        {
            foreach (var scale in Scales)
            {
                var rounded = Math.Round(number * scale, MidpointRounding.AwayFromZero) / scale;
                if ((float)rounded == number) return rounded;
            }
            return (double)number;
        }

        /// <summary>Text, or no value for null.</summary>
        public static implicit operator Value(string? text) => text == null ? default : new Value(Native.Kind.Text, 0, text);

        /// <summary>Whether they are of one kind, and exactly equal.</summary>
        public static bool operator ==(Value one, Value other) => one.Equals(other);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Value one, Value other) => !one.Equals(other);

        /// <inheritdoc/>
        public bool Equals(Value other) => Kind == other.Kind && RawNumber == other.RawNumber && Text == other.Text;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Value other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Kind, RawNumber, Text);

        /// <summary>As a rule file would have it, in every culture. It is empty for no value.</summary>
        public override string ToString() => Kind switch
        {
            Native.Kind.Flag => RawNumber != 0 ? "true" : "false",
            Native.Kind.Number => Exactly(RawNumber),
            _ => Text ?? "",
        };

        /// <summary>Mono's own format for a round trip can lose the last digit.</summary>
        private static string Exactly(double number)
        {
            var brief = number.ToString("G15", CultureInfo.InvariantCulture);
            var isExact = double.TryParse(brief, NumberStyles.Float, CultureInfo.InvariantCulture, out var read) && read == number;
            return isExact ? brief : number.ToString("G17", CultureInfo.InvariantCulture);
        }
    }
}
