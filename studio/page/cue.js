// The left of the Play tab: whom to ask, what happens, and a line for any other command.
import { cue, raise } from "./actions.js";
import { field, h } from "./dom.js";
import { factsPanel } from "./facts.js";
import { checkbox, iconButton, menu, segments, shown } from "./parts.js";
import { cueEvents, look, parts, show, speakers, state } from "./state.js";

/** @param {Partial<typeof state.cue>} changes */
const changeCue = (changes) => look({ cue: { ...state.cue, ...changes } });

/** @returns {[string, string][]} */
const people = () => [["", "nobody"], ...speakers().map(({ name, shown }) => /** @type {[string, string]} */ ([name, shown]))];

/** @param {string} label @param {"who" | "from" | "to"} part */
function person(label, part) {
  const name = (part === "who" ? state.cue.who : parts()[part]) ?? "";
  const hasPlayer = part === "who" || people().some(([own]) => own === "player");
  const options = hasPlayer ? people() : [...people(), /** @type {[string, string]} */ (["player", "player"])];
  return h("label.field", { key: part }, h("span", null, label), menu(options, name, (own) => changeCue({ [part]: own }), { "aria-label": label }));
}

/** @param {() => unknown} act */
const onSubmit = (act) => (/** @type {Event} */ event) => {
  event.preventDefault();
  act();
};

function details() {
  const drop = (/** @type {string} */ key) => state.details.delete(key) && show({});
  return h("div.chips", null, [...state.details].map(([key, value]) =>
    h("span.chip", { key }, h("code", null, `${key} = ${shown(value)}`), iconButton("close", `Leave out ${key}`, () => drop(key)))));
}

function commandLine() {
  const send = (/** @type {KeyboardEvent} */ event) => {
    const input = field(event);
    if (event.key === "Enter" && input.value.trim()) cue({ studio: "command", text: input.value }).then(() => input.select());
  };
  return h("label.command", null, h("span", null, "Any command of a scene"), h("input", { type: "text", placeholder: "spawn guard_1 guard", spellcheck: "false", onkeydown: send }));
}

/** @param {Project} project */
export function cuePanel(project) {
  const { is_event, on } = state.cue;
  const events = cueEvents().map(({ name }) => /** @type {[string, string]} */ ([name, name]));
  const pickEvent = (/** @type {string} */ name) => {
    state.details.clear();
    changeCue({ on: name });
  };
  return h("aside.left", { "aria-label": "Cues and facts" },
    h("form.cue", { onsubmit: onSubmit(raise) },
      project.has_minds && segments("Kind of cue", [[false, "Ask someone"], [true, "Something happens"]], is_event, (wanted) => wanted !== is_event && changeCue({ is_event: wanted, on: state.cue.otherOn, otherOn: on })),
      h("label.field", null, h("span", null, "Event"), menu(events.length > 0 ? events : [["", "any"]], on, pickEvent, { "aria-label": "Event" })),
      h("div.pair", null, !is_event && person("Speaker", "who"), person("From", "from"), person("To", "to")),
      h("button.primary", { type: "submit" }, "Raise event"),
      checkbox("Let what follows play out", state.playsOut, (playsOut) => show({ playsOut })),
      // A value is added as its box loses the focus. Above the button, that would move it out from under the click.
      details()),
    factsPanel(people()),
    commandLine());
}
