//! Declares and reads the sections about acting on purpose: actions, goals and roles.

use quipwright_lang::facts::{Declaration, FactType, NameMap, Value};
use quipwright_lang::{is_word, limits};
use quipwright_program::mind::{GoalId, Purpose};

use super::outline::Outline;
use super::variables::count_variables;
use super::{Reader, actions, goals, roles, tasks, things};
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
        if let Some(agency) = tasks::agency_mut(reader) {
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

pub(super) fn read_tasks_and_roles(reader: &mut Reader, outline: &Outline<'_>) {
    let (count, known) =
        (outline.actions.len(), tasks::agency_mut(reader).map_or(0, |agency| agency.goal_by_name.len()));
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

const STATUSES: [&str; 4] = ["pursuing", "suspended", "done", "failed"];
