// The game's own functions, as the WebAssembly module calls them.

import { lend, memoryView, readText } from "./engine.js";
import type { Value } from "./types.js";

/** Works out a fact. For a character's fact, its first argument is that character. */
export type GameFunction = (...args: Value[]) => Value | null | undefined;

/** The layout of C's `QuipValue`, and its kinds. */
const [VALUE_BYTES, NUMBER_AT, TEXT_AT] = [24, 8, 20];
const [FLAG, NUMBER, TEXT] = [1, 2, 5];

/** Those of the world that is being called. Nothing else holds them, so they cannot keep it alive. */
let current: readonly GameFunction[] = [];

/** @internal */
export function withFunctions<T>(functions: readonly GameFunction[], work: () => T): T {
  const outer = current;
  current = functions;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/**
 * A `QuipFunction`, whose user data is a position among the current functions.
 * @internal
 */
export function callFunction(position: number, args: number, count: number, result: number): number {
  try {
    const values = Array.from({ length: count }, (_, index) => readValue((args >>> 0) + index * VALUE_BYTES));
    writeValue(result >>> 0, current[position]?.(...values));
    return 0;
  } catch (error) {
    return lend(describe(error).replaceAll("\0", ""));
  }
}

/** Anything can be thrown, even what cannot be made into text. */
function describe(error: unknown): string {
  try {
    return String(error);
  } catch {
    return "it threw";
  }
}

function readValue(pointer: number): Value {
  const view = memoryView();
  const [kind, number] = [view.getUint32(pointer, true), view.getFloat64(pointer + NUMBER_AT, true)];
  if (kind === TEXT) return readText(view.getUint32(pointer + TEXT_AT, true));
  return kind === FLAG ? number !== 0 : number;
}

function writeValue(pointer: number, value: unknown): void {
  if (typeof value === "string") {
    const text = lend(value);
    memoryView().setUint32(pointer, TEXT, true);
    memoryView().setUint32(pointer + TEXT_AT, text, true);
  } else if (typeof value === "number" || typeof value === "boolean") {
    memoryView().setUint32(pointer, typeof value === "number" ? NUMBER : FLAG, true);
    memoryView().setFloat64(pointer + NUMBER_AT, Number(value), true);
  } else if (value !== null && value !== undefined) {
    throw new TypeError("it has to give a number, a boolean, a string or null, and cannot be async");
  }
}
