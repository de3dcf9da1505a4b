//! Declares and reads the sections about acting on purpose: actions, goals and roles.

use quipwright_lang::facts::{FactType, Name, NameMap, Value};
use quipwright_lang::{is_word, limits};
use quipwright_program::mind::{GoalId, Purpose};

use super::outline::Outline;
use super::variables::count_variables;
use super::{Reader, actions, goals, make, roles, tasks, things};
use crate::forms::keys;
use crate::map::{Role, Space};
use crate::yaml::Node;

/// Numbers the tasks, and declares the facts `wants.x`, `commanded.x` and `status.x` for each task `x`.
pub(super) fn declare_tasks(reader: &mut Reader, outline: &Outline<'_>) {
    let mut places = NameMap::default();
    let statuses: Vec<_> = STATUSES.iter().map(|status| Value::Text(reader.intern(status))).collect();
    for (text, key, body) in outline.actions.named().chain(outline.goals.named()) {
        let (name, number) = (reader.intern(text), GoalId::new(places.len()));
        let what = if reader.tasks.is_action(number) { "an action" } else { "a goal" };
        reader.mark_node(Role::Declared(Space::Events, what), key);
        if let Some(first) = places.insert(name.clone(), key.place()) {
            reader.error("name-clash", key, format!("`{text}` is both an action and a goal")).first_at(first);
        } else if !is_word(text) {
            let message = format!("no plan could name `{text}`");
            reader.error("bad-value", key, message).advise("use letters, digits, `_` and `.`");
        } else if places.len() + outline.roles.len() > limits::TASKS {
            reader.error("limit", key, format!("a rulebook holds at most {} actions, goals and roles", limits::TASKS));
            return;
        }
        let count = body.verbatim(keys::ARGS).map_or(0, count_variables);
        let [wanted, commanded, status] = goals::facts_about_task(reader, text);
        for fact in [wanted, commanded] {
            let flag = make::declaration(FactType::Flag, Some(Value::Flag(false)), count);
            *reader.contents.vocabulary.declaration_mut(&fact) = flag;
            reader.contents.set_purpose(&fact, Purpose::Want(number));
        }
        let one_of_statuses = make::declaration(FactType::OneOf(statuses.clone()), None, count);
        *reader.contents.vocabulary.declaration_mut(&status) = one_of_statuses;
        if let Some(agency) = tasks::agency_mut(reader) {
            agency.goal_by_name.entry(name.clone()).or_insert(number);
        }
        let args = body.verbatim(keys::ARGS).into_iter().flat_map(Node::items);
        for arg in args.flat_map(|item| item.pairs().map(|(key, _)| key).chain([item])).filter_map(Node::text) {
            reader.tasks.argument_names.insert(Name::from(arg.trim_start_matches('?')), ());
        }
        for rated in body.items_under(keys::PLANS).chain([body]) {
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

pub(super) fn read_tasks_and_roles(reader: &mut Reader, outline: &Outline<'_>) {
    let count = outline.actions.len();
    let known = tasks::agency_mut(reader).map_or(0, |agency| agency.goal_by_name.len());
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
    check_steps(reader);
}

/// Checks that each step of a plan gives all the arguments of its task, or none.
fn check_steps(reader: &mut Reader) {
    let Some(minds) = &reader.contents.minds else { return };
    for step in &reader.tasks.steps {
        let task = &minds.agency.goals[step.task];
        let wanted = reader.contents.rules[task.rule].parameters().len();
        if step.arguments != 0 && step.arguments != wanted {
            let hint = "give them all, or none for the planner to pick them";
            let message = format!("`{}` has {wanted} `args`", task.name);
            reader.report.error("wrong-arguments", step.place, message).advise(hint);
        }
    }
}

const STATUSES: [&str; 4] = ["pursuing", "suspended", "done", "failed"];
