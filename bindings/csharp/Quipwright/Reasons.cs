#nullable enable
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>The rules that competed for a query.</summary>
    public sealed class Explanation
    {
        internal Explanation(Json json)
        {
            IReadOnlyList<Verdict> Verdicts(string key) => json[key].List(verdict => new Verdict(verdict));
            (Best, RunnersUp, NearMisses, Obstacle) = (Verdicts("best"), Verdicts("runners_up"), Verdicts("near_misses"), json["obstacle"].Text);
        }

        /// <summary>The winner, and any that tie with it.</summary>
        public IReadOnlyList<Verdict> Best { get; }

        /// <summary>Those that match, but lose.</summary>
        public IReadOnlyList<Verdict> RunnersUp { get; }

        /// <summary>Those that nearly match.</summary>
        public IReadOnlyList<Verdict> NearMisses { get; }

        /// <summary>What would keep the speaker from answering, such as being busy.</summary>
        public string? Obstacle { get; }
    }

    /// <summary>How one rule fared against a query.</summary>
    public sealed class Verdict
    {
        internal Verdict(Json json) =>
            (Rule, Outcome, Reason, Because) = (json["rule"].TextOrEmpty, json["outcome"].TextOrEmpty, json["reason"].TextOrEmpty, json["because"].TextOrEmpty);

        /// <summary>Its id.</summary>
        public string Rule { get; }

        /// <summary><c>best</c>, <c>beaten</c>, <c>out</c> or <c>failed</c>.</summary>
        public string Outcome { get; }

        /// <summary>Why, for a program, such as <c>plays</c>, <c>resting</c> or <c>silence</c>.</summary>
        public string Reason { get; }

        /// <summary>Why, for a writer.</summary>
        public string Because { get; }
    }

    /// <summary>One thing that went on in a mind.</summary>
    public sealed class Trace
    {
        private readonly Json json;

        internal Trace(Json json) => (this.json, Rules) = (json, json["rules"].Texts);

        /// <summary>In seconds of game time.</summary>
        public double Time => json["time"].Number;

        /// <summary>The event that it goes back to.</summary>
        public string? Event => json["event"].Text;

        /// <summary>The doer of that event.</summary>
        public string? From => json["from"].Text;

        /// <summary>The rule that did it, after the one that led to that.</summary>
        public IReadOnlyList<string> Rules { get; }

        /// <summary>What happened, such as <c>felt</c> or <c>chose</c>.</summary>
        public string What => json["what"].TextOrEmpty;

        /// <summary>The fact, the emotion or the option, such as <c>anger(bob)</c>.</summary>
        public string Subject => json["subject"].TextOrEmpty;

        /// <summary>Its intensity, worth or new value.</summary>
        public Value Value => json["value"].Value;
    }

    /// <summary>What a character would do about a goal.</summary>
    public sealed class Plan
    {
        internal Plan(Json json) => (Steps, Cost, OutOfReach) = (json["steps"].Texts, json["cost"].Number, json["out_of_reach"].Texts);

        /// <summary>Actions with their arguments, such as <c>walk_to(bar)</c>.</summary>
        public IReadOnlyList<string> Steps { get; }

        /// <summary>The sum of their costs.</summary>
        public double Cost { get; }

        /// <summary>Each part of the goal that could not be reached.</summary>
        public IReadOnlyList<string> OutOfReach { get; }
    }

    /// <summary>How much a character wishes for a goal.</summary>
    public sealed class Intent
    {
        internal Intent(Json json) => (Who, Wish, Weight) = (json["who"].TextOrEmpty, json["wish"].TextOrEmpty, json["weight"].Number);

        /// <summary>Whose wish it is.</summary>
        public string Who { get; }

        /// <summary>The goal with its arguments, such as <c>get_closer(bob)</c>.</summary>
        public string Wish { get; }

        /// <summary>The sum of the influences on it.</summary>
        public double Weight { get; }
    }
}
