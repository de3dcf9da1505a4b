//! The choices behind a plan, and what has come of each.

use quipwright_lang::facts::Name;

use super::Candidate;
use crate::will::courses::{Course, Planner};
use crate::will::intention::{Pick, Progress, Task};

impl Planner<'_, '_> {
    pub(super) fn pick(
        &self,
        task: &Task,
        candidates: &[Candidate<'_>],
        open: &[usize],
        at: usize,
        context: Option<Name>,
    ) -> Pick {
        let below = |step: &Task| self.minds.agency.goals[step.goal].methods.iter().map(|plan| plan.paths).sum();
        let chosen = &candidates[at];
        Pick {
            task: task.label(self.minds),
            option: chosen.branch.label.clone(),
            offered: match context {
                Some(_) => open.iter().map(|at| candidates[*at].branch.label.clone()).collect(),
                None => Vec::new(),
            },
            context,
            paths: chosen.plan.map(|plan| plan.paths).or(chosen.step.as_ref().map(below)).unwrap_or(1.0).max(1.0),
            steps: 0..0,
            progress: Progress::Open,
        }
    }
}

impl Course<'_> {
    /// As an intention keeps them.
    pub(crate) fn take_picks(&mut self) -> Vec<Pick> {
        let count = self.steps.len();
        self.picks
            .drain(..)
            .map(|pick| Pick { steps: count - pick.steps.end..count - pick.steps.start, ..pick })
            .collect()
    }
}
