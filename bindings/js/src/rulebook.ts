import { attempt, call, Owned, QuipError, readText } from "./engine.js";
import { readLayer } from "./folder.js";
import type { Diagnostic, Files } from "./types.js";

/** Rules, checked and indexed. Any number of worlds can share them. Rules with errors throw a {@link QuipError}. */
export class Rulebook {
  /** @internal */
  readonly owned: Owned;
  /** What loads, but may not mean what its writer meant. */
  readonly warnings: readonly Diagnostic[];

  private constructor(layers: readonly Files[]) {
    const loader = new Owned("loader", call("quip_loader_new"));
    try {
      for (const layer of layers) {
        for (const [name, content] of Object.entries(layer)) {
          const bytes = toBytes(name, content);
          call("quip_loader_add_file", loader.pointer, name, bytes, bytes.length);
        }
        call("quip_loader_end_layer", loader.pointer);
      }
      const { result, error } = attempt("quip_loader_load", loader.pointer);
      this.warnings = JSON.parse(readText(call("quip_loader_diagnostics", loader.pointer))) as Diagnostic[];
      if (error !== undefined) throw new QuipError(error, this.warnings);
      this.owned = new Owned("rulebook", result);
    } finally {
      loader.free();
    }
  }

  /** Loads the text of one rule file. */
  static fromYaml(text: string): Rulebook {
    return new Rulebook([{ "rules.yaml": text }]);
  }

  /** Loads files in memory, or one compiled pack. A later layer, such as a mod, adds to the earlier ones. */
  static fromFiles(layer: Files, ...laterLayers: Files[]): Rulebook {
    return new Rulebook([layer, ...laterLayers]);
  }

  /** In Node, loads a rule file, a folder of them or a compiled pack. Each further path is a later layer. */
  static load(path: string | URL, ...laterPaths: (string | URL)[]): Rulebook {
    return new Rulebook([path, ...laterPaths].map(readLayer));
  }

  /** Gives its memory back now. Worlds that use it go on working. */
  free(): void {
    this.owned.free();
  }
}

function toBytes(name: string, content: Files[string]): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  // A promise that was not waited for would otherwise be an empty file.
  if (typeof content?.byteLength !== "number") throw new QuipError(`${name}: this is neither text nor bytes`);
  return new Uint8Array(content);
}
