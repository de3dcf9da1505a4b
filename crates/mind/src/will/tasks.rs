//! Reads facts from the point of view of one task: with its arguments bound, and after the steps before it.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings;
use quipwright_core::plan::bindings::{Binding, Pairs};
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_core::write::Write;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, ValueRef, did_you_mean, with_hint};
use quipwright_lang::{Condition, Error, Expr, parse_task};
use quipwright_program::mind::resources::Multiplier;
use quipwright_program::mind::{GoalId, Minds, VAST};
use quipwright_program::{Rule, RuleId};
use smallvec::SmallVec;

use super::intention::Task;
use crate::agent::Agent;
use crate::evaluate_effects::within_bounds;

pub(super) fn rule_of<'a>(context: &EvalContext<'a>, task: &Task, minds: &Minds) -> &'a Rule {
    &context.program.rules[minds.agency.goals[task.goal].rule]
}

/// Reads facts as `actor`, with the task's arguments bound, as things would be after `writes`.
pub(super) fn with_task<'a, T: Default>(
    context: &EvalContext<'a>,
    actor: &Name,
    rule: &Rule,
    args: &[Name],
    writes: &[Write],
    read: impl FnOnce(&EvalContext<'_>) -> T,
) -> T {
    let pairs: Pairs<'_> = rule.parameters().iter().zip(args.iter().map(ValueRef::Text)).collect();
    context.rebind(Some(actor), writes, &pairs).forwarding(context, read)
}

/// The facts that come with doing a task, which are its arguments, and its target: the one called `to`, or else
/// the first that is another character. A part that is still open is left out.
pub(super) fn facts_of_task<'a>(
    context: &EvalContext<'a>,
    task: &Task,
    doer: Option<&Name>,
    minds: &Minds,
) -> (Vec<Write>, Option<Name>) {
    let named = |(parameter, arg): (&Name, &Name)| {
        Write::passed(&minds.fact_for(parameter, context.program), Some(Value::Text(arg.clone())))
    };
    let given = rule_of(context, task, minds)
        .parameters()
        .iter()
        .zip(&task.args)
        .filter(|(_, arg)| **arg != minds.terms.anyone);
    let is_other = |(_, arg): &(&Name, &Name)| Some(*arg) != doer && context.state.cast.id_of(Some(arg)).is_some();
    let others = given.clone().filter(is_other);
    let target = others
        .clone()
        .find(|(parameter, _)| **parameter == minds.terms.target_parameter)
        .or_else(|| others.clone().next());
    (given.map(named).collect(), target.map(|(_, arg)| arg.clone()))
}

/// Each set of arguments for which the speaker passes the `who` and the `when` of an action or a goal.
pub(super) fn fitting<'a>(context: &EvalContext<'a>, rule: &Rule) -> SmallVec<[Binding; 1]> {
    match &rule.variables {
        _ if !context.is_for_speaker(rule) => SmallVec::new(),
        Some(variables) => bindings::bindings(context, rule, variables).into(),
        None => rule.when.iter().all(|term| term.condition.holds(context)).then(Binding::default).into_iter().collect(),
    }
}

/// An action or a goal, with each set of arguments that fits.
pub(super) fn tasks_of<'a>(
    context: &EvalContext<'a>,
    goal: GoalId,
    minds: &Minds,
) -> impl Iterator<Item = Task> + use<> {
    let bindings = fitting(context, &context.program.rules[minds.agency.goals[goal].rule]);
    bindings.into_iter().map(move |binding| Task { goal, args: binding.characters })
}

/// Whether what an action needs holds for the speaker.
pub(super) fn is_ready_for<'a>(context: &EvalContext<'a>, step: &Task, minds: &Minds) -> bool {
    let needs = &minds.agency.actions[step.goal].needs.terms;
    context.speaker.is_some_and(|me| {
        with_task(context, me, rule_of(context, step, minds), &step.args, context.staged, |then| all_hold(then, needs))
    })
}

/// An amount that has no value counts as 0.
pub fn quantity<'a>(context: &EvalContext<'a>, amount: &Compiled<Expr>) -> f64 {
    let number = amount.evaluate(context).and_then(ValueRef::number).unwrap_or(0.0);
    within_bounds(number, amount).unwrap_or_else(|cause| context.fail(cause))
}

pub(crate) fn all_hold(context: &EvalContext<'_>, terms: &[Compiled<Condition>]) -> bool {
    terms.iter().all(|term| term.holds(context))
}

/// Adds what a rule would write. What cannot be worked out yet, such as a secret to be learned, gets a stand-in.
pub(crate) fn suppose(
    context: &EvalContext<'_>,
    actor: &Name,
    rule: RuleId,
    args: &[Name],
    writes: &mut Vec<Write>,
    minds: &Minds,
) {
    let rule = &context.program.rules[rule];
    with_task(context, actor, rule, args, &[], |theirs| {
        for effect in &rule.effects.remember {
            let before = writes.len();
            if theirs.plan_effect(effect, writes).is_err() {
                let stand_in = |write| Write { value: Some(Value::Text(minds.terms.unknown.clone())), ..write };
                writes.extend(theirs.write_to(effect.locate(theirs), None).map(stand_in));
            }
            let declaration = context.program.vocabulary.declaration_or_any(Some(&effect.fact.name));
            let implied = writes.get(before).map(|write| write.implied_writes(declaration));
            writes.extend(implied.into_iter().flatten());
        }
    });
}

pub(crate) fn product(context: &EvalContext<'_>, multipliers: &[Multiplier]) -> f64 {
    let times = |own: &Multiplier| if own.when.holds(context) { quantity(context, &own.times) } else { 1.0 };
    multipliers.iter().fold(1.0, |product, own| (product * times(own)).clamp(-VAST, VAST))
}

pub(crate) fn facts_of_step<'a>(agent: &Agent<'a>, step: &Task) -> (Vec<Write>, Option<Name>) {
    agent.read_facts(&ResolvedQuery::by(None), |now| facts_of_task(now, step, agent.who.as_ref(), agent.minds))
}

/// Reads `walk_to(bar)`.
pub(crate) fn task_called<'a>(engine: &'a Engine, text: &str) -> Result<(Task, &'a Minds), Error> {
    let program = &engine.program;
    let (name, args) = parse_task(text, &program.vocabulary).map_err(Error::new)?;
    let found = program.minds.as_deref().and_then(|minds| Some((*minds.agency.goal_by_name.get(&name)?, minds)));
    let (goal, minds) = found.ok_or_else(|| {
        let hint = did_you_mean(
            name.as_str(),
            program.minds.iter().flat_map(|minds| &minds.agency.goals).map(|goal| goal.name.as_str()),
        );
        Error::new(with_hint(format!("there is no action or goal called `{name}`"), hint))
    })?;
    Ok((Task { goal, args: args.into() }, minds))
}
