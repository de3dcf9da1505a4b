// The Table tab: events against characters.
import { showOnMap } from "./actions.js";
import { field, h } from "./dom.js";
import { counted, empty, menu, pager, segments } from "./parts.js";
import { look, shownName, state } from "./state.js";

/** In the order of the server's counts. @type {[typeof state.table.show, string][]} */
const FILTERS = [["all", "All"], ["few", "Under 3 lines"], ["holes", "Holes"], ["dead", "Dead rules"]];

/** @param {Partial<typeof state.table>} changes */
const narrow = (changes) => look({ table: { ...state.table, page: 0, ...changes } });

/** @param {string | null} who */
const heading = (who) => (who === null ? "anyone" : shownName(who));

/** @param {string} event @param {string | null} who @param {Cell} cell */
function cell(event, who, { lines, live, dead }) {
  const isHole = live + lines === 0;
  const summary = `${event}, ${heading(who)}: ${counted(lines, "line")}, and ${counted(live, "rule")} to answer with${dead > 0 ? `, and ${dead} dead` : ""}`;
  return h("td", { class: isHole && "hole" },
    h("button", { title: summary, "aria-label": summary, onclick: () => showOnMap({ event, who }) }, isHole ? "–" : lines, dead > 0 && h("span.badge.bad", null, `${dead} dead`)));
}

export function coverage() {
  const { table, coverage: found } = state;
  if (!found) return h("main.stage", null);
  const { everyone, columns, rows, counts, pages } = found;
  const people = everyone.flatMap((who) => (who === null ? [] : [/** @type {[string, string]} */ ([who, shownName(who)])]));
  return h("main.stage", { "aria-label": "Events against characters" },
    h("header", null,
      segments("Which events", FILTERS.map(([filter, label], at) => [filter, [label, h("span.badge", null, counts[at])]]), table.show, (show) => narrow({ show })),
      h("input", { type: "search", placeholder: "Find an event", "aria-label": "Find an event", value: table.event, oninput: (/** @type {Event} */ event) => narrow({ event: field(event).value }) }),
      menu([["", "Every character"], ...people], table.who ?? "", (who) => narrow({ who: who || null }), { "aria-label": "Character" }),
      h("span.spacer", null),
      pager(table.page, pages, (page) => narrow({ page }))),
    h("div.scroll.grid", { key: table.page }, rows.length === 0 ? empty("No such event", "No event that calls for a line fits these filters.") : h("table", null,
      h("thead", null, h("tr", null, h("th", null, "event"), columns.map((who) => h("th", { scope: "col" }, heading(who))))),
      h("tbody", null, rows.map(({ event, cells }) => h("tr", { key: event }, h("th", { scope: "row" }, h("code", null, event)), cells.map((own, at) => cell(event, columns[at], own))))))),
    h("footer.muted", null, "Each number counts the lines that a character can say for an event. A dash is a hole, where it has no line and no rule. Click a cell to see its rules.",
      table.who === null && everyone.length > columns.length && ` These are the first ${columns.length} characters; pick any other from the menu.`));
}
