// WebAssembly has no files, so in Node they are read here, as the engine would read them.

import { fileSystem, QuipError } from "./engine.js";
import type { Files } from "./types.js";

export function readLayer(path: string | URL): Files {
  const files = fileSystem();
  if (!files) throw new QuipError("there are no files here; fetch the rules, and use `Rulebook.fromFiles`");
  const root = path instanceof URL ? process.getBuiltinModule("node:url").fileURLToPath(path) : path;
  const seen = new Set<string>();
  const isFolder = (entry: string): boolean => files.statSync(entry, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const list = (folder: string): string[] => {
    // A link can lead back to a folder above.
    if (seen.size === seen.add(files.realpathSync(folder)).size) return [];
    const names = files.readdirSync(folder).filter((name) => !name.startsWith("."));
    // The order of files reaches results, and JavaScript's own order of text is not that of its bytes.
    names.sort((one, other) => Buffer.compare(Buffer.from(one), Buffer.from(other)));
    const entries = names.map((name) => `${folder.replace(/[/\\]$/, "")}/${name}`);
    return entries.flatMap((entry) => (isFolder(entry) ? list(entry) : isContent(entry) ? [entry] : []));
  };
  // A pipe would block. A broken link is read, and so reported.
  const isContent = (entry: string): boolean =>
    /(?<!\.scene)\.ya?ml$|\.(rhai|yarn)$/i.test(entry) && (files.statSync(entry, { throwIfNoEntry: false })?.isFile() ?? true);
  const names = isFolder(root) ? list(root) : [root];
  if (names.length === 0) throw new QuipError(`${root}: this folder has no \`.yaml\`, \`.yml\` or \`.yarn\` rule files`);
  return Object.fromEntries(names.map((name) => [name, files.readFileSync(name)]));
}
