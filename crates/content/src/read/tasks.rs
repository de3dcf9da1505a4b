//! What actions and goals, which are together called tasks, have in common.

use quipwright_lang::facts::{Declaration, FactType, Name, NameMap, Value, did_you_mean};
use quipwright_lang::{is_word, limits};
use quipwright_program::mind::agency::Agency;
use quipwright_program::mind::{GoalId, Purpose};
use quipwright_program::{Rule, RuleId, Variables};

use super::conditions::Scoring;
use super::fields::Fields;
use super::outline::Outline;
use super::variables::count_variables;
use super::{Reader, actions, conditions, effects, goals, roles, rules, things, values, variables};
use crate::forms::keys;
use crate::map::{Role, Space};
use crate::yaml::Node;

const STATUSES: [&str; 4] = ["pursuing", "suspended", "done", "failed"];

/// Which tasks a name may refer to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TaskKind {
    Action,
    ActionOrGoal,
}

pub(super) fn agency_mut(reader: &mut Reader) -> Option<&mut Agency> {
    Some(&mut reader.contents.minds.as_mut()?.agency)
}

/// Numbers the tasks, and declares the facts `wants.x`, `commanded.x` and `status.x` for each task `x`.
pub(super) fn declare_tasks(reader: &mut Reader, outline: &Outline<'_>) {
    let mut places = NameMap::default();
    let statuses: Vec<_> = STATUSES.iter().map(|status| Value::Text(reader.intern(status))).collect();
    for (text, key, body) in outline.actions.named().chain(outline.goals.named()) {
        let (name, number) = (reader.intern(text), GoalId::new(places.len()));
        let what = if reader.tasks.is_action(number) { "an action" } else { "a goal" };
        reader.mark_node(Role::Declared(Space::Events, what), key);
        if let Some(first) = places.insert(name.clone(), key.place()) {
            reader
                .report
                .error("name-clash", key.place(), format!("`{text}` is both an action and a goal"))
                .first_at(first);
        } else if !is_word(text) {
            reader
                .report
                .error("bad-value", key.place(), format!("no plan could name `{text}`"))
                .advise("use letters, digits, `_` and `.`");
        } else if places.len() + outline.roles.len() > limits::TASKS {
            reader.report.error(
                "limit",
                key.place(),
                format!("a rulebook holds at most {} actions, goals and roles", limits::TASKS),
            );
            return;
        }
        let count = body.verbatim(keys::ARGS).map_or(0, count_variables);
        for word in ["wants", "commanded", "status"] {
            let fact = reader.intern(&format!("{word}.{text}"));
            let declaration = Declaration { arguments: Some(count..=count), ..Declaration::default() };
            *reader.contents.vocabulary.declaration_mut(&fact) = match word {
                "status" => Declaration { holds: FactType::OneOf(statuses.clone()), ..declaration },
                _ => Declaration { holds: FactType::Flag, default: Some(Value::Flag(false)), ..declaration },
            };
            if word != "status" {
                reader.contents.set_purpose(&fact, Purpose::Want(number));
            }
        }
        if let Some(agency) = agency_mut(reader) {
            agency.goal_by_name.entry(name.clone()).or_insert(number);
        }
        let args = body
            .verbatim(keys::ARGS)
            .into_iter()
            .flat_map(Node::items)
            .flat_map(|item| item.pairs().map(|(key, _)| key).chain([item]));
        reader.tasks.add_arguments(args.filter_map(Node::text));
        let plans = body.verbatim(keys::PLANS).into_iter().flat_map(Node::items);
        for rated in plans.chain([body]) {
            things::declare_scales(reader, rated);
        }
    }
    if !places.is_empty() {
        for word in ["progress", "progress.begun", "progress.made", "progress.done", "progress.failed"] {
            let event = reader.intern(word);
            reader.events.add(event);
        }
    }
    roles::declare_roles(reader, &outline.roles);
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
        reader.report.error("unknown-action", node.place(), format!("there is no {what} called `{name}`")).hint(hint);
    }
    found
}

pub(super) fn read_task_names(reader: &mut Reader, list: Option<Node<'_>>, kind: TaskKind) -> Vec<GoalId> {
    let found = |item| {
        values::read_name(reader, item, "an action or a goal").and_then(|name| find_task(reader, &name, item, kind))
    };
    list.into_iter().flat_map(Node::items).filter_map(found).collect()
}

/// Adds the rule that holds a task's variables, `who`, `when` and effects.
pub(super) fn add_task_rule(
    reader: &mut Reader,
    id: &str,
    body: Node<'_>,
    fields: &Fields<'_>,
    variables: Option<Box<Variables>>,
) -> RuleId {
    let (number, place, errors) = (RuleId::new(reader.contents.rules.len()), body.place(), reader.report.errors());
    let mut rule =
        Rule::for_task(Name::from(id), number, place.file, body.source().line_number(place.start as usize) as u32);
    reader.report.rule = Some(number);
    let mut when = conditions::read_terms(reader, fields.get(keys::WHEN), Scoring::EachConjunct);
    variables::link_terms_to_variables(reader, &mut when, variables.as_deref(), fields, errors);
    rule.who = rules::read_speakers(reader, fields.get_if_allowed(keys::WHO));
    (rule.when, rule.variables, rule.effects) = (when.into(), variables, effects::read_effects(reader, fields));
    if reader.contents.rule_by_id.insert(rule.id.clone(), number).is_some() {
        reader.report.error("duplicate-id", place, format!("there is already a rule called `{id}`"));
    }
    rules::add_rule(reader, rule, body);
    reader.tasks.set_place(number, place);
    number
}

pub(super) fn read_tasks_and_roles(reader: &mut Reader, outline: &Outline<'_>) {
    let (count, known) = (outline.actions.len(), agency_mut(reader).map_or(0, |agency| agency.goal_by_name.len()));
    // After a clash of names, or past the limit, the numbers would not line up.
    if known != count + outline.goals.len() {
        return;
    }
    for (position, (text, _, body)) in outline.actions.named().chain(outline.goals.named()).enumerate() {
        if position < count {
            actions::read_action(reader, text, body)
        } else {
            goals::read_goal(reader, text, body)
        }
        reader.variables.clear();
        reader.report.rule = None;
    }
    roles::read_role_tables(reader, &outline.roles);
    things::read_things(reader, &outline.things);
    reader.tasks.check_steps(&reader.contents, &mut reader.report);
}
