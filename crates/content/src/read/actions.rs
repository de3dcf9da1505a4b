//! Reads `actions`.

use quipwright_lang::Owner;
use quipwright_lang::facts::Name;
use quipwright_program::Variables;
use quipwright_program::mind::GoalId;
use quipwright_program::mind::agency::{Action, Aim, Outcome};

use super::Reader;
use super::conditions::Scoring;
use super::fields::Fields;
use super::tasks::TaskKind;
use crate::forms::{Form, keys};
use crate::yaml::Node;

const OFFER_OUTCOMES: [&str; 2] = ["accepted", "refused"];

impl Reader {
    /// A state to reach, as under `needs` or `achieve`.
    pub(super) fn read_aim(&mut self, node: Option<Node<'_>>) -> Aim {
        Aim {
            terms: self.read_terms(node, Scoring::EachConjunct).into_iter().map(|term| term.condition).collect(),
            means: Vec::new(),
        }
    }

    pub(super) fn read_action(&mut self, text: &str, body: Node<'_>) {
        let fields = Fields::read_or_empty(body, "an action", Form::Action.keys(), &mut self.report);
        let (event, variables) = (self.intern_topic(text), self.read_parameters(fields.get(keys::ARGS)));
        self.events.add_all(event.names());
        let rule = self.add_task_rule(&format!("action.{text}"), body, &fields, variables.clone());
        let cost = self.read_amount_or(fields.get(keys::COST), "`cost`", 1.0);
        if let Some(node) = fields.get(keys::COST)
            && let Some(cost) = cost.constant()
            && cost.as_number() < Some(0.0)
        {
            self.report
                .error("bad-value", node.place(), "`cost` cannot be below zero")
                .advise("give a role a reward for what it brings about");
        }
        let (needs, is_offer) = (self.read_aim(fields.get(keys::NEEDS)), fields.flag(keys::OFFER, &mut self.report));
        let mut outcomes = self.read_outcomes(fields.get(keys::OUTCOMES), text, variables.clone(), is_offer);
        if is_offer {
            self.complete_offer(&mut outcomes, text, body, &fields, variables);
        }
        let action = Action {
            rule,
            cost: cost.into(),
            is_offer,
            is_game: is_offer,
            outcomes,
            worth: self.read_activity(&fields, &event.name, &needs),
            resources: Vec::new(),
            needs,
            ratings: self.read_ratings(fields.get(keys::SCALES)),
            answer: fields.get(keys::ANSWER).and_then(|node| self.read_answer(node)),
            uses: self.read_names(fields.get(keys::USES), "something that it uses").into_vec(),
            duration: fields.duration(keys::DURATION, &mut self.report),
            until: fields.get(keys::UNTIL).map(|until| self.read_condition(until).into()),
            is_secret: fields.flag(keys::SECRET, &mut self.report),
            event,
        };
        let goal = self.default_goal(text, rule);
        if let Some(agency) = self.agency_mut() {
            agency.goals.push(goal);
            agency.actions.push(action);
        }
    }

    fn read_outcome(
        &mut self,
        text: &str,
        body: Node<'_>,
        fields: &Fields<'_>,
        variables: Option<Box<Variables>>,
    ) -> Outcome {
        let event = self.intern_topic(text);
        self.events.add(event.name.clone());
        let chance = fields.chance(keys::CHANCE, &mut self.report);
        let odds = self.read_multipliers(fields.get(keys::ODDS), "`odds`");
        Outcome {
            rule: self.add_task_rule(&format!("action.{text}"), body, fields, variables),
            event,
            chance: chance.unwrap_or(1.0),
            odds,
        }
    }

    /// An offer has both outcomes, whether or not they have effects.
    fn complete_offer(
        &mut self,
        outcomes: &mut Vec<Outcome>,
        action: &str,
        body: Node<'_>,
        fields: &Fields<'_>,
        variables: Option<Box<Variables>>,
    ) {
        if variables.is_none() {
            fields.refuse(keys::OFFER, "needs someone to make it to; add `args: to`", &mut self.report);
        }
        let mut given = std::mem::take(outcomes);
        for text in OFFER_OUTCOMES.map(|word| format!("{action}.{word}")) {
            let written = given
                .iter()
                .position(|outcome| outcome.event.name == Name::from(text.as_str()))
                .map(|at| given.remove(at));
            outcomes.push(written.unwrap_or_else(|| {
                self.read_outcome(&text, body, &Fields::none(Form::Outcome.keys()), variables.clone())
            }));
        }
    }

    fn read_answer(&mut self, node: Node<'_>) -> Option<(Owner, Vec<GoalId>)> {
        let fields = Fields::read(node, "`answer`", Form::Answer.keys(), &mut self.report)?;
        if fields.get(keys::BY).is_none() || fields.get(keys::WITH).is_none() {
            self.report.error(
                "missing-key",
                node.place(),
                "an answer needs `by`, who moves next, and `with`, the actions that they might take",
            );
        }
        Some((
            self.read_known_character_ref(fields.get(keys::BY)?, "`by`")?,
            self.read_task_names(fields.get(keys::WITH), TaskKind::Action),
        ))
    }

    fn read_outcomes(
        &mut self,
        map: Option<Node<'_>>,
        action: &str,
        variables: Option<Box<Variables>>,
        is_offer: bool,
    ) -> Vec<Outcome> {
        let (errors, mut outcomes, mut is_conditional) = (self.report.errors(), Vec::new(), false);
        for (key, body) in self.read_pairs(map, "`outcomes`") {
            let (Some(name), Some(fields)) = (
                key.expect_name("an outcome", &mut self.report),
                Fields::read(body, "an outcome", Form::Outcome.keys(), &mut self.report),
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
            if is_offer {
                key.expect_one_of("an offer's outcome", &OFFER_OUTCOMES.map(|word| (word, ())), &mut self.report);
                fields.refuse(keys::WHEN, "is not for an offer, which influences decide", &mut self.report);
            }
            is_conditional |= is_offer || fields.get(keys::WHEN).is_some();
            outcomes.push(self.read_outcome(&format!("{action}.{name}"), body, &fields, variables.clone()));
        }
        let total: f64 = outcomes.iter().map(|outcome| outcome.chance).sum();
        if let Some(map) = map
            && !is_conditional
            && (total - 1.0).abs() > 1e-3
            && self.report.errors() == errors
        {
            let message = format!(
                "the chances of the outcomes of `{action}` add up to {}%, and not 100%",
                (total * 1e4).round() / 1e2
            );
            let finding = self.report.error("bad-value", map.place(), message);
            if map.pairs().all(|(_, outcome)| outcome.verbatim(keys::CHANCE).is_none()) {
                finding.advise("give each a `chance`; or, for its target to accept or refuse, add `offer: true`");
            }
        }
        outcomes
    }
}
