//! Reads `roles`. A role is a flag with rules and shifts, as a trait is, and has tables besides.

use quipwright_lang::facts::{FactType, Name, Value, did_you_mean};
use quipwright_lang::{Change, Condition, Effect, FactRef, Formula, Mention};
use quipwright_program::mind::Purpose;
use quipwright_program::mind::agency::{Role, RoleId};

use super::outline::Section;
use super::state::VariableScope;
use super::tasks::TaskKind;
use super::{Reader, conditions, make, names, tasks, traits, values};
use crate::expansion::{Expansion, check_expansions};
use crate::forms::{Form, keys};
use crate::map::{self, Space};
use crate::yaml::{Node, Shape};

fn read_role_name(reader: &mut Reader, node: Node<'_>, roles: &Section<'_>) -> Option<usize> {
    let name = Name::from(node.expect_name("a role", &mut reader.report)?);
    reader.mark_node(map::Role::Named(Space::Words), node);
    let found = roles.named().position(|(text, ..)| Name::from(text) == name);
    if found.is_none() && !reader.files.is_incomplete() {
        let hint = did_you_mean(name.as_str(), roles.named().map(|(text, ..)| text));
        reader.error("unknown-trait", node, format!("there is no role called `{name}`")).hint(hint);
    }
    found
}

pub(super) fn declare_roles(reader: &mut Reader, roles: &Section<'_>) {
    let mut graph = Vec::new();
    for (name, key, body) in roles.named() {
        let parents = body.items_under(keys::EXTENDS).filter_map(|parent| read_role_name(reader, parent, roles));
        graph.push(Expansion { name, place: key.place(), size: 1, depth: 8, refers_to: parents.collect() });
    }
    let is_sound = check_expansions(&graph, &mut reader.report);
    let targets: Vec<_> = roles.named().map(|(.., body)| body.get(keys::TOWARD).is_some()).collect();
    for (number, (text, key, _)) in roles.named().enumerate() {
        // The nearest first, so that its tables win.
        let mut ancestors = if is_sound[number] { graph[number].refers_to.clone() } else { Vec::new() };
        let mut next = 0;
        while let Some(&parent) = ancestors.get(next) {
            for &at in &graph[parent].refers_to {
                if !ancestors.contains(&at) {
                    ancestors.push(at);
                }
            }
            next += 1;
        }
        let is_targeted = targets[number] || ancestors.iter().any(|at| targets[*at]);
        let ancestors = ancestors.into_iter().map(RoleId::new).collect();
        let name = names::declare_name(reader, text, key, "a role")
            .unwrap_or_else(|| reader.intern(&format!("role {number}")));
        let (is_default, count) = (name.folded() == "default", usize::from(is_targeted));
        let flag = make::declaration(FactType::Flag, Some(Value::Flag(is_default)), count);
        reader.contents.vocabulary.declare_fact(name.clone(), flag);
        reader.contents.set_purpose(&name, Purpose::Role(RoleId::new(number)));
        reader.traits.conditions.insert(name.clone(), Condition::Always(true));
        let (weight, (traits, goals, rewards, categories)) = (make::number(1.0).into(), Default::default());
        let role = Role { name, is_targeted, is_default, weight, traits, goals, rewards, categories, ancestors };
        if let Some(agency) = tasks::agency_mut(reader) {
            agency.roles.push(role);
        }
    }
}

fn declared_roles(reader: &mut Reader) -> Vec<Role> {
    tasks::agency_mut(reader).map(|agency| agency.roles.clone()).unwrap_or_default()
}

/// A role's own body, and then those of its ancestors, the nearest first.
fn lineage<'t>(role: &Role, body: Node<'t>, section: &Section<'t>) -> impl Iterator<Item = Node<'t>> {
    [body].into_iter().chain(role.ancestors.iter().map(|at| section.items[at.index()].body))
}

/// What makes each role's flag true: a role that extends it, and its own `when`.
pub(super) fn read_role_conditions(reader: &mut Reader, section: &Section<'_>) {
    let (roles, target) = (declared_roles(reader), reader.intern("?toward"));
    let flag = |role: &Role| make::fact(&role.name, role.is_targeted.then(|| make::value_of(&target)));
    for (role, (.., body)) in roles.iter().zip(section.named()) {
        let Some(fields) = reader.read_form(body, "a role", Form::Role) else { continue };
        let ancestors = role.ancestors.iter().map(|at| &roles[*at]);
        for parent in ancestors.filter(|parent| parent.is_targeted == role.is_targeted && !parent.is_default) {
            let derivation = reader.contents.vocabulary.derivation_mut(&parent.name);
            derivation.parameters = [target.clone()].into();
            derivation.cases.push((Condition::IsTrue(flag(role)), Formula::Value(make::flag(true))));
        }
        let nearest = |key| lineage(role, body, section).find_map(|body| body.get(key));
        let held = traits::read_held_condition(reader, &role.name, nearest(keys::TOWARD));
        reader.variables = VariableScope::of(role.is_targeted.then(|| target.clone()));
        if let Some(when) = nearest(keys::WHEN).map(|when| conditions::read_condition(reader, when)) {
            let unset = Effect::new(flag(role), Change::Set(make::flag(false)));
            traits::add_shift(reader, Condition::Not(Box::new(when)), unset);
        }
        reader.record_fact_use(&role.name, Mention::Read);
        traits::add_shifts(reader, role.name.clone(), held, Vec::new(), &fields);
        reader.variables.clear();
    }
}

pub(super) fn read_role_tables(reader: &mut Reader, section: &Section<'_>) {
    let (mut roles, target) = (declared_roles(reader), reader.intern("?toward"));
    for (role, (.., body)) in roles.iter_mut().zip(section.named()) {
        reader.variables = VariableScope::of(role.is_targeted.then(|| target.clone()));
        let bodies: Vec<_> = lineage(role, body, section).collect();
        let weight = bodies.iter().find_map(|body| body.get(keys::WEIGHT));
        role.weight = values::read_amount_or(reader, weight, keys::WEIGHT.quoted, 1.0).into();
        for body in bodies {
            add_tables(reader, role, body);
        }
    }
    reader.variables.clear();
    let Some(agency) = tasks::agency_mut(reader) else { return };
    for (number, role) in RoleId::all().zip(&roles) {
        for goal in &role.goals {
            let goal = &mut agency.goals[*goal];
            goal.starts_itself = goal.kind.is_pursued();
            goal.roles.push(number);
        }
    }
    agency.roles = roles;
}

/// Adds the scales, rewards, categories and goals in `body`, which is the role's or an ancestor's. Earlier entries
/// win.
fn add_tables(reader: &mut Reader, role: &mut Role, body: Node<'_>) {
    for (key, value) in values::read_pairs(reader, body.get(keys::ROLE_SCALES), keys::ROLE_SCALES.quoted) {
        let Some(name) = reader.read_name_as(map::Role::Read, key, "a scale") else { continue };
        let profile = Name::from(format!("profile.{name}").as_str());
        if reader.contents.vocabulary.declaration(&profile).is_none() && !reader.files.is_incomplete() {
            let message = format!("no action, plan or thing has the scale `{name}`, so this does nothing");
            let hint = format!("to change the fact while the role is held, write `shifts: {name} = ...`");
            reader.warning("unknown-fact", key, message).hint(hint);
        }
        let is_map = value.shape() == Shape::Map;
        let fields = if is_map { reader.read_form(value, "a rating", Form::RoleRating) } else { None };
        let amount = fields.as_ref().and_then(|fields| fields.get(keys::IS)).unwrap_or(value);
        let amount = values::read_amount(reader, amount, "a rating");
        let weight =
            fields.and_then(|fields| fields.number(keys::WEIGHT, 0.0..=1e6, &mut reader.report)).unwrap_or(1.0);
        let is_new = role.traits.iter().all(|(known, ..)| *known != name);
        if is_new && let Some(amount) = amount {
            role.traits.push((name, amount.into(), weight));
        }
    }
    for (fact, _, value) in values::read_facts_map(reader, body.get(keys::REWARDS), Mention::Valued) {
        let spelling = |fact: &FactRef| Name::from(fact.to_string().as_str());
        let is_new = role.rewards.iter().all(|(known, _)| spelling(known) != spelling(&fact));
        if let Some(worth) = values::read_amount(reader, value, "a reward")
            && is_new
        {
            role.rewards.push((fact.into(), worth.into()));
        }
    }
    for (key, list) in values::read_pairs(reader, body.get(keys::CATEGORIES), keys::CATEGORIES.quoted) {
        let category = values::read_name(reader, key, "a category")
            .filter(|name| role.categories.iter().all(|(known, _)| known != name));
        role.categories.extend(category.zip(Some(tasks::read_task_names(reader, Some(list), TaskKind::Action))));
    }
    role.goals.append(&mut tasks::read_task_names(reader, body.get(keys::ROLE_GOALS), TaskKind::ActionOrGoal));
}
