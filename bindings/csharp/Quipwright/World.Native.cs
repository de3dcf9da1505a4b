#nullable enable
using System;
using System.Collections.Generic;

namespace Quipwright
{
    // The calls that cross into C. Each holds the lock until it has copied the text that the world lent it.
    public sealed partial class World : IDisposable
    {
        private readonly Native.WorldHandle handle;

        /// <summary>The same calls with the same seed give the same results, in every language.</summary>
        public World(Rulebook rulebook, ulong seed)
        {
            Native.Check(Native.quip_world_new((rulebook ?? throw new ArgumentNullException(nameof(rulebook))).Handle, seed, out handle));
            Native.Check(Native.quip_answer_new(out answer));
            Native.Check(Native.quip_tick_new(out tick));
        }

        /// <summary>Reads a fact by handle, or its default.</summary>
        public Value Get(Name? who, Fact fact)
        {
            lock (handle)
            {
                Native.Check(Native.quip_world_get(handle, who?.Handle ?? Native.NameHandle.Nobody, fact.Handle, out var raw));
                return raw.ToValue();
            }
        }

        /// <summary>
        /// Gives the function for a fact that the rules declare with <c>set_by: function</c>. For a character's fact, its first
        /// argument is that character. An exception in it goes to <see cref="Faulted"/>.
        /// </summary>
        public void SetFunction(string name, Func<Value[], Value> function)
        {
            var own = new GameFunction(function ?? throw new ArgumentNullException(nameof(function)));
            lock (handle)
            {
                Native.Check(Native.quip_world_set_function(handle, Native.Utf8(name, nameof(name)), GameFunction.Entry, own.UserData));
                handle.Functions[name] = own;
            }
        }

        /// <summary>All that has changed since the world began.</summary>
        public string Save()
        {
            lock (handle) return Lent(Native.quip_world_save(handle, out var save), save);
        }

        /// <summary>Replaces the state with a save from any language, and gives what no longer fits the rules.</summary>
        public IReadOnlyList<string> Load(string save)
        {
            lock (handle) return Json.Parse(Lent(Native.quip_world_load(handle, Native.Utf8(save, nameof(save)), out var dropped), dropped)).Texts;
        }

        /// <summary>Goes on with other rules, as if saved and loaded.</summary>
        public IReadOnlyList<string> Reload(Rulebook rulebook)
        {
            lock (handle) return Json.Parse(Lent(Native.quip_world_reload(handle, rulebook.Handle, out var dropped), dropped)).Texts;
        }

        /// <summary>Answers one line of the JSON protocol, which reaches all of the engine. A bad request gets the protocol's error.</summary>
        public string Dispatch(string request)
        {
            lock (handle)
            {
                var status = Native.quip_world_dispatch(handle, Native.Utf8(request, nameof(request)), out var reply);
                return Lent(status == Native.Status.Refused && reply != IntPtr.Zero ? Native.Status.Ok : status, reply);
            }
        }

        /// <inheritdoc/>
        public void Dispose()
        {
            lock (handle)
            {
                handle.Dispose();
                answer.Dispose();
                tick.Dispose();
            }
        }

        private static string Lent(Native.Status status, IntPtr text)
        {
            Native.Check(status);
            return Native.Read(text);
        }
    }
}
