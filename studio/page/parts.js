// Small pieces that several views share.
import { h, field } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5 3.5v9M11 3.5v9",
  step: "M3.5 3.5l6 4.5-6 4.5zM12.5 3.5v9",
  start: "M12.5 3.5l-6 4.5 6 4.5zM3.5 3.5v9",
  rewind: "M3 3v3.5h3.5M3.3 6.3A5 5 0 1 1 3 8.5",
  undo: "M6 3L2.5 6.5 6 10M2.5 6.5H10a3.5 3.5 0 0 1 0 7H8",
  redo: "M10 3l3.5 3.5L10 10M13.5 6.5H6a3.5 3.5 0 0 0 0 7h2",
  close: "M4 4l8 8M12 4l-8 8",
  yes: "M3.5 8.5l3 3 6-7",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 2.5v11M10 4v8M12 5.5v5",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) => h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} onclick @param {object} [props] */
export const iconButton = (name, label, onclick, props) => h("button.quiet.square", { type: "button", "aria-label": label, title: label, onclick, ...props }, icon(name));

/** The engine puts a writer's words in backticks. @param {string} text */
export const prose = (text) => text.split("`").map((part, place) => (place % 2 ? h("code", null, part) : part));

/** @param {string} text */
export const sentence = (text) => prose(text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : "."));

/** To thousandths, or where that would hide it, to two figures. @param {number} number */
const rounded = (number) => (Math.abs(number) < 0.01 ? Number(number.toPrecision(2)) : Math.round(number * 1000) / 1000);

/** @param {Value | null} value */
export const shown = (value) => (value === null ? "unset" : typeof value === "number" ? String(rounded(value)).replace("-", "−") : String(value));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function clockTime(seconds) {
  const tenths = Math.floor(seconds * 10 + 1e-6);
  const two = (/** @type {number} */ part) => String(Math.floor(part)).padStart(2, "0");
  const [minutes, rest] = [Math.floor(tenths / 600), two((tenths / 10) % 60)];
  return minutes < 60 ? `${minutes}:${rest}.${tenths % 10}` : `${Math.floor(minutes / 60)}:${two(minutes % 60)}:${rest}`;
}

/** @param {{file: string, line: number}} place */
export const where = ({ file, line }) => h("span.where", { title: file }, file.split(/[\\/]/).at(-1), line > 0 && `:${line}`);

/** @param {string} title @param {...Child} advice */
export const empty = (title, ...advice) => h("div.empty", null, h("h3", null, title), h("p", null, ...advice));

/**
 * @param {[string, string][]} options Each a value and its label.
 * @param {string} value @param {(value: string) => unknown} pick @param {object} [props]
 */
export const menu = (options, value, pick, props) =>
  h("select", { value, onchange: (/** @type {Event} */ event) => pick(field(event).value), ...props }, options.map(([own, label]) => h("option", { key: own, value: own }, label)));

/** @template T @param {string} label @param {[T, Child][]} options @param {T} value @param {(value: T) => unknown} pick */
export const segments = (label, options, value, pick) =>
  h("div.segments", { role: "group", "aria-label": label }, options.map(([own, text]) => h("button", { type: "button", "aria-pressed": own === value, onclick: () => pick(own) }, text)));

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} set */
export const checkbox = (label, checked, set) =>
  h("label.check", null, h("input", { type: "checkbox", checked, onchange: (/** @type {Event} */ event) => set(field(event).checked) }), label);

/** @param {number} page @param {number} pages @param {(page: number) => unknown} turn */
export const pager = (page, pages, turn) => pages > 1 && h("nav.pager", { "aria-label": "Pages" },
  h("button", { disabled: page === 0, onclick: () => turn(page - 1) }, "Previous"),
  `${page + 1} of ${pages}`,
  h("button", { disabled: page + 1 >= pages, onclick: () => turn(page + 1) }, "Next"));

/** @param {Finding} finding */
const remark = ({ severity, message, hint, code }) =>
  h(`div.remark.${severity}`, null, h("b", { title: code }, `${severity}: `), prose(message), hint && h("div.hint", null, prose(hint)));

/** Lines of a file, each followed by what was found in it. @param {Excerpt | undefined} excerpt @param {Finding[]} findings */
export function source(excerpt, findings) {
  const { first, lines } = excerpt ?? { first: 0, lines: [] };
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const at = (/** @type {number} */ place) => findings.filter((finding) => finding.line === first + place);
  return h("div.source", null,
    lines.map((line, place) => [
      h("div.row", { class: at(place).length > 0 && "marked" }, h("span.number", null, first + place), h("code", null, line.slice(indent))),
      at(place).map(remark),
    ]),
    findings.filter(({ line }) => line < first || line >= first + lines.length).map(remark));
}
