// The example worlds.
import { open } from "./actions.js";
import { h } from "./dom.js";
import { icon, prose } from "./parts.js";
import { state } from "./state.js";

/** @param {Example} example */
const card = (example) => h("button.example", { key: example.name, onclick: () => open(example) },
  h("span.excerpt", null, example.lines.map((line) => h("span", null, h("b", null, line.speaker), line.text))),
  h("span.title", null, example.title),
  h("span.muted", null, prose(example.about)),
  h("span.go", null, icon("play"), "Play a scene"));

export const gallery = () => h("main.gallery.scroll", null,
  h("h1", null, "Watch characters think"),
  h("p.lead", null, "Pick a world and a scene plays. Click any line to see why it was said. For rules of your own, run ", h("code", null, "quip studio FOLDER"), "."),
  h("div.examples", null, state.examples.map(card)));
