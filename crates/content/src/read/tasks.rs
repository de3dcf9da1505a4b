//! What actions and goals, which are together called tasks, have in common.

use quipwright_lang::facts::{Name, did_you_mean};
use quipwright_program::mind::GoalId;
use quipwright_program::mind::agency::Agency;
use quipwright_program::{Rule, RuleId, Variables};

use super::conditions::Scoring;
use super::fields::Fields;
use super::{Reader, conditions, effects, names, rules, values, variables};
use crate::forms::keys;
use crate::map::{Role, Space};
use crate::yaml::Node;

/// Which tasks a name may refer to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TaskKind {
    Action,
    ActionOrGoal,
}

pub(super) fn agency_mut(reader: &mut Reader) -> Option<&mut Agency> {
    Some(&mut reader.contents.minds.as_mut()?.agency)
}

/// The number of the task of this name, which stands in `node`.
pub(super) fn find_task(reader: &mut Reader, name: &Name, node: Node<'_>, kind: TaskKind) -> Option<GoalId> {
    if let Some(start) = node.text().and_then(|text| text.find(name.as_str())) {
        reader.mark(Role::Named(Space::Events), name, node.place_of(start..start + name.as_str().len()));
    }
    let known = &reader.contents.minds.as_ref()?.agency.goal_by_name;
    let fits = |number: &GoalId| kind == TaskKind::ActionOrGoal || reader.tasks.is_action(*number);
    let found = known.get(name).copied().filter(fits);
    if found.is_none() && !reader.files.is_incomplete() {
        let hint =
            did_you_mean(name.as_str(), known.iter().filter(|(_, number)| fits(number)).map(|(name, _)| name.as_str()));
        let what = if kind == TaskKind::Action { "action" } else { "action or goal" };
        reader.error("unknown-action", node, format!("there is no {what} called `{name}`")).hint(hint);
    }
    found
}

pub(super) fn read_task_names(reader: &mut Reader, list: Option<Node<'_>>, kind: TaskKind) -> Vec<GoalId> {
    let found = |item| {
        let name = values::read_name(reader, item, "an action or a goal")?;
        find_task(reader, &name, item, kind)
    };
    list.into_iter().flat_map(Node::items).filter_map(found).collect()
}

/// Adds the rule that holds a task's variables, `who`, `when` and effects.
pub(super) fn add_task_rule(
    reader: &mut Reader,
    id: &str,
    fields: &Fields<'_>,
    variables: Option<Box<Variables>>,
) -> RuleId {
    let (body, place) = (fields.node, fields.node.place());
    let (number, errors) = (RuleId::new(reader.contents.rules.len()), reader.report.errors());
    let mut rule = Rule::for_task(Name::from(id), number, place.file, body.line());
    reader.report.rule = Some(number);
    let mut when = conditions::read_terms(reader, fields.get(keys::WHEN), Scoring::EachConjunct);
    variables::link_terms_to_variables(reader, &mut when, variables.as_deref(), fields, errors);
    rule.who = names::read_speakers(reader, fields.get_if_allowed(keys::WHO));
    (rule.when, rule.variables, rule.effects) = (when.into(), variables, effects::read_effects(reader, fields));
    if reader.contents.rule_by_id.insert(rule.id.clone(), number).is_some() {
        reader.error("duplicate-id", place, format!("there is already a rule called `{id}`"));
    }
    rules::add_rule(reader, rule, body);
    reader.tasks.places.insert(number, place);
    number
}
