#nullable enable
using System;
using System.Collections.Generic;

namespace Quipwright
{
    // The calls that a game makes in every frame. They use no JSON, and make nothing but what they return.
    public sealed partial class World
    {
        private readonly PinnedText pinned = new PinnedText();
        private readonly Native.AnswerHandle answer;
        private readonly Native.TickHandle tick;
        private Native.RawEntry[] entries = new Native.RawEntry[16];

        /// <summary>How many seconds the oldest thing that the last <see cref="Tick"/> put off has waited. If this keeps growing, its cap is too low.</summary>
        public double Behind { get; private set; }

        /// <summary>Sets a fact until it is set again. With no <paramref name="who"/>, it is the world's.</summary>
        public void Set(string? who, string fact, Value value)
        {
            if (fact == null) throw new ArgumentNullException(nameof(fact));
            // Only the protocol works out whose a bare name is.
            if (who == null && !fact.StartsWith("world.", StringComparison.Ordinal))
            {
                Set(who, new[] { new KeyValuePair<string, Value>(fact, value) });
                return;
            }
            ThrowWhatHandlersThrew();
            lock (handle)
            {
                using var text = pinned.Open(PinnedText.RoomFor(who) + PinnedText.RoomFor(fact) + PinnedText.RoomFor(value.Text));
                Native.Check(Native.quip_world_set_by_text(handle, text.Add(who, nameof(who)), text.Add(fact, nameof(fact)), text.Add(value)));
            }
            Announce(TakeNotes());
        }

        /// <summary>Sets a fact by handle, which is faster.</summary>
        public void Set(Name? who, Fact fact, Value value)
        {
            lock (handle)
            {
                using var text = pinned.Open(PinnedText.RoomFor(value.Text));
                Native.Check(Native.quip_world_set(handle, who?.Handle ?? Native.NameHandle.Nobody, fact.Handle, text.Add(value)));
            }
        }

        /// <summary>What the rule that fits best says and does. What follows from it comes from <see cref="Tick"/>.</summary>
        public Answer Respond(Query query)
        {
            ThrowWhatHandlersThrew();
            Answer result;
            lock (handle)
            {
                using var text = pinned.Open(query.Room());
                var count = WriteEntries(query, text);
                var (on, who, from) = (text.Add(query.On, nameof(query)), text.Add(query.Who, nameof(query)), text.Add(query.From, nameof(query)));
                Native.Check(Native.quip_world_respond_by_text(handle, on, who, from, entries, (UIntPtr)count, answer));
                result = Answer.Read(answer.DangerousGetHandle());
            }
            Announce(TakeNotes());
            return result;
        }

        /// <summary>Moves time on, and gives what fell due, in order. <paramref name="mostSteps"/> caps the work, and the rest happens late.</summary>
        public IReadOnlyList<Happening> Tick(double seconds, int? mostSteps = null)
        {
            if (!double.IsFinite(seconds)) throw new ArgumentOutOfRangeException(nameof(seconds), "A number has to be finite.");
            if (mostSteps < 0) throw new QuipException("`mostSteps` is below zero");
            ThrowWhatHandlersThrew();
            Happening[] happenings;
            lock (handle)
            {
                var cap = mostSteps is int most ? (uint)most : uint.MaxValue;
                Native.Check(Native.quip_world_tick(handle, seconds, (UIntPtr)cap, tick, out var count));
                Behind = Native.quip_tick_behind(tick);
                happenings = count == UIntPtr.Zero ? Array.Empty<Happening>() : new Happening[(int)count];
                for (var index = 0; index < happenings.Length; index++) happenings[index] = Happening.Read(tick, (UIntPtr)index);
            }
            Announce(TakeNotes());
            return happenings;
        }

        private int WriteEntries(Query query, PinnedText text)
        {
            if (entries.Length <= query.OwnFacts.Count) entries = new Native.RawEntry[2 * query.OwnFacts.Count];
            var count = 0;
            if (query.To != null) entries[count++] = new Native.RawEntry { Fact = text.Add("to", nameof(query)), Value = text.Add(query.To) };
            foreach (var fact in query.OwnFacts)
            {
                entries[count++] = new Native.RawEntry { Fact = text.Add(fact.Key, nameof(query)), Value = text.Add(fact.Value) };
            }
            return count;
        }

        private Json TakeNotes()
        {
            lock (handle)
            {
                Native.Check(Native.quip_world_take_notes(handle, out var notes));
                return notes == IntPtr.Zero || (Faulted == null && Noted == null) ? default : Json.Parse(Native.Read(notes));
            }
        }
    }
}
