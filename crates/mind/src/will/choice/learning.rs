//! A learner's markers: the context that they are kept under, and how much of an outcome each can take credit for.

use quipwright_core::eval::EvalContext;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Expr, limits};
use quipwright_program::mind::agency::{Call, Goal, Measure, Method};
use quipwright_program::mind::{GoalId, Minds};
use smallvec::SmallVec;

use super::candidate::Candidate;
use crate::state::SharedState;
use crate::will::intention::Task;
use crate::will::labels::Form;
use crate::will::{tasks, values};

/// Each soft goal in the order of their names, with its level if the speaker has the goal and the level a value.
pub(super) fn soft_goals<'m>(
    context: &EvalContext<'_>,
    minds: &'m Minds,
) -> impl Iterator<Item = (&'m Goal, &'m Measure, Option<f64>)> {
    let held = values::roles(context, minds);
    let measured = move |number: &GoalId| {
        let (goal, task) = (&minds.agency.goals[*number], Task::bare(*number));
        let is_own = !tasks::fitting(context, task.rule(context.program)).is_empty()
            && !values::lacks_role_for(&task, &held, minds);
        let measure = goal.measure.as_ref()?;
        let level = context.number(&measure.level, &[]);
        Some((goal, measure, if is_own { level } else { None }))
    };
    minds.agency.soft_goals.iter().filter_map(measured)
}

/// Gives each candidate its marker, and returns the context that those are for: a letter for each soft goal, and then the
/// goal's own `context`.
pub(super) fn look_up_markers(now: &EvalContext<'_>, candidates: &mut [Candidate], task: &Task) -> Name {
    let minds = now.program.minds();
    let goal = &minds.agency.goals[task.goal];
    let letter = |(_, measure, level): (_, &Measure, Option<f64>)| match level {
        Some(level) if level < measure.middle.0 => 'L',
        Some(level) if level > measure.middle.1 => 'H',
        Some(_) => 'M',
        None => '-',
    };
    let (letters, values) = task.read(now, now.staged, |then| {
        let letters: PooledVec<char> = soft_goals(then, minds).map(letter).collect();
        let value_of = |key: &Compiled<Expr>| key.evaluate(then).map(|value| value.to_value().rounded());
        (letters, goal.context.iter().map(value_of).collect::<PooledVec<_>>())
    });
    let write = || {
        let values = values.iter().map(|value| value.as_ref().map_or(".-".to_owned(), |value| format!(".{value}")));
        letters.iter().map(char::to_string).chain(values).collect()
    };
    let mut parts: SmallVec<[_; 16]> =
        letters.iter().map(|letter| ValueRef::Number(u32::from(*letter).into())).collect();
    // No fact can hold an infinity, so it stands for one that is unset.
    parts.extend(values.iter().map(|value| value.as_ref().map_or(ValueRef::Number(f64::INFINITY), Value::by_ref)));
    let context = SharedState::label(now, Form::Context, (&goal.name, &parts), write).name;
    for candidate in candidates {
        let marker = now.number(&minds.terms.marker, &[&goal.name, &candidate.label, &context].map(ValueRef::Text));
        candidate.tell(now, &minds.terms.option_marker, marker.map(Value::Number));
    }
    context
}

/// The ways of carrying an option out. Each plan below it is one, for each set of the arguments that are left open.
pub(super) fn paths_below(now: &EvalContext<'_>, option: &Candidate) -> f64 {
    let minds = now.program.minds();
    let mut counter = PathCounter { now, known: minds.agency.goals.iter().map(|_| None).collect() };
    match (option.plan(minds), &option.step) {
        (Some(plan), _) => counter.of_plan(plan, 0),
        (None, Some(step)) => counter.of_goal(step.goal, 0),
        (None, None) => 1.0,
    }
}

/// Counts the paths below each goal once.
struct PathCounter<'a> {
    now: &'a EvalContext<'a>,
    known: PooledVec<Option<f64>>,
}

impl PathCounter<'_> {
    fn of_goal(&mut self, goal: GoalId, depth: usize) -> f64 {
        if self.known[goal.index()].is_none() && depth < limits::GOAL_DEPTH {
            // A goal that calls itself is one path there.
            self.known[goal.index()] = Some(1.0);
            let plans = &self.now.program.minds().agency.goals[goal].methods;
            self.known[goal.index()] = Some(plans.iter().map(|plan| self.of_plan(plan, depth + 1)).sum());
        }
        self.known[goal.index()].unwrap_or(1.0).max(1.0)
    }

    fn of_plan(&mut self, plan: &Method, depth: usize) -> f64 {
        let now = self.now;
        let of_call = |call: &Call| {
            let variables = Task::bare(call.goal).rule(now.program).variables.iter();
            let open = variables.flat_map(|variables| variables.among.iter().skip(call.args.len()));
            open.map(|among| now.candidates(among).count().max(1) as f64).product::<f64>()
                * self.of_goal(call.goal, depth)
        };
        plan.steps.iter().map(of_call).product::<f64>().min(1e9)
    }
}
