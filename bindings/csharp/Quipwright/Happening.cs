#nullable enable
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>Something that fell due in a tick. Switch on its type. A later version may add more.</summary>
    public class Happening
    {
        private Happening(Json json) => Who = json["who"].Text;

        /// <summary>The character that it is about.</summary>
        public string? Who { get; }

        internal static Happening Read(Json json) => json["kind"].Text switch
        {
            "line" => new Line(json),
            "choices" => new Offer(json),
            "timed_out" => new TimedOut(json),
            _ => new Happening(json),
        };

        /// <summary>A follow-up, the next step of a speech or a plan, or what a feeling or a norm leads to.</summary>
        public sealed class Line : Happening
        {
            internal Line(Json json) : base(json) => Answer = new Answer(json);

            /// <summary>What is said and done.</summary>
            public Answer Answer { get; }
        }

        /// <summary>A character has finished speaking, and waits for the player to choose.</summary>
        public sealed class Offer : Happening
        {
            internal Offer(Json json) : base(json) => Choices = json["choices"].List(choice => new Choice(choice));

            /// <summary>Those that apply.</summary>
            public IReadOnlyList<Choice> Choices { get; }
        }

        /// <summary>The player did not choose in time.</summary>
        public sealed class TimedOut : Happening
        {
            internal TimedOut(Json json) : base(json) => Chosen = json["chosen"].IsNull ? null : new Answer(json["chosen"]);

            /// <summary>The default choice, if one was taken.</summary>
            public Answer? Chosen { get; }
        }
    }
}
