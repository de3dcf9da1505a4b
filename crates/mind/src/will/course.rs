//! A candidate plan, as it grows step by step.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Writes;
use quipwright_lang::Score;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::ChoiceMethod;

use super::branch_record::BranchRecord;
use super::ground::Attempt;
use super::intention::{Pick, Task};
use super::tasks;
use super::values::RatedValue;

/// A course of action: a candidate plan, with the choices that led to it and its predicted effects.
#[derive(Clone, Default)]
pub(super) struct Course {
    pub(super) steps: PooledVec<Task>,
    /// The ratings of authored plans, each with the step that it starts at.
    pub(super) ratings: PooledVec<(usize, RatedValue)>,
    /// The choices that were made on the way, and how each was weighed.
    pub(super) picks: PooledVec<Pick>,
    pub(super) branches: PooledVec<BranchRecord>,
    /// What the steps do if they go as hoped, apart from those in `unapplied`.
    pub(super) writes: Writes,
    pub(super) unapplied: PooledVec<Attempt>,
}

impl Course {
    pub(super) fn of(step: Task) -> Self {
        Self { steps: PooledVec::from([step]), ..Self::default() }
    }

    /// A copy that goes on with an authored plan of these ratings.
    pub(super) fn with_ratings(&self, ratings: &[RatedValue]) -> Self {
        let mut course = self.clone();
        course.ratings.extend(ratings.iter().map(|rating| (self.steps.len(), rating.clone())));
        course
    }

    /// Works out the state at its end, which only a later step needs.
    pub(super) fn apply_pending_effects(&mut self, now: &EvalContext<'_>) {
        for Attempt { step, outcome, answer } in self.unapplied.take() {
            for rule in now.program.minds().agency.actions[step.goal].rules(outcome) {
                tasks::suppose(now, now.speaker, rule, &step.args, self.writes.edit());
            }
            if let Some((who, answer)) = &answer {
                tasks::suppose(now, Some(who), answer.rule(now.program).number, &answer.args, self.writes.edit());
            }
        }
    }

    /// Whether the aim of `task` holds at its end.
    pub(super) fn meets(&mut self, task: &Task, now: &EvalContext<'_>) -> bool {
        self.apply_pending_effects(now);
        let aim = &now.program.minds().agency.goals[task.goal].aim;
        task.read(now, &self.writes, |then| tasks::all_hold(then, &aim.terms))
    }

    /// Its picks, as an intention keeps them.
    pub(super) fn take_picks(&mut self) -> PooledVec<Pick> {
        let count = self.steps.len();
        let from_the_end = |pick: Pick| Pick { steps: count - pick.steps.end..count - pick.steps.start, ..pick };
        self.picks.take().into_iter().map(from_the_end).collect()
    }
}

/// What a subgoal or a step inherits from the goal that calls for it.
#[derive(Clone, Copy, Default)]
pub(super) struct GoalContext {
    pub(super) depth: usize,
    pub(super) way: ChoiceMethod,
    /// The choices that it lies under.
    pub(super) forks: usize,
    /// The sum of the influences on the wish that it serves.
    pub(super) wish: Score,
}
