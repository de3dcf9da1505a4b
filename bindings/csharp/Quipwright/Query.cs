#nullable enable
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>The question that a game asks.</summary>
    public sealed class Query
    {
        /// <summary>Each part is optional.</summary>
        public Query(string? on = null, string? who = null, string? from = null, string? to = null) => (On, Who, From, To) = (on, who, from, to);

        /// <summary>The event.</summary>
        public string? On { get; set; }

        /// <summary>Who would speak.</summary>
        public string? Who { get; set; }

        /// <summary>Who prompted it.</summary>
        public string? From { get; set; }

        /// <summary>Who is spoken to.</summary>
        public string? To { get; set; }

        /// <summary>Facts for this query alone.</summary>
        public IDictionary<string, Value> Facts => OwnFacts;

        /// <summary>The same, as a type that can be gone through with no garbage.</summary>
        internal Dictionary<string, Value> OwnFacts { get; } = new Dictionary<string, Value>();

        /// <summary>The most room that all its text can take in UTF-8.</summary>
        internal int Room()
        {
            var room = PinnedText.RoomFor(On) + PinnedText.RoomFor(Who) + PinnedText.RoomFor(From) + PinnedText.RoomFor("to") + PinnedText.RoomFor(To);
            foreach (var fact in OwnFacts) room += PinnedText.RoomFor(fact.Key) + PinnedText.RoomFor(fact.Value.Text);
            return room;
        }
    }

    /// <summary>Something that has happened, for minds to take in.</summary>
    public sealed class GameEvent
    {
        /// <summary>What happened, who did it, and to whom.</summary>
        public GameEvent(string on, string? from = null, string? to = null)
        {
            (On, From) = (on, from);
            if (to != null) To.Add(to);
        }

        /// <summary>The event.</summary>
        public string On { get; set; }

        /// <summary>Who did it.</summary>
        public string? From { get; set; }

        /// <summary>Whom it was done to.</summary>
        public IList<string> To { get; } = new List<string>();

        /// <summary>Who else notices. With null, everyone in earshot does.</summary>
        public IEnumerable<string>? Witnesses { get; set; }

        /// <summary>Facts about it.</summary>
        public IDictionary<string, Value> Facts { get; } = new Dictionary<string, Value>();
    }
}
