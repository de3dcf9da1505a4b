//! Choice on shared scales: an option is as good as its ratings are near to the character's traits.

use super::Candidate;
use crate::will::courses::{Course, Planner};
use crate::will::intention::Task;
use crate::will::{tasks, values};

impl<'a> Planner<'a, '_> {
    pub(super) fn weigh_fits(&self, candidates: &mut [Candidate<'a>], task: &Task, course: &Course<'_>) {
        let (now, minds) = (self.now, self.minds);
        let held = values::roles(now, minds);
        for candidate in candidates {
            let Some(step) = &candidate.step else { continue };
            let mut on = held.clone();
            on.retain(|held| values::is_on(now, held, &[&step.args[..], &task.args].concat(), &[], minds));
            let mut ratings =
                tasks::with_task(now, self.me, tasks::rule_of(now, step, minds), &step.args, &course.writes, |then| {
                    values::rated_values_of(then, step, minds)
                });
            ratings.extend_from_slice(&candidate.ratings);
            let role = values::role_for(task, &on, minds);
            let misfit = values::misfit(now, &ratings, role, &on, minds);
            (candidate.branch.misfit, candidate.branch.score) = (Some(misfit), Some(1.0 - misfit));
        }
    }
}
