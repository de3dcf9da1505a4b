// Plays compiled rules with the module that bindings/barks builds, and prints what it answers.
import { readFileSync } from "node:fs";

const [module, pack] = process.argv.slice(2).map((path) => readFileSync(path));
const { exports } = (await WebAssembly.instantiate(module)).instance;
function shared(length) {
  const start = exports.shared_bytes(length);
  return new Uint8Array(exports.memory.buffer, start, length);
}
shared(pack.length).set(pack);
console.log(new TextDecoder().decode(shared(exports.play())));
