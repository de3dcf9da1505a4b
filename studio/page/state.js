// All that the page knows, and how it is kept level with the server.

/** @typedef {{entry: PresentEntry, asked?: string | null} | {rule: string, line?: string, entry?: PresentEntry, asked?: string | null}} Subject */

/** What belongs to one open world. */
const forOneWorld = () => ({
  project: /** @type {Project | null} */ (null),
  view: /** @type {View | null} */ (null),
  tab: /** @type {"play" | "minds" | "map" | "table"} */ ("play"),
  /** Where the page of the transcript ends, unless it follows the latest. */
  until: /** @type {number | null} */ (null),
  clock: /** @type {"paused" | "running" | "until_quiet"} */ ("paused"),
  pace: "brisk",
  /** `otherOn` is the event for the kind of cue that is not in use. A part that is null is cast as the event needs. */
  cue: { is_event: false, on: "", otherOn: "", who: /** @type {string | null} */ (null), from: /** @type {string | null} */ (null), to: /** @type {string | null} */ (null) },
  /** Whose facts are shown, unless that is the speaker. */
  factsOf: /** @type {string | null} */ (null),
  /** The writer has just done something, so the transcript scrolls to what comes of it. */
  wantsLatest: false,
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
  isSearching: false,
  /** The side panel has the editor, in place of the reasons. */
  isEditing: false,
  editedFile: /** @type {string | null} */ (null),
  mindOf: /** @type {string | null} */ (null),
  mind: /** @type {Mind | null} */ (null),
  /** The times between which the plots are drawn. */
  zoom: /** @type {[number, number] | null} */ (null),
  /** How far across a plot the pointer is, and where its drag began. */
  pointer: /** @type {{plot: string, share: number, anchor?: number} | null} */ (null),
  /** The key of the belief whose spread is shown. */
  rumour: /** @type {string | null} */ (null),
  /** `rule` is one whose page is to be found, and `conversation` one that is drawn in place of the event. */
  mapped: { event: "", page: 0, filter: "", who: /** @type {string | null} */ (null), rule: /** @type {string | null} */ (null), conversation: /** @type {string | null} */ (null) },
  conversation: /** @type {Conversation | null} */ (null),
  table: { show: /** @type {"all" | "few" | "holes" | "dead"} */ ("all"), event: "", who: /** @type {string | null} */ (null), page: 0 },
  coverage: /** @type {Coverage | null} */ (null),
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

/** What the rest of the page does at these points, which it cannot be imported for. */
export const hooks = { draw: () => {}, afterWork: () => {}, afterReload: async () => {} };

/** For a change that the server has no part in. @param {Partial<typeof state>} changes */
export function show(changes) {
  Object.assign(state, changes);
  hooks.draw();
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
  // Another studio on the same port has another secret.
  state.isCutOff = !response || response.status === 403;
  if (!response?.ok) throw new Error(response && !state.isCutOff ? await response.text() : "the studio has stopped");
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
export const cueEvents = () => (state.project?.events ?? []).filter((event) => !event.is_inner && suitsCue(event));

/** Who is `from` and who is `to`. Where the writer has not said, and the event needs someone, it is the first who is free. */
export function parts() {
  const { is_event, on, who, from: givenFrom, to: givenTo } = state.cue;
  const [readsFrom, readsTo] = state.project?.events.find(({ name }) => name === on)?.reads ?? [];
  const other = (/** @type {(string | null)[]} */ ...taken) => state.view?.cast.find(({ name }) => !taken.includes(name))?.name;
  const from = givenFrom ?? (is_event ? other(givenTo) : readsFrom && (other(who) ?? "player"));
  const to = givenTo ?? (is_event ? other(from || null) : readsTo && (other(who, from || null) ?? other(who) ?? "player"));
  return { from: from || null, to: to || null };
}

export const factsOwner = () => (state.factsOf ?? state.cue.who) || null;

/** An entry stays the same while the run goes on. An edit can move or reword it, and a rewind can take it away.
 * @param {PresentEntry} old @param {View} view @param {boolean} isReloaded */
function followEntry(old, view, isReloaded) {
  const alike = view.entries.filter((entry) => entry.kind === old.kind && entry.who === old.who);
  if (!isReloaded) {
    const isOffPage = old.number < view.total && !view.entries.some(({ number }) => number === old.number);
    return isOffPage ? old : alike.find((entry) => entry.number === old.number && entry.rule === old.rule && entry.time === old.time);
  }
  const distance = (/** @type {PresentEntry} */ entry) => Math.abs(entry.number - old.number) + (entry.rule === old.rule ? 0 : 3);
  const candidates = alike.filter((entry) => entry.rule === old.rule || (entry.step === old.step && entry.is_new));
  return candidates.toSorted((left, right) => distance(left) - distance(right))[0];
}

/** Fetches what the side panel is about. */
export async function explain(isReloaded = false) {
  const { subject, view } = state;
  if (subject?.entry && view) {
    const entry = followEntry(subject.entry, view, isReloaded);
    state.subject = entry || "rule" in subject ? /** @type {Subject} */ ({ ...subject, entry }) : null;
  }
  const now = state.subject;
  const asksWhyNot = now && "rule" in now;
  const whyNot = asksWhyNot ? ask({ studio: "why_not", rule: now.rule, line: now.line, entry: now.entry?.number, asked: now.asked, who: state.cue.who || null }) : null;
  // A rule that has been edited away has nothing left to explain.
  state.whyNot = /** @type {WhyNot | null} */ (await whyNot?.catch(() => null)) ?? null;
  state.why = now && !asksWhyNot ? await ask({ studio: "why", entry: now.entry.number, asked: now.asked }) : null;
  if (!state.why && !state.whyNot) state.subject = null;
}

async function fetchTab() {
  const { cue, mapped, project, view } = state;
  if (!project || !view) return;
  const first = project.events.find((event) => !event.is_inner);
  if (!cue.on && !cue.otherOn && project.has_minds && first?.is_felt) cue.is_event = !first.is_spoken;
  const isGone = (/** @type {string | null} */ name) => name && name !== "player" && !speakers().some((one) => one.name === name);
  for (const part of /** @type {const} */ (["from", "to"])) if (isGone(cue[part])) cue[part] = null;
  if (isGone(state.factsOf)) state.factsOf = null;
  if (!cueEvents().some((event) => event.name === cue.on)) cue.on = cueEvents()[0]?.name ?? "";
  if (cue.who !== "" && !speakers().some((one) => one.name === cue.who)) cue.who = speakers()[0]?.name ?? null;
  if (state.tab === "play") {
    // What a line's rules read of their speaker says nothing about anyone else.
    const on = cue.is_event || factsOwner() === (cue.who || null) ? cue.on : null;
    state.controls = await ask({ studio: "controls", who: factsOwner(), ...parts(), on, filter: state.filter });
  } else if (state.tab === "minds") {
    const who = project.has_minds && (view.cast.find((one) => one.name === (state.mindOf ?? cue.who)) ?? view.cast[0])?.name;
    if (state.zoom && state.zoom[0] >= view.time) state.zoom = null;
    const request = { studio: "mind", who, zoom: state.zoom, rumour: state.rumour };
    state.mind = who ? /** @type {Mind} */ ({ ...(await ask(request)), ...(await ask({ op: "explain_mind", who })) }) : null;
  } else if (state.tab === "table") {
    state.coverage = await ask({ studio: "coverage", ...state.table });
  } else {
    if (!project.events.some((event) => event.name.toLowerCase() === mapped.event.toLowerCase())) mapped.event = cue.on || (project.events[0]?.name ?? "");
    /** @type {EventMap} */
    const map = await ask({ studio: "map", event: mapped.event, page: mapped.page, rule: mapped.rule, who: mapped.who });
    Object.assign(mapped, { page: map.page, rule: null });
    // A rule that has been edited away has no conversation left.
    const conversation = mapped.conversation ? await ask({ studio: "conversation", rule: mapped.conversation }).catch(() => null) : null;
    Object.assign(state, { map, conversation });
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
  if (status.version === state.status?.version) return status.run !== (state.view?.stamp ?? null) && fetchView().then(() => explain());
  if (status.run) state.project = await ask({ studio: "project" });
  else forgetWorld();
  if (!status.run) state.examples = /** @type {{examples: Example[]}} */ (await ask({ studio: "gallery" })).examples;
  Object.assign(state, { status, until: null, findingsPage: 0, recipe: null, mapped: { ...state.mapped, page: 0 } });
  if (status.run) await fetchView().then(() => explain(true)).then(hooks.afterReload);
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
    hooks.draw();
    hooks.afterWork();
  });
  return queue;
}

/** For a change that needs something new from the server. @param {Partial<typeof state>} changes */
export function look(changes) {
  show(changes);
  return perform(() => {});
}
