// Views describe elements, and `render` brings the page into line with them. Elements that stay keep their focus and their
// scroll. Text only ever becomes a text node.

/** @typedef {{tag: string, props: Record<string, unknown>, children: (Description | string)[]}} Description */
/** @typedef {Description | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Children} Child */
/** @typedef {{length: number, [index: number]: Child}} Children */

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "text", "line", "title"]);
/** @type {WeakMap<Node, Description>} */
const described = new WeakMap();

/**
 * @param {string} selector A tag with any classes, as in `button.quiet`.
 * @param {Record<string, unknown> | null} props Attributes, `on…` handlers, a `style` object, a `key` among siblings, and an
 * element of a library's that it `holds` in place of children.
 * @param {...Child} children
 * @returns {Description}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const leaves = /** @type {Leaf[]} */ (/** @type {unknown[]} */ (children).flat(Infinity));
  // What is left out keeps its place, so that its siblings stay the same elements.
  const kept = leaves.map((leaf) => (leaf && typeof leaf === "object" ? leaf : leaf === 0 || leaf ? String(leaf) : ""));
  return { tag, props: { ...props, class: [...classes, props?.class].filter(Boolean).join(" ") || null }, children: kept };
}

/** @typedef {(event: Event) => unknown} Handler */

/** A handler that happened to return `false` would cancel its event. @param {Handler} handle @returns {Handler} */
const handler = (handle) => (event) => void handle(event);

/** Puts the value that its view has in a control, whatever has been typed there. @param {Element} element */
export function resetValue(element) {
  const text = String(described.get(element)?.props.value ?? "");
  if (Reflect.get(element, "value") !== text) Reflect.set(element, "value", text);
}

/** @param {HTMLElement} element @param {Description} next */
function update(element, next) {
  const old = described.get(element)?.props ?? {};
  described.set(element, next);
  for (const name of new Set([...Object.keys(old), ...Object.keys(next.props)])) {
    const value = next.props[name];
    if (name.startsWith("on")) Reflect.set(element, name, value ? handler(/** @type {Handler} */ (value)) : null);
    else if (name === "style") for (const [key, part] of Object.entries(value ?? {})) element.style.setProperty(key, part);
    else if (name === "key" || name === "holds" || name === "value" || name === "checked" || value === old[name]) continue;
    else if (value === null || value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
  const { holds } = next.props;
  if (!(holds instanceof Element)) render(element, next.children);
  else if (holds.parentNode !== element) element.replaceChildren(holds);
  if ("checked" in next.props) Reflect.set(element, "checked", next.props.checked);
  // What is being typed is left alone, and so is what is being dragged, until its view has a new value for it.
  const isInUse = element.matches("input:focus") && (next.props.type !== "range" || old.value === next.props.value);
  if ("value" in next.props && !isInUse) resetValue(element);
}

/** @param {Element} parent @param {(Description | string)[]} children */
export function render(parent, children) {
  /** @param {Description | string | undefined} child @param {number} place */
  const keyOf = (child, place) => (typeof child === "object" ? `${child.tag} ${child.props.key ?? `${place} ${String(child.props.class).split(" ")[0]}`}` : place);
  const old = new Map([...parent.childNodes].map((node, place) => [keyOf(described.get(node), place), node]));
  const nodes = children.map((child, place) => {
    const known = old.get(keyOf(child, place));
    old.delete(keyOf(child, place));
    if (known || typeof child === "string") return known ?? document.createTextNode("");
    return SVG_TAGS.has(child.tag) ? document.createElementNS("http://www.w3.org/2000/svg", child.tag) : document.createElement(child.tag);
  });
  const staying = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!staying.has(node)) node.remove();
  nodes.forEach((node, place) => {
    const child = children[place];
    // An element that is moved loses the focus, so the others move round that one.
    if (node.contains(document.activeElement)) while (parent.childNodes[place] !== node) parent.append(parent.childNodes[place]);
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.textContent !== child) node.textContent = child;
  });
}

/** The control that an event came from. @param {Event} event */
export const field = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @param {string} selector @returns {HTMLElement | null} */
export const find = (selector) => document.querySelector(selector);

/** Has the up and down arrows move among these. @param {string} selector @returns {(event: KeyboardEvent) => void} */
export const arrowsAmong = (selector) => (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  all[all.findIndex((one) => one === document.activeElement) + step]?.focus();
  event.preventDefault();
};
