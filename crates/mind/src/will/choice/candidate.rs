//! One option of a choice, and how merits become chances.

use quipwright_core::eval::EvalContext;
use quipwright_lang::facts::{Name, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::Method;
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
    /// What the way of choosing finds.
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
        Self { plan: number, step, ratings, label, branch: BranchRecord::default(), tally: Tally::default() }
    }

    pub(in crate::will) fn plan<'m>(&self, minds: &'m Minds) -> Option<&'m Method> {
        self.plan.map(|(goal, at)| &minds.agency.goals[goal].methods[at])
    }

    pub(super) fn merit(&self) -> f64 {
        self.branch.score.unwrap_or(0.0)
    }
}

/// The best share the chance equally, if they are above `floor`.
pub(super) fn best_of(merits: &[f64], floor: f64) -> PooledVec<f64> {
    let best = merits.iter().copied().fold(floor, f64::max);
    in_proportion(merits.iter().map(|merit| f64::from(*merit > floor && best - merit < 1e-9)).collect())
}

pub(super) fn in_proportion(mut weights: PooledVec<f64>) -> PooledVec<f64> {
    let total: f64 = weights.iter().sum();
    if total > 0.0 {
        for weight in weights.iter_mut() {
            *weight /= total;
        }
    }
    weights
}
