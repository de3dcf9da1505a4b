//! Reads `goals`.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Comparison, Condition, Expr, FactRef, Mention, Owner, parse_call, parse_fact};
use quipwright_program::RuleId;
use quipwright_program::mind::agency::{Aim, Call, Goal, GoalKind, Method};

use super::conditions::Scoring;
use super::fields::Fields;
use super::tasks::TaskKind;
use super::{Reader, conditions, expressions, plan_choice, tasks, things, values, variables};
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

const KINDS: [(&str, GoalKind); 5] = [
    ("story", GoalKind::Story),
    ("command", GoalKind::Command),
    ("need", GoalKind::Need),
    ("interest", GoalKind::Interest),
    ("soft", GoalKind::Soft),
];

/// A goal with every key at its default. An action has one too, so that it can be wanted and commanded.
pub(super) fn default_goal(reader: &mut Reader, text: &str, rule: RuleId) -> Goal {
    let [wanted, commanded, status] =
        ["wants", "commanded", "status"].map(|word| reader.intern(&format!("{word}.{text}")));
    let number = |number| Expr::Constant(Value::Number(number));
    Goal {
        name: reader.intern(text),
        rule,
        kind: GoalKind::Story,
        wanted,
        commanded,
        status,
        starts_itself: false,
        roles: Vec::new(),
        weight: number(1.0).into(),
        worth: number(10.0).into(),
        aim: Aim::default(),
        is_maintained: false,
        need: None,
        methods: Vec::new(),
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
    let errors = reader.report.errors();
    let fields = Fields::read_or_empty(body, "a goal", Form::Goal.keys(), &mut reader.report);
    let variables = variables::read_parameters(reader, fields.get(keys::ARGS));
    let rule = tasks::add_task_rule(reader, &format!("goal.{text}"), body, &fields, variables);
    let mut goal = default_goal(reader, text, rule);
    let implied = if fields.get(keys::LEVEL).is_some() { GoalKind::Need } else { GoalKind::Story };
    goal.kind = fields.one_of(keys::GOAL_KIND, &KINDS, &mut reader.report).unwrap_or(implied);
    (goal.weight, goal.worth) = (
        values::read_amount_or(reader, fields.get(keys::WEIGHT), "`weight`", 1.0).into(),
        values::read_amount_or(reader, fields.get(keys::WORTH), "`worth`", 10.0).into(),
    );
    goal.is_maintained = fields.get(keys::MAINTAIN).is_some();
    if goal.is_maintained {
        fields.refuse(keys::ACHIEVE, "does not go with `maintain`", &mut reader.report);
    }
    goal.aim = read_aim(reader, fields.get(keys::ACHIEVE).or(fields.get(keys::MAINTAIN)));
    goal.aim.terms.extend(fields.get(keys::FIND_OUT).and_then(|node| read_find_out(reader, node)).map(Compiled::from));
    let performed = conditions::expression_items(reader, fields.get(keys::PERFORM));
    let one_step = |node| {
        Some(Method {
            when: None,
            steps: vec![read_plan_step(reader, node)?],
            ratings: Vec::new(),
            label: plan_label(reader, node),
            paths: 1.0,
        })
    };
    goal.methods = performed.filter_map(one_step).collect();
    let mut lone_steps = fields.get(keys::PLANS).into_iter().flat_map(Node::items).filter(|plan| plan.text().is_some());
    if let Some(second) = lone_steps.nth(1) {
        reader
            .report
            .error("wrong-shape", second.place(), "this would be a plan of its own, and not the next step")
            .advise("for steps in a row, write `plans: [[first, second]]`; for one of several, write `perform`");
    }
    goal.methods
        .extend(fields.get(keys::PLANS).into_iter().flat_map(Node::items).filter_map(|node| read_plan(reader, node)));
    goal.need = read_need(reader, &fields, goal.kind, body).map(|(level, threshold)| (level, threshold.into()));
    plan_choice::read_plan_choice(reader, &mut goal, &fields, body);
    if let Some((level, threshold)) = goal.need.as_ref()
        && goal.aim.terms.is_empty()
        && goal.methods.is_empty()
    {
        goal.aim.terms.push(
            Condition::Compare(FactRef::plain(level.clone()), Comparison::Greater, threshold.source().clone()).into(),
        );
    }
    goal.aim.means = tasks::read_task_names(reader, fields.get(keys::USING), TaskKind::Action);
    goal.inhibits = tasks::read_task_names(reader, fields.get(keys::INHIBITS), TaskKind::ActionOrGoal);
    goal.uses = values::read_names(reader, fields.get(keys::USES), "something that it uses").into_vec();
    (goal.is_unique, goal.settles) =
        (fields.flag(keys::UNIQUE, &mut reader.report), fields.flag(keys::SETTLES, &mut reader.report));
    goal.again = fields.duration(keys::AGAIN, &mut reader.report);
    goal.starts_itself = goal.kind == GoalKind::Need || (goal.kind.is_pursued() && fields.get(keys::WHEN).is_some());
    let is_aimless = goal.aim.terms.is_empty() && (goal.methods.is_empty() || goal.kind == GoalKind::Interest);
    if is_aimless && goal.kind != GoalKind::Soft && reader.report.errors() == errors {
        let keys = if goal.kind == GoalKind::Interest {
            "`maintain`, the state that it cares about"
        } else {
            "`achieve`, `maintain`, `find_out`, `perform` or `plans`"
        };
        reader.report.error("missing-key", body.place(), format!("`{text}` needs {keys}"));
    }
    if let Some(agency) = tasks::agency_mut(reader) {
        agency.goals.push(goal);
    }
}

fn read_need(reader: &mut Reader, fields: &Fields<'_>, kind: GoalKind, body: Node<'_>) -> Option<(Name, Expr)> {
    if kind != GoalKind::Need {
        fields.refuse(keys::THRESHOLD, "is for a need", &mut reader.report);
        if kind != GoalKind::Soft {
            fields.refuse(keys::LEVEL, "is for a need", &mut reader.report);
        }
        return None;
    }
    let Some((level, threshold)) = fields.get(keys::LEVEL).zip(fields.get(keys::THRESHOLD)) else {
        reader.report.error(
            "missing-key",
            body.place(),
            "a need has a `level`, which is a fact, and a `threshold` below which it is pursued",
        );
        return None;
    };
    Some((plan_choice::read_level_fact(reader, level)?, values::read_amount(reader, threshold, "`threshold`")?))
}

/// The label of a plan with no `id`: its steps as they are written, without spaces.
fn plan_label(reader: &mut Reader, steps: Node<'_>) -> Name {
    let steps: Vec<_> =
        steps.items().filter_map(Node::text).map(|step| step.replace(char::is_whitespace, "")).collect();
    reader.intern(&steps.join(", "))
}

/// Reads `find_out`, as the condition that the character has some belief about that hidden fact.
fn read_find_out(reader: &mut Reader, node: Node<'_>) -> Option<Condition> {
    let fact = expressions::parse(reader, node, "`find_out`", |text, scope| parse_fact(text, Mention::Read, scope))?;
    let Some(name) = reader.contents.vocabulary.declaration(&fact.name).and_then(|fact| fact.believed.clone()) else {
        reader
            .report
            .error("bad-value", node.place(), format!("everyone knows `{}` already", fact.name))
            .advise("declare it with `hidden: true`");
        return None;
    };
    let owner = match fact.owner {
        Owner::World => None,
        Owner::Speaker => Some(Expr::Fact(Box::new(FactRef::plain(reader.intern("who"))))),
        Owner::Character(name) => Some(Expr::Constant(Value::Text(name))),
        Owner::NamedBy(fact) => Some(Expr::Fact(fact)),
    };
    Some(Condition::Has(FactRef { args: owner.into_iter().chain(fact.args).collect(), ..FactRef::plain(name) }))
}

fn read_plan(reader: &mut Reader, node: Node<'_>) -> Option<Method> {
    let fields = match node.shape() {
        Shape::Map => Fields::read(node, "a plan", Form::Plan.keys(), &mut reader.report),
        _ => None,
    };
    let list = fields
        .as_ref()
        .map_or(Some(node), |fields| fields.get(keys::PLAN_STEPS))
        .filter(|list| list.items().next().is_some());
    if list.is_none() {
        reader.report.error("missing-key", node.place(), "a plan needs `steps`");
    }
    let id = fields.as_ref().and_then(|fields| values::read_name(reader, fields.get(keys::ID)?, "`id`"));
    Some(Method {
        label: id.unwrap_or_else(|| plan_label(reader, list.unwrap_or(node))),
        paths: 1.0,
        when: fields
            .as_ref()
            .and_then(|fields| fields.get(keys::WHEN))
            .map(|when| conditions::read_condition(reader, when).into()),
        steps: list
            .filter(|list| conditions::check_not_split(reader, *list))?
            .items()
            .filter_map(|step| read_plan_step(reader, step))
            .collect(),
        ratings: things::read_ratings(reader, fields.and_then(|fields| fields.get(keys::SCALES))),
    })
}

fn read_plan_step(reader: &mut Reader, node: Node<'_>) -> Option<Call> {
    let (name, args) = expressions::parse(reader, node, "a step", parse_call)?;
    let goal = tasks::find_task(reader, &name, node, TaskKind::ActionOrGoal)?;
    reader.tasks.add_step(goal, args.len(), node.place());
    Some(Call { goal, args: args.into_iter().map(Compiled::from).collect() })
}

/// A state to reach, as under `needs` or `achieve`.
pub(super) fn read_aim(reader: &mut Reader, node: Option<Node<'_>>) -> Aim {
    Aim {
        terms: conditions::read_terms(reader, node, Scoring::EachConjunct)
            .into_iter()
            .map(|term| term.condition)
            .collect(),
        means: Vec::new(),
    }
}
