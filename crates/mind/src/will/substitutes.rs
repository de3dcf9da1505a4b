//! Finds the plans that differ from one only in whom it involves.
//!
//! A search comes upon characters in the order of the cast. With these, a best friend is weighed wherever he stands in it.

use hashbrown::HashMap;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::pool::{Pooled, PooledVec};
use quipwright_program::mind::GoalId;
use quipwright_program::mind::planner::Problem;

use super::ground::Attempt;
use super::intention::Task;

/// A step, its outcome, and the action that answers it.
type Key = (Task, Option<usize>, Option<GoalId>);

fn key_of(attempt: &Attempt) -> Key {
    (attempt.step.clone(), attempt.outcome, attempt.answer.as_ref().map(|answer| answer.1.goal))
}

/// The arguments of these attempts that `is_wanted` accepts, each once, in the order met.
fn arguments<'t>(attempts: impl Iterator<Item = &'t Attempt>, is_wanted: &dyn Fn(&Name) -> bool) -> PooledVec<Name> {
    let mut seen = Pooled::<NameMap<()>>::default();
    let all = attempts.flat_map(|attempt| &attempt.step.args);
    all.filter(|arg| seen.insert((*arg).clone(), ()).is_none() && is_wanted(arg)).cloned().collect()
}

/// `plan` itself, and then each that also solves the problem with one of its characters replaced by another.
/// A plan is a list of places in `attempts`, which are also the problem's moves.
pub(super) fn with_substitutes(
    plan: &[usize],
    attempts: &[Attempt],
    problem: &Problem,
    is_substitutable: &dyn Fn(&Name) -> bool,
) -> PooledVec<PooledVec<usize>> {
    let mut plans = PooledVec::from([plan.into()]);
    let involved = arguments(plan.iter().map(|at| &attempts[*at]), is_substitutable);
    if involved.is_empty() {
        return plans;
    }
    let places: Pooled<HashMap<Key, usize, foldhash::fast::RandomState>> =
        attempts.iter().map(key_of).zip(0..).collect();
    for other in arguments(attempts.iter(), is_substitutable) {
        for replaced in involved.iter().filter(|replaced| **replaced != other) {
            let rebind = |at: &usize| {
                let mut key = key_of(&attempts[*at]);
                for arg in key.0.args.iter_mut().filter(|arg| *arg == replaced) {
                    *arg = other.clone();
                }
                places.get(&key).copied()
            };
            if let Some(moves) = plan.iter().map(rebind).collect::<Option<PooledVec<_>>>()
                && problem.is_solved_by(&moves)
            {
                plans.push(moves);
            }
        }
    }
    plans
}
