// What the writer can do.
import { find } from "./dom.js";
import { closeAllFiles, showInEditor, unsavedFiles } from "./editor.js";
import { ask, explain, factsOwner, fetchProject, fetchView, forgetWorld, look, parts, perform, show, state, tell } from "./state.js";

const FRAME_SECONDS = 0.1;
/** At a brisk pace, the pause after a line. */
const BREATH_SECONDS = 0.5;
/** A line that lasts longer than this is an action under way, and is not waited out. */
const LONGEST_LINE_SECONDS = 6;

function playOut() {
  Object.assign(state, { until: null, wantsLatest: true });
  if (state.playsOut && state.clock === "paused") state.clock = "until_quiet";
}

/** Why a line played stays true, but why a rule does not may have just changed. */
function explainAgain() {
  if (!state.subject || !("rule" in state.subject)) return;
  state.recipe = null;
  return explain();
}

/** @param {object} request */
async function change(request) {
  await ask(request);
  state.message = null;
  await explainAgain();
}

/** Sends a request that changes the world, and lets what follows from it play. @param {object} request */
export const cue = (request) => perform(() => change(request).then(playOut));

export function raise() {
  const [{ is_event, on, who }, { from, to }] = [state.cue, parts()];
  const facts = Object.fromEntries(state.details);
  return cue(is_event ? { op: "event", on, from, to, facts } : { op: "respond", on: on || null, who: who || null, from, facts: to ? { to, ...facts } : facts });
}

/** @param {string} key @param {Value | null} value */
export function setFact(key, value, who = factsOwner()) {
  return perform(() => change({ op: "set", who, facts: { [key]: value } }));
}

async function frame() {
  const { view, clock, pace } = state;
  if (!view || clock === "paused") return false;
  if (view.is_full || (clock === "until_quiet" && view.is_quiet)) {
    state.clock = "paused";
    return explainAgain();
  }
  const spoken = view.entries.filter((entry) => entry.kind === "line").slice(-4);
  const isHushed = spoken.every((line) => view.time >= line.time + Math.min(line.duration ?? 0, LONGEST_LINE_SECONDS) + BREATH_SECONDS);
  if (pace === "brisk" && isHushed && !view.is_quiet) return ask({ studio: "step" });
  return ask({ op: "tick", seconds: FRAME_SECONDS * (Number(pace) || 1) });
}

/** Runs time whenever the clock is not paused, and looks for edits to the files. */
export async function keepGoing() {
  const FRAMES_BETWEEN_LOOKS = 5;
  for (let count = 0; ; count++) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_SECONDS * 1000));
    if (count % FRAMES_BETWEEN_LOOKS === 0 && !document.hidden) await perform(fetchProject);
    await perform(frame);
    await pause;
  }
}

export const toggleClock = () => show({ clock: state.clock === "paused" ? "running" : "paused", until: null, wantsLatest: true });

/** Pauses, and sends a request that moves the run to another moment. @param {object} request */
export function moveTo(request) {
  show({ clock: "paused", until: null, message: null });
  return perform(async () => {
    await ask(request).then(fetchView);
    Object.assign(state, { wantsLatest: true, recipe: null });
    await explain();
  });
}

/** @param {View | null} earlier */
function offerUndo(earlier) {
  if (earlier?.total || earlier?.time) tell("the earlier run was put aside", false, () => moveTo({ studio: "undo" }));
}

/** With no scene, the stage is left empty. @param {number} [scene] */
export async function restart(scene) {
  const earlier = state.view;
  await moveTo({ studio: "restart", scene });
  show({ clock: scene === undefined ? "paused" : "until_quiet" });
  offerUndo(earlier);
}

/** With none, it goes back to the gallery. An example goes on with the run that it had. @param {Example} [example] */
export async function open(example) {
  if (unsavedFiles().length > 0 && !confirm("Leave this example, and lose the edits in the editor?")) return;
  await perform(() => ask({ studio: "open", example: example?.name }).then(closeAllFiles).then(forgetWorld).then(fetchProject));
  if (example && !state.view?.total && !state.view?.has_ahead) await restart(example.scene);
}

/** Where the line or the rule in the side panel is written. */
export const placeOfSubject = () => state.whyNot?.place ?? state.why?.place ?? null;

/** If the editor is open, it turns to the subject. @param {import("./state.js").Subject | null} subject */
export const examine = (subject) => perform(async () => {
  Object.assign(state, { subject, recipe: null });
  await explain();
  const place = placeOfSubject();
  if (state.isEditing && place) await showInEditor(place);
  else state.isEditing = false;
}).then(() => subject && find(".right > header")?.scrollIntoView({ block: matchMedia("(width < 980px)").matches ? "center" : "nearest" }));

/** @param {Partial<typeof state.mapped>} what */
export const showOnMap = (what) => look({ tab: "map", mapped: { ...state.mapped, page: 0, filter: "", who: null, rule: null, conversation: null, ...what } })
  .then(() => find('.node[aria-pressed="true"], .node.first')?.scrollIntoView({ block: "center", inline: "center" }));

/** @param {string} rule @param {string} [line] */
export const askWhyNot = (rule, line) => examine({ rule, line, entry: state.subject?.entry });

/** @param {string} text */
export function search(text) {
  show({ search: text, isSearching: true });
  return perform(async () => {
    // What was typed since has its own turn.
    if (text === state.search) show({ found: text.trim() ? await ask({ studio: "search", text }) : null });
    return false;
  });
}

/** @param {string} rule @param {string | undefined} line @param {boolean} restarts */
export const summon = (rule, line, restarts) => perform(async () => {
  const { who, from } = state.whyNot?.question ?? {};
  /** @type {Recipe} */
  const recipe = await ask({ studio: "summon", rule, line, who, from, restarts });
  state.recipe = recipe;
  if (!recipe.commands) return;
  if (restarts) offerUndo(state.view);
  state.tab = "play";
  playOut();
  await fetchView();
  const entry = state.view?.entries.find(({ number }) => number === recipe.entry);
  state.subject = entry ? { entry } : { rule, line };
  await explain();
});

/** @param {string} name @param {boolean} mayAdd */
export const keep = (name, mayAdd) => perform(async () => {
  try {
    /** @type {{file: string, exists?: true, text?: string, has_layers?: boolean}} */
    const { file, exists, text, has_layers } = await ask({ studio: "keep", name, may_add: mayAdd });
    state.saving = exists ? { name, exists: file } : null;
    if (text) Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([text])), download: file }).click();
    if (!exists) tell(text ? `Downloaded \`${file}\`.` : `Saved in \`${file}\`. \`quip test\` now runs it${has_layers ? ", given the same `--layer`" : ""}.`);
  } catch (error) {
    state.saving = { name, error: /** @type {Error} */ (error).message };
  }
});
