// The Map tab: what leads to an event, the rules that answer it, and what those raise in turn.
import { askWhyNot } from "./actions.js";
import { conversationStage } from "./conversation.js";
import { arrowsAmong, field, h } from "./dom.js";
import { edit } from "./editor.js";
import { counted, empty, pager, source, where } from "./parts.js";
import { look, show, shownName, state } from "./state.js";
import { reasons, sidePanel } from "./why.js";

const MOST_LISTED = 100;
const [ROW, GAP] = [84, 26];

/** @param {string} event */
const visit = (event) => look({ mapped: { ...state.mapped, event, page: 0, who: null, conversation: null } });

/** @param {Project} project */
function eventList({ events }) {
  const { filter, event: current } = state.mapped;
  const found = events.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase())).sort((left, right) => left.name.localeCompare(right.name));
  const narrow = (/** @type {Event} */ event) => show({ mapped: { ...state.mapped, filter: field(event).value } });
  return h("nav.left.list", { "aria-label": "Events", onkeydown: arrowsAmong(".list input, .list button") },
    h("h2", null, "Events"),
    h("input", { type: "search", placeholder: "Find an event", "aria-label": "Find an event", value: filter, oninput: narrow }),
    h("div.scroll", null,
      found.slice(0, MOST_LISTED).map(({ name, rules }) =>
        h("button", { key: name, "aria-pressed": name === current, tabindex: name === current ? 0 : -1, onclick: () => visit(name) }, h("code", null, name), h("span.muted", { title: counted(rules, "rule") }, rules))),
      found.length > MOST_LISTED && h("p.muted", null, `${counted(found.length - MOST_LISTED, "more event")}. Type above to find one.`)));
}

/** `of` is the width of the whole graph, which is squeezed to fit the window. @typedef {{x: number, y: number, width: number, of: {width: number}}} Spot */

/** @param {Spot} spot */
const placed = ({ x, y, width, of }) => ({ left: `${(100 * x) / of.width}%`, top: `${y}px`, width: `${(100 * width) / of.width}%` });

/** @param {Card} card @param {Spot} spot @param {string} key @param {string} note */
function ruleNode(card, spot, key, note) {
  const { id, is_dead, has_played, words, kind, findings } = card;
  const isChosen = Boolean(state.subject && "rule" in state.subject && state.subject.rule === id);
  return h("button.node.rule", { key, class: is_dead ? "dead" : !has_played && "unplayed", style: placed(spot), "aria-pressed": isChosen, title: id, onclick: () => askWhyNot(id) },
    h("code.id", null, id),
    h("span.quote", null, words ?? (kind === "dialogue" ? "says nothing" : kind === "task" ? "an action or a goal" : `a ${kind}`)),
    h("span.line", null,
      h("span.muted", null, note),
      is_dead ? h("span.badge.bad", null, "dead") : !has_played && h("span.badge.warn", null, "never played"),
      !is_dead && (findings?.length ?? 0) > 0 && h("span.badge", null, counted(findings?.length ?? 0, "finding"))));
}

/** @param {string} event @param {Spot} spot @param {string} key @param {string} note @param {string | false} look */
const eventNode = (event, spot, key, note, look) =>
  h("button.node.event", { key, class: look, style: placed(spot), title: event, onclick: () => visit(event) }, h("code", null, event), h("span.muted", null, note));

/** It lies over the foot of a rule that leads here. @param {Card} card @param {Spot} spot */
const wayBack = ({ id, on: [event], has_played, is_dead }, spot) =>
  h("button.link.back", { key: `back ${id}`, title: event, style: placed({ ...spot, x: spot.x + 12, y: spot.y + 10, width: has_played && !is_dead ? spot.width - 24 : spot.width * 0.35 }), onclick: () => visit(event) }, `on ${event}`);

/** @param {Spot} from @param {Spot} to */
function edge(from, to) {
  const [start, middle] = [from.x + from.width, (from.x + from.width + to.x) / 2];
  return h("path", { d: `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.x - 2} ${to.y}m-5-4l5 4-5 4` });
}

/** @param {EventMap} map */
function graph({ event, before, after, counts }) {
  const later = [...new Map(after.flatMap(({ leads }) => leads).map((lead) => [lead.event, lead])).values()];
  const [ruleWidth, eventWidth] = before.length > 0 && later.length > 0 ? [204, 120] : [250, 160];
  const whole = { width: -GAP };
  /** Each stands level with the first that it is joined to, or below the one before it. @param {number[]} rows @param {number} width */
  const column = (rows, width) => {
    let row = -1;
    const spots = rows.map((wanted) => ({ x: whole.width + GAP, y: ((row = Math.max(wanted, row + 1)) + 0.5) * ROW, width, of: whole }));
    whole.width += spots.length > 0 ? width + GAP : 0;
    return spots;
  };
  const beforeSpots = column(before.map(() => 0), ruleWidth);
  const [centre] = column([Math.min(Math.max(before.length, after.length, 1) - 1, 4) / 2], eventWidth);
  const afterSpots = column(after.map(() => 0), ruleWidth);
  const laterSpots = column(later.map((lead) => after.findIndex(({ leads }) => leads.some((own) => own.event === lead.event))), eventWidth);
  const height = Math.max(...[centre, ...beforeSpots, ...afterSpots, ...laterSpots].map(({ y }) => y)) + ROW / 2;
  return h("div.graph", { style: { "max-width": `${whole.width}px`, height: `${height}px` } },
    h("svg", { viewBox: `0 0 ${whole.width} ${height}`, preserveAspectRatio: "none", width: "100%", height, "aria-hidden": true },
      beforeSpots.map((spot) => edge(spot, centre)),
      after.map(({ leads }, place) => [edge(centre, afterSpots[place]), leads.map((lead) => edge(afterSpots[place], laterSpots[later.findIndex((own) => own.event === lead.event)]))])),
    before.map(({ rule }, place) => [ruleNode(rule, beforeSpots[place], `before ${rule.id}`, ""), rule.on.length > 0 && wayBack(rule, beforeSpots[place])]),
    eventNode(event, centre, "centre", counted(counts[1], "rule"), "centre"),
    after.map(({ rule }, place) => ruleNode(rule, afterSpots[place], `after ${rule.id}`, rule.who.join(", ") || "anyone")),
    later.map((lead, place) => eventNode(lead.event, laterSpots[place], `later ${lead.event}`, lead.rules === 0 && lead.key === "then" ? "no rule answers" : `by ${lead.key}`, lead.rules === 0 && lead.key === "then" && "dead")));
}

function findingsPanel() {
  const { findings, pages } = state.findings ?? { findings: [], pages: 0 };
  const finding = (/** @type {Finding} */ one) => h("section.finding", null,
    h("p.links", null, where(one), h("button.link", { onclick: () => edit(one) }, "Edit"), one.rule !== null && h("button.link", { onclick: () => askWhyNot(one.rule ?? "") }, one.rule)),
    source(one.source, [one]));
  return sidePanel("Findings",
    findings.length === 0 && empty("Nothing found", h("code", null, "quip check"), " has no complaint about these rules. Click a rule to see its source."),
    findings.map(finding),
    pager(state.findingsPage, pages, (findingsPage) => look({ findingsPage })));
}

/** @param {Project} project */
export function map(project) {
  const { map, mapped, conversation } = state;
  if (mapped.conversation && conversation) return [conversationStage(mapped.conversation, conversation), reasons(findingsPanel)];
  return [
    eventList(project),
    h("main.stage", { "aria-label": "Map" },
      h("header", null,
        h("h2", null, map?.event ? `${counted(map.counts[0], "rule")} before ${map.event}, and ${map.counts[1].toLocaleString("en")} on it${mapped.who ? ` for ${shownName(mapped.who)}` : ""}` : "Map"),
        pager(mapped.page, map?.pages ?? 0, (page) => look({ mapped: { ...mapped, page } }))),
      h("div.scroll.board", { key: map?.event }, project.events.length === 0 ? empty("No events yet", "Give a rule an ", h("code", null, "on"), ", and its event shows up here.") : map && graph(map)),
      h("footer.muted", null, h("span.badge.bad", null, "dead"), " can never play ", h("span.badge.warn", null, "never played"), " by this run or by any scene")),
    reasons(findingsPanel),
  ];
}
