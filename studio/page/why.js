// The side panel: why a line played, or why a rule did not.
import { askWhyNot, cue, examine, summon } from "./actions.js";
import { h } from "./dom.js";
import { clockTime, counted, empty, icon, iconButton, prose, segments, sentence, shown, source, where } from "./parts.js";
import { look, shownName, state } from "./state.js";
import { decisionTree, thoughts } from "./thoughts.js";

/** @typedef {import("./dom.js").Child} Child */

const OPEN_RIVALS = 4;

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
  const { rule, outcome, score, priority, words, because, terms } = verdict;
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
  const onMap = () => look({ tab: "map", mapped: { event: card.on[0], page: 0, filter: "" } });
  return part("Source", source(card.source, card.findings ?? []),
    h("p.beside", null, where(card), card.on.length > 0 && card.kind !== "influence" && h("button.link", { onclick: onMap }, "Show on the map")));
}

/** @param {PresentEntry} entry @param {Why} why */
function whyPanel(entry, { contest, rule, is_forced, asked: others, decisions, thoughts: latest }) {
  const rival = (/** @type {Verdict} */ verdict, /** @type {number} */ place) =>
    verdictCard(verdict, place < OPEN_RIVALS, verdict.rule === rule?.id ? undefined : h("button.link", { onclick: () => askWhyNot(verdict.rule) }, "Why not this one?"));
  const behind = entry.kind === "thought" || rule?.kind !== "dialogue" ? latest : contest?.traces ?? [];
  return [
    h("blockquote", null, entry.speaker && h("b", null, entry.speaker), entry.kind === "line" ? entry.text ?? entry.actions?.join("; ") : prose(entry.text ?? "")),
    is_forced && h("p", null, "This line was forced, so no rule competed with it."),
    contest && h("p", null, `At ${clockTime(contest.question.time)}, `, asked(contest.question), "."),
    others.length > 1 && segments("Who was asked", others.map((who) => [who, shownName(who)]), contest?.question.who ?? null, (asked) => examine({ entry, asked })),
    contest && contest.question.who !== others[0] && h("p.notice", null, `This is the best that ${shownName(contest.question.who)} had. Where only one may answer, the best of all speaks, and a tie is drawn.`),
    !contest && !is_forced && rule?.kind === "dialogue" && h("p.muted", null, "Too many were asked at that moment for the studio to keep this question."),
    contest?.obstacle && h("p.notice", null, "But ", prose(contest.obstacle), "."),
    behind.length > 0 && entry.kind === "thought" && part("In that mind", thoughts(behind)),
    contest && part("The rules that competed", contest.rules.map(rival),
      contest.rules.length === 0 && h("p.muted", null, "No rule is for this event."),
      contest.more > 0 && h("p.muted", null, `And ${counted(contest.more, "rule")} further off. Search to ask about one.`)),
    decisions.length > 0 && part("It is a step of a plan", decisions.map(decisionTree)),
    behind.length > 0 && entry.kind !== "thought" && part(contest ? "Behind those values" : "In that mind", thoughts(behind)),
    rule && ruleSource(rule),
    !rule && !contest && h("p.muted", null, "No question led to this, so there is nothing more to show."),
  ];
}

/** @param {Card} card @param {string | undefined} line @param {Question} question */
function remedies({ id, kind }, line, { who, from }) {
  const { reason, can_restart } = state.recipe ?? {};
  if (!reason) return kind !== "influence" && kind !== "task" && h("button.primary", { onclick: () => summon(id, line, false) }, "Make it play");
  return h("div.notice", { role: "status" },
    h("p", null, "No facts would make it play now. ", sentence(reason)),
    can_restart && h("button", { onclick: () => summon(id, line, true) }, "Start again and make it play"),
    kind === "dialogue" && h("button", { onclick: () => cue({ op: "force", id: line ?? id, who, from }).then(() => look({ tab: "play" })) }, "Force it anyway"));
}

/** @param {WhyNot} whyNot @param {string | undefined} line */
function whyNotPanel({ rule, words, question, was_asked, has_played, verdict, winner, obstacle }, line) {
  const isDealt = verdict.outcome === "best" && line && !verdict.terms.some(({ key }) => key === "line" || key === "choice");
  return [
    h("blockquote", null, h("b", null, rule.id), words ?? rule.words),
    has_played && h("p.notice.good", null, "This rule has played in this run."),
    rule.kind !== "task" && [
      h("p", null, was_asked ? `At ${clockTime(question.time)}, ` : "Its event has not come up for anyone that it is for. If it did now: ", asked(question), "."),
      verdictCard({ ...verdict, words: null }, true),
    ],
    isDealt && h("p", null, "Nothing bars this line. If another was heard instead, it was drawn by luck, or another character had the better answer."),
    obstacle && h("p.notice", null, "But ", prose(obstacle), "."),
    remedies(rule, line, question),
    winner && part("The best rule", verdictCard(winner, true)),
    ruleSource(rule),
  ];
}

/** @param {string} title @param {...Child} content */
export const sidePanel = (title, ...content) => h("aside.right", { "aria-label": title },
  h("header", null, h("h2", null, title), state.subject && iconButton("close", "Close", () => examine(null))),
  h("div.scroll", { key: `${title} ${state.subject?.entry?.number} ${state.whyNot?.rule.id}` }, ...content));

/** @param {() => Child} [otherwise] */
export function reasons(otherwise) {
  const { subject, why, whyNot, recipe } = state;
  if (subject && "rule" in subject && whyNot) return sidePanel("Why not this one?", whyNotPanel(whyNot, subject.line));
  if (!subject?.entry || !why) return otherwise ? otherwise() : sidePanel("Why", empty("Ask why", "Click a line to see the rules that competed for it. For a line that did not play, search for it above."));
  const done = recipe?.commands && h("div.notice.good", { role: "status" },
    h("p", null, recipe.is_forced ? "These let it win, but luck picked another, so it was forced:" : "These made it play:"),
    recipe.commands.map((command) => h("div", null, h("code", null, command))));
  return sidePanel("Why", done, whyPanel(subject.entry, why));
}
