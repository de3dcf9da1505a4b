// What went on in a mind, with its numbers.
import { h } from "./dom.js";
import { clockTime, prose, shown } from "./parts.js";
import { shownName } from "./state.js";

const MOST_BRANCHES = 200;

/** @param {[string, number][]} numbers */
const workings = (numbers) => numbers.map(([label, number]) => `${label} ${shown(number)}`).join(" · ");

/** @param {Trace} trace */
function thought({ time, event, from, rules, what, subject, value, numbers }) {
  const cause = event ? `${event}${from ? ` from ${shownName(from)}` : ""}` : "directly";
  return h("li", null,
    h("div.claim", null, h("span", null, `${what.replaceAll("_", " ")} `, h("code", null, subject)), value !== null && h("b", null, shown(value))),
    h("div.muted", null, clockTime(time), " · ", [cause, ...rules].join(" › ")),
    Object.keys(numbers).length > 0 && h("div.muted", null, workings(Object.entries(numbers))));
}

/** @param {Trace[]} traces */
export const thoughts = (traces) => h("ul.thoughts", null, traces.map(thought));

/** @param {Decision} decision */
export function decisionTree({ goal, time, tree, out_of_reach }) {
  const columns = /** @type {const} */ ([["probability", "chance"], ["utility", "utility"], ["misfit", "misfit"], ["score", "score"]])
    .filter(([key]) => tree.some((branch) => branch[key] !== null));
  const row = (/** @type {Branch} */ branch) => h("tr", { class: branch.is_chosen && "chosen" },
    h("th", { scope: "row", style: { "--depth": Math.min(branch.depth, 12) } },
      h("span.dot", { role: "img", "aria-label": branch.is_chosen ? "chosen" : "not chosen" }), h("code", null, branch.label),
      branch.is_drawn && [" ", h("span.badge", null, "drawn by chance")],
      (branch.parts || branch.note) && h("div.muted", null, workings(branch.parts ?? []), " ", branch.note)),
    columns.map(([key]) => h("td.amount", null, branch[key] === null ? "" : key === "probability" ? `${Math.round(branch[key] * 100)}%` : shown(branch[key]))));
  return h("div.decision", { key: goal },
    h("table.tree", null,
      h("thead", null, h("tr", null, h("th", null, h("code", null, goal), ` at ${clockTime(time)}`), columns.map(([, title]) => h("th.amount", null, title)))),
      h("tbody", null, tree.slice(0, MOST_BRANCHES).map(row))),
    tree.length > MOST_BRANCHES && h("p.muted", null, `And ${tree.length - MOST_BRANCHES} more branches.`),
    out_of_reach.map((part) => h("p.muted", null, "Out of reach: ", prose(part))));
}
