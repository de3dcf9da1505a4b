//! A candidate plan, as it grows step by step.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Writes;
use quipwright_lang::Score;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::ChoiceMethod;

use super::branch_record::BranchRecord;
use super::ground::Attempt;
use super::intention::{Pick, Task};
use super::values::RatedValue;
use super::{profiles, tasks};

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
    /// A copy that goes on with an authored plan of these ratings.
    pub(super) fn with_ratings(&self, ratings: &[RatedValue]) -> Self {
        let mut course = self.clone();
        course.ratings.extend(ratings.iter().map(|rating| (self.steps.len(), rating.clone())));
        course
    }

    /// The step is hoped to have its first outcome, and the likeliest answer. The steps before it have been applied.
    pub(super) fn add_step(&mut self, step: &Task, now: &EvalContext<'_>) {
        let action = &now.program.minds().agency.actions[step.goal];
        let (outcome, answer) = step.read(now, &self.writes, |then| {
            let answers = profiles::likely_answers(then, action).into_iter();
            let likeliest = answers.max_by(|left, right| left.2.total_cmp(&right.2));
            let outcome = profiles::outcomes(then, action).first().map(|(at, _)| *at);
            (outcome, likeliest.map(|(who, answer, _)| (who, answer)))
        });
        self.steps.push(step.clone());
        self.unapplied.push(Attempt { step: step.clone(), outcome, answer });
    }

    /// Works out the state at its end, which only a later step needs.
    pub(super) fn apply_pending_effects(&mut self, now: &EvalContext<'_>) {
        for Attempt { step, outcome, answer } in self.unapplied.take() {
            for rule in now.program.minds().agency.actions[step.goal].rules(outcome) {
                tasks::suppose(now, now.speaker, rule, &step.args, self.writes.edit());
            }
            if let Some((who, answer)) = &answer {
                let action = &now.program.minds().agency.actions[answer.goal];
                let outcomes = answer.read_as(Some(who), now, &self.writes, |then| profiles::outcomes(then, action));
                for rule in action.rules(profiles::likeliest(&outcomes)) {
                    tasks::suppose(now, Some(who), rule, &answer.args, self.writes.edit());
                }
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
