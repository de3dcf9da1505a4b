#nullable enable
using System;
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>What a character says and does, or why it does not.</summary>
    public sealed class Answer
    {
        /// <summary>These are shared, so that a silence makes no garbage.</summary>
        private static readonly Answer[] Silences = Array.ConvertAll(new[] { "no_match", "busy", "muted", "absent", "out_of_earshot" }, reason => new Answer(reason));

        internal Answer(Json json)
        {
            (Reason, Rule, Who, Speaker) = (json["reason"].Text, json["rule"].Text, json["who"].Text, json["speaker"].Text);
            (Text, PlainText, Line, Audio) = (json["say"].Text, json["plain"].Text, json["line"].Text, json["audio"].Text);
            (Conversation, Time, Duration) = ((long)json["conversation"].Number, json["time"].Number, json["duration"].Number);
            (AwaitsReport, Spans, Take) = (json["awaits_report"].IsTrue, SpansOf(json), json["take"].Text);
            (Actions, Tags, CutOff) = (json["do"].List(action => new GameAction(action)), json["tags"].Texts, json["cut_off"].Texts);
        }

        private Answer(string reason) => Reason = reason;

        private Answer(IntPtr answer)
        {
            Rule = Native.ReadOptional(Native.quip_answer_rule(answer));
            Who = Native.ReadOptional(Native.quip_answer_who(answer));
            Speaker = Native.ReadOptional(Native.quip_answer_speaker(answer));
            Line = Native.ReadOptional(Native.quip_answer_line(answer));
            Audio = Native.ReadOptional(Native.quip_answer_audio(answer));
            Take = Native.ReadOptional(Native.quip_answer_take(answer));
            (Conversation, AwaitsReport) = (Native.quip_answer_conversation(answer), Native.quip_answer_awaits_report(answer) != 0);
            (Time, Duration) = (Native.quip_answer_time(answer), Native.quip_answer_duration(answer));

            // C lends equal texts at one address, so these differ only for a line with markup.
            var (text, plain) = (Native.quip_answer_text(answer), Native.quip_answer_plain_text(answer));
            Text = Native.ReadOptional(text);
            PlainText = plain == text ? Text : Native.ReadOptional(plain);
            if (plain != text) Spans = SpansOf(Json.Parse(Native.Read(Native.quip_answer_json(answer))));

            // Unlike a method group, a lambda that captures nothing is made only once.
            Tags = All(answer, (own, at) => Native.quip_answer_tag(own, at), (own, at, tag) => tag);
            CutOff = All(answer, (own, at) => Native.quip_answer_cut_off(own, at), (own, at, who) => who);
            Actions = All(answer, (own, at) => Native.quip_answer_action(own, at), (own, at, name) => new GameAction(name, own, at));
        }

        /// <summary>Whether no rule answered.</summary>
        public bool IsSilence => Rule == null;

        /// <summary>For a silence: <c>no_match</c>, <c>busy</c>, <c>muted</c>, <c>absent</c> or <c>out_of_earshot</c>.</summary>
        public string? Reason { get; }

        /// <summary>The id of the rule that won.</summary>
        public string? Rule { get; }

        /// <summary>The character who speaks.</summary>
        public string? Who { get; }

        /// <summary>That character's name, for a subtitle.</summary>
        public string? Speaker { get; }

        /// <summary>The words, with any markup as it was typed.</summary>
        public string? Text { get; }

        /// <summary>The words with no markup.</summary>
        public string? PlainText { get; }

        /// <summary>Where in <see cref="PlainText"/> the markup applies.</summary>
        public IReadOnlyList<MarkupSpan> Spans { get; } = Array.Empty<MarkupSpan>();

        /// <summary>The number of its conversation, or 0 if it is part of none.</summary>
        public long Conversation { get; }

        /// <summary>The id of the line.</summary>
        public string? Line { get; }

        /// <summary>The key of its recording.</summary>
        public string? Audio { get; }

        /// <summary>For a line with a plural or other wordings, the key of the recording of just these words. Play that if there is one.</summary>
        public string? Take { get; }

        /// <summary>When it starts, in seconds of game time.</summary>
        public double Time { get; }

        /// <summary>How long it lasts, in seconds.</summary>
        public double Duration { get; }

        /// <summary>Whether its first action is a step of a plan, which waits for <see cref="World.Report"/>.</summary>
        public bool AwaitsReport { get; }

        /// <summary>What the game should do.</summary>
        public IReadOnlyList<GameAction> Actions { get; } = Array.Empty<GameAction>();

        /// <summary>The rule's tags, then the line's.</summary>
        public IReadOnlyList<string> Tags { get; } = Array.Empty<string>();

        /// <summary>The characters whose lines it stops.</summary>
        public IReadOnlyList<string> CutOff { get; } = Array.Empty<string>();

        /// <summary>Copies an answer out of C.</summary>
        internal static Answer Read(IntPtr answer)
        {
            var reason = Native.quip_answer_reason(answer);
            if (reason == IntPtr.Zero) return new Answer(answer);
            foreach (var silence in Silences)
            {
                if (Native.Is(reason, silence.Reason!)) return silence;
            }
            return new Answer(Native.Read(reason));
        }

        private static IReadOnlyList<MarkupSpan> SpansOf(Json line) => line["spans"].List(span => new MarkupSpan(span));

        /// <summary>The items of a list that C gives one at a time, with null after the last.</summary>
        private static T[] All<T>(IntPtr answer, Func<IntPtr, UIntPtr, IntPtr> nameAt, Func<IntPtr, UIntPtr, string, T> read)
        {
            var count = 0;
            while (nameAt(answer, (UIntPtr)count) != IntPtr.Zero) count++;
            var items = count == 0 ? Array.Empty<T>() : new T[count];
            for (var at = 0; at < count; at++) items[at] = read(answer, (UIntPtr)at, Native.Read(nameAt(answer, (UIntPtr)at)));
            return items;
        }
    }

    /// <summary>Something for the game to do.</summary>
    public sealed class GameAction
    {
        internal GameAction(Json json) => (Name, Arguments) = (json["action"].TextOrEmpty, json["args"].Values);

        internal GameAction(string name, IntPtr answer, UIntPtr index)
        {
            var arguments = new Dictionary<string, Value>(StringComparer.OrdinalIgnoreCase);
            IntPtr key;
            for (var at = 0; (key = Native.quip_answer_argument_name(answer, index, (UIntPtr)at)) != IntPtr.Zero; at++)
            {
                arguments[Native.Read(key)] = Native.quip_answer_argument(answer, index, key).ToValue();
            }
            (Name, Arguments) = (name, arguments);
        }

        /// <summary>Its name, as the rule spells it.</summary>
        public string Name { get; }

        /// <summary>Its arguments. One whose fact has no value is left out.</summary>
        public IReadOnlyDictionary<string, Value> Arguments { get; }
    }

    /// <summary>A stretch of plain text that markup applies to. For a mark such as a pause, it is empty.</summary>
    public sealed class MarkupSpan
    {
        private readonly Json json;

        internal MarkupSpan(Json json) => this.json = json;

        /// <summary>The tag's name, such as <c>b</c>.</summary>
        public string Name => json["name"].TextOrEmpty;

        /// <summary>What follows an equals sign straight after the name.</summary>
        public string? Value => json["value"].Text;

        /// <summary>Its other keys, whose values are all text.</summary>
        public IReadOnlyDictionary<string, Value> Attributes => json["attributes"].Values;

        /// <summary>Where it starts, as <see cref="string.Substring(int, int)"/> counts.</summary>
        public int Start => (int)json["start_utf16"].Number;

        /// <summary>How long it is, in the same.</summary>
        public int Length => (int)json["end_utf16"].Number - Start;
    }
}
