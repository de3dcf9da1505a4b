//! A candidate plan, as it grows step by step.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Write;
use quipwright_lang::Score;
use quipwright_program::mind::agency::ChoiceMethod;

use super::decision::Branch;
use super::ground::Attempt;
use super::intention::{Pick, Task};
use super::tasks;
use super::values::RatedValue;

/// A course of action: a candidate plan, with the choices that led to it and its predicted effects.
#[derive(Clone, Default)]
pub(super) struct Course<'a> {
    pub(super) steps: Vec<Task>,
    /// The ratings of authored plans, each with the step that it starts at.
    pub(super) ratings: Vec<(usize, RatedValue<'a>)>,
    /// The choices that were made on the way, and how each was weighed.
    pub(super) picks: Vec<Pick>,
    pub(super) branches: Vec<Branch>,
    /// What the steps do if they go as hoped, apart from those in `unapplied`.
    pub(super) writes: Vec<Write>,
    pub(super) unapplied: Vec<Attempt>,
}

impl<'a> Course<'a> {
    pub(super) fn of(step: Task) -> Self {
        Self { steps: vec![step], ..Self::default() }
    }

    /// A copy that goes on with an authored plan of these ratings.
    pub(super) fn with_ratings(&self, ratings: &[RatedValue<'a>]) -> Self {
        let mut course = self.clone();
        course.ratings.extend(ratings.iter().map(|rating| (self.steps.len(), *rating)));
        course
    }

    /// Works out the state at its end, which only a later step needs.
    pub(super) fn apply_pending_effects(&mut self, now: &EvalContext<'_>) {
        for Attempt { step, outcome, answer } in self.unapplied.drain(..) {
            for rule in now.program.minds().agency.actions[step.goal].rules(outcome) {
                tasks::suppose(now, now.speaker, rule, &step.args, &mut self.writes);
            }
            if let Some((who, answer)) = answer.as_deref() {
                tasks::suppose(now, Some(who), answer.rule(now.program).number, &answer.args, &mut self.writes);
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
    pub(super) fn take_picks(&mut self) -> Vec<Pick> {
        let count = self.steps.len();
        let from_the_end = |pick: Pick| Pick { steps: count - pick.steps.end..count - pick.steps.start, ..pick };
        self.picks.drain(..).map(from_the_end).collect()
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
