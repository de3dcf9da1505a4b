// Values over time. Each has a strip and an axis of its own, since their ranges differ.
import { h } from "./dom.js";
import { clockTime, shown } from "./parts.js";
import { look, show, state } from "./state.js";

const [WIDTH, HEIGHT, MARGIN] = [1000, 44, 3];
const COLOURS = 8;
/** A drag over less than this share of the width is a click. */
const LEAST_DRAG = 0.02;

/** @param {number} value */
const brief = (value) => shown(Math.abs(value) < 0.1 ? value : Math.round(value * 100) / 100);

/** @param {Series["lines"][0]} line @param {number} place @param {number[]} xs @param {number} at The point that is read out. */
function strip({ name, lows, highs }, place, xs, at) {
  const [low, high] = [Math.min(0, ...lows), Math.max(0, ...highs)];
  const y = (/** @type {number} */ value) => (MARGIN + ((high - value) / (high - low || 1)) * (HEIGHT - 2 * MARGIN)).toFixed(1);
  const points = (/** @type {number[]} */ values) => values.map((value, own) => `${xs[own].toFixed(1)} ${y(value)}`);
  const [least, most] = [brief(lows[at]), brief(highs[at])];
  return h("div.strip", { key: name, class: `hue${place % COLOURS}` },
    h("div.legend", null, h("span", null, name), h("b", null, least === most ? most : `${least} to ${most}`)),
    h("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": `${name} over time, from ${brief(low)} to ${brief(high)}` },
      h("line", { x1: 0, x2: WIDTH, y1: y(0), y2: y(0) }),
      h("path", { d: `M${[...points(highs), ...points(lows).reverse()].join("L")}z` })),
    h("div.axis.muted", null, h("span", null, brief(high)), h("span", null, brief(low))));
}

/** @param {string} title @param {number[]} times @param {Series["lines"]} lines */
export function plot(title, times, lines) {
  const [start, end] = [state.zoom?.[0] ?? 0, Math.max(times.at(-1) ?? 0, (state.zoom?.[0] ?? 0) + 0.1)];
  const pointer = state.pointer?.plot === title ? state.pointer : null;
  const timeAt = (/** @type {number} */ share) => start + share * (end - start);
  const at = pointer ? Math.max(times.findLastIndex((time) => time <= timeAt(pointer.share)), 0) : times.length - 1;
  const xs = times.map((time) => ((time - start) / (end - start)) * WIDTH);
  const within = (/** @type {number} */ share) => Math.min(Math.max(share, 0), 1);
  const pointAt = (/** @type {number} */ share, /** @type {number | undefined} */ anchor) => show({ pointer: { plot: title, share: within(share), anchor } });
  const zoomTo = (/** @type {number[]} */ ...shares) => look({ zoom: [timeAt(within(Math.min(...shares))), timeAt(within(Math.max(...shares)))], pointer: null });
  const shareOf = (/** @type {PointerEvent} */ { currentTarget, clientX }) => {
    const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    return (clientX - left) / width;
  };
  const share = pointer?.share ?? 1;
  const handlers = {
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
      pointAt(shareOf(event), shareOf(event));
    },
    onpointermove: (/** @type {PointerEvent} */ event) => pointAt(shareOf(event), pointer?.anchor),
    onpointerup: () => (pointer?.anchor !== undefined && Math.abs(pointer.anchor - share) > LEAST_DRAG ? zoomTo(pointer.anchor, share) : pointAt(share, undefined)),
    onpointerleave: () => show({ pointer: null }),
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => {
      if (key === "ArrowLeft" || key === "ArrowRight") pointAt(share + (key === "ArrowLeft" ? -LEAST_DRAG : LEAST_DRAG), undefined);
      if (key === "Enter") zoomTo(share - 0.125, share + 0.125);
    },
  };
  const anchor = pointer?.anchor ?? share;
  return [
    h("div.plot", null, lines.map((line, place) => strip(line, place, xs, at)),
      h("div.glass", { tabindex: 0, role: "group", "aria-label": `${title}: the arrows read values, and Enter zooms in`, ...handlers },
        pointer && h("div.cursor", { style: { left: `${Math.min(anchor, share) * 100}%`, width: `${Math.abs(anchor - share) * 100}%` } }))),
    h("div.times.muted", null, h("b", null, `at ${clockTime(times[at])}`), h("span", null, clockTime(start)),
      state.zoom ? h("button.link", { onclick: () => look({ zoom: null }) }, "Show the whole run") : h("span", null, "Drag to zoom"), h("span", null, clockTime(end))),
  ];
}
