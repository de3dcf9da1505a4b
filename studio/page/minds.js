// The Minds tab: one character, at the present moment of the run.
import { beliefs } from "./beliefs.js";
import { arrowsAmong, h } from "./dom.js";
import { likingGraph } from "./liking.js";
import { clockTime, empty, sentence, shown } from "./parts.js";
import { plot } from "./plot.js";
import { look, shownName, state } from "./state.js";
import { decisionTree, thoughts } from "./thoughts.js";

/** @typedef {import("./dom.js").Child} Child */

const LATEST_THOUGHTS = 12;
/** In a plot of more lines than this, the flat ones are only listed. */
const MOST_AT_REST = 6;

/** @param {string} title @param {Child} content @param {Child} ifNone */
const card = (title, content, ifNone) => h("section.card", { key: title, "aria-label": title }, h("h3", null, title), content || h("p.muted", null, ifNone));

/** @param {Mind["expectations"]} open @param {number} now */
const expectations = (open, now) => open.length > 0 && h("ul.items", null, open.map(({ kind, of, until, ways }) => h("li", null,
  h("div.claim", null, h("span", null, h("code", null, kind), ` from ${shownName(of)}`), h("b", null, until === null ? "no deadline" : `by ${clockTime(until)}, in ${(until - now).toFixed(1)} s`)),
  h("div.muted", null, ways.map((way) => (way.until === until ? way.event : `${way.event} by ${clockTime(way.until)}`)).join(" · ")))));

/** @param {Mind} mind */
const pursuits = ({ roles, goals }) => roles.length + goals.length > 0 && [
  h("div.chips", null, roles.map(([role, weight]) => h("span.chip", null, h("code", null, role), h("span.muted", null, `weight ${shown(weight)}`)))),
  h("ul.items", null, goals.map(({ goal, is_suspended, is_running, steps }) => h("li", null,
    h("div.claim", null, h("code", null, goal), h("span.badge", null, is_suspended ? "suspended" : is_running ? "under way" : steps.length > 0 ? "waiting" : "planning")),
    h("ol.steps", null, steps.map((step, place) => h("li", { class: place === 0 && is_running && "now" }, step)))))),
];

/** @param {Mind["health"]} health */
const health = ({ signs, played, rules }) =>
  h("ul.items", null, [...signs, `${played} of ${rules} rules have played or applied`].map((sign) => h("li", null, sentence(sign))));

/** @param {Project} project @param {View} view */
export function minds(project, view) {
  const { mind } = state;
  if (!project.has_minds) return h("main.wide", null, empty("These rules have no minds", "Add ", h("code", null, "use: occ"), " to a rule file, and some ", h("code", null, "feelings"), ". Emotions, expectations and plans then show up here."));
  if (view.cast.length === 0) return h("main.wide", null, empty("Nobody is here yet", "Declare some ", h("code", null, "characters"), ", or spawn one from the Play tab."));
  if (!mind) return h("main.wide", null);
  const pick = (/** @type {string} */ who) => look({ mindOf: who });
  const name = shownName(mind.who);
  const chart = (/** @type {string} */ title, /** @type {string} */ which) => {
    const { times, stretch } = mind.series;
    // In the order in which they first stirred, so that each keeps its colour.
    const stirred = (/** @type {Series["lines"][0]} */ { lows, highs }) => lows.findIndex((low, at) => low !== 0 || highs[at] !== 0);
    const all = mind.series.lines.filter((line) => line.plot === which).sort((left, right) => stirred(left) - stirred(right));
    const moving = all.filter(({ lows, highs }) => [...lows, ...highs].some((value) => value !== lows[0]));
    const lines = all.length > MOST_AT_REST && moving.length > 0 ? moving : all;
    const resting = all.filter((line) => !lines.includes(line)).map(({ name, lows }) => `${name} ${shown(lows[0])}`);
    const content = all.length > 0 && [
      plot(title, times, lines),
      resting.length > 0 && h("p.muted.caption", null, `Unchanged: ${resting.join(", ")}`),
      stretch > 1 && h("p.muted.caption", null, `The band runs from the lowest to the highest in each ${shown(stretch)} s.`),
    ];
    const ifNone = state.zoom ? [`${name} felt nothing in this stretch. `, h("button.link", { onclick: () => look({ zoom: null }) }, "Show the whole run")] : `${name} has felt nothing yet. Raise an event, or play a scene.`;
    return (all.length > 0 || which === "emotions") && card(title, content, ifNone);
  };
  return [
    h("nav.left.list", { "aria-label": "Characters", onkeydown: arrowsAmong(".list button") }, h("h2", null, "Characters"),
      h("div.scroll", null, view.cast.map((one) => h("button", { key: one.name, "aria-pressed": one.name === mind.who, tabindex: one.name === mind.who ? 0 : -1, onclick: () => pick(one.name) }, h("span", null, one.shown), h("span.muted", null, one.kind))))),
    h("main.wide.scroll", { "aria-label": `The mind of ${name}` },
      h("h1", null, name, h("span.muted", null, ` at ${clockTime(view.time)}`)),
      h("div.cards", null,
        h("div", null,
          chart("Emotions", "emotions"), chart("Mood", "moods"), chart("Needs", "needs"),
          card("Expectations", expectations(mind.expectations, view.time), `${name} is not waiting for anyone to do anything.`),
          card("Roles and goals", pursuits(mind), `${name} holds no role, and is after nothing just now.`),
          card("Decisions", mind.decisions.length > 0 && mind.decisions.map(decisionTree), `${name} has made no plan yet.`)),
        h("div", null,
          card("Who likes whom", mind.liking.ties.length > 0 && likingGraph(mind.liking, mind.who, pick), "Nobody likes or dislikes anybody yet."),
          card("Beliefs", beliefs(mind), `${name} holds no beliefs about hidden facts or about others' traits.`),
          view.time > 0 && card("Health of the run", health(mind.health), null),
          card("Latest thoughts", mind.traces.length > 0 && thoughts(mind.traces.slice(-LATEST_THOUGHTS).reverse()), "None yet.")))),
  ];
}
