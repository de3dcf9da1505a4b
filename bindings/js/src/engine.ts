// The WebAssembly module, which is the C interface, and the passing of values in and out of it.

import { callFunction } from "./functions.js";
import type { Diagnostic } from "./types.js";

/** A call was refused, and changed nothing. */
export class QuipError extends Error {
  override readonly name = "QuipError";

  /** @param diagnostics For rules that did not load, each fault in them. */
  constructor(message: string, readonly diagnostics: readonly Diagnostic[] = []) {
    super(message);
  }
}

/** A pointer, a length or a seed as it is, and text or bytes to be copied in. */
type Argument = number | bigint | string | Uint8Array;
type Exported = (...values: (number | bigint)[]) => number;

const POINTER_BYTES = 4;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

let loading: Promise<void> | undefined;
let loaded: WebAssembly.Exports | undefined;
let hasTrapped = false;

/**
 * Loads the engine. Wait for this before anything else. Later calls do nothing more.
 *
 * @param module Where `quipwright.wasm` is, or its bytes. By default it is beside this script.
 */
export function init(module?: URL | string | BufferSource | WebAssembly.Module): Promise<void> {
  loading ??= instantiate(module ?? new URL("./quipwright.wasm", import.meta.url)).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function instantiate(module: URL | string | BufferSource | WebAssembly.Module): Promise<void> {
  const source = module instanceof URL || typeof module === "string" ? await download(module) : module;
  const compiled = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source as BufferSource);
  loaded = (await WebAssembly.instantiate(compiled, { game: { call_function: callFunction } })).exports;
}

async function download(address: URL | string): Promise<BufferSource> {
  const files = fileSystem();
  if (files && !/^(https?|data|blob):/i.test(String(address))) {
    return new Uint8Array(files.readFileSync(String(address).startsWith("file:") ? new URL(address) : address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new QuipError(`${String(address)} did not load: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/**
 * Node's, got without an import, which a bundler would try to follow.
 * @internal
 */
export function fileSystem(): typeof import("node:fs") | undefined {
  return globalThis.process?.getBuiltinModule?.("node:fs");
}

function engine(): WebAssembly.Exports {
  if (!loaded) throw new QuipError("the engine has not loaded; wait for `init()` first");
  if (hasTrapped) throw new QuipError("the engine met a bug or ran out of memory earlier, and cannot go on");
  return loaded;
}

function invoke(name: string, ...values: (number | bigint)[]): number {
  const exported = engine()[name] as Exported;
  try {
    return exported(...values) >>> 0;
  } catch (trap) {
    // WebAssembly cannot unwind, so its memory is left half written.
    hasTrapped = true;
    throw new QuipError(`Quipwright has a bug, or has run out of memory: ${String(trap)}`);
  }
}

/** Any call can move the memory, so a view is never kept. */
function memory(): Uint8Array {
  return new Uint8Array((engine().memory as WebAssembly.Memory).buffer);
}

/** @internal */
export function memoryView(): DataView {
  return new DataView(memory().buffer);
}

function copyIn(bytes: Uint8Array): number {
  const pointer = invoke("quip_allocate", bytes.length);
  if (!pointer) throw new QuipError(`the engine has no room for ${bytes.length} more bytes`);
  memory().set(bytes, pointer);
  return pointer;
}

let lent: [pointer: number, length: number] | undefined;

/**
 * Text that the engine can read until the next is lent.
 * @internal
 */
export function lend(text: string): number {
  const bytes = toBytes(text);
  const pointer = copyIn(bytes);
  if (lent) invoke("quip_deallocate", ...lent);
  lent = [pointer, bytes.length];
  return pointer;
}

function toBytes(value: string | Uint8Array): Uint8Array {
  if (typeof value !== "string") return value;
  if (value.includes("\0")) throw new QuipError("this text has a NUL character in it");
  return encoder.encode(`${value}\0`);
}

/** @internal */
export function readText(pointer: number): string {
  const bytes = memory();
  return decoder.decode(bytes.subarray(pointer, bytes.indexOf(0, pointer)));
}

/**
 * Calls a function of the C interface, with room for its result after `values`. One with no result ignores that.
 * @internal
 */
export function attempt(name: string, ...values: Argument[]): { result: number; error?: string } {
  const borrowed: [pointer: number, length: number][] = [];
  const borrow = (bytes: Uint8Array): number => {
    const pointer = copyIn(bytes);
    borrowed.push([pointer, bytes.length]);
    return pointer;
  };
  try {
    const plain = values.map((value) => (typeof value === "number" || typeof value === "bigint" ? value : borrow(toBytes(value))));
    const room = borrow(new Uint8Array(POINTER_BYTES));
    const error = invoke(name, ...plain, room) === 0 ? undefined : readText(invoke("quip_last_error"));
    return { result: memoryView().getUint32(room, true), error };
  } finally {
    if (!hasTrapped) borrowed.forEach(([pointer, length]) => invoke("quip_deallocate", pointer, length));
  }
}

/** @internal */
export function call(name: string, ...values: Argument[]): number {
  const { result, error } = attempt(name, ...values);
  if (error !== undefined) throw new QuipError(error);
  return result;
}

const forgotten = /* @__PURE__ */ new FinalizationRegistry<() => void>((free) => free());

/**
 * An object in the engine's memory. It is freed on request, or else some time after it is forgotten.
 * @internal
 */
export class Owned {
  #pointer: number;
  readonly #kind: string;
  readonly #free: () => void;

  constructor(kind: "loader" | "rulebook" | "world", pointer: number) {
    [this.#kind, this.#pointer, this.#free] = [kind, pointer, freeing(kind, pointer)];
    forgotten.register(this, this.#free, this);
  }

  get pointer(): number {
    if (!this.#pointer) throw new QuipError(`this ${this.#kind} has been freed`);
    return this.#pointer;
  }

  free(): void {
    if (forgotten.unregister(this)) this.#free();
    this.#pointer = 0;
  }
}

/** Made out here, so that it cannot keep its owner alive. */
function freeing(kind: string, pointer: number): () => void {
  return () => void (hasTrapped || invoke(`quip_${kind}_free`, pointer));
}
