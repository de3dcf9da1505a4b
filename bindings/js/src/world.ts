import { attempt, call, Owned, QuipError, readText } from "./engine.js";
import { type GameFunction, withFunctions } from "./functions.js";
import type { Rulebook } from "./rulebook.js";
import type {
  Answer, Character, Choice, Explanation, Facts, GameEvent, Happening, Intent, Line, Plan, Query, Trace, UnderWay, Value, Verdict,
} from "./types.js";

interface Asides {
  error?: { message: string };
  faults?: string[];
  notes?: string[];
}

/** One running game. A call that is refused throws a {@link QuipError}, and changes nothing. */
export class World {
  readonly #owned: Owned;
  readonly #functions: GameFunction[] = [];
  #callsUnderWay = 0;

  /** Hears what writers should know: faults, such as a failed script, and why a follow-up was not answered. */
  onNote: (text: string, isFault: boolean) => void = (text, isFault) => void (isFault && console.warn(text));

  /** The same calls with the same seed give the same results, in every language. */
  constructor(rulebook: Rulebook, seed: number | bigint) {
    const isWhole = typeof seed === "bigint" || Number.isInteger(seed);
    if (!isWhole || seed < 0 || seed >= 2n ** 64n) throw new QuipError(`a seed is a whole number of 64 bits, and \`${seed}\` is not`);
    this.#owned = new Owned("world", call("quip_world_new", rulebook.owned.pointer, BigInt(seed)));
  }

  /** Sets facts until they are set again. With no `who`, they are the world's. */
  set(who: string | null, facts: Facts): void {
    this.request({ op: "set", who, facts });
  }

  /** Gives the function for a fact that the rules declare with `set_by: function`. What it throws goes to {@link onNote}. */
  setFunction(name: string, answer: GameFunction): void {
    if (typeof answer !== "function") throw new QuipError(`\`${name}\` needs a function`);
    call("quip_world_set_imported_function", this.#owned.pointer, name, this.#functions.length);
    this.#functions.push(answer);
  }

  /** A fact's value, its default, or null. */
  get(who: string | null, fact: string): Value | null {
    return this.request<{ value: Value | null }>({ op: "get", who, fact }).value;
  }

  /** All that is set for a character, and each emotion that it feels. */
  facts(who: string): Record<string, Value> {
    return this.request<{ facts: Record<string, Value> }>({ op: "facts", who }).facts;
  }

  /** What the rule that fits best says and does. What follows from it comes from {@link tick}. */
  respond(query: Query): Answer {
    return this.request({ ...query, op: "respond" });
  }

  /** What {@link respond} would give. Nothing is used up. */
  peek(query: Query): Answer {
    return this.request({ ...query, op: "peek" });
  }

  /** Plays a rule or a line by its id, whatever its conditions. */
  force(id: string, query: Query = {}): Line {
    return this.request({ ...query, op: "force", id });
  }

  /** Tells minds what has happened. What they do about it comes from {@link tick}. */
  event(event: GameEvent): void {
    this.request({ ...event, op: "event" });
  }

  /** Moves time on, and gives what fell due, in order. `mostSteps` caps the work, and the rest happens late. */
  tick(seconds: number, mostSteps?: number): Happening[] {
    return this.request<{ happenings: Happening[] }>({ op: "tick", seconds, most_steps: mostSteps }).happenings;
  }

  /** Has each line last until {@link finished}, as for a game with audio. */
  setWaitsForFinished(value: boolean): void {
    this.request({ op: "wait_for_finished", value });
  }

  /** Has the talk wait at each line or step that has this action, until {@link finished}. */
  setWaitsForAction(action: string, value: boolean): void {
    this.request({ op: "wait_for_finished", action, value });
  }

  /** Says that a character's line has ended. With the id of a `line`, any other is left playing. */
  finished(who: string | null, line?: string | null): void {
    this.request({ op: "finished", who, line });
  }

  /** Moves a conversation on by one line, with no time passing. With no `who`, it is the one that began last. */
  advance(who?: string | null): Happening[] {
    return this.request<{ happenings: Happening[] }>({ op: "advance", who }).happenings;
  }

  /** As {@link advance}, all the way to the next choices or the end. */
  skip(who?: string | null): Happening[] {
    return this.request<{ happenings: Happening[] }>({ op: "skip", who }).happenings;
  }

  /** What is in progress, to draw again after a load or a change of language. */
  underWay(): UnderWay {
    return this.request({ op: "under_way" });
  }

  /** The cast. */
  characters(): Character[] {
    return this.request<{ characters: Character[] }>({ op: "characters" }).characters;
  }

  /** The languages that the rules have words in. */
  locales(): string[] {
    return this.request<{ locales: string[] }>({ op: "locales" }).locales;
  }

  /** Ends a character's conversation. */
  stop(who: string | null): void {
    this.request({ op: "stop", who });
  }

  /** The options that a character is offering now. */
  choices(who: string | null): Choice[] {
    return this.request<{ choices: Choice[] }>({ op: "choices", who }).choices;
  }

  /** Takes one of the options that `who` offers, and gives the player's own line. */
  choose(who: string | null, id: string): Line {
    return this.request({ op: "choose", who, id });
  }

  /** Ends a step that `awaits_report`, as `done`, as `failed` or with one of its outcomes. */
  report(who: string, action: string, outcome = "done"): void {
    this.request({ op: "report", who, action, outcome });
  }

  /** What a character would do about a goal. Nothing changes. */
  plan(who: string, goal: string): Plan {
    return this.request({ op: "plan", who, goal });
  }

  /** What a character wishes for, or what everyone does. */
  intents(who?: string): Intent[] {
    return this.request<{ intents: Intent[] }>({ op: "intents", who }).intents;
  }

  /** Adds a character, for whom rules with `who: KIND` speak. */
  spawn(who: string, kind?: string): void {
    this.request({ op: "spawn", who, kind });
  }

  /** Takes a character out, with all that is remembered on it. */
  remove(who: string): void {
    this.request({ op: "remove", who });
  }

  /** A character that is not present keeps its facts, but answers nothing. */
  setPresent(who: string, value: boolean): void {
    this.request({ op: "present", who, value });
  }

  /** A muted character acts and remembers, but speaks only when forced. */
  setMuted(who: string, value: boolean): void {
    this.request({ op: "mute", who, value });
  }

  /** Says who can hear a character. Null is everyone. */
  setEarshot(who: string, listeners: readonly string[] | null): void {
    this.request({ op: "earshot", who, listeners });
  }

  /** Turns the rules and lines with a tag off, or on again. */
  setTagEnabled(tag: string, enabled: boolean): void {
    this.request({ op: "tag", tag, value: enabled });
  }

  /** Has lines spoken in another language, such as `pt-BR`. */
  setLocale(locale: string): void {
    this.request({ op: "locale", locale });
  }

  /** The rules that compete for a query, and how each fares. */
  explain(query: Query): Explanation {
    return this.request({ ...query, op: "explain", rule: undefined });
  }

  /** Why one rule does not answer a query. */
  whyNot(query: Query, rule: string): Verdict {
    return this.request({ ...query, op: "explain", rule });
  }

  /** What has gone on in a mind, or just what bears on one fact. */
  explainMind(who: string, fact?: string): Trace[] {
    return this.request<{ traces: Trace[] }>({ op: "explain_mind", who, fact }).traces;
  }

  /** All that has changed since the world began. Store it as the text that it is. */
  save(): string {
    return readText(call("quip_world_save", this.#owned.pointer));
  }

  /** Replaces the state with a save from any language, and gives what no longer fits the rules. */
  load(save: string): string[] {
    if (typeof save !== "string") throw new QuipError("a save is the text that `save` gave");
    return JSON.parse(readText(this.#enter((world) => call("quip_world_load", world, save)))) as string[];
  }

  /** Goes on with other rules, as if saved and loaded. */
  reload(rulebook: Rulebook): string[] {
    return JSON.parse(readText(this.#enter((world) => call("quip_world_reload", world, rulebook.owned.pointer)))) as string[];
  }

  /** Makes any request of the protocol. Its `faults` and `notes` go to {@link onNote}. */
  request<Reply = Record<string, unknown>>(request: { op: string; [key: string]: unknown }): Reply {
    const { error, faults, notes, ...reply } = JSON.parse(this.dispatch(JSON.stringify(request, refuseLosses))) as Asides;
    faults?.forEach((text) => this.onNote(text, true));
    notes?.forEach((text) => this.onNote(text, false));
    if (error) throw new QuipError(error.message);
    return reply as Reply;
  }

  /** Answers one line of the protocol with another. A bad request gets the protocol's error, and does not throw. */
  dispatch(request: string): string {
    if (typeof request !== "string") throw new QuipError("`dispatch` takes text; `request` takes an object");
    const { result, error } = this.#enter((world) => attempt("quip_world_dispatch", world, request));
    if (!result) throw new QuipError(error ?? "there was no reply");
    return readText(result);
  }

  /** Gives its memory back now. */
  free(): void {
    if (this.#callsUnderWay > 0) throw new QuipError("a function cannot free the world that is asking it");
    this.#owned.free();
  }

  /** Makes a call in which the game's functions may be asked. */
  #enter<T>(work: (world: number) => T): T {
    this.#callsUnderWay++;
    try {
      return withFunctions(this.#functions, () => work(this.#owned.pointer));
    } finally {
      this.#callsUnderWay--;
    }
  }
}

/** JSON would make null of NaN, which unsets a fact, and an empty object of a `Map`. */
function refuseLosses(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new QuipError(`\`${key}\` is ${value}, and has to be a finite number`);
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set ? [...value] : value;
}
