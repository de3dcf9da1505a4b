#nullable enable
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>What a character says and does, or why it does not.</summary>
    public sealed class Answer
    {
        private readonly Json json;

        internal Answer(Json json)
        {
            this.json = json;
            (Actions, Tags, CutOff) = (json["do"].List(action => new GameAction(action)), json["tags"].Texts, json["cut_off"].Texts);
        }

        /// <summary>Whether no rule answered.</summary>
        public bool IsSilence => Rule == null;

        /// <summary>For a silence: <c>no_match</c>, <c>busy</c>, <c>muted</c> or <c>absent</c>.</summary>
        public string? Reason => json["reason"].Text;

        /// <summary>The id of the rule that won.</summary>
        public string? Rule => json["rule"].Text;

        /// <summary>The character who speaks.</summary>
        public string? Who => json["who"].Text;

        /// <summary>That character's name, for a subtitle.</summary>
        public string? Speaker => json["speaker"].Text;

        /// <summary>The words, with any markup as it was typed.</summary>
        public string? Text => json["say"].Text;

        /// <summary>The words with no markup.</summary>
        public string? PlainText => json["plain"].Text;

        /// <summary>Where in <see cref="PlainText"/> the markup applies.</summary>
        public IReadOnlyList<MarkupSpan> Spans => json["spans"].List(span => new MarkupSpan(span));

        /// <summary>The number of its conversation, or 0 if it is part of none.</summary>
        public long Conversation => (long)json["conversation"].Number;

        /// <summary>The id of the line.</summary>
        public string? Line => json["line"].Text;

        /// <summary>The key of its recording.</summary>
        public string? Audio => json["audio"].Text;

        /// <summary>When it starts, in seconds of game time.</summary>
        public double Time => json["time"].Number;

        /// <summary>How long it lasts, in seconds.</summary>
        public double Duration => json["duration"].Number;

        /// <summary>Whether its first action is a step of a plan, which waits for <see cref="World.Report"/>.</summary>
        public bool AwaitsReport => json["awaits_report"].IsTrue;

        /// <summary>What the game should do.</summary>
        public IReadOnlyList<GameAction> Actions { get; }

        /// <summary>The rule's tags, then the line's.</summary>
        public IReadOnlyList<string> Tags { get; }

        /// <summary>The characters whose lines it stops.</summary>
        public IReadOnlyList<string> CutOff { get; }
    }

    /// <summary>Something for the game to do.</summary>
    public sealed class GameAction
    {
        internal GameAction(Json json) => (Name, Arguments) = (json["action"].TextOrEmpty, json["args"].Values);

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
