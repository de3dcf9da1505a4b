// The transcript, and what the player or the game is being asked for.
import { cue, examine, moveTo, placeOfSubject, restart } from "./actions.js";
import { arrowsAmong, find, h } from "./dom.js";
import { edit } from "./editor.js";
import { checkbox, clockTime, counted, empty, iconButton, prose } from "./parts.js";
import { ask, look, perform, show, shownName, state } from "./state.js";

export const focusTranscript = () => look({ tab: "play" }).then(() => (find('.entry-body[tabindex="0"]') ?? find(".play .stage button"))?.focus());

/** @param {PresentEntry} entry */
async function editEntry(entry) {
  await examine({ entry });
  const place = placeOfSubject();
  if (place) await edit(place);
}

/** @param {Entry} entry */
function body({ kind, speaker, text, actions, refusal }) {
  if (kind === "cue") return [h("code", null, text?.split(" ").map((word) => [h("span", null, word), " "])), refusal && h("span.refusal", null, "No longer works: ", prose(refusal))];
  if (kind === "thought") return [h("b", null, speaker), ` ${text}`];
  if (kind !== "line") return prose(text ?? "");
  const deeds = actions?.join("; ").replaceAll("=", " ");
  if (!text) return h("span.deed", null, h("b", null, speaker ?? "Someone"), deeds ? `: ${deeds}` : " says nothing.");
  return [speaker && h("span.speaker", null, speaker), deeds && h("span.direction", null, `(${deeds})`), h("span.words", null, text)];
}

/** @param {Entry} entry @param {number} place */
const removed = (entry, place) =>
  h(`li.${entry.kind}.removed`, { key: `removed ${entry.step} ${entry.time} ${place}` }, h("span.time", null, "was"), h("del.entry-body", null, body(entry)));

/** @param {PresentEntry} entry @param {PresentEntry | undefined} previous @param {boolean} takesTab */
function present(entry, previous, takesTab) {
  const { kind, step, time, number } = entry;
  const isSelected = state.subject?.entry?.number === number;
  const hasReason = !["cue", "choice", "aside"].includes(kind);
  const rewind = () => moveTo(kind === "cue" ? { studio: "rewind", steps: step } : { studio: "rewind", steps: step + 1, time });
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Backspace") rewind();
    if (event.key === "e" && hasReason) editEntry(entry);
  };
  return h(`li.${kind}`, { key: number, class: [entry.is_new && "new", isSelected && "selected"].filter(Boolean).join(" ") },
    h("span.time", null, entry.is_new ? "new" : previous?.time !== time && clockTime(time)),
    h("button.entry-body", { tabindex: takesTab ? 0 : -1, "aria-pressed": hasReason ? isSelected : null, onclick: () => hasReason && examine({ entry }), ondblclick: () => hasReason && editEntry(entry), onkeydown }, body(entry)),
    iconButton("rewind", kind === "cue" ? "Rewind to before this" : "Rewind to here", rewind, { tabindex: -1 }));
}

/** @param {View} view */
function prompts({ choices, reports }) {
  const report = (/** @type {View["reports"][0]} */ { who, action, outcomes }) =>
    h("div.report", { key: `${who} ${action}` }, h("span", null, `${shownName(who)} is at `, h("code", null, action), ". How does it go?"),
      outcomes.map((outcome) => h("button", { onclick: () => cue({ op: "report", who, action, outcome }) }, outcome)));
  return (choices.length > 0 || reports.length > 0) && h("div.prompts", null,
    choices.map(({ id, text, available }, place) => h("button.option", { key: id, disabled: !available, onclick: () => cue({ op: "choose", id }) }, h("kbd", null, place + 1), text)),
    reports.slice(0, 4).map(report));
}

/** @param {View} view */
function changesBanner({ changes, has_ahead }) {
  if (!changes) return null;
  const { added, removed, first } = changes;
  const showFirst = () => look({ until: (first ?? 0) + 100, showsThoughts: true }).then(() => document.querySelector(".new, .removed")?.scrollIntoView({ block: "center" }));
  return h("div.changes", { role: "status" },
    h("span", null, h("b", null, "Reloaded and replayed. "), first === null ? `The run is the same${has_ahead ? " up to here" : ""}.` : `${added} new, ${removed} gone.`),
    first !== null && h("button.link", { onclick: showFirst }, "Show the first"),
    iconButton("close", "Dismiss the changes", () => perform(() => ask({ studio: "dismiss_changes" }))));
}

/** @param {Project} project @param {View} view */
function blank({ rules, scenes }, { has_ahead }) {
  if (has_ahead) return empty("Back at the start", "Press Run to play it again. Set a fact first to see how it goes then.");
  if (rules === 0) return empty("No rules yet", "Write a rule file in your editor and save it. It shows up here at once. ", h("code", null, "quip new"), " makes a small project to start from.");
  return [
    empty("The stage is empty", "Pick an event on the left, and raise it.", scenes.length > 0 && " Or play one of your scenes:"),
    h("div.starters", null, scenes.slice(0, 5).map((name, scene) => h("button", { onclick: () => restart(scene) }, name))),
  ];
}

/** @param {Project} project @param {View} view */
export function screenplay(project, view) {
  if (project.rules === 0 && project.errors.length > 0) return h("main.stage", { "aria-label": "Transcript" }, empty("The rules have not loaded", "Mend the errors above, and your run is played again."));
  const entries = view.entries.filter((entry) => state.showsThoughts || entry.kind !== "thought");
  const [first, end] = [view.entries[0]?.number ?? 0, (view.entries.at(-1)?.number ?? -1) + 1];
  const tabStop = entries.find((entry) => entry.number === state.subject?.entry?.number) ?? entries.at(-1);
  const turnTo = (/** @type {number} */ until) => look({ until: until >= view.total ? null : until, clock: "paused" });
  return h("main.stage", { "aria-label": "Transcript" },
    h("header", null, h("h2", null, "Transcript"), project.has_minds && checkbox("Show thoughts", state.showsThoughts, (showsThoughts) => show({ showsThoughts }))),
    project.errors.length === 0 && changesBanner(view),
    h("div.scroll", null, h("div.paper", null,
      first > 0 && h("button.link.more", { onclick: () => turnTo(first) }, `${counted(first, "line")} before these`),
      h("ol.script", { onkeydown: arrowsAmong("button.entry-body") },
        entries.map((entry, place) => [entry.replaces.map(removed), present(entry, entries[place - 1], entry === tabStop)]),
        view.removed_last.map(removed)),
      end < view.total && h("button.link.more", { onclick: () => turnTo(end + view.entries.length) }, `${counted(view.total - end, "line")} after these`),
      view.total + view.removed_last.length === 0 && blank(project, view),
      view.is_full && h("p.muted", null, "This run is as long as the studio keeps. Rewind, or start again."))),
    prompts(view));
}
