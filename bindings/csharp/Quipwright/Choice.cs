#nullable enable
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>An option that the player can pick.</summary>
    public sealed class Choice
    {
        private readonly Json json;

        internal Choice(Json json) => this.json = json;

        /// <summary>What to give to <see cref="World.Choose"/>.</summary>
        public string Id => json["id"].TextOrEmpty;

        /// <summary>The words to show, with any markup as it was typed.</summary>
        public string Text => json["text"].TextOrEmpty;

        /// <summary>The words with no markup.</summary>
        public string PlainText => json["plain"].TextOrEmpty;

        /// <summary>Where in <see cref="PlainText"/> the markup applies.</summary>
        public IReadOnlyList<MarkupSpan> Spans => json["spans"].List(span => new MarkupSpan(span));

        /// <summary>False for one that is shown but cannot be taken.</summary>
        public bool IsAvailable => json["available"].IsTrue;

        /// <summary>Whether the player has taken it before.</summary>
        public bool WasTaken => json["taken"].IsTrue;

        /// <summary>Its own tags.</summary>
        public IReadOnlyList<string> Tags => json["tags"].Texts;
    }
}
