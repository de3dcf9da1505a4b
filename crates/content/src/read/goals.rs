//! Reads `goals`.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::Name;
use quipwright_lang::{Comparison, Condition, Expr, FactRef, Mention, parse_call};
use quipwright_program::RuleId;
use quipwright_program::mind::agency::{Aim, Call, Goal, GoalKind, Method};

use super::conditions::Scoring;
use super::fields::Fields;
use super::state::PlanStep;
use super::tasks::TaskKind;
use super::{Reader, conditions, expressions, make, plan_choice, tasks, things, values, variables};
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

const KINDS: [(&str, GoalKind); 5] = [
    ("story", GoalKind::Story),
    ("command", GoalKind::Command),
    ("need", GoalKind::Need),
    ("interest", GoalKind::Interest),
    ("soft", GoalKind::Soft),
];

/// The facts `wants.x`, `commanded.x` and `status.x`, for the action or the goal `x`.
pub(super) fn facts_about_task(reader: &mut Reader, task: &str) -> [Name; 3] {
    ["wants", "commanded", "status"].map(|word| reader.intern(&format!("{word}.{task}")))
}

/// A goal with every key at its default. An action has one too, so that it can be wanted and commanded.
pub(super) fn default_goal(reader: &mut Reader, text: &str, rule: RuleId) -> Goal {
    let [wanted, commanded, status] = facts_about_task(reader, text);
    Goal {
        name: reader.intern(text),
        rule,
        kind: GoalKind::Story,
        wanted,
        commanded,
        status,
        starts_itself: false,
        is_suggested: false,
        roles: Vec::new(),
        weight: make::number(1.0).into(),
        worth: make::number(10.0).into(),
        aim: Aim::default(),
        is_maintained: false,
        need: None,
        methods: Vec::new(),
        horizon: None,
        way: None,
        context: Vec::new(),
        measure: None,
        uses: Vec::new(),
        inhibits: Vec::new(),
        is_unique: false,
        settles: false,
        again: None,
    }
}

pub(super) fn read_goal(reader: &mut Reader, text: &str, body: Node<'_>) {
    let fields = Fields::read_or_empty(body, "a goal", Form::Goal.keys(), &mut reader.report);
    let variables = variables::read_parameters(reader, fields.get(keys::ARGS));
    let rule = tasks::add_task_rule(reader, &format!("goal.{text}"), &fields, variables);
    let mut goal = default_goal(reader, text, rule);
    let implied = if fields.get(keys::LEVEL).is_some() { GoalKind::Need } else { GoalKind::Story };
    goal.kind = fields.one_of(keys::GOAL_KIND, &KINDS, &mut reader.report).unwrap_or(implied);
    goal.weight = values::read_amount_or(reader, fields.get(keys::WEIGHT), keys::WEIGHT.quoted, 1.0).into();
    goal.worth = values::read_amount_or(reader, fields.get(keys::WORTH), keys::WORTH.quoted, 10.0).into();
    goal.is_maintained = fields.get(keys::MAINTAIN).is_some();
    if goal.is_maintained {
        fields.refuse(keys::ACHIEVE, "does not go with `maintain`", &mut reader.report);
    }
    goal.aim = read_aim(reader, fields.get(keys::ACHIEVE).or(fields.get(keys::MAINTAIN)));
    goal.aim.terms.extend(fields.get(keys::FIND_OUT).and_then(|node| read_find_out(reader, node)).map(Compiled::from));
    for node in conditions::expression_items(reader, fields.get(keys::PERFORM)) {
        let Some(step) = read_plan_step(reader, node) else { continue };
        let label = plan_label(reader, node);
        goal.methods.push(Method { label, when: None, steps: vec![step], ratings: Vec::new() });
    }
    if let Some(second) = fields.items(keys::PLANS).filter(|plan| plan.text().is_some()).nth(1) {
        let hint = "for steps in a row, write `plans: [[first, second]]`; for one of several, write `perform`";
        reader.error("wrong-shape", second, "this would be a plan of its own, and not the next step").advise(hint);
    }
    goal.methods.extend(fields.items(keys::PLANS).filter_map(|node| read_plan(reader, node)));
    goal.need = read_need(reader, &fields, goal.kind).map(|(level, threshold)| (level, threshold.into()));
    plan_choice::read_plan_choice(reader, &mut goal, &fields);
    if let Some((level, threshold)) = goal.need.as_ref()
        && goal.aim.terms.is_empty()
        && goal.methods.is_empty()
    {
        let is_met = Condition::Compare(FactRef::plain(level.clone()), Comparison::Greater, threshold.source().clone());
        goal.aim.terms.push(is_met.into());
    }
    goal.aim.means = tasks::read_task_names(reader, fields.get(keys::USING), TaskKind::Action);
    goal.inhibits = tasks::read_task_names(reader, fields.get(keys::INHIBITS), TaskKind::ActionOrGoal);
    goal.uses = values::read_names(reader, fields.get(keys::USES), "something that it uses").into_vec();
    goal.is_unique = fields.flag(keys::UNIQUE, &mut reader.report);
    goal.settles = fields.flag(keys::SETTLES, &mut reader.report);
    goal.again = fields.duration(keys::AGAIN, &mut reader.report);
    goal.starts_itself = goal.kind == GoalKind::Need || (goal.kind.is_pursued() && fields.get(keys::WHEN).is_some());
    let is_aimless = goal.aim.terms.is_empty() && (goal.methods.is_empty() || goal.kind == GoalKind::Interest);
    if is_aimless && goal.kind != GoalKind::Soft && fields.is_read_whole(&reader.report) {
        let keys = if goal.kind == GoalKind::Interest {
            "`maintain`, the state that it cares about"
        } else {
            "`achieve`, `maintain`, `find_out`, `perform` or `plans`"
        };
        reader.error("missing-key", body, format!("`{text}` needs {keys}"));
    }
    if let Some(agency) = tasks::agency_mut(reader) {
        agency.goals.push(goal);
    }
}

fn read_need(reader: &mut Reader, fields: &Fields<'_>, kind: GoalKind) -> Option<(Name, Expr)> {
    if kind != GoalKind::Need {
        fields.refuse(keys::THRESHOLD, "is for a need", &mut reader.report);
        if kind != GoalKind::Soft {
            fields.refuse(keys::LEVEL, "is for a need", &mut reader.report);
        }
        return None;
    }
    let Some((level, threshold)) = fields.get(keys::LEVEL).zip(fields.get(keys::THRESHOLD)) else {
        let message = "a need has a `level`, which is a fact, and a `threshold` below which it is pursued";
        reader.error("missing-key", fields.node, message);
        return None;
    };
    let level = plan_choice::read_level_fact(reader, level)?;
    // A need starts its own level draining, in those who have it.
    reader.contents.vocabulary.draining.retain(|fact| *fact != level);
    Some((level, values::read_amount(reader, threshold, keys::THRESHOLD.quoted)?))
}

/// The label of a plan with no `id`: its steps as they are written, without spaces.
fn plan_label(reader: &mut Reader, steps: Node<'_>) -> Name {
    let steps: Vec<_> =
        steps.items().filter_map(Node::text).map(|step| step.replace(char::is_whitespace, "")).collect();
    reader.intern(&steps.join(", "))
}

/// Reads `find_out`, as the condition that the character has some belief about that hidden fact.
fn read_find_out(reader: &mut Reader, node: Node<'_>) -> Option<Condition> {
    let fact = expressions::read_fact(reader, node, keys::FIND_OUT.quoted, Mention::Read)?;
    let Some(name) = super::engine_facts::belief_about(&fact.name, &reader.contents.vocabulary) else {
        let message = format!("everyone knows `{}` already", fact.name);
        reader.error("bad-value", node, message).advise("declare it with `hidden: true`");
        return None;
    };
    let owner = make::name_of(&fact.owner, &mut reader.contents.vocabulary.names);
    Some(Condition::Has(make::fact(&name, owner.into_iter().chain(fact.args))))
}

fn read_plan(reader: &mut Reader, node: Node<'_>) -> Option<Method> {
    let fields = if node.shape() == Shape::Map { reader.read_form(node, "a plan", Form::Plan) } else { None };
    let get = |key| fields.as_ref()?.get(key);
    let list = if fields.is_some() { get(keys::PLAN_STEPS) } else { Some(node) };
    let list = list.filter(|list| list.items().next().is_some());
    if list.is_none() {
        reader.error("missing-key", node, "a plan needs `steps`");
    }
    let id = get(keys::ID).and_then(|id| values::read_name(reader, id, keys::ID.quoted));
    let label = id.unwrap_or_else(|| plan_label(reader, list.unwrap_or(node)));
    let when = get(keys::WHEN).map(|when| conditions::read_condition(reader, when).into());
    let list = list.filter(|list| conditions::check_not_split(reader, *list))?;
    let steps = list.items().filter_map(|step| read_plan_step(reader, step)).collect();
    Some(Method { label, when, steps, ratings: things::read_ratings(reader, get(keys::SCALES)) })
}

fn read_plan_step(reader: &mut Reader, node: Node<'_>) -> Option<Call> {
    let (name, args) = expressions::parse(reader, node, "a step", parse_call)?;
    let goal = tasks::find_task(reader, &name, node, TaskKind::ActionOrGoal)?;
    reader.tasks.steps.push(PlanStep { task: goal, arguments: args.len(), place: node.place() });
    Some(Call { goal, args: args.into_iter().map(Compiled::from).collect() })
}

/// A state to reach, as under `needs` or `achieve`.
pub(super) fn read_aim(reader: &mut Reader, node: Option<Node<'_>>) -> Aim {
    let terms = conditions::read_terms(reader, node, Scoring::EachConjunct);
    Aim { terms: terms.iter().map(|term| (*term.condition).clone()).collect(), means: Vec::new() }
}
