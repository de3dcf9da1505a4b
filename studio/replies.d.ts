// What the server answers. `crates/tools/src/cli/studio/requests.rs` lists the requests.

// The protocol's own shapes are those of the JavaScript package.
type Value = import("../bindings/js/src/types.js").Value;
type Trace = import("../bindings/js/src/types.js").Trace;
type BareVerdict = import("../bindings/js/src/types.js").Verdict;

interface Status { version: string; run: string | null; has_gallery: boolean }

interface Example {
  name: string;
  title: string;
  about: string;
  scene: number;
  lines: { speaker: string | null; say: string | null; do: { action: string }[] }[];
}

interface Excerpt { first: number; lines: string[] }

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

interface GameEvent { name: string; rules: number; is_spoken: boolean; is_felt: boolean; is_listed: boolean }

interface Project {
  name: string;
  rules: number;
  has_minds: boolean;
  events: GameEvent[];
  speakers: string[];
  scenes: string[];
  warnings: number;
  errors: Finding[];
  unread: string[];
}

interface Entry {
  kind: "cue" | "line" | "thought" | "choice" | "silence" | "note" | "fault" | "aside";
  step: number;
  time: number;
  text: string | null;
  who?: string | null;
  speaker?: string | null;
  rule?: string | null;
  actions?: string[];
  duration?: number;
  refusal?: string | null;
}

interface PresentEntry extends Entry { number: number; is_new: boolean; replaces: Entry[] }

interface Character { name: string; shown: string; kind: string | null }

interface View {
  stamp: string;
  time: number;
  end: number;
  has_ahead: boolean;
  is_quiet: boolean;
  is_full: boolean;
  total: number;
  entries: PresentEntry[];
  removed_last: Entry[];
  changes: { added: number; removed: number; first: number | null } | null;
  choices: { id: string; text: string }[];
  reports: { who: string; action: string; outcomes: string[] }[];
  cast: Character[];
}

interface Control {
  key: string;
  arguments: number;
  control: "flag" | "number" | "text" | "choice" | "character" | "any";
  options: Value[];
  range: [number, number] | null;
  value: Value | null;
  is_set: boolean;
  is_worked_out: boolean;
  is_read: boolean;
}

interface Controls { facts: Control[]; more: number }

interface Card {
  id: string;
  kind: "dialogue" | "feeling" | "norm" | "influence" | "task";
  file: string;
  line: number;
  on: string[];
  who: string[];
  words: string | null;
  is_dead: boolean;
  has_played?: boolean;
  source?: Excerpt;
  findings?: Finding[];
}

type Term = BareVerdict["terms"][0];

interface Verdict extends BareVerdict { words: string | null }

interface Branch {
  depth: number;
  label: string;
  probability: number | null;
  utility: number | null;
  misfit: number | null;
  score: number | null;
  is_chosen: boolean;
  parts?: [string, number][];
  note?: string;
}

interface Decision { goal: string; time: number; tree: Branch[]; out_of_reach: string[] }

interface Question { on: string | null; who: string | null; from: string | null; facts: [string, Value][]; time: number }

interface Why {
  rule: Card | null;
  is_forced: boolean;
  contest: { question: Question; rules: Verdict[]; more: number; obstacle: string | null; traces: Trace[] } | null;
  asked: (string | null)[];
  thoughts: Trace[];
  decisions: Decision[];
}

interface WhyNot {
  rule: Card;
  words: string | null;
  question: Question;
  was_asked: boolean;
  has_played: boolean;
  verdict: Verdict;
  winner: Verdict | null;
  obstacle: string | null;
}

interface Summons { reason?: string; can_restart?: boolean; commands?: string[]; is_forced?: boolean }

interface Found { found: { rule: Card; line: { id: string; words: string } | null }[]; total: number }

interface Series { times: number[]; stretch: number; lines: { name: string; plot: string; values: number[] }[] }

interface Liking { cast: string[]; ties: { from: string; to: string; value: number }[] }

interface Mind {
  who: string;
  series: Series;
  expectations: { kind: string; of: string; until: number | null; ways: { event: string; until: number }[] }[];
  roles: [string, number][];
  goals: { goal: string; is_suspended: boolean; is_running: boolean; steps: string[] }[];
  beliefs: { through: Value[]; about: Value | null; fact: string; value: Value; truth: Value | null }[];
  liking: Liking;
  traces: Trace[];
  decisions: Decision[];
}

interface EventMap {
  event: string;
  before: { rule: Card }[];
  after: { rule: Card; leads: { event: string; key: string; rules: number }[] }[];
  counts: [number, number];
  pages: number;
}

interface Findings { findings: Finding[]; pages: number }
