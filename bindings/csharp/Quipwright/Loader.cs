#nullable enable
using System;
using System.Collections.Generic;

namespace Quipwright
{
    /// <summary>Gathers layers of rules, from disk or from memory. A later layer, such as a mod, adds to the earlier ones.</summary>
    public sealed class Loader
    {
        private readonly List<Func<Native.LoaderHandle, Native.Status>> steps = new List<Func<Native.LoaderHandle, Native.Status>>();

        /// <summary>Adds a file or a folder as a layer of its own. It is read at each <see cref="Load"/>.</summary>
        public Loader AddPath(string path)
        {
            var encoded = Native.Utf8(path, nameof(path));
            steps.Add(loader => Native.quip_loader_add_path(loader, encoded));
            return this;
        }

        /// <summary>Adds a file to the current layer: rules, a script whose name ends in <c>.rhai</c> or <c>.yarn</c>, or a compiled pack by itself.</summary>
        public Loader AddFile(string name, byte[] bytes)
        {
            var (encoded, copy) = (Native.Utf8(name, nameof(name)), (byte[])(bytes ?? throw new ArgumentNullException(nameof(bytes))).Clone());
            steps.Add(loader => Native.quip_loader_add_file(loader, encoded, copy, (UIntPtr)copy.Length));
            return this;
        }

        /// <summary>Adds the text of a file to the current layer.</summary>
        public Loader AddFile(string name, string text) => AddFile(name, Native.Bytes(text, nameof(text)));

        /// <summary>Ends the current layer, so that the next file starts another.</summary>
        public Loader EndLayer()
        {
            steps.Add(Native.quip_loader_end_layer);
            return this;
        }

        /// <summary>Reads and checks every layer.</summary>
        /// <exception cref="QuipException">The rules have errors.</exception>
        public Rulebook Load()
        {
            Native.Check(Native.quip_loader_new(out var loader));
            using (loader)
            {
                steps.ForEach(step => Native.Check(step(loader)));
                var status = Native.quip_loader_load(loader, out var rulebook);
                if (status != Native.Status.BadRules) Native.Check(status);
                Native.Check(Native.quip_loader_diagnostics(loader, out var json));
                var diagnostics = Json.Parse(Native.Read(json)).List(found => new Diagnostic(found));
                return status == Native.Status.Ok ? new Rulebook(rulebook, diagnostics) : throw new QuipException(Native.LastError(), diagnostics);
            }
        }
    }
}
