// Lays out boxes and arrows from the top down, or from left to right.
import { h } from "./dom.js";
import { graphlib, layout } from "./vendor/libraries.js";

/** @typedef {{width: number, height: number, draw: (style: Record<string, string>) => import("./dom.js").Child}} Box */
/** @typedef {{from: number, to: number, label?: string, look?: string | false}} Arrow */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number, centres: Point[], routes: (Point & {points: Point[]})[]}} Layout */

/** The page is drawn many times a second, and a layout seldom changes. @type {{key: string, layout?: Layout}} */
let latest = { key: "" };

/** @param {Box[]} boxes @param {Arrow[]} arrows @param {"TB" | "LR"} direction @returns {Layout} */
function arrange(boxes, arrows, direction) {
  const key = JSON.stringify([direction, boxes, arrows.map(({ from, to, label }) => [from, to, label])]);
  if (latest.key === key && latest.layout) return latest.layout;
  const graph = new graphlib.Graph({ multigraph: true }).setGraph({ rankdir: direction, nodesep: 14, ranksep: 26, marginx: 4, marginy: 4 });
  boxes.forEach(({ width, height }, at) => graph.setNode(String(at), { width, height }));
  arrows.forEach(({ from, to, label }, at) => graph.setEdge(String(from), String(to), label ? { width: label.length * 7, height: 12, labelpos: "c" } : {}, String(at)));
  // The ways out of a box stand in the order that they were written in.
  const constraints = arrows.slice(1).flatMap(({ from, to }, at) => (from === arrows[at].from && to === arrows[at].to + 1 ? [{ left: String(to - 1), right: String(to) }] : []));
  layout(graph, { constraints });
  const routes = arrows.map(({ from, to }, at) => graph.edge(String(from), String(to), String(at)));
  const centres = boxes.map((_, at) => graph.node(String(at)));
  // The library's own size leaves out an arrow that goes round the side.
  const xs = routes.flatMap(({ points }) => points.map((/** @type {Point} */ { x }) => x));
  const [left, right] = [Math.min(0, ...xs.map((x) => x - 4)), Math.max(graph.graph().width, ...xs.map((x) => x + 4))];
  for (const point of [...centres, ...routes, ...routes.flatMap(({ points }) => points)]) point.x -= left;
  const arranged = { width: right - left, height: graph.graph().height, centres, routes };
  latest = { key, layout: arranged };
  return arranged;
}

/** A line with its corners rounded, and a head. @param {Point[]} points */
function arrowPath(points) {
  const [before, tip] = points.slice(-2);
  const bends = points.slice(1, -1).map(({ x, y }, at) => `Q${x} ${y} ${(x + points[at + 2].x) / 2} ${(y + points[at + 2].y) / 2}`);
  const angle = Math.atan2(before.y - tip.y, before.x - tip.x);
  const barb = (/** @type {number} */ turn) => `${tip.x + 7 * Math.cos(angle + turn)} ${tip.y + 7 * Math.sin(angle + turn)}`;
  return `M${points[0].x} ${points[0].y}${bends.join("")}L${tip.x} ${tip.y}M${barb(0.5)}L${tip.x} ${tip.y}L${barb(-0.5)}`;
}

/** @param {Box[]} boxes @param {Arrow[]} arrows @param {"TB" | "LR"} direction */
export function diagram(boxes, arrows, direction) {
  const { width, height, centres, routes } = arrange(boxes, arrows, direction);
  return h("div.graph.diagram", { style: { width: `${width}px`, height: `${height}px` } },
    h("svg", { width, height, "aria-hidden": true }, arrows.map(({ label, look }, at) => [
      h("path", { class: look, d: arrowPath(routes[at].points) }),
      label && h("text", { x: routes[at].x, y: routes[at].y, dy: 4 }, label),
    ])),
    boxes.map((box, at) => box.draw({ left: `${centres[at].x - box.width / 2}px`, top: `${centres[at].y}px`, width: `${box.width}px`, height: `${box.height}px` })));
}
