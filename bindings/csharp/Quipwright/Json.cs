#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Quipwright
{
    /// <summary>
    /// One value in a reply. .NET Standard has no JSON, and a package for it would clash with a Unity project's own.
    /// Only the engine's replies are read, so their form is taken on trust.
    /// </summary>
    internal readonly struct Json
    {
        private readonly object? content;

        private Json(object? content) => this.content = content;

        internal static Json Parse(string text)
        {
            var at = 0;
            return Read(text, ref at);
        }

        /// <summary>What is missing reads as null, and so as nothing, zero or false.</summary>
        internal Json this[string key] => content is Dictionary<string, Json> map && map.TryGetValue(key, out var value) ? value : default;

        internal bool IsNull => content == null;

        internal string? Text => content as string;

        internal string TextOrEmpty => Text ?? "";

        internal double Number => content as double? ?? 0;

        internal bool IsTrue => content as bool? ?? false;

        internal Value Value => content switch { bool flag => flag, double number => number, _ => (Value)Text };

        internal IReadOnlyList<T> List<T>(Func<Json, T> read) => (content as List<Json>)?.Select(read).ToArray() ?? Array.Empty<T>();

        internal IReadOnlyList<string> Texts => List(item => item.TextOrEmpty);

        /// <summary>Letter case never matters to the engine, so it does not in these keys.</summary>
        internal IReadOnlyDictionary<string, Value> Values
        {
            get
            {
                var values = new Dictionary<string, Value>(StringComparer.OrdinalIgnoreCase);
                if (content is Dictionary<string, Json> map)
                {
                    foreach (var entry in map) values[entry.Key] = entry.Value.Value;
                }
                return values;
            }
        }

        private static Json Read(string text, ref int at)
        {
            switch (text[at])
            {
                case '{':
                    var map = new Dictionary<string, Json>();
                    while (HasMore(text, ref at, '}'))
                    {
                        var key = ReadText(text, ref at);
                        at++;
                        map[key] = Read(text, ref at);
                    }
                    return new Json(map);
                case '[':
                    var list = new List<Json>();
                    while (HasMore(text, ref at, ']')) list.Add(Read(text, ref at));
                    return new Json(list);
                case '"':
                    return new Json(ReadText(text, ref at));
                default:
                    var start = at;
                    while (at < text.Length && !",]}".Contains(text[at])) at++;
                    return new Json(text[start] switch
                    {
                        'n' => null,
                        't' => true,
                        'f' => false,
                        _ => (object)double.Parse(text.AsSpan(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture),
                    });
            }
        }

        /// <summary>Steps over an opening bracket or a comma, or else to just past the end.</summary>
        private static bool HasMore(string text, ref int at, char end)
        {
            if (text[at++] == end) return false;
            if (text[at] != end) return true;
            at++;
            return false;
        }

        private static string ReadText(string text, ref int at)
        {
            var read = new StringBuilder();
            for (at++; text[at] != '"'; at++)
            {
                if (text[at] != '\\')
                {
                    read.Append(text[at]);
                }
                else if (text[++at] == 'u')
                {
                    read.Append((char)int.Parse(text.AsSpan(at + 1, 4), NumberStyles.HexNumber, CultureInfo.InvariantCulture));
                    at += 4;
                }
                else
                {
                    read.Append(text[at] switch { 'b' => '\b', 'f' => '\f', 'n' => '\n', 'r' => '\r', 't' => '\t', var other => other });
                }
            }
            at++;
            return read.ToString();
        }
    }
}
