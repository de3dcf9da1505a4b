//! Choice on shared scales: an option is as good as its ratings are near to the character's traits.

use super::Candidate;
use crate::mind::will::courses::{Course, Planner};
use crate::mind::will::intention::Task;

impl<'a> Planner<'a, '_> {
    pub(super) fn weigh_fits(&self, candidates: &mut [Candidate<'a>], task: &Task, course: &Course<'_>) {
        let (now, minds) = (self.now, self.minds);
        let held = now.roles(minds);
        for candidate in candidates {
            let Some(step) = &candidate.step else { continue };
            let mut on = held.clone();
            on.retain(|held| now.is_on(held, &[&step.args[..], &task.args].concat(), &[], minds));
            let mut ratings = now.with_task(self.me, now.rule_of(step, minds), &step.args, &course.writes, |then| {
                then.rated_values_of(step, minds)
            });
            ratings.extend_from_slice(&candidate.ratings);
            let role = now.role_for(task, &on, minds);
            let misfit = now.misfit(&ratings, role, &on, minds);
            (candidate.branch.misfit, candidate.branch.score) = (Some(misfit), Some(1.0 - misfit));
        }
    }
}
