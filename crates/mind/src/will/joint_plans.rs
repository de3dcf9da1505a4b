//! Takes on accepted suggestions: those of one event only if a single plan reaches them all.

use quipwright_lang::limits;

use super::course::{Course, GoalContext};
use super::deliberate;
use super::intention::{Pick, Task};
use super::planner::Planner;
use crate::agent::Agent;

/// One task's steps in a joint plan, and the choices that led to them.
pub(super) type PlanPart = (Vec<Task>, Vec<Pick>);

/// The steps for each task in turn, if there is a course that leaves every aim met.
fn join(mut planner: Planner<'_, '_>, tasks: &[Task]) -> Option<Vec<PlanPart>> {
    let mut ways = vec![(Course::default(), Vec::new())];
    for task in tasks {
        let mut longer = Vec::new();
        for (course, parts) in ways {
            let start = course.steps.len();
            for mut course in planner.expand(task, course, GoalContext { depth: 1, ..GoalContext::default() }) {
                let part = (course.steps[start..].to_vec(), course.take_picks());
                let parts = [&parts[..], &[part]].concat();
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
    taken: &mut Vec<Task>,
    budget: usize,
) -> Option<Vec<PlanPart>> {
    if taken.is_empty() {
        taken.push(task.clone());
        return Some(Vec::new());
    }
    let (options, own) =
        (deliberate::setting(agent, &agent.minds.terms.branching, limits::SEARCHED_PLANS), std::slice::from_ref(task));
    let attempt = |order: Vec<Task>| {
        let choices = (&[][..], agent.event_context.rng);
        let parts = deliberate::with_planner(agent, budget, options, &mut Vec::new(), choices, |planner| {
            join(planner, &order)
        })?;
        Some((order, parts))
    };
    let (order, parts) = attempt([taken, own].concat()).or_else(|| attempt([own, taken].concat()))?;
    *taken = order;
    Some(parts)
}
