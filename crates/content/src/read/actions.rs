//! Reads `actions`.

use quipwright_lang::facts::Name;
use quipwright_program::Variables;
use quipwright_program::mind::agency::{Action, Answer, Outcome};

use super::fields::Fields;
use super::tasks::TaskKind;
use super::{Reader, conditions, goals, names, resources, tasks, things, values, variables};
use crate::forms::{Form, keys};
use crate::yaml::Node;

const OFFER_OUTCOMES: [&str; 2] = ["accepted", "refused"];

pub(super) fn read_action(reader: &mut Reader, text: &str, body: Node<'_>) {
    let fields = Fields::read_or_empty(body, "an action", Form::Action.keys(), &mut reader.report);
    let event = names::intern_event(reader, text);
    let variables = variables::read_parameters(reader, fields.get(keys::ARGS));
    reader.events.add_all(event.with_kinds());
    let rule = tasks::add_task_rule(reader, &format!("action.{text}"), &fields, variables.clone());
    let cost = values::read_amount_or(reader, fields.get(keys::COST), keys::COST.quoted, 1.0);
    if let Some(node) = fields.get(keys::COST)
        && let Some(cost) = cost.constant()
        && cost.as_number() < Some(0.0)
    {
        let message = "`cost` cannot be below zero";
        reader.error("bad-value", node, message).advise("give a role a reward for what it brings about");
    }
    let needs = goals::read_aim(reader, fields.get(keys::NEEDS));
    let is_offer = fields.flag(keys::OFFER, &mut reader.report);
    let mut outcomes = read_outcomes(reader, fields.get(keys::OUTCOMES), text, variables.clone(), is_offer);
    if is_offer {
        complete_offer(reader, &mut outcomes, text, &fields, variables);
    }
    let (worth, motives) = resources::read_activity(reader, &fields, &event, &needs);
    let action = Action {
        rule,
        cost: cost.into(),
        is_offer,
        is_game: is_offer,
        outcomes,
        worth,
        motives,
        resources: Vec::new(),
        needs,
        ratings: things::read_ratings(reader, fields.get(keys::SCALES)),
        answer: fields.get(keys::ANSWER).and_then(|node| read_answer(reader, node)),
        uses: values::read_names(reader, fields.get(keys::USES), "something that it uses").into_vec(),
        duration: fields.duration(keys::DURATION, &mut reader.report),
        until: fields.get(keys::UNTIL).map(|until| conditions::read_condition(reader, until).into()),
        is_secret: fields.flag(keys::SECRET, &mut reader.report),
        is_interruptible: fields.get(keys::INTERRUPTIBLE).is_none()
            || fields.flag(keys::INTERRUPTIBLE, &mut reader.report),
        needs_fade: false,
        event,
    };
    let goal = goals::default_goal(reader, text, rule);
    if let Some(agency) = tasks::agency_mut(reader) {
        agency.goals.push(goal);
        agency.actions.push(action);
    }
}

fn read_outcome(reader: &mut Reader, text: &str, fields: &Fields<'_>, variables: Option<Box<Variables>>) -> Outcome {
    let event = names::intern_event(reader, text);
    reader.events.add(event.clone());
    let chance = fields.chance(keys::CHANCE, &mut reader.report);
    let odds = resources::read_multipliers(reader, fields.get(keys::ODDS), keys::ODDS.quoted);
    let rule = tasks::add_task_rule(reader, &format!("action.{text}"), fields, variables);
    Outcome { rule, event, chance: chance.unwrap_or(1.0), odds }
}

/// An offer has both outcomes, whether or not they have effects.
fn complete_offer(
    reader: &mut Reader,
    outcomes: &mut Vec<Outcome>,
    action: &str,
    fields: &Fields<'_>,
    variables: Option<Box<Variables>>,
) {
    if variables.is_none() {
        fields.refuse(keys::OFFER, "needs someone to make it to; add `args: to`", &mut reader.report);
    }
    let mut given = std::mem::take(outcomes);
    let unwritten = Fields::none(fields.node, Form::Outcome.keys(), &reader.report);
    for text in OFFER_OUTCOMES.map(|word| format!("{action}.{word}")) {
        outcomes.push(match given.iter().position(|outcome| outcome.event == Name::from(text.as_str())) {
            Some(at) => given.remove(at),
            None => read_outcome(reader, &text, &unwritten, variables.clone()),
        });
    }
}

fn read_answer(reader: &mut Reader, node: Node<'_>) -> Option<Answer> {
    let fields = reader.read_form(node, keys::ANSWER.quoted, Form::Answer)?;
    if fields.get(keys::BY).is_none() || fields.get(keys::WITH).is_none() {
        let message = "an answer needs `by`, who moves next, and `with`, the actions that they might take";
        reader.error("missing-key", node, message);
    }
    let by = names::read_known_character_ref(reader, fields.get(keys::BY)?, keys::BY.quoted)?;
    let with = tasks::read_task_names(reader, fields.get(keys::WITH), TaskKind::Action);
    Some(Answer { by, with, is_simultaneous: fields.flag(keys::SIMULTANEOUS, &mut reader.report) })
}

fn read_outcomes(
    reader: &mut Reader,
    map: Option<Node<'_>>,
    action: &str,
    variables: Option<Box<Variables>>,
    is_offer: bool,
) -> Vec<Outcome> {
    let (errors, mut outcomes, mut is_conditional) = (reader.report.errors(), Vec::new(), false);
    for (key, body) in values::read_pairs(reader, map, keys::OUTCOMES.quoted) {
        let name = key.expect_name("an outcome", &mut reader.report);
        let fields = reader.read_form(body, "an outcome", Form::Outcome);
        let (Some(name), Some(fields)) = (name, fields) else { continue };
        if ["done", "failed"].contains(&Name::from(name).folded()) {
            let message = format!("an outcome cannot be called `{name}`: that is how the game reports any step");
            reader.error("reserved-name", key, message);
        }
        if is_offer {
            key.expect_one_of("an offer's outcome", &OFFER_OUTCOMES.map(|word| (word, ())), &mut reader.report);
            fields.refuse(keys::WHEN, "is not for an offer, which influences decide", &mut reader.report);
        }
        is_conditional |= is_offer || fields.get(keys::WHEN).is_some();
        outcomes.push(read_outcome(reader, &format!("{action}.{name}"), &fields, variables.clone()));
    }
    let total: f64 = outcomes.iter().map(|outcome| outcome.chance).sum();
    if let Some(map) = map
        && !is_conditional
        && (total - 1.0).abs() > 1e-3
        && reader.report.errors() == errors
    {
        let percent = (total * 1e4).round() / 1e2;
        let message = format!("the chances of the outcomes of `{action}` add up to {percent}%, and not 100%");
        let finding = reader.error("bad-value", map, message);
        if map.pairs().all(|(_, outcome)| outcome.verbatim(keys::CHANCE).is_none()) {
            finding.advise("give each a `chance`; or, for its target to accept or refuse, add `offer: true`");
        }
    }
    outcomes
}
