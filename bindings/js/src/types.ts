// The shapes of the JSON protocol, with its own names. A later version may add keys, kinds and reasons.

/** What a fact holds. */
export type Value = boolean | number | string;

/** Facts by name. Null unsets one. */
export type Facts = Readonly<Record<string, Value | null>>;

/** One layer of rules: files by name, in order. A name that ends in `.rhai` is a script, and one in `.yarn` is Yarn. */
export type Files = Readonly<Record<string, string | Uint8Array | ArrayBuffer>>;

/** The question that a game asks. */
export interface Query {
  /** The event. */
  on?: string;
  /** Who would speak. */
  who?: string;
  /** Who prompted it. */
  from?: string;
  /** Facts for this query alone. */
  facts?: Facts;
}

/** Something that has happened, for minds to take in. */
export interface GameEvent {
  on: string;
  /** Who did it. */
  from?: string;
  /** Whom it was done to. */
  to?: string | readonly string[];
  /** Who else notices. Without this, everyone in earshot does. */
  witnesses?: string | readonly string[];
  facts?: Facts;
}

/** Something for the game to do. */
export interface Action {
  action: string;
  args: Record<string, Value>;
}

/** A stretch of plain text that markup applies to: `plain.slice(start_utf16, end_utf16)`. For a mark it is empty. */
export interface Span {
  /** The tag's name, such as `b`. */
  name: string;
  /** What follows a `=` straight after the name. */
  value: string | null;
  attributes: Record<string, string>;
  /** In code points. */
  start: number;
  end: number;
  /** As JavaScript counts. */
  start_utf16: number;
  end_utf16: number;
}

/** What a character says and does. */
export interface Line {
  /** The id of the rule that won. */
  rule: string;
  score: number;
  /** Every rule that tied. */
  best: string[];
  who: string | null;
  /** The character's name, for a subtitle. */
  speaker: string | null;
  /** The words, with any markup as it was typed. Show them as text, and never as HTML. */
  say: string | null;
  /** The words with no markup. */
  plain: string | null;
  spans: Span[];
  /** The number of its conversation, or 0 if it is part of none. */
  conversation: number;
  do: Action[];
  /** The line's id. */
  line: string | null;
  /** The key of its recording. */
  audio: string | null;
  /** For a line with a plural or other wordings, the key of the recording of just these words. Play that if there is one. */
  take?: string;
  tags: string[];
  /** When it starts, in seconds of game time. */
  time: number;
  duration: number;
  /** Its first action is a step of a plan, which waits for `report`. */
  awaits_report?: true;
  /** The characters whose lines it stops. */
  cut_off?: string[];
}

/** No rule answered. */
export interface Silence {
  rule: null;
  who: string | null;
  say: null;
  do: [];
  reason: "no_match" | "busy" | "muted" | "absent" | (string & {});
}

/** `rule` tells the two apart. */
export type Answer = Line | Silence;

/** An option that the player can pick. */
export interface Choice {
  id: string;
  text: string;
  /** False for one that is shown but cannot be taken. */
  available: boolean;
  /** The player has taken it before. */
  taken: boolean;
  tags: string[];
  plain: string;
  spans: Span[];
}

/** Choices that are open. */
export interface Offer {
  who: string | null;
  choices: Choice[];
  /** The seconds that the player has left. */
  timeout: number | null;
  conversation: number;
}

/** Why a line or a menu is over. */
export type Ending = "finished" | "cut_off" | "chosen" | "timed_out" | "none_left" | (string & {});

/** Something that fell due in a tick, or that has ended since the last one. */
export type Happening =
  | (Line & { kind: "line" })
  | { kind: "line_ended"; who: string | null; line: string | null; reason: Ending; time: number; conversation: number }
  | (Offer & { kind: "choices" })
  | { kind: "choices_changed"; who: string | null; choices: Choice[]; conversation: number }
  | { kind: "choices_closed"; who: string | null; reason: Ending; conversation: number }
  | { kind: "timed_out"; who: string | null; chosen: Line | null }
  | { kind: "conversation_ended"; conversation: number };

/** All that has started and has yet to end. */
export interface UnderWay {
  lines: Line[];
  offers: Offer[];
  /** The steps of plans. */
  steps: (Action & { who: string; awaits_report: boolean })[];
}

/** A member of the cast. */
export interface Character {
  who: string;
  /** What a line shows for it. */
  name: string;
  kind: string | null;
  present: boolean;
}

/** How one rule fared against a query. */
export interface Verdict {
  rule: string;
  file: string;
  line: number;
  outcome: "best" | "beaten" | "out" | "failed" | (string & {});
  /** The cause, such as `plays`, `resting` or `silence`. `because` says it in words. */
  reason: string;
  because: string;
  priority: number;
  score: number;
  terms: { key: string; text: string; holds: boolean; weight: number; saw: Record<string, Value | null> }[];
}

/** The rules that competed for a query. */
export interface Explanation {
  best: Verdict[];
  runners_up: Verdict[];
  near_misses: Verdict[];
  further_misses: number;
  /** What would keep the speaker from answering, such as being busy. */
  obstacle: string | null;
  reactions?: Verdict[];
  influences?: Verdict[];
  traces?: Trace[];
}

/** One thing that went on in a mind. */
export interface Trace {
  time: number;
  event: string | null;
  from: string | null;
  rules: string[];
  what: string;
  subject: string;
  value: Value | null;
  numbers: Record<string, number>;
}

/** What a character would do about a goal. */
export interface Plan {
  steps: string[];
  cost: number;
  out_of_reach: string[];
}

/** How much a character wishes for a goal. */
export interface Intent {
  who: string;
  wish: string;
  weight: number;
  influences: [id: string, weight: number][];
}

/** One fault in the rules. */
export interface Diagnostic {
  severity: "error" | "warning" | (string & {});
  code: string;
  message: string;
  hint: string | null;
  rule: string | null;
  file: string;
  /** From 1, or 0 for the file as a whole. */
  line: number;
  column: number;
  /** All of it, with the source line and a caret, for a writer. */
  text: string;
}
