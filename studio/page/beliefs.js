// What a character believes, where each belief came from, and how one has spread.
import { diagram } from "./diagram.js";
import { h } from "./dom.js";
import { clockTime, shown } from "./parts.js";
import { look, shownName, state } from "./state.js";

/** @param {Belief} belief */
const originOf = ({ origin }) => origin && `${origin.how}${origin.from ? ` from ${shownName(origin.from)}` : ""} at ${clockTime(origin.time)}`;

/** Each arrow leads from the one who told to the one who heard. @param {(Belief & {who: string})[]} holders */
function spread(holders) {
  const sources = holders.flatMap(({ origin }) => origin?.from ?? []);
  const names = [...new Set([...holders.map(({ who }) => who), ...sources])];
  const boxes = names.map((name) => {
    const held = holders.find(({ who }) => who === name);
    const draw = (/** @type {Record<string, string>} */ style) => h("button.node", { key: name, style, class: held?.is_wrong && "dead", onclick: () => look({ mindOf: name }) },
      h("span.quote", null, h("b", null, shownName(name)), held && `: ${shown(held.value)}`),
      h("span.quote.muted", null, held ? `${held.origin ? `${held.origin.how} at ${clockTime(held.origin.time)}` : "held"}` : "told it"));
    return { width: 132, height: 50, draw };
  });
  const arrows = holders.flatMap(({ who, origin }) => (origin?.from ? [{ from: names.indexOf(origin.from), to: names.indexOf(who) }] : []));
  return h("div.spread", { role: "group", "aria-label": "How it spread" }, diagram(boxes, arrows, "TB"));
}

/** @param {Mind} mind */
export function beliefs({ beliefs: held, spread: holders }) {
  const row = (/** @type {Belief} */ belief) => {
    const { key, through, about, fact, value, truth, is_wrong } = belief;
    const isOpen = key === state.rumour;
    return [
      h("tr", { key },
        h("th", { scope: "row" }, through.map((other) => h("span.muted", null, `that ${shownName(other)} believes `)), about !== null && `${shownName(about)}: `, h("code", null, fact),
          belief.origin && h("div.muted.caption", null, originOf(belief), " ", h("button.link", { "aria-expanded": isOpen, onclick: () => look({ rumour: isOpen ? null : key }) }, "How it spread"))),
        h("td.amount", { class: is_wrong && "wrong" }, shown(value), is_wrong && " (wrong)"),
        h("td.amount", null, through.length > 0 && truth === null ? "no belief" : shown(truth))),
      isOpen && holders && h("tr", { key: `spread of ${key}` }, h("td", { colspan: 3 }, spread(holders))),
    ];
  };
  return held.length > 0 && h("table", null, h("thead", null, h("tr", null, h("th", null, "about"), h("th.amount", null, "believed"), h("th.amount", null, "in truth"))), h("tbody", null, held.map(row)));
}
