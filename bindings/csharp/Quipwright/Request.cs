#nullable enable
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Quipwright
{
    /// <summary>Writes one request of the protocol.</summary>
    internal sealed class Request
    {
        private readonly StringBuilder json = new StringBuilder("{");

        internal Request(string op) => With("op", op);

        internal Request With(string key, Value value)
        {
            Key(key);
            Write(value);
            return this;
        }

        internal Request WithNames(string key, IEnumerable<string>? names)
        {
            if (names == null) return With(key, Value.Unset);
            Key(key);
            json.Append('[');
            foreach (var name in names)
            {
                Separate();
                Write(name);
            }
            json.Append(']');
            return this;
        }

        internal Request WithFacts(IEnumerable<KeyValuePair<string, Value>> facts)
        {
            Key("facts");
            json.Append('{');
            foreach (var fact in facts) With(fact.Key, fact.Value);
            json.Append('}');
            return this;
        }

        internal Request With(Query query) => With("on", query.On).With("who", query.Who).With("from", query.From).With("to", query.To).WithFacts(query.Facts);

        public override string ToString() => json + "}";

        private void Separate()
        {
            if (!"{[".Contains(json[json.Length - 1])) json.Append(',');
        }

        private void Key(string key)
        {
            Separate();
            Write(key);
            json.Append(':');
        }

        private void Write(Value value)
        {
            if (value.Text == null)
            {
                json.Append(value.IsSet ? value.ToString() : "null");
                return;
            }
            json.Append('"');
            foreach (var letter in value.Text)
            {
                if (letter < ' ' || letter == '"' || letter == '\\')
                {
                    json.Append("\\u").Append(((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    json.Append(letter);
                }
            }
            json.Append('"');
        }
    }
}
