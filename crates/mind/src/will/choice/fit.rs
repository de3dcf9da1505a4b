//! Choice on shared scales: an option is as good as its ratings are near to the character's traits.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Write;

use super::candidate::Candidate;
use crate::will::intention::Task;
use crate::will::values;

/// `writes` are what the steps before this choice would do.
pub(super) fn weigh(now: &EvalContext<'_>, candidates: &mut [Candidate<'_>], task: &Task, writes: &[Write]) {
    let minds = now.program.minds();
    let held = values::roles(now, minds);
    for candidate in candidates {
        let Some(step) = &candidate.step else { continue };
        let mut on = held.clone();
        on.retain(|held| values::is_on(now, held, &[&step.args[..], &task.args].concat(), &[]));
        let mut ratings = step.read(now, writes, |then| values::rated_values_of(then, step, minds));
        ratings.extend_from_slice(&candidate.ratings);
        let misfit = values::misfit(now, &ratings, values::role_for(task, &on, minds), &on);
        (candidate.branch.misfit, candidate.branch.score) = (Some(misfit), Some(1.0 - misfit));
    }
}
