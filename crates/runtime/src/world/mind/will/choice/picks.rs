//! The choices behind a plan, and what has come of each.

use std::ops::Range;

use quipwright_lang::facts::Name;

use super::Candidate;
use crate::world::mind::will::courses::{Course, Planner};
use crate::world::mind::will::{Intention, Task};

/// What has come of a choice. Saves hold these by name.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Progress {
    Open,
    Done,
    Failed,
}

/// One choice that was made while planning, kept so that it can be learned from and is not retried after it fails.
#[derive(Clone)]
pub(crate) struct Pick {
    /// The goal with its arguments, and the option that was taken for it.
    pub(crate) task: String,
    pub(crate) option: String,
    /// Present if a learner chose it.
    pub(crate) context: Option<Name>,
    /// For a learner, all that it could have taken.
    pub(crate) offered: Vec<String>,
    pub(crate) paths: f64,
    /// In a course, the steps that it led to. In an intention, how many are left when it has ended and when it begins.
    pub(crate) steps: Range<usize>,
    pub(crate) progress: Progress,
}

impl Pick {
    pub(super) fn goal(&self) -> &str {
        self.task.split('(').next().unwrap_or_default()
    }
}

impl Planner<'_, '_> {
    pub(super) fn pick(
        &self,
        task: &Task,
        candidates: &[Candidate<'_>],
        open: &[usize],
        at: usize,
        context: Option<Name>,
    ) -> Pick {
        let below =
            |step: &Task| self.minds.agency.goals[step.goal as usize].methods.iter().map(|plan| plan.paths).sum();
        let chosen = &candidates[at];
        Pick {
            task: task.label(self.minds),
            option: chosen.branch.label.clone(),
            offered: open.iter().filter(|_| context.is_some()).map(|at| candidates[*at].branch.label.clone()).collect(),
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

impl Intention {
    pub(crate) fn adopt(&mut self, steps: Vec<Task>, mut picks: Vec<Pick>) {
        self.steps = steps;
        self.picks.retain(|pick| pick.progress != Progress::Open);
        self.picks.append(&mut picks);
    }

    /// The first step has worked.
    pub(crate) fn take_step(&mut self) -> Task {
        let step = self.steps.remove(0);
        let is_over = |pick: &&mut Pick| pick.progress == Progress::Open && pick.steps.start >= self.steps.len();
        self.picks.iter_mut().filter(is_over).for_each(|pick| pick.progress = Progress::Done);
        step
    }

    /// The first step cannot be done. That is the failure of the last real choice that led to it.
    pub(crate) fn drop_plan(&mut self) {
        let left = std::mem::take(&mut self.steps).len();
        let led_to_it =
            |pick: &&mut Pick| pick.progress == Progress::Open && pick.steps.start < left && left <= pick.steps.end;
        self.picks.iter_mut().rfind(led_to_it).into_iter().for_each(|pick| pick.progress = Progress::Failed);
    }

    /// The choices of an activity that is over, if a learner made any and a step was taken.
    pub(crate) fn take_learned_picks(&mut self, is_achieved: bool) -> Option<Vec<Pick>> {
        let is_under_way =
            |pick: &&mut Pick| is_achieved && pick.progress == Progress::Open && pick.steps.end > self.steps.len();
        self.picks.iter_mut().filter(is_under_way).for_each(|pick| pick.progress = Progress::Done);
        let was_tried = self.picks.iter().any(|pick| pick.progress != Progress::Open);
        self.picks.retain(|pick| pick.context.is_some());
        (was_tried && !self.picks.is_empty()).then(|| std::mem::take(&mut self.picks))
    }
}
