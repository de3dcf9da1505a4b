//! Reads facts from the point of view of one task: with its arguments bound, and after the steps before it.

use quipwright_core::dialogue::select;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings;
use quipwright_core::plan::bindings::Binding;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, ValueRef, did_you_mean, with_hint};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Condition, Error, Expr, limits, parse_task};
use quipwright_program::mind::agency::Call;
use quipwright_program::mind::resources::Multiplier;
use quipwright_program::mind::{GoalId, VAST};
use quipwright_program::{Program, Rule, RuleId};

use super::intention::Task;
use crate::state::SharedState;
use crate::will::labels::{Form, Label};

/// The facts that come with doing a task, which are its arguments, and its target: the one called `to`, or else
/// the first that is another character. A part that is still open is left out.
pub(crate) fn facts_of_task(context: &EvalContext<'_>, task: &Task, doer: Option<&Name>) -> (Writes, Option<Name>) {
    let minds = context.program.minds();
    let named = |(parameter, arg): (&Name, &Name)| {
        Write::passed(&minds.fact_for(parameter, &context.program.vocabulary.names), Some(Value::Text(arg.clone())))
    };
    let given =
        task.rule(context.program).parameters().iter().zip(&task.args).filter(|(_, arg)| **arg != minds.terms.anyone);
    let is_other = |(_, arg): &(&Name, &Name)| Some(*arg) != doer && context.state.cast.id_of(Some(arg)).is_some();
    let others = given.clone().filter(is_other);
    let target = others
        .clone()
        .find(|(parameter, _)| **parameter == minds.terms.target_parameter)
        .or_else(|| others.clone().next());
    (given.map(named).collect(), target.map(|(_, arg)| arg.clone()))
}

/// The name that a task goes by in draws, markers and decisions, such as `walk_to(bar)`.
pub(crate) fn label(context: &EvalContext<'_>, task: &Task) -> Label {
    let minds = context.program.minds();
    SharedState::label(context, Form::Task, (&minds.agency.goals[task.goal].name, &task.refs()), || {
        task.describe(minds)
    })
}

/// Each set of arguments for which the speaker passes the `who` and the `when` of an action or a goal.
pub(super) fn fitting(context: &EvalContext<'_>, rule: &Rule) -> PooledVec<Binding> {
    match &rule.variables {
        _ if !context.is_for_speaker(rule) => PooledVec::new(),
        Some(variables) => bindings::bindings(context, rule, variables),
        None => rule.when.iter().all(|term| term.condition.holds(context)).then(Binding::default).into_iter().collect(),
    }
}

/// The actions, or the goals that start themselves, that the index lets through for the speaker as things are now.
/// `topic` says which. They are in the order of their ids.
pub(super) fn open_to_speaker(now: &EvalContext<'_>, topic: &Name) -> PooledVec<GoalId> {
    let hits = select::search_apart(&now.program.tasks, std::iter::once(topic), now, &mut |_, rank| Some(rank));
    hits.iter().filter_map(|(rule, _)| now.program.minds().agency.goal_of_rule(*rule)).collect()
}

/// An action or a goal, with each set of arguments that fits.
pub(super) fn tasks_of(context: &EvalContext<'_>, goal: GoalId) -> impl Iterator<Item = Task> + use<> {
    let bindings = fitting(context, &context.program.rules[context.program.minds().agency.goals[goal].rule]);
    bindings.into_iter().map(move |binding| Task { goal, args: binding.characters })
}

/// The task that a step of an authored plan names, where it gives all the arguments. `None` if one is not a name.
pub(super) fn task_of_call(context: &EvalContext<'_>, call: &Call, caller: &Task, writes: &[Write]) -> Option<Task> {
    let args = caller.read(context, writes, |then| {
        call.args.iter().map(|arg| arg.evaluate(then).and_then(ValueRef::text).cloned()).collect::<Option<_>>()
    });
    Some(Task { goal: call.goal, args: args? })
}

/// That task, or where it gives none, one for each set of arguments, whatever the gate says of them.
pub(super) fn all_tasks_of_call(context: &EvalContext<'_>, call: &Call, caller: &Task) -> PooledVec<Task> {
    if !call.args.is_empty() {
        return task_of_call(context, call, caller, &[]).into_iter().collect();
    }
    let (rule, mut tasks) = (Task::bare(call.goal).rule(context.program), PooledVec::new());
    bindings::each_whole_binding(context, rule, &mut |_, binding| {
        tasks.push(Task { goal: call.goal, args: binding().characters })
    });
    tasks
}

/// Whether what an action needs holds for the speaker.
pub(super) fn is_ready_for(context: &EvalContext<'_>, step: &Task) -> bool {
    let needs = &context.program.minds().agency.actions[step.goal].needs.terms;
    context.speaker.is_some() && step.read(context, context.staged, |then| all_hold(then, needs))
}

/// Whether a step's gate and what it needs both hold. `bound` has its arguments.
pub(super) fn is_open(bound: &EvalContext<'_>, step: &Task) -> bool {
    step.rule(bound.program).when.iter().all(|term| term.condition.holds(bound))
        && all_hold(bound, &bound.program.minds().agency.actions[step.goal].needs.terms)
}

/// A number that is safe to add up: within [`VAST`], and 0 where there is none.
pub(super) fn finite(number: Option<f64>) -> f64 {
    number.filter(|number| !number.is_nan()).unwrap_or(0.0).clamp(-VAST, VAST)
}

/// An amount that has no value counts as 0.
pub fn quantity(context: &EvalContext<'_>, amount: &Compiled<Expr>) -> f64 {
    let number = amount.evaluate(context).and_then(ValueRef::number).unwrap_or(0.0);
    within_bounds(number, amount).unwrap_or_else(|cause| context.fail(cause))
}

pub(crate) fn all_hold(context: &EvalContext<'_>, terms: &[Compiled<Condition>]) -> bool {
    terms.iter().all(|term| term.holds(context))
}

/// Adds what a rule would write. What cannot be worked out yet, such as a secret to be learned, gets a stand-in.
pub(crate) fn suppose(
    context: &EvalContext<'_>,
    actor: Option<&Name>,
    rule: RuleId,
    args: &[Name],
    writes: &mut Vec<Write>,
) {
    let rule = &context.program.rules[rule];
    context.rebind(actor, &[], &bindings::pairs(rule, args)).forwarding(context, |theirs| {
        for effect in rule.effects.remember.iter() {
            let before = writes.len();
            if theirs.plan_effect(effect, writes).is_err() {
                let stand_in =
                    |write| Write { value: Some(Value::Text(context.program.minds().terms.unknown.clone())), ..write };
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

/// Reads `walk_to(bar)`.
pub(crate) fn task_called(program: &Program, text: &str) -> Result<Task, Error> {
    let (name, args) = parse_task(text, &program.vocabulary).map_err(Error::new)?;
    let agency = &program.minds().agency;
    let goal = *agency.goal_by_name.get(&name).ok_or_else(|| {
        let hint = did_you_mean(name.as_str(), agency.goals.iter().map(|goal| goal.name.as_str()));
        Error::new(with_hint(format!("there is no action or goal called `{name}`"), hint))
    })?;
    Ok(Task { goal, args: args.into() })
}

/// `number` is what `amount` has come to.
pub(crate) fn within_bounds(number: f64, amount: &Expr) -> Result<f64, String> {
    if number.abs() <= limits::WORKED_OUT_UTILITY {
        Ok(number)
    } else {
        Err(format!("`{amount}` comes to {number:e}, and an amount can be at most {}", limits::WORKED_OUT_UTILITY))
    }
}
