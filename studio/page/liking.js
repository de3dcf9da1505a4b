// The graph of who likes whom.
import { h } from "./dom.js";
import { shown } from "./parts.js";
import { shownName } from "./state.js";

/** @param {Liking} liking @param {string} who @param {(who: string) => unknown} pick */
export function likingGraph({ cast, ties }, who, pick) {
  const [MIDDLE_X, MIDDLE_Y, RADIUS] = [280, 160, 13];
  const spot = (/** @type {string} */ name) => {
    const angle = (2 * Math.PI * cast.indexOf(name)) / cast.length + Math.PI;
    return [MIDDLE_X + 190 * Math.cos(angle), MIDDLE_Y + 120 * Math.sin(angle)];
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
  /** It stands outside the ring, clear of the arrows. @param {string} name */
  const label = (name) => {
    const [x, y] = spot(name);
    return h("text", { y: y < MIDDLE_Y - 1 ? -RADIUS - 7 : RADIUS + 17, x: Math.sign(Math.round(x - MIDDLE_X)) * 16 }, shownName(name));
  };
  const person = (/** @type {string} */ name) => h("g.person", { key: name, class: name === who && "chosen", transform: `translate(${spot(name)})`, onclick: () => pick(name) },
    h("title", null, shownName(name)), h("circle", { r: RADIUS }), label(name));
  const summary = ties.filter(({ from }) => from === who).map(({ to, value }) => `${shownName(to)} ${shown(value)}`).join(", ");
  return h("svg.liking", { viewBox: "0 0 560 320", role: "img", "aria-label": `How much ${shownName(who)} likes others: ${summary || "all 0"}` }, ties.map(arrow), cast.map(person));
}
