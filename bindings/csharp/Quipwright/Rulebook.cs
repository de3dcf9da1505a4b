#nullable enable
using System;
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>Rules, checked and indexed. It never changes, and worlds on any threads can share it.</summary>
    public sealed class Rulebook : IDisposable
    {
        private readonly Native.RulebookHandle handle;

        internal Rulebook(Native.RulebookHandle handle, IReadOnlyList<Diagnostic> warnings) => (this.handle, Warnings) = (handle, warnings);

        /// <summary>What loads, but may not mean what its writer meant.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }

        internal Native.RulebookHandle Handle => Native.Live(handle, nameof(Rulebook));

        /// <summary>Loads a rule file, a folder of them or a compiled pack. <see cref="Loader"/> does more.</summary>
        public static Rulebook Load(string path) => new Loader().AddPath(path).Load();

        /// <summary>Loads the text of one rule file.</summary>
        public static Rulebook FromYaml(string text) => new Loader().AddFile("rules.yaml", text).Load();

        /// <summary>Looks a character up once, for facts that are set in every frame.</summary>
        public Name Name(string text)
        {
            Native.Check(Native.quip_name_new(Handle, Native.Utf8(text, nameof(text)), out var name));
            return new Name(name);
        }

        /// <summary>Looks a fact up once, such as <c>health</c> or <c>world.alarm</c>.</summary>
        public Fact Fact(string key)
        {
            Native.Check(Native.quip_fact_new(Handle, Native.Utf8(key, nameof(key)), out var fact));
            return new Fact(fact);
        }

        /// <summary>Worlds that use it go on working.</summary>
        public void Dispose() => handle.Dispose();
    }

    /// <summary>A handle for a character. After a reload it still works, but more slowly.</summary>
    public sealed class Name : IDisposable
    {
        private readonly Native.NameHandle handle;

        internal Name(Native.NameHandle handle) => this.handle = handle;

        internal Native.NameHandle Handle => Native.Live(handle, nameof(Name));

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();
    }

    /// <summary>A handle for a fact. After a reload it still works, but more slowly.</summary>
    public sealed class Fact : IDisposable
    {
        private readonly Native.FactHandle handle;

        internal Fact(Native.FactHandle handle) => this.handle = handle;

        internal Native.FactHandle Handle => Native.Live(handle, nameof(Fact));

        /// <inheritdoc/>
        public void Dispose() => handle.Dispose();
    }
}
