//! One option of a choice, and what is known of it.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::{Action, Method};
use quipwright_program::mind::{GoalId, Minds};

use super::tally::Tally;
use crate::state::SharedState;
use crate::will::branch_record::BranchRecord;
use crate::will::intention::Task;
use crate::will::labels::Form;
use crate::will::tasks;
use crate::will::values::RatedValue;

/// A plan, its first step with that step's arguments, or both.
pub(in crate::will) struct Candidate {
    /// Its goal, and its place among that goal's plans.
    plan: Option<(GoalId, usize)>,
    pub(in crate::will) step: Option<Task>,
    pub(in crate::will) ratings: PooledVec<RatedValue>,
    /// What is learned about it, and whether it has failed, are kept under this.
    pub(super) label: Name,
    /// What the way of choosing is told of it, and what that finds.
    pub(super) facts: Writes,
    pub(super) branch: BranchRecord,
    pub(super) tally: Tally,
}

impl Candidate {
    pub(in crate::will) fn new(
        number: Option<(GoalId, usize)>,
        step: Option<Task>,
        ratings: PooledVec<RatedValue>,
        now: &EvalContext<'_>,
    ) -> Self {
        let plan = number.map(|(goal, at)| &now.program.minds().agency.goals[goal].methods[at]);
        let label = match (plan, &step) {
            (Some(plan), Some(step)) if plan.steps.len() > 1 && !step.args.is_empty() => {
                let step = tasks::label(now, step).name;
                let write = || format!("{}: {step}", plan.label);
                SharedState::label(now, Form::PlanAndStep, (&plan.label, &[ValueRef::Text(&step)]), write).name
            }
            (_, Some(step)) if plan.is_none() || !step.args.is_empty() => tasks::label(now, step).name,
            _ => plan.map_or(&now.program.minds().terms.nothing, |plan| &plan.label).clone(),
        };
        let (facts, branch, tally) = Default::default();
        Self { plan: number, step, ratings, label, facts, branch, tally }
    }

    pub(in crate::will) fn plan<'m>(&self, minds: &'m Minds) -> Option<&'m Method> {
        self.plan.map(|(goal, at)| &minds.agency.goals[goal].methods[at])
    }

    /// The action or the goal that it starts with.
    pub(super) fn first_goal(&self, minds: &Minds) -> Option<GoalId> {
        self.step.as_ref().map(|step| step.goal).or_else(|| Some(self.plan(minds)?.steps.first()?.goal))
    }

    /// Its first step, if that is an action.
    pub(super) fn action<'m>(&self, minds: &'m Minds) -> Option<(&Task, &'m Action)> {
        self.step.as_ref().and_then(|step| Some((step, minds.agency.action(step.goal)?)))
    }

    /// Gives the formulas of the way of choosing a fact about it.
    pub(super) fn tell(&mut self, now: &EvalContext<'_>, fact: &Name, value: Option<Value>) {
        self.facts.push(Write::lasting(now.speaker, fact, &[], value));
    }

    pub(super) fn score(&self) -> f64 {
        self.branch.score.unwrap_or(0.0)
    }
}

/// Weights for a draw among the best, if they are above `floor`.
pub(super) fn best_of(scores: &[f64], floor: f64) -> PooledVec<f64> {
    let best = scores.iter().copied().fold(floor, f64::max);
    scores.iter().map(|score| f64::from(*score > floor && best - score < 1e-9)).collect()
}
