//! Choice on shared scales: an option is as good as its ratings are near to the character's traits.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Write;
use quipwright_lang::pool::PooledVec;

use super::candidate::Candidate;
use crate::will::intention::Task;
use crate::will::values;

/// `writes` are what the steps before this choice would do.
pub(super) fn weigh(now: &EvalContext<'_>, candidates: &mut [Candidate], task: &Task, writes: &[Write]) {
    let minds = now.program.minds();
    let held = values::roles(now, minds);
    for candidate in candidates {
        let Some(step) = &candidate.step else { continue };
        let involved: PooledVec<_> = step.args.iter().chain(&task.args).cloned().collect();
        let mut on = held.clone();
        on.retain(|held| values::is_on(now, held, &involved, &[]));
        let mut ratings = step.read(now, writes, |then| values::rated_values_of(then, step, minds));
        ratings.extend(candidate.ratings.iter().cloned());
        let misfit = values::misfit(now, &ratings, values::role_for(task, &on, minds), &on);
        (candidate.branch.misfit, candidate.branch.score) = (Some(misfit), Some(1.0 - misfit));
    }
}
