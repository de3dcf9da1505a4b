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

        /// <summary>The words.</summary>
        public string? Text => json["say"].Text;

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

    /// <summary>An option that the player can pick.</summary>
    public sealed class Choice
    {
        internal Choice(Json json) => (Id, Text) = (json["id"].TextOrEmpty, json["text"].TextOrEmpty);

        /// <summary>What to give to <see cref="World.Choose"/>.</summary>
        public string Id { get; }

        /// <summary>The words to show.</summary>
        public string Text { get; }
    }
}
