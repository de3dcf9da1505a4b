// A conversation as a graph, with the path that the run took and the lines that nothing has played.
import { askWhyNot, showOnMap } from "./actions.js";
import { diagram } from "./diagram.js";
import { h } from "./dom.js";
import { counted } from "./parts.js";
import { look, shownName, state } from "./state.js";

/** @param {ConversationNode} node @param {number} number @returns {import("./diagram.js").Box} */
function box({ kind, text, who, rule, line, lines, unheard, is_taken }, number) {
  const isSpoken = kind === "line" || kind === "choice";
  const onclick = () => (rule === null ? showOnMap({ event: text }) : askWhyNot(rule, line ?? undefined));
  const looks = [is_taken && "taken", isSpoken && unheard === lines && "unplayed", number === 0 && "first"].filter(Boolean).join(" ");
  const content = isSpoken
    ? [h("span.text", null, who && h("b", null, `${shownName(who)}: `), text || "(says nothing)"),
       h("span.line", null, h("span.muted", null, kind === "choice" ? "choice" : lines > 1 && counted(lines, "line")),
         unheard > 0 && h("span.badge.warn", null, unheard === lines ? "never heard" : `${unheard} never heard`))]
    : h("code.id", null, text);
  return {
    width: isSpoken ? 180 : Math.min(180, 28 + 7.6 * text.length),
    height: isSpoken ? 68 : 30,
    draw: (style) => h(`button.node.${kind === "line" ? "speech" : kind}`, { key: number, class: looks, style, title: text, onclick }, content),
  };
}

/** @param {string} rule @param {Conversation} conversation */
export function conversationStage(rule, { nodes, edges, is_partial }) {
  const arrows = edges.map(({ from, to, label, is_taken }) => ({ from, to, label, look: is_taken && "taken" }));
  return h("main.stage", { "aria-label": "Conversation" },
    h("header", null, h("h2", null, `The conversation from ${rule}`), h("button.link", { onclick: () => look({ mapped: { ...state.mapped, conversation: null } }) }, "Back to the event")),
    h("div.scroll.board", { key: `from ${rule}` }, diagram(nodes.map(box), arrows, "TB")),
    h("footer.muted", null, h("span.badge.taken", null, "bold"), " the path that this run last took ", h("span.badge.warn", null, "never heard"), " by this run or by any scene",
      is_partial && ". There is more than fits here: click an event to go on from it."));
}
