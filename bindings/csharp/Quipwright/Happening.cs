#nullable enable
using System;
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>Something that fell due in a tick, or that has ended since the last one. Switch on its type. A later version may add more.</summary>
    public class Happening
    {
        private Happening(Json json) => (Who, Conversation) = (json["who"].Text, (long)json["conversation"].Number);

        private Happening(string? who, long conversation) => (Who, Conversation) = (who, conversation);

        /// <summary>The character that it is about.</summary>
        public string? Who { get; }

        /// <summary>The number of its conversation, or 0 if it has none.</summary>
        public long Conversation { get; }

        internal static Happening Read(Json json) => json["kind"].Text switch
        {
            "line" => new Line(new Answer(json)),
            "line_ended" => new LineEnded(json),
            "choices" => new Offer(json),
            "choices_changed" => new OfferChanged(json),
            "choices_closed" => new OfferClosed(json),
            "conversation_ended" => new ConversationEnded((long)json["conversation"].Number),
            "timed_out" => new TimedOut(json),
            _ => new Happening(json),
        };

        /// <summary>Copies one out of C. The rare kinds, which wait on the player, come as JSON.</summary>
        internal static Happening Read(Native.TickHandle tick, UIntPtr index)
        {
            Native.Check(Native.quip_tick_happening(tick, index, out var raw));
            switch (raw.Kind)
            {
                case Native.HappeningKind.Line: return new Line(Answer.Read(raw.Answer));
                case Native.HappeningKind.LineEnded: return new LineEnded(raw);
                case Native.HappeningKind.ConversationEnded: return new ConversationEnded(raw.Conversation);
                default:
                    Native.Check(Native.quip_tick_json(tick, index, out var json));
                    return Read(Json.Parse(Native.Read(json)));
            }
        }

        /// <summary>A follow-up, the next step of a speech or a plan, or what a feeling or a norm leads to.</summary>
        public sealed class Line : Happening
        {
            internal Line(Answer answer) : base(answer.Who, answer.Conversation) => Answer = answer;

            /// <summary>What is said and done.</summary>
            public Answer Answer { get; }
        }

        /// <summary>A character has finished speaking, and waits for the player to choose.</summary>
        public sealed class Offer : Happening
        {
            internal Offer(Json json) : base(json) =>
                (Choices, Timeout) = (json["choices"].List(choice => new Choice(choice)), json["timeout"].Value.Number);

            /// <summary>Those that are listed.</summary>
            public IReadOnlyList<Choice> Choices { get; }

            /// <summary>The seconds that the player has left, if there is a limit.</summary>
            public double? Timeout { get; }
        }

        /// <summary>The choices that are open are no longer as they were last given.</summary>
        public sealed class OfferChanged : Happening
        {
            internal OfferChanged(Json json) : base(json) => Choices = json["choices"].List(choice => new Choice(choice));

            /// <summary>All that are listed now.</summary>
            public IReadOnlyList<Choice> Choices { get; }
        }

        /// <summary>The choices that were open have closed.</summary>
        public sealed class OfferClosed : Happening
        {
            internal OfferClosed(Json json) : base(json) => Reason = json["reason"].TextOrEmpty;

            /// <summary><c>chosen</c>, <c>timed_out</c>, <c>none_left</c> or <c>cut_off</c>.</summary>
            public string Reason { get; }
        }

        /// <summary>A line that took time is over.</summary>
        public sealed class LineEnded : Happening
        {
            internal LineEnded(Json json) : base(json) =>
                (LineId, Reason, Time) = (json["line"].Text, json["reason"].TextOrEmpty, json["time"].Number);

            internal LineEnded(Native.RawHappening raw) : base(Native.ReadOptional(raw.Who), raw.Conversation) =>
                (LineId, Reason, Time) = (Native.ReadOptional(raw.Line), Native.Read(raw.Reason), raw.Time);

            /// <summary>The id of the line.</summary>
            public string? LineId { get; }

            /// <summary><c>finished</c> or <c>cut_off</c>.</summary>
            public string Reason { get; }

            /// <summary>When it ended, in seconds of game time.</summary>
            public double Time { get; }
        }

        /// <summary>Nothing more will come of an answer.</summary>
        public sealed class ConversationEnded : Happening
        {
            internal ConversationEnded(long conversation) : base(null, conversation)
            {
            }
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
