// A plot of values over time, and the graph of who likes whom.
import { h } from "./dom.js";
import { clockTime, shown } from "./parts.js";
import { shownName } from "./state.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [560, 190, 38, 14, 10, 24];
const COLOURS = 8;

/** Round numbers that span the two. @param {number} low @param {number} high */
function ticks(low, high) {
  const rough = (high - low || 1) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((size) => size * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, place) => (first + place) * step);
}

/** @param {string} title @param {number[]} times @param {Series["lines"]} lines @param {number} until Where the drawn points end. */
export function plot(title, times, lines, until) {
  const end = Math.max(times.at(-1) ?? 0, 1);
  const values = lines.flatMap((line) => line.values);
  const levels = ticks(values.reduce((low, value) => Math.min(low, value), 0), values.reduce((high, value) => Math.max(high, value), 0));
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const x = (/** @type {number} */ time) => (LEFT + (time / end) * (WIDTH - LEFT - RIGHT)).toFixed(1);
  const y = (/** @type {number} */ value) => (TOP + ((high - value) / (high - low)) * (HEIGHT - TOP - BOTTOM)).toFixed(1);
  const look = (/** @type {number} */ place) => `hue${place % COLOURS}${place >= COLOURS ? " dashed" : ""}`;
  return [
    h("svg.plot", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title} over time` },
      levels.map((level) => [
        h("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level) }),
        h("text", { x: LEFT - 8, y: y(level), dy: 4, "text-anchor": "end" }, shown(level)),
      ]),
      [0, 0.5, 1].map((share, place) => h("text", { x: x(end * share), y: HEIGHT - 4, "text-anchor": ["start", "middle", "end"][place] }, clockTime(end * share))),
      lines.map(({ name, values }, place) =>
        h("path", { key: name, class: look(place), d: `M${values.slice(0, until).map((value, at) => `${x(times[at])} ${y(value)}`).join("L")}h0` }, h("title", null, name)))),
    h("ul.legend", null, lines.map(({ name, values }, place) => h("li", { key: name, class: look(place) }, name, " ", h("b", null, shown(Math.round((values.at(-1) ?? 0) * 100) / 100))))),
  ];
}

/** @param {Liking} liking @param {string} who @param {(who: string) => unknown} pick */
export function likingGraph({ cast, ties }, who, pick) {
  const [MIDDLE_X, MIDDLE_Y, RADIUS] = [280, 160, 27];
  const spot = (/** @type {string} */ name) => {
    const angle = (2 * Math.PI * cast.indexOf(name)) / cast.length + Math.PI;
    return [MIDDLE_X + 215 * Math.cos(angle), MIDDLE_Y + 124 * Math.sin(angle)];
  };
  const arrow = (/** @type {Liking["ties"][0]} */ { from, to, value }) => {
    const [[x1, y1], [x2, y2]] = [spot(from), spot(to)];
    // Each bends to its own left, so that the two of a pair lie apart.
    const [bendX, bendY] = [(x1 + x2) / 2 + (y2 - y1) * 0.13, (y1 + y2) / 2 - (x2 - x1) * 0.13];
    const toward = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ far, turn = 0) => {
      const angle = Math.atan2(bendY - y, bendX - x) + turn;
      return [x + far * Math.cos(angle), y + far * Math.sin(angle)];
    };
    const [tipX, tipY] = toward(x2, y2, RADIUS + 4);
    const isOwn = from === who || to === who;
    return h("g.tie", { key: `${from} ${to}`, class: `${value > 0 ? "likes" : "dislikes"}${isOwn ? "" : " faint"}` },
      h("title", null, `${shownName(from)} toward ${shownName(to)}: ${shown(value)}`),
      h("path.shaft", { d: `M${toward(x1, y1, RADIUS + 2)}Q${bendX} ${bendY} ${toward(tipX, tipY, 7)}`, "stroke-width": 1.2 + Math.min(Math.abs(value), 10) * 0.3 }),
      h("path.head", { d: `M${tipX} ${tipY}L${toward(tipX, tipY, 11, 0.42)}L${toward(tipX, tipY, 11, -0.42)}z` }),
      isOwn && h("text", { x: (x1 + x2) / 4 + bendX / 2, y: (y1 + y2) / 4 + bendY / 2, dy: 4 }, shown(Math.round(value * 10) / 10)));
  };
  const person = (/** @type {string} */ name) => h("g.person", { key: name, class: name === who && "chosen", transform: `translate(${spot(name)})`, onclick: () => pick(name) },
    h("title", null, shownName(name)), h("circle", { r: RADIUS }), h("text", { dy: 4 }, [...shownName(name)].slice(0, 8).join("")));
  const summary = ties.filter(({ from }) => from === who).map(({ to, value }) => `${shownName(to)} ${shown(value)}`).join(", ");
  return h("svg.liking", { viewBox: "0 0 560 320", role: "img", "aria-label": `How much ${shownName(who)} likes others: ${summary || "all 0"}` }, ties.map(arrow), cast.map(person));
}
