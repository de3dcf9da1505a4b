// What stands round every tab: the search, the clock, the notices and the dialog for saving.
import { askWhyNot, keep, moveTo, open, restart, search, toggleClock } from "./actions.js";
import { arrowsAmong, field, find, h } from "./dom.js";
import { edit } from "./editor.js";
import { clockTime, counted, icon, iconButton, menu, prose, segments, sentence, source, where } from "./parts.js";
import { focusTranscript } from "./screenplay.js";
import { look, perform, show, state, tell } from "./state.js";

/** @type {[string, string][]} */
const PACES = [["brisk", "Skip pauses"], ["1", "Real time"], ["10", "10× as fast"], ["100", "100×"], ["3600", "An hour a second"]];

function toggleTheme() {
  const chosen = document.documentElement.dataset.theme;
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (document.documentElement.dataset.theme = isDark ? "light" : "dark"));
}

/** The editor is in two of the tabs. @param {Place} place */
function editBeside(place) {
  show({ tab: state.tab === "map" ? "map" : "play" });
  return edit(place);
}

/** @param {{file: string, line: number}} place */
const editLink = (place) => h("p.line", null, where(place), h("button.link", { onclick: () => editBeside(place) }, "Edit"));

function searchBox() {
  const found = state.isSearching ? state.found : null;
  const pick = (/** @type {Found["found"][0]} */ { rule, line }) => {
    look({ isSearching: false, tab: state.tab === "map" ? "map" : "play" });
    askWhyNot(rule.id, line?.id).then(() => find(".right .primary")?.focus());
  };
  // It waits its turn, since the results on the screen may be for less than has been typed.
  const pickFirst = () => perform(() => {
    const first = state.found?.found[0];
    if (first) pick(first);
    return false;
  });
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement && state.isSearching) pickFirst();
    if (event.key === "Escape") {
      // The browser would empty the box, which is a search in itself.
      event.preventDefault();
      find(".search input")?.focus();
      if (!state.isSearching) find(".search input")?.blur();
      show({ isSearching: false });
    }
    arrowsAmong(".search input, .results button")(event);
  };
  const result = (/** @type {Found["found"][0]} */ one) => h("button", { onclick: () => pick(one) },
    h("span.quote", null, one.line?.words ?? one.rule.words ?? `(${one.rule.kind === "dialogue" ? "silence" : one.rule.kind})`),
    h("span.line", null, h("code", null, one.rule.id), h("span.muted", null, one.rule.on.join(", ")), one.rule.is_dead && h("span.badge.bad", null, "dead")));
  const type = (/** @type {Event} */ event) => search(field(event).value);
  return h("div.search", { role: "search", onkeydown },
    h("input", { type: "search", placeholder: "Search for a line", "aria-label": "Search for a line", value: state.search, oninput: type, onclick: type }),
    h("kbd", null, "/"),
    found && h("div.results", null, found.found.map(result),
      h("p.muted", { role: "status" }, found.total === 0 ? "No line, rule or event has those words." : found.total > found.found.length ? `The first ${found.found.length} of ${found.total.toLocaleString("en")}. Add a word to narrow it.` : counted(found.total, "result"))));
}

export function masthead() {
  const { project, status } = state;
  /** @type {[typeof state.tab, import("./dom.js").Child][]} */
  const tabs = [["play", "Play"], ["minds", "Minds"], ["map", ["Map", Boolean(project?.warnings) && h("span.badge.warn", { title: "Warnings from check" }, project?.warnings)]], ["table", "Table"]];
  return h("header.masthead", null,
    project && h("button.skip", { onclick: focusTranscript }, "Go to the transcript (T)"),
    h("div.brand", null, h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }),
      project && status?.has_gallery ? h("button.link", { onclick: () => open() }, "Examples") : h("b", null, "Quipwright"),
      h("span.muted", null, project ? `/ ${project.name}` : "Studio")),
    project && segments("View", tabs, state.tab, (tab) => look({ tab, subject: tab === "map" ? null : state.subject, recipe: null })),
    h("span.spacer", null),
    project && searchBox(),
    iconButton("theme", "Switch between light and dark", toggleTheme));
}

/** @param {Project} project @param {View} view */
export function transport({ scenes, broken_scenes }, view) {
  const isPaused = state.clock === "paused";
  const hasSteps = view.total > 0 || view.time > 0;
  const seek = (/** @type {Event} */ event) => moveTo({ studio: "rewind", time: Number(field(event).value) + 0.1 > view.end ? view.end : Number(field(event).value) });
  const listed = scenes.map((name, scene) => /** @type {[string, string]} */ ([String(scene), name]));
  const broken = broken_scenes.map(({ file }, at) => /** @type {[string, string]} */ ([String(scenes.length + at), `${file.split(/[\\/]/).at(-1)} (has an error)`]));
  const pickScene = (/** @type {string} */ picked) => {
    const fault = broken_scenes[Number(picked) - scenes.length];
    if (!fault) return restart(Number(picked));
    tell(`${fault.message}, at line ${fault.line}`, true);
    return editBeside(fault);
  };
  return h("footer.transport", { "aria-label": "Time" },
    iconButton("start", "Rewind to the start", () => moveTo({ studio: "rewind", steps: 0 }), { disabled: !hasSteps }),
    h("button.run", { onclick: toggleClock, title: "Run or pause (P)" }, icon(isPaused ? "play" : "pause"), isPaused ? "Run" : "Pause"),
    iconButton("step", "Step to the next thing that happens (.)", () => moveTo({ studio: "step" })),
    h("span.clock", { role: "timer" }, clockTime(view.time)),
    h("input", { type: "range", "aria-label": "Moment", min: 0, max: view.end, step: "any", value: view.time, disabled: view.end === 0, onpointerdown: () => show({ clock: "paused" }), onchange: seek }),
    h("span.clock.muted", null, clockTime(view.end)),
    menu(PACES, state.pace, (pace) => show({ pace }), { "aria-label": "Pace" }),
    listed.length + broken.length > 0 && menu([["", "Play a scene…"], ...listed, ...broken], "", pickScene, { "aria-label": "Play a scene", class: "scenes" }),
    iconButton("undo", "Undo: bring back the run that was put aside", () => moveTo({ studio: "undo" }), { disabled: !view.can_undo }),
    iconButton("redo", "Redo: go on to the later run", () => moveTo({ studio: "redo" }), { disabled: !view.can_redo }),
    h("button", { disabled: !hasSteps && !view.has_ahead, onclick: () => restart() }, "Clear"),
    h("button", { disabled: !hasSteps, onclick: () => show({ saving: { name: "" }, clock: "paused" }) }, "Save as scene"));
}

export function notices() {
  const { project, view, isCutOff } = state;
  const failure = view?.scene_failure;
  return h("div.notices", null,
    isCutOff && h("div.banner", { role: "alert" }, h("b", null, "The studio has stopped. "), "Run ", h("code", null, "quip studio"), " again, and open the address that it prints. Your run is kept."),
    view?.store_fault && h("div.banner", { role: "status" }, h("b", null, "This run will be lost when the studio stops. "), sentence(view.store_fault)),
    failure && h("div.banner.broken.failure", { role: "status" }, h("b", null, `The scene “${failure.scene}” fails. `), editLink(failure), h("p.cause", null, prose(failure.cause))),
    project && project.errors.length > 0 && h("div.banner.broken", { role: "alert" },
      h("p", null, h("b", null, "The rule files have errors. "), project.rules > 0 ? "The last good rules stay in force until you mend them." : "Mend them and save, and the rules load."),
      project.errors.map((error) => h("div", null, editLink(error), source(state.isEditing ? undefined : error.source, [error])))),
    project?.rules === 0 && project.errors.length === 0 && Boolean(state.view?.total) && h("div.banner", { role: "status" }, "These files hold no rules now."),
    project?.unread.map((name) => h("div.banner", { role: "status" }, h("code", null, name), " is a link that leads out of the rule folder, so it is not read. Give its target with ", h("code", null, "--layer"), ".")));
}

export const toast = () => h("div.toasts", { role: "status" }, state.message && h("div.toast", { class: state.message.isError && "bad" }, sentence(state.message.text),
  state.message.undo && h("button.link", { onclick: state.message.undo }, "Bring it back")));

export function saveDialog() {
  const { saving } = state;
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    keep(saving?.name ?? "", Boolean(saving?.exists));
  };
  return h("dialog", { "aria-label": "Save as scene", onclose: () => show({ saving: null }) }, saving && h("form", { onsubmit: submit },
    h("h3", null, "Save this run as a scene"),
    h("p.muted", null, "It expects each line up to this moment, so ", h("code", null, "quip test"), " fails if one changes."),
    h("label.field", null, h("span", null, "Name"),
      h("input", { type: "text", required: true, autofocus: true, placeholder: "What the scene shows", value: saving.name, oninput: (/** @type {Event} */ event) => show({ saving: { name: field(event).value } }) })),
    saving.exists && h("p.notice", { role: "alert" }, h("code", null, saving.exists), " is there already. Add this scene at its end?"),
    saving.error && h("p.notice.bad", { role: "alert" }, sentence(saving.error)),
    h("div.buttons", null, h("button", { type: "button", onclick: () => show({ saving: null }) }, "Cancel"), h("button.primary", { type: "submit" }, saving.exists ? "Add to it" : "Save"))));
}
