//! Takes on accepted suggestions: those of one event only if a single plan reaches them all.

use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;

use super::course::{Course, GoalContext};
use super::deliberate;
use super::intention::{Pick, Task};
use super::planner::Planner;
use crate::agent::Agent;

/// One task's steps in a joint plan, and the choices that led to them.
pub(super) type PlanPart = (PooledVec<Task>, PooledVec<Pick>);

/// The steps for each task in turn, if there is a course that leaves every aim met.
fn join(mut planner: Planner<'_, '_>, tasks: &[Task]) -> Option<PooledVec<PlanPart>> {
    let mut ways = PooledVec::from([(Course::default(), PooledVec::new())]);
    for task in tasks {
        let mut longer = PooledVec::new();
        for (course, parts) in ways {
            let start = course.steps.len();
            for mut course in planner.expand(task, course, GoalContext { depth: 1, ..GoalContext::default() }) {
                let part = (course.steps[start..].into(), course.take_picks());
                let parts = parts.iter().cloned().chain([part]).collect();
                longer.push((course, parts));
            }
            if longer.len() > limits::CANDIDATES {
                break;
            }
        }
        planner.failures.keep_within_limit(task, &mut longer);
        ways = longer;
    }
    // An aim that an authored plan leaves to the game is not held against it.
    let is_searched = |task: &&Task| planner.minds.agency.goals[task.goal].methods.is_empty();
    ways.into_iter().find_map(|(mut course, parts)| {
        tasks.iter().filter(is_searched).all(|task| course.meets(task, planner.now)).then_some(parts)
    })
}

/// Adds a task to `taken`, last or else first, and gives the steps of each. A lone task is left to choose its own.
pub(super) fn plan_jointly(
    agent: &Agent<'_>,
    task: &Task,
    taken: &mut PooledVec<Task>,
    budget: usize,
) -> Option<PooledVec<PlanPart>> {
    if taken.is_empty() {
        taken.push(task.clone());
        return Some(PooledVec::new());
    }
    let (options, own) =
        (deliberate::setting(agent, &agent.minds.terms.branching, limits::SEARCHED_PLANS), std::slice::from_ref(task));
    let attempt = |order: PooledVec<Task>| {
        let choices = (&[][..], agent.event_context.rng);
        let parts = deliberate::with_planner(agent, budget, options, &mut PooledVec::new(), choices, |planner| {
            join(planner, &order)
        })?;
        Some((order, parts))
    };
    let joined = |first: &[Task], second: &[Task]| first.iter().chain(second).cloned().collect();
    let (order, parts) = attempt(joined(taken, own)).or_else(|| attempt(joined(own, taken)))?;
    *taken = order;
    Some(parts)
}
