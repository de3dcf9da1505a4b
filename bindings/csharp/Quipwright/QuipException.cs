#nullable enable
using System;
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>The engine refused a call, which changed nothing.</summary>
    public sealed class QuipException : Exception
    {
        internal QuipException(string message, IReadOnlyList<Diagnostic>? diagnostics = null) : base(message) =>
            Diagnostics = diagnostics ?? Array.Empty<Diagnostic>();

        /// <summary>For rules that did not load, each fault in them.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }

    /// <summary>One fault in the rules.</summary>
    public sealed class Diagnostic
    {
        private readonly Json json;

        internal Diagnostic(Json json) => this.json = json;

        /// <summary>Whether it stops the load. If not, it is a warning.</summary>
        public bool IsError => json["severity"].Text == "error";

        /// <summary>Its kind, such as <c>unknown-key</c>.</summary>
        public string Code => json["code"].TextOrEmpty;

        /// <summary>The cause, in one line.</summary>
        public string Message => json["message"].TextOrEmpty;

        /// <summary>The file that it is in.</summary>
        public string File => json["file"].TextOrEmpty;

        /// <summary>From 1, or 0 for the file as a whole.</summary>
        public int Line => (int)json["line"].Number;

        /// <summary>In characters, from 1.</summary>
        public int Column => (int)json["column"].Number;

        /// <summary>All of it, with the source line, a caret and a hint.</summary>
        public override string ToString() => json["text"].TextOrEmpty;
    }
}
