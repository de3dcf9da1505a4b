// All that the page knows, and how it is kept level with the server.

/** @typedef {{entry: PresentEntry, asked?: string | null} | {rule: string, line?: string, entry?: PresentEntry}} Subject */

/** What belongs to one open world. */
const forOneWorld = () => ({
  project: /** @type {Project | null} */ (null),
  view: /** @type {View | null} */ (null),
  tab: /** @type {"play" | "minds" | "map"} */ ("play"),
  /** Where the page of the transcript ends, unless it follows the latest. */
  until: /** @type {number | null} */ (null),
  clock: /** @type {"paused" | "running" | "until_quiet"} */ ("paused"),
  pace: "brisk",
  /** `otherOn` is the event for the kind of cue that is not in use. */
  cue: { is_event: false, on: "", otherOn: "", who: /** @type {string | null} */ (null), from: "", to: "" },
  /** The facts that go with the next cue alone. */
  details: /** @type {Map<string, Value>} */ (new Map()),
  editsDetails: false,
  filter: "",
  controls: /** @type {Controls | null} */ (null),
  /** What the side panel is about. */
  subject: /** @type {Subject | null} */ (null),
  why: /** @type {Why | null} */ (null),
  whyNot: /** @type {WhyNot | null} */ (null),
  recipe: /** @type {Recipe | null} */ (null),
  search: "",
  found: /** @type {Found | null} */ (null),
  mind: /** @type {Mind | null} */ (null),
  mapped: { event: "", page: 0, filter: "" },
  map: /** @type {EventMap | null} */ (null),
  findingsPage: 0,
  findings: /** @type {Findings | null} */ (null),
  saving: /** @type {{name: string, error?: string, exists?: string} | null} */ (null),
});

export const state = {
  ...forOneWorld(),
  status: /** @type {Status | null} */ (null),
  examples: /** @type {Example[]} */ ([]),
  isCutOff: false,
  showsThoughts: true,
  playsOut: true,
  message: /** @type {{text: string, isError: boolean, undo?: () => unknown} | null} */ (null),
};

export const forgetWorld = () => Object.assign(state, forOneWorld());

let draw = () => {};
/** @param {() => void} how */
export const drawWith = (how) => (draw = how);

/** For a change that the server has no part in. @param {Partial<typeof state>} changes */
export function show(changes) {
  Object.assign(state, changes);
  draw();
}

let messageTimer = 0;
/** @param {string} text @param {boolean} [isError] @param {() => unknown} [undo] */
export function tell(text, isError = false, undo) {
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => show({ message: null }), 10000);
  show({ message: { text, isError, undo } });
}

/** @template [Reply = Record<string, never>] @param {object} request @returns {Promise<Reply>} */
export async function ask(request) {
  const sent = fetch("ask", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) });
  const response = await sent.catch(() => null);
  state.isCutOff = !response;
  if (!response?.ok) throw new Error(response ? await response.text() : "the studio has stopped");
  const reply = await response.json();
  if (reply.error) throw new Error(reply.error.message);
  return reply;
}

/** Those who can be asked: the cast, and the names under `who` that are not kinds. */
export function speakers() {
  const cast = state.view?.cast ?? [];
  const known = new Set(cast.flatMap(({ name, kind }) => [name.toLowerCase(), kind?.toLowerCase()]));
  const others = (state.project?.speakers ?? []).filter((name) => !known.has(name.toLowerCase()));
  return [...cast, ...others.map((name) => ({ name, shown: name, kind: null }))];
}

/** @param {Value | null} name */
export const shownName = (name) => state.view?.cast.find((one) => one.name === name)?.shown ?? String(name ?? "nobody");

/** @param {GameEvent} event */
const suitsCue = ({ is_felt, is_spoken, is_listed }) => (state.cue.is_event ? is_felt : is_spoken) || (is_listed && !is_felt && !is_spoken);
export const cueEvents = () => (state.project?.events ?? []).filter(suitsCue);

/** After a reload or a rewind, the side panel follows its entry to wherever that now stands. */
export async function explain() {
  const { subject, view } = state;
  const old = subject?.entry;
  if (subject && old && view) {
    const alike = view.entries.filter((entry) => entry.kind === old.kind && entry.who === old.who && entry.step === old.step);
    const distance = (/** @type {PresentEntry} */ entry) => Math.abs(entry.number - old.number) + (entry.rule === old.rule ? 0 : 3);
    const entry = alike.toSorted((left, right) => distance(left) - distance(right)).find((near) => old.number < view.total || near.rule === old.rule);
    state.subject = entry || "rule" in subject ? /** @type {Subject} */ ({ ...subject, entry }) : null;
  }
  const now = state.subject;
  const asksWhyNot = now && "rule" in now;
  const whyNot = asksWhyNot ? ask({ studio: "why_not", rule: now.rule, line: now.line, entry: now.entry?.number, who: state.cue.who || null }) : null;
  // A rule that has been edited away has nothing left to explain.
  state.whyNot = /** @type {WhyNot | null} */ (await whyNot?.catch(() => null)) ?? null;
  state.why = now && !asksWhyNot ? await ask({ studio: "why", entry: now.entry.number, asked: now.asked }) : null;
  if (!state.why && !state.whyNot) state.subject = null;
}

async function fetchTab() {
  const { cue, mapped, project, view } = state;
  if (!project || !view) return;
  if (!cue.on && !cue.otherOn && project.has_minds && project.events[0]?.is_felt) cue.is_event = !project.events[0].is_spoken;
  for (const part of /** @type {const} */ (["from", "to"])) if (!speakers().some((one) => one.name === cue[part])) cue[part] = "";
  if (!cueEvents().some((event) => event.name === cue.on)) cue.on = cueEvents()[0]?.name ?? "";
  if (cue.who !== "" && !speakers().some((one) => one.name === cue.who)) cue.who = speakers()[0]?.name ?? null;
  if (state.tab === "play") {
    state.controls = await ask({ studio: "controls", who: cue.who || null, on: cue.on, filter: state.filter });
  } else if (state.tab === "minds") {
    const who = project.has_minds && (view.cast.find((one) => one.name === cue.who) ?? view.cast[0])?.name;
    state.mind = who ? /** @type {Mind} */ ({ ...(await ask({ studio: "mind", who })), ...(await ask({ op: "explain_mind", who })) }) : null;
  } else {
    if (!project.events.some((event) => event.name.toLowerCase() === mapped.event.toLowerCase())) mapped.event = cue.on || (project.events[0]?.name ?? "");
    state.map = await ask({ studio: "map", event: mapped.event, page: mapped.page });
    state.findings = await ask({ studio: "findings", page: state.findingsPage });
  }
}

export async function fetchView() {
  state.view = await ask({ studio: "view", until: state.until });
}

/** Says whether a file has changed, another world has been opened, or another tab has moved the run on. */
export async function fetchProject() {
  /** @type {Status} */
  const status = await ask({ studio: "poll" });
  if (status.version === state.status?.version) return status.run !== (state.view?.stamp ?? null) && fetchView().then(explain);
  if (status.run) state.project = await ask({ studio: "project" });
  else forgetWorld();
  if (!status.run) state.examples = /** @type {{examples: Example[]}} */ (await ask({ studio: "gallery" })).examples;
  Object.assign(state, { status, until: null, findingsPage: 0, recipe: null, mapped: { ...state.mapped, page: 0 } });
  if (status.run) await fetchView().then(explain);
  return true;
}

let queue = Promise.resolve();
/**
 * Does one thing after all that was asked before it, and then brings the page up to date, unless it gives `false`.
 * @param {() => unknown} work
 */
export function perform(work) {
  const report = (/** @type {Error} */ error) => {
    state.clock = "paused";
    if (!state.isCutOff) tell(error.message, true);
  };
  queue = queue.then(async () => {
    const wasCutOff = state.isCutOff;
    const outcome = await Promise.resolve().then(work).catch(report);
    if (outcome === false && wasCutOff === state.isCutOff) return;
    if (state.project && !state.isCutOff) await fetchView().then(fetchTab).catch(report);
    draw();
  });
  return queue;
}

/** For a change that needs something new from the server. @param {Partial<typeof state>} changes */
export function look(changes) {
  show(changes);
  return perform(() => {});
}
