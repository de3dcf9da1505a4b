// Puts the views together, and starts the page.
import { cue, examine, keepGoing, moveTo, toggleClock } from "./actions.js";
import { coverage } from "./coverage.js";
import { cuePanel } from "./cue.js";
import { find, h, render } from "./dom.js";
import { followDisk, isInEditor, save, unsavedFiles } from "./editor.js";
import { gallery } from "./gallery.js";
import { map } from "./map.js";
import { minds } from "./minds.js";
import { noteScreen, returnTo } from "./navigation.js";
import { focusTranscript, screenplay } from "./screenplay.js";
import { masthead, notices, saveDialog, toast, transport } from "./shell.js";
import { hooks, show, state } from "./state.js";
import { reasons } from "./why.js";

/** @param {Project} project @param {View} view */
function tab(project, view) {
  if (state.tab === "minds") return minds(project, view);
  if (state.tab === "table") return coverage();
  return state.tab === "map" ? map(project) : [cuePanel(project), screenplay(project, view), reasons()];
}

/** How many entries there were at the last drawing. */
let drawnEntries = 0;
let isDrawing = false;

/** Removing a box that has been typed in calls its handler, which asks for a drawing in the middle of this one. */
function draw() {
  if (isDrawing) return queueMicrotask(draw);
  isDrawing = true;
  try {
    drawPage();
  } finally {
    isDrawing = false;
  }
}

function drawPage() {
  const { project, view, status } = state;
  const script = find(".play .stage .scroll");
  const hasNews = state.wantsLatest && view?.total !== drawnEntries;
  const follows = hasNews || !script || script.scrollHeight - script.scrollTop - script.clientHeight < 40;
  [drawnEntries, state.wantsLatest] = [view?.total ?? 0, state.wantsLatest && !hasNews];
  const body = project && view ? h(`div.body.${state.tab}`, { key: state.tab, class: state.isEditing && "editing" }, tab(project, view)) : h("div.body", null, status?.run === null && gallery());
  const page = h("div", null, masthead(), notices(), body, project && view && transport(project, view), toast(), saveDialog());
  const focused = document.activeElement;
  render(find("#studio") ?? document.body, page.children);
  if (follows && state.until === null) find(".play .stage .scroll")?.scrollTo(0, 1e9);
  // The keyboard must not lose its place when a button goes.
  if (focused && (!focused.isConnected || focused.matches(":disabled"))) (find('.entry-body[tabindex="0"]') ?? find(".node.centre") ?? find(".run"))?.focus();
  const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
  if (Boolean(state.saving) !== dialog.open) dialog[state.saving ? "showModal" : "close"]();
  document.title = project ? `${project.name} · Quipwright Studio` : "Quipwright Studio";
}

function startSearch() {
  const input = /** @type {HTMLInputElement} */ (find(".search input"));
  input.focus();
  input.select();
}

document.addEventListener("keydown", (event) => {
  if (state.isEditing && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
    event.preventDefault();
    save();
  }
  const isTyping = isInEditor(event) || (event.target instanceof Element && event.target.matches("select, input:not([type=checkbox], [type=range]), dialog *, .search *"));
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !state.view) return;
  const choice = state.view.choices[Number(event.key) - 1];
  /** @type {Record<string, () => unknown>} */
  const keys = { "/": startSearch, t: focusTranscript, p: toggleClock, ".": () => moveTo({ studio: "step" }), escape: () => examine(null) };
  const act = choice?.available ? () => cue({ op: "choose", id: choice.id }) : keys[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  act();
});

document.addEventListener("pointerdown", ({ target }) => {
  if (state.isSearching && target instanceof Element && !target.closest(".search")) show({ isSearching: false });
});

window.addEventListener("popstate", (event) => event.state && returnTo(event.state));
window.addEventListener("beforeunload", (event) => unsavedFiles().length > 0 && event.preventDefault());

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
Object.assign(hooks, { draw, afterWork: noteScreen, afterReload: followDisk });
keepGoing();
