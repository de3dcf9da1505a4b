// Plays compiled rules with the module that bindings/barks builds, and prints how many lines were said.
import { readFileSync } from "node:fs";

const [module, pack] = process.argv.slice(2).map((path) => readFileSync(path));
const { exports } = (await WebAssembly.instantiate(module)).instance;
const room = exports.room_for_pack(pack.length);
new Uint8Array(exports.memory.buffer).set(pack, room);
console.log(exports.play());
