//! Reads `actions`.

use super::Reader;
use crate::content::yaml::{Fields, Node, Shape};
use crate::dialogue::Variables;
use crate::facts::{Name, Value};
use crate::lang::{Condition, Expr, Mention, Owner};
use crate::mind::agency::{Action, Aim, Outcome, Tag};

const ACTION_KEYS: &[&str] = &[
    "args", "who", "when", "needs", "remember", "outcomes", "cost", "tags", "uses", "takes", "until", "answer",
    "secret", "feel", "toward", "attitude", "appraise", "script", "then", "replace",
];
const OUTCOME_KEYS: &[&str] =
    &["chance", "when", "remember", "feel", "toward", "attitude", "appraise", "script", "then"];
const ANSWER_KEYS: &[&str] = &["by", "with"];
const CASE_KEYS: &[&str] = &["if", "is"];

impl Reader {
    pub(super) fn amount_or(&mut self, node: Option<Node<'_>>, what: &str, default: f64) -> Expr {
        node.and_then(|node| self.amount(node, what)).unwrap_or(Expr::Constant(Value::Number(default)))
    }

    pub(super) fn aim(&mut self, node: Option<Node<'_>>) -> Aim {
        Aim { terms: self.terms(node, true).into_iter().map(|term| term.condition).collect(), means: Vec::new() }
    }

    /// `{honesty: 1}`, or for a tag that depends on something, `{honesty: {if: guilty, is: 1}}` or a list of such.
    pub(super) fn tags(&mut self, map: Option<Node<'_>>) -> Vec<Tag> {
        let mut tags = Vec::new();
        for (key, value) in self.pairs_of(map, "`tags`") {
            let Some(name) = self.name(key, "a tag") else { continue };
            self.note_use(&name, Mention::Read);
            let [weight, profile] =
                [format!("{name}.weight"), format!("profile.{name}")].map(|text| self.intern(&text));
            let cases = value.items().filter_map(|case| self.tag_case(case)).collect();
            tags.push(Tag { name, weight, profile, cases });
        }
        tags
    }

    fn tag_case(&mut self, node: Node<'_>) -> Option<(Condition, f64)> {
        if node.shape() != Shape::Map {
            return Some((Condition::Always(true), self.utility(Some(node), "a tag's value")?));
        }
        let fields = Fields::read(node, "a case of a tag", CASE_KEYS, &mut self.report)?;
        if fields.get("is").is_none() {
            self.report.error("missing-key", node.place(), "this needs `is`, the tag's value");
        }
        Some((
            fields.get("if").map_or(Condition::Always(true), |when| self.condition(when)),
            self.utility(fields.get("is"), "`is`")?,
        ))
    }

    pub(super) fn action_body(&mut self, text: &str, body: Node<'_>, actions: usize) {
        let fields =
            Fields::read(body, "an action", ACTION_KEYS, &mut self.report).unwrap_or_else(|| Fields::none(ACTION_KEYS));
        let (event, variables) = (self.topic_called(text), self.parameters(fields.get("args")));
        self.raised.extend(event.names().map(|name| (name.clone(), ())));
        let rule = self.task_rule(&format!("action.{text}"), body, &fields, variables.clone());
        let cost = self.amount_or(fields.get("cost"), "`cost`", 1.0);
        if let Some(node) = fields
            .get("cost")
            .filter(|_| cost.constant().and_then(Value::as_number) < Some(0.0) && cost.constant().is_some())
        {
            self.report
                .error("bad-value", node.place(), "`cost` cannot be below zero")
                .advise("give a role a reward for what it brings about");
        }
        let action = Action {
            rule,
            cost,
            needs: self.aim(fields.get("needs")),
            tags: self.tags(fields.get("tags")),
            answer: fields.get("answer").and_then(|node| self.answer(node, actions)),
            uses: self.names(fields.get("uses"), "something that it uses").into_vec(),
            takes: self.duration(&fields, "takes", "`takes`"),
            until: fields.get("until").map(|until| self.condition(until)),
            is_secret: self.flag(&fields, "secret", "`secret`"),
            outcomes: self.outcomes(fields.get("outcomes"), text, variables),
            event,
        };
        let goal = self.blank_goal(text, rule);
        if let Some(agency) = self.agency_mut() {
            agency.goals.push(goal);
            agency.actions.push(action);
        }
    }

    fn answer(&mut self, node: Node<'_>, actions: usize) -> Option<(Owner, Vec<u32>)> {
        let fields = Fields::read(node, "`answer`", ANSWER_KEYS, &mut self.report)?;
        if fields.get("by").is_none() || fields.get("with").is_none() {
            self.report.error(
                "missing-key",
                node.place(),
                "an answer needs `by`, who moves next, and `with`, the actions that they might take",
            );
        }
        Some((self.subject(fields.get("by")?, "`by`")?, self.tasks(fields.get("with"), true, actions)))
    }

    fn outcomes(&mut self, map: Option<Node<'_>>, action: &str, variables: Option<Box<Variables>>) -> Vec<Outcome> {
        let (errors, mut outcomes, mut is_conditional) = (self.report.errors(), Vec::new(), false);
        for (key, body) in self.pairs_of(map, "`outcomes`") {
            let (Some(name), Some(fields)) = (
                key.expect_name("an outcome", &mut self.report),
                Fields::read(body, "an outcome", OUTCOME_KEYS, &mut self.report),
            ) else {
                continue;
            };
            if ["done", "failed"].contains(&Name::from(name).folded()) {
                self.report.error(
                    "reserved-name",
                    key.place(),
                    format!("an outcome cannot be called `{name}`: that is how the game reports any step"),
                );
            }
            is_conditional |= fields.get("when").is_some();
            let event = self.topic_called(&format!("{action}.{name}"));
            self.raised.insert(event.name.clone(), ());
            let chance =
                fields.get("chance").and_then(|node| node.expect_chance("`chance`", &mut self.report)).unwrap_or(1.0);
            outcomes.push(Outcome {
                rule: self.task_rule(&format!("action.{}", event.name), body, &fields, variables.clone()),
                event,
                chance,
            });
        }
        let total: f64 = outcomes.iter().map(|outcome| outcome.chance).sum();
        if let Some(map) =
            map.filter(|_| !is_conditional && (total - 1.0).abs() > 1e-3 && self.report.errors() == errors)
        {
            let message = format!(
                "the chances of the outcomes of `{action}` add up to {}%, and not 100%",
                (total * 1e4).round() / 1e2
            );
            self.report.error("bad-value", map.place(), message);
        }
        outcomes
    }
}
