#nullable enable
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>All that has started and has yet to end.</summary>
    public sealed class UnderWay
    {
        internal UnderWay(Json json)
        {
            Lines = json["lines"].List(line => new Answer(line));
            Offers = json["offers"].List(offer => new Happening.Offer(offer));
            Steps = json["steps"].List(step => new PlanStep(step));
        }

        /// <summary>The lines that are being said, each with the time at which it began.</summary>
        public IReadOnlyList<Answer> Lines { get; }

        /// <summary>The choices that are open.</summary>
        public IReadOnlyList<Happening.Offer> Offers { get; }

        /// <summary>The steps of plans that characters are carrying out.</summary>
        public IReadOnlyList<PlanStep> Steps { get; }
    }

    /// <summary>An action that a character has begun as a step of a plan.</summary>
    public sealed class PlanStep
    {
        internal PlanStep(Json json) => (Who, Action, AwaitsReport) = (json["who"].TextOrEmpty, new GameAction(json), json["awaits_report"].IsTrue);

        /// <summary>Who is doing it.</summary>
        public string Who { get; }

        /// <summary>The action, with its arguments.</summary>
        public GameAction Action { get; }

        /// <summary>Whether the plan waits for <see cref="World.Report"/>.</summary>
        public bool AwaitsReport { get; }
    }

    /// <summary>A member of the cast.</summary>
    public sealed class CastMember
    {
        internal CastMember(Json json) =>
            (Who, Name, Kind, IsPresent) = (json["who"].TextOrEmpty, json["name"].TextOrEmpty, json["kind"].Text, json["present"].IsTrue);

        /// <summary>What the rules call it.</summary>
        public string Who { get; }

        /// <summary>What a line shows for it.</summary>
        public string Name { get; }

        /// <summary>Its kind, if it has one.</summary>
        public string? Kind { get; }

        /// <summary>Whether it is present.</summary>
        public bool IsPresent { get; }
    }
}
