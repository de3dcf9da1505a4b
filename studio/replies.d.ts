// What the server answers. `crates/tools/src/cli/studio/requests.rs` lists the requests.

// The protocol's own shapes are those of the JavaScript package.
/** The value of a fact. */
type Value = import("../bindings/js/src/types.js").Value;
/** One thing that went on in a mind. */
type Trace = import("../bindings/js/src/types.js").Trace;
/** How one rule fared, as the protocol gives it. */
type BareVerdict = import("../bindings/js/src/types.js").Verdict;

/** The reply to `poll`, which changes when the files or the run do. */
interface Status { version: string; run: string | null; has_gallery: boolean }

/** A world in the gallery, with its opening lines. */
interface Example {
  name: string;
  title: string;
  about: string;
  scene: number;
  lines: { speaker: string | null; text: string | null }[];
}

/** Lines of a file, from line `first`. */
interface Excerpt { first: number; lines: string[] }

/** A diagnostic. */
interface Finding {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  hint: string | null;
  file: string;
  line: number;
  rule: string | null;
  source?: Excerpt;
}

/** An event that the rules declare, answer or raise. */
interface GameEvent { name: string; rules: number; is_spoken: boolean; is_felt: boolean; is_listed: boolean; is_inner: boolean; reads: [from: boolean, to: boolean] }

/** What stays the same until a file changes. */
interface Project {
  name: string;
  is_example: boolean;
  files: string[];
  broken_scenes: Finding[];
  rules: number;
  has_minds: boolean;
  events: GameEvent[];
  speakers: string[];
  scenes: string[];
  warnings: number;
  errors: Finding[];
  unread: string[];
}

/** One row of the transcript. */
interface Entry {
  kind: "cue" | "line" | "thought" | "choice" | "silence" | "note" | "fault" | "aside";
  step: number;
  time: number;
  text: string | null;
  who?: string | null;
  speaker?: string | null;
  rule?: string | null;
  line?: string | null;
  actions?: string[];
  duration?: number;
  refusal?: string | null;
}

/** A row of the transcript as it is now, with those that an edit removed before it. */
interface PresentEntry extends Entry { number: number; is_new: boolean; replaces: Entry[] }

/** One of the cast. */
interface Character { name: string; shown: string; kind: string | null }

/** The state of the run, with one page of its transcript. */
interface View {
  stamp: string;
  time: number;
  end: number;
  has_ahead: boolean;
  is_quiet: boolean;
  is_full: boolean;
  can_undo: boolean;
  can_redo: boolean;
  scene_failure: { scene: string; file: string; line: number; cause: string } | null;
  store_fault: string | null;
  total: number;
  entries: PresentEntry[];
  removed_last: Entry[];
  changes: { added: number; removed: number; first: number | null } | null;
  choices: { id: string; text: string; available: boolean }[];
  reports: { who: string; action: string; outcomes: string[] }[];
  cast: Character[];
}

/** A fact that a writer can edit, with the control that fits it. */
interface Control {
  key: string;
  /** For a fact that is read of someone else: how the rules name them, and who that is. */
  of?: string;
  owner?: string | null;
  arguments: number;
  control: "flag" | "number" | "text" | "choice" | "character" | "any";
  options: Value[];
  range: [number, number] | null;
  value: Value | null;
  is_set: boolean;
  is_worked_out: boolean;
  is_read: boolean;
}

/** The facts that are shown, and how many more there are. */
interface Controls { facts: Control[]; more: number }

/** A rule, in brief or with its source. */
interface Card {
  id: string;
  kind: "dialogue" | "feeling" | "norm" | "influence" | "task";
  file: string;
  line: number;
  on: string[];
  who: string[];
  words: string | null;
  is_dead: boolean;
  is_conversation: boolean;
  has_played?: boolean;
  source?: Excerpt;
  findings?: Finding[];
}

/** One term of a rule, and what it saw. */
type Term = BareVerdict["terms"][0];

/** How one rule fared, with the words that were heard, or else the first that it has. */
interface Verdict extends BareVerdict { words: string | null }

/** One row of a decision's tree. */
interface Branch {
  depth: number;
  label: string;
  probability: number | null;
  utility: number | null;
  misfit: number | null;
  score: number | null;
  is_chosen: boolean;
  is_drawn?: boolean;
  parts?: [string, number][];
  note?: string;
}

/** How a character chose its plan for a goal. */
interface Decision { goal: string; time: number; tree: Branch[]; out_of_reach: string[] }

/** A query that was put to a character. */
interface Question { on: string | null; who: string | null; from: string | null; facts: [string, Value][]; time: number }

/** Why an entry of the transcript came about. */
interface Why {
  rule: Card | null;
  place: Place | null;
  origin: "asked" | "forced" | "planned" | "jumped" | "crowded" | "unasked";
  draft: Draft | null;
  contest: { question: Question; rules: Verdict[]; more: number; obstacle: string | null; traces: Trace[] } | null;
  asked: (string | null)[];
  thoughts: Trace[];
  decisions: Decision[];
}

/** Why a rule did not play. */
interface WhyNot {
  rule: Card;
  words: string | null;
  question: Question;
  was_asked: boolean;
  has_played: boolean;
  verdict: Verdict;
  winner: Verdict | null;
  place: Place;
}

/** The commands that made a rule play, or why none can. */
interface Recipe { reason?: string; can_restart?: boolean; commands?: string[]; is_forced?: boolean; entry?: number | null }

/** The results of a search. */
interface Found { found: { rule: Card; line: { id: string; words: string } | null }[]; total: number }

/** A character's emotions, moods and needs over time. */
interface Series { times: number[]; stretch: number; lines: { name: string; plot: string; lows: number[]; highs: number[] }[] }

/** What one character holds to be so, and how it came to. */
interface Belief {
  key: string;
  through: Value[];
  about: Value | null;
  fact: string;
  value: Value;
  truth: Value | null;
  is_wrong: boolean;
  origin: { how: string; from: string | null; time: number } | null;
}

/** How the cast feel about one another. */
interface Liking { cast: string[]; ties: { from: string; to: string; value: number }[] }

/** One character's mind at the present moment. */
interface Mind {
  who: string;
  series: Series;
  expectations: { kind: string; of: string; until: number | null; ways: { event: string; until: number }[] }[];
  roles: [string, number][];
  goals: { goal: string; is_suspended: boolean; is_running: boolean; steps: string[] }[];
  beliefs: Belief[];
  spread: (Belief & { who: string })[] | null;
  health: { signs: string[]; played: number; rules: number };
  liking: Liking;
  traces: Trace[];
  decisions: Decision[];
}

/** One page of the rules that raise an event, and of those that answer it. */
interface EventMap {
  event: string;
  before: { rule: Card }[];
  after: { rule: Card; leads: { event: string; key: string; rules: number }[] }[];
  counts: [number, number];
  page: number;
  pages: number;
}

/** One page of diagnostics. */
interface Findings { findings: Finding[]; pages: number }

/** A file, and perhaps a line of it. */
interface Place { file: string; line?: number }

/** A file as it is stored. One that has yet to be made has no version. */
interface FileText { text: string; version: string | null; is_pack: boolean }

/** A new rule, to go before a line of a file or at its end, with the part of it to select. */
interface Draft { file: string; line: number | null; text: string; select: string }

/** A step, a choice, a rule or an event in a conversation. `line` is the id of one that is unheard, if any is. */
interface ConversationNode {
  kind: "rule" | "event" | "line" | "choice" | "flow";
  text: string;
  who: string | null;
  rule: string | null;
  line: string | null;
  lines: number;
  unheard: number;
  is_taken: boolean;
}

/** All that can follow from one rule. An edge joins two positions among the nodes. */
interface Conversation { nodes: ConversationNode[]; edges: { from: number; to: number; label: string; is_taken: boolean }[]; is_partial: boolean }

/** What one character has for one event: lines, and live and dead rules. */
interface Cell { lines: number; live: number; dead: number }

/** One page of the table, with how many events each filter admits. */
interface Coverage { everyone: (string | null)[]; columns: (string | null)[]; rows: { event: string; cells: Cell[] }[]; counts: number[]; pages: number }
