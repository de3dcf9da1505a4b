// Puts the views together, and starts the page.
import { cue, examine, keepGoing, moveTo, toggleClock } from "./actions.js";
import { cuePanel } from "./cue.js";
import { find, h, render } from "./dom.js";
import { gallery } from "./gallery.js";
import { map } from "./map.js";
import { minds } from "./minds.js";
import { screenplay } from "./screenplay.js";
import { masthead, notices, saveDialog, toast, transport } from "./shell.js";
import { drawWith, show, state } from "./state.js";
import { reasons } from "./why.js";

/** @param {Project} project @param {View} view */
function tab(project, view) {
  if (state.tab === "minds") return minds(project, view);
  return state.tab === "map" ? map(project) : [cuePanel(project), screenplay(project, view), reasons()];
}

function draw() {
  const { project, view, status } = state;
  const script = find(".play .stage .scroll");
  const follows = !script || script.scrollHeight - script.scrollTop - script.clientHeight < 40;
  const body = project && view ? h(`div.body.${state.tab}`, { key: state.tab }, tab(project, view)) : h("div.body", null, status?.run === null && gallery());
  const page = h("div", null, masthead(), notices(), body, project && view && transport(project, view), toast(), saveDialog());
  const focused = document.activeElement;
  render(find("#studio") ?? document.body, page.children);
  if (follows && state.until === null) find(".play .stage .scroll")?.scrollTo(0, 1e9);
  // The keyboard must not lose its place when a button goes.
  if (focused && (!focused.isConnected || focused.matches(":disabled"))) (find('.entry-body[tabindex="0"]') ?? find(".node.centre") ?? find(".run"))?.focus({ preventScroll: true });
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
  const isTyping = event.target instanceof Element && event.target.matches("select, input:not([type=checkbox], [type=range]), dialog *");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !state.view) return;
  const choice = state.view.choices[Number(event.key) - 1];
  /** @type {Record<string, () => unknown>} */
  const keys = { "/": startSearch, p: toggleClock, ".": () => moveTo({ studio: "step" }), escape: () => examine(null) };
  const act = choice?.available ? () => cue({ op: "choose", id: choice.id }) : keys[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  act();
});

document.addEventListener("pointerdown", ({ target }) => {
  if (state.found && target instanceof Element && !target.closest(".search")) show({ found: null });
});

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
drawWith(draw);
keepGoing();
