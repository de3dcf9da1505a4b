//! Finds the most rewarding ways to put together the steps that a search has found.
//!
//! A search goes by cost alone. Where rewards depend on the order or the mix of steps, the best plan can be one that it
//! never comes upon. So a beam search by worth goes over those steps, for as far as the longest plan that was found.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::Action;

use super::course::Course;
use super::intention::Task;
use super::{tasks, values};

/// How many different steps are tried, how many courses are kept at each length, and how many are returned.
const STEPS: usize = 16;
const BEAM: usize = 16;
const RETURNED: usize = 2;

/// A course, with what its steps cost, and what it is worth after that.
struct Mix {
    course: Course,
    cost: f64,
    worth: f64,
}

/// Ways of going on from `start` that reach the aim of `task`, and are not among those `found` already.
pub(super) fn better_mixes(now: &EvalContext<'_>, task: &Task, start: &Course, found: &[Course]) -> PooledVec<Course> {
    let (first, mut steps) = (start.steps.len(), PooledVec::<Task>::new());
    for step in found.iter().flat_map(|course| &course.steps[first..]) {
        if steps.len() < STEPS && !steps.contains(step) {
            steps.push(step.clone());
        }
    }
    let longest = found.iter().map(|course| course.steps.len() - first).max().unwrap_or(0);
    if longest < 2 || steps.len() < 2 || !steps.iter().any(|step| may_be_rewarding(now, step)) {
        return PooledVec::new();
    }
    let (mut beam, mut reached) =
        (PooledVec::from([Mix { course: start.clone(), cost: 0.0, worth: 0.0 }]), PooledVec::new());
    for _ in 0..longest {
        let mut longer = PooledVec::new();
        for mut mix in beam.iter().flat_map(|mix| steps.iter().filter_map(|step| extended(now, mix, step))) {
            if mix.course.meets(task, now) { &mut reached } else { &mut longer }.push(mix);
        }
        beam = best_of(longer, BEAM, |one, other| have_same_effects(&one.writes, &other.writes));
    }
    let best = best_of(reached, RETURNED, |_, _| false).into_iter().map(|mix| mix.course);
    best.filter(|course| found.iter().all(|known| known.steps != course.steps)).collect()
}

/// Whether the step, or an answer to it, writes a fact that is worth something to anyone.
fn may_be_rewarding(now: &EvalContext<'_>, step: &Task) -> bool {
    let agency = &now.program.minds().agency;
    let actions = agency.actions[step.goal].answers().iter().chain([&step.goal]).map(|action| &agency.actions[*action]);
    let rules = actions.flat_map(Action::all_rules);
    rules
        .flat_map(|rule| now.program.rules[rule].effects.remember.iter())
        .any(|effect| agency.valued.contains_key(&effect.fact.name))
}

fn extended(now: &EvalContext<'_>, mix: &Mix, step: &Task) -> Option<Mix> {
    // It only improves on plans that are there, so it leaves most of the call's budget for weighing those.
    if now.state.budget.work_left() < limits::CALL_WORK / 2 {
        return None;
    }
    let action = &now.program.minds().agency.actions[step.goal];
    let cost = step.read(now, &mix.course.writes, |then| {
        tasks::is_open(then, step).then(|| tasks::quantity(then, &action.cost))
    })?;
    let mut course = mix.course.clone();
    course.add_step(step, now);
    course.apply_pending_effects(now);
    let (cost, reward) = (mix.cost + cost, values::reward_of(now, &course.writes, step.args.iter()));
    Some(Mix { worth: reward.unwrap_or(0.0) - cost, cost, course })
}

/// The `count` that are worth most, leaving out any that is like a better one.
fn best_of(mut mixes: PooledVec<Mix>, count: usize, are_alike: impl Fn(&Course, &Course) -> bool) -> PooledVec<Mix> {
    mixes.sort_by(|left, right| right.worth.total_cmp(&left.worth));
    let mut best = PooledVec::<Mix>::new();
    for mix in mixes {
        if best.len() < count && !best.iter().any(|better| are_alike(&better.course, &mix.course)) {
            best.push(mix);
        }
    }
    best
}

fn have_same_effects(one: &Writes, other: &Writes) -> bool {
    let last = |writes: &Writes, fact: &Write| {
        writes.iter().rfind(|write| write.is_to_same_fact(fact)).map(|write| write.value.clone())
    };
    one.iter().chain(other).all(|fact| last(one, fact) == last(other, fact))
}
