export { init, QuipError } from "./engine.js";
export { Rulebook } from "./rulebook.js";
export { World } from "./world.js";
export type * from "./types.js";
export type { GameFunction } from "./functions.js";
