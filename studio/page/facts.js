// Edits facts, each with a control that fits its type.
import { setFact } from "./actions.js";
import { field, h, resetValue } from "./dom.js";
import { counted, iconButton, menu, segments, shown } from "./parts.js";
import { factsOwner, look, show, speakers, state, tell } from "./state.js";

/** What has been typed between the brackets of each fact that takes arguments. @type {Map<string, string>} */
const typedArguments = new Map();

/** As `quip ask` reads a value that has no declared type. @param {string} text @returns {Value} */
const guess = (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text);

/** @param {string} text */
const readNumber = (text) => (/^\s*[-+−]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) ? Number(text.replace("−", "-")) : NaN);

/** As a rule names it. @param {Control} fact */
const labelOf = ({ key, of }) => (of ? `${of}->${key}` : key);

/** @param {Control} fact @param {Value | null} value @param {(value: Value | null) => unknown} set */
function control(fact, value, set) {
  const [{ control, options, range }, key] = [fact, labelOf(fact)];
  const named = { "aria-label": key };
  const onText = (/** @type {(text: string) => Value} */ read) => async (/** @type {Event} */ event) => {
    const input = field(event);
    const typed = input.value.trim() === "" ? null : read(input.value);
    if (typeof typed === "number" && !Number.isFinite(typed)) tell(`\`${input.value}\` is not a number, so \`${key}\` is as it was`, true);
    else await set(typed);
    resetValue(input);
  };
  if (control === "flag") return h("input.switch", { type: "checkbox", role: "switch", checked: Boolean(value), onchange: (/** @type {Event} */ event) => set(field(event).checked), ...named });
  if (control === "choice" || control === "character") {
    const values = control === "choice" ? options : [...new Set([...speakers().map(({ name }) => name), ...(value === null ? [] : [value])])];
    const listed = values.map((option, place) => /** @type {[string, string]} */ ([String(place), shown(option)]));
    return menu([["", "unset"], ...listed], value === null ? "" : String(values.indexOf(value)), (place) => set(place === "" ? null : values[Number(place)]), named);
  }
  if (control === "number") {
    const [min, max] = range ?? [];
    const span = range ? range[1] - range[0] : Infinity;
    return [
      span <= 1000 && h("input", { type: "range", min, max, step: span > 20 ? 1 : span > 2 ? 0.5 : 0.05, value: value ?? min, onchange: onText(Number), tabindex: -1, "aria-hidden": true }),
      // A box of the type `number` would give what it cannot read as empty, and so unset the fact.
      h("input.amount", { type: "text", inputmode: "decimal", value: typeof value === "number" ? shown(value).replace("−", "-") : "", placeholder: "unset", onchange: onText(readNumber), ...named }),
    ];
  }
  return [
    h("input", { type: "text", list: `values ${key}`, value: value ?? "", placeholder: "unset", spellcheck: "false", onchange: onText(control === "any" ? guess : String), ...named }),
    h("datalist", { id: `values ${key}` }, options.map((option) => h("option", { value: option }))),
  ];
}

/** @param {Control} fact */
function row(fact) {
  const [{ details, editsDetails }, label] = [state, labelOf(fact)];
  const set = (/** @type {Value | null} */ value) => {
    const args = typedArguments.get(label)?.trim();
    if (fact.arguments > 0 && !args) return tell(`first say whom or what \`${fact.key}\` is about, between its brackets`, true);
    if (fact.of && !fact.owner) return tell(`first say who \`${fact.of}\` is`, true);
    const brackets = fact.arguments > 0 ? `(${args})` : "";
    typedArguments.delete(label);
    if (!editsDetails) return setFact(fact.key + brackets, value, fact.owner);
    if (value === null) details.delete(label + brackets);
    else details.set(label + brackets, value);
    return show({});
  };
  const type = (/** @type {Event} */ event) => typedArguments.set(label, field(event).value);
  const args = h("input.arguments", { type: "text", list: "characters", value: typedArguments.get(label) ?? "", placeholder: "whom", "aria-label": `Arguments of ${label}`, oninput: type });
  const [isSet, isFixed] = editsDetails ? [details.has(label), false] : [fact.is_set, fact.is_worked_out];
  const value = editsDetails ? details.get(label) ?? fact.value : fact.value;
  return h("div.fact", { key: label, class: isSet && "set" },
    h("code.key", { title: label }, h("span", null, label), fact.arguments > 0 && !isFixed && ["(", args, ")"]),
    h("span.control", null, isFixed ? h("span.muted", { title: "It is worked out or rolled" }, fact.arguments > 0 ? "worked out" : shown(value)) : control(fact, value, set)),
    isSet && iconButton("close", `Unset ${label}`, () => set(null)));
}

/** @param {[string, string][]} people */
export function factsPanel(people) {
  const { facts, more } = state.controls ?? { facts: [], more: 0 };
  const group = (/** @type {string} */ title, /** @type {boolean} */ isRead) => {
    const own = facts.filter((fact) => fact.is_read === isRead);
    // The groups have one parent, so that a row which changes group is still the box that is being typed in.
    return [own.length > 0 && h("h4", { key: isRead }, title), own.map(row)];
  };
  return h("section.facts", { "aria-label": "Facts" },
    h("header", null, h("h2", null, "Facts of"), menu(people, factsOwner() ?? "", (who) => look({ factsOf: who === state.cue.who ? null : who }), { "aria-label": "Whose facts" })),
    segments("How long a fact lasts", [[false, "From now on"], [true, "With the event"]], state.editsDetails, (editsDetails) => show({ editsDetails })),
    h("input", { type: "search", placeholder: "Find a fact", "aria-label": "Find a fact", value: state.filter, oninput: (/** @type {Event} */ event) => look({ filter: field(event).value }) }),
    h("datalist", { id: "characters" }, speakers().map(({ name }) => h("option", { value: name }))),
    h("div.rows", null,
      group(`Read for ${state.cue.on}`, true),
      group(facts.some((fact) => fact.is_read) ? "Others" : "All", false),
      facts.length === 0 && h("p.muted", null, state.filter ? "No fact has that in its name." : "These rules read no facts yet."),
      more > 0 && h("p.muted", null, `${counted(more, "more fact")}. Type above to find one.`)));
}
