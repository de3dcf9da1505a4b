// The side panel: why a line played, or why a rule did not.
import { askWhyNot, cue, examine, placeOfSubject, showOnMap, summon } from "./actions.js";
import { h } from "./dom.js";
import { edit, editorPanel, startRule } from "./editor.js";
import { clockTime, counted, empty, icon, iconButton, menu, prose, segments, sentence, shown, source, where } from "./parts.js";
import { look, show, shownName, speakers, state } from "./state.js";
import { decisionTree, thoughts } from "./thoughts.js";

/** @typedef {import("./dom.js").Child} Child */

const OPEN_RIVALS = 4;

/** What to say where no rules competed. @type {Record<Why["origin"], string | null>} */
const ORIGINS = {
  asked: null,
  planned: null,
  forced: "This line was forced, so no rule competed with it.",
  jumped: "A `goto` or a `call` led to this rule, so none competed with it.",
  crowded: "Too many were asked at that moment for the studio to keep this question.",
  unasked: "No question led to this, so no rules competed.",
};

/** @param {Term} term */
function term({ key, text, holds, weight, saw }) {
  const seen = holds && (key === "on" || key === "who") ? [] : Object.entries(saw);
  return h("li.term", { class: holds ? "holds" : "fails" },
    h("span.mark", { role: "img", "aria-label": holds ? "holds" : "fails" }, icon(holds ? "yes" : "close")),
    h("div", null,
      h("span.muted", null, `${key} `), h("code", null, text), weight !== 1 && key !== "bonus" && h("span.muted", null, ` weight ${shown(weight)}`),
      seen.map(([fact, value]) => h("div.saw", null, `${fact} is `, h("b", null, shown(value))))));
}

/** @param {Verdict} verdict @param {boolean} isOpen @param {Child} [footer] */
function verdictCard(verdict, isOpen, footer) {
  const { rule, reason, score, priority, words, because, terms } = verdict;
  const outcome = verdict.outcome === "best" && !["plays", "ties", "comes_later"].includes(reason) ? "unheard" : verdict.outcome;
  return h(`details.verdict.${outcome}`, { key: rule, open: isOpen },
    h("summary", null,
      h("span.line", null, h("code.id", null, rule), h("span.badge", null, outcome), h("span.score", null, priority !== 0 && `priority ${shown(priority)} · `, `score ${shown(score)}`)),
      words && h("span.quote", null, words)),
    h("ul.terms", null, terms.map(term)),
    h("footer", null, h("span", null, sentence(because)), footer ?? where(verdict)));
}

/** @param {Question} question */
const asked = ({ on, who, from, facts }) => [
  h("code", null, on ?? "any event"), ` to ${shownName(who)}`, from && `, from ${shownName(from)}`,
  facts.length > 0 && h("span.muted", null, ` (${facts.map(([key, value]) => `${key} = ${shown(value)}`).join(", ")})`),
];

/** @param {string} title @param {...Child} content */
const part = (title, ...content) => h("section", { key: title }, h("h4", null, title), ...content);

/** @param {Card} card */
function ruleSource(card) {
  const onMap = () => showOnMap({ event: card.on[0], rule: card.id });
  const asGraph = () => showOnMap({ event: card.on[0] ?? "", conversation: card.id });
  return part("Source", source(card.source, card.findings ?? []),
    h("p.links", null, where(card), h("button.link", { onclick: () => edit(placeOfSubject() ?? card) }, "Edit this"),
      card.is_conversation && h("button.link", { onclick: asGraph }, "Show the conversation"),
      card.on.length > 0 && card.kind !== "influence" && h("button.link", { onclick: onMap }, "Show on the map")));
}

/** @param {PresentEntry} entry @param {Why} why */
function whyPanel(entry, { contest, rule, origin, draft, asked: others, decisions, thoughts: latest }) {
  const rival = (/** @type {Verdict} */ verdict, /** @type {number} */ place) =>
    verdictCard(verdict, place < OPEN_RIVALS, verdict.rule === rule?.id ? undefined : h("button.link", { onclick: () => askWhyNot(verdict.rule) }, "Why not this one?"));
  const behind = entry.kind === "thought" || rule?.kind !== "dialogue" ? latest : contest?.traces ?? [];
  return [
    h("blockquote", null, entry.speaker && h("b", null, entry.speaker), entry.kind === "line" ? entry.text ?? entry.actions?.join("; ") : prose(entry.text ?? "")),
    h("p", null, prose(ORIGINS[origin] ?? "")),
    contest && h("p", null, `At ${clockTime(contest.question.time)}, `, asked(contest.question), "."),
    others.length > 1 && segments("Who was asked", others.map((who) => [who, shownName(who)]), contest?.question.who ?? null, (asked) => examine({ entry, asked })),
    contest?.obstacle && h("p.notice", null, sentence(contest.obstacle)),
    draft && h("button.primary", { onclick: () => startRule(draft) }, "Start a rule for this"),
    behind.length > 0 && entry.kind === "thought" && part("In that mind", thoughts(behind)),
    contest && part("The rules that competed", contest.rules.map(rival),
      contest.rules.length === 0 && h("p.muted", null, "No rule is for this event."),
      contest.more > 0 && h("p.muted", null, `And ${counted(contest.more, "rule")} further off. Search to ask about one.`)),
    decisions.length > 0 && part("It is a step of a plan", decisions.map(decisionTree)),
    behind.length > 0 && entry.kind !== "thought" && part(contest ? "Behind those values" : "In that mind", thoughts(behind)),
    rule && ruleSource(rule),
  ];
}

/** @param {Card} card @param {string | undefined} line @param {Question} question */
function remedies({ id, kind }, line, { who, from }) {
  const { reason, can_restart, commands } = state.recipe ?? {};
  if (commands) return null;
  if (!reason) return kind !== "influence" && kind !== "task" && h("button.primary", { onclick: () => summon(id, line, false) }, "Make it play");
  return h("div.notice", { role: "status" },
    h("p", null, "It cannot be made to play now. ", sentence(reason)),
    can_restart && h("button", { onclick: () => summon(id, line, true) }, "Start again and make it play"),
    kind === "dialogue" && h("button", { onclick: () => cue({ op: "force", id: line ?? id, who, from }).then(() => look({ tab: "play" })) }, "Force it anyway"));
}

/** @param {WhyNot} whyNot @param {{rule: string, line?: string, entry?: PresentEntry}} subject */
function whyNotPanel({ rule, words, question, was_asked, has_played, verdict, winner }, subject) {
  const { line } = subject;
  const names = [...new Set([question.who ?? "", ...speakers().map(({ name }) => name)])];
  const people = names.map((name) => /** @type {[string, string]} */ ([name, shownName(name || null)]));
  return [
    h("blockquote", null, h("b", null, rule.id), words ?? rule.words),
    has_played && h("p.notice.good", null, line ? "This line has been heard in this run." : `This rule has ${rule.kind === "dialogue" ? "played" : "applied"} in this run.`),
    rule.kind !== "task" && [
      people.length > 1 && h("label.line", null, h("span.muted", null, "For"), menu(people, question.who ?? "", (who) => examine({ ...subject, asked: who || null }), { "aria-label": "Character" })),
      h("p", null, was_asked ? `At ${clockTime(question.time)}, ` : "Its event has not come up for this character. If it did now: ", asked(question), "."),
      verdictCard({ ...verdict, words: null }, true),
    ],
    remedies(rule, line, question),
    winner && part("The best rule", verdictCard(winner, true)),
    ruleSource(rule),
  ];
}

/** @param {string} title */
function panelHeader(title) {
  const pick = (/** @type {boolean} */ isEditing) => {
    const place = placeOfSubject() ?? { file: state.editedFile ?? state.project?.files[0] ?? "" };
    return isEditing ? edit(place) : show({ isEditing });
  };
  const close = () => examine(null);
  return h("header", null, segments("Side panel", [[false, title], [true, "Edit"]], state.isEditing, pick), (state.subject || state.isEditing) && iconButton("close", "Close", close));
}

/** The editor takes the place of the content while it is open. @param {string} title @param {...Child} content */
export const sidePanel = (title, ...content) => h("aside.right", { "aria-label": state.isEditing ? "Editor" : title }, panelHeader(title),
  state.isEditing && state.project ? editorPanel(state.project) : h("div.scroll", { key: `${title} ${state.subject?.entry?.number} ${state.whyNot?.rule.id}` }, ...content));

/** @param {() => Child} [otherwise] */
export function reasons(otherwise) {
  const { subject, why, whyNot, recipe } = state;
  const done = recipe?.commands && h("div.notice.good", { role: "status" },
    h("p", null, recipe.is_forced ? "Its rule can win here, but this would not have been heard just now, so it was forced:" : "These made it play:"),
    recipe.commands.map((command) => h("div", null, h("code", null, command))));
  if (subject && "rule" in subject && whyNot) return sidePanel("Why not this one?", done, whyNotPanel(whyNot, subject));
  if (!subject?.entry || !why) return otherwise ? otherwise() : sidePanel("Why", empty("Ask why", "Click a line to see the rules that competed for it, or double-click to edit it. For a line that did not play, search for it above."));
  return sidePanel("Why", done, whyPanel(subject.entry, why));
}
