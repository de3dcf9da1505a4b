//! Works out what a way of choosing reads of each option, such as `option.misfit`.

use quipwright_core::eval::EvalContext;
use quipwright_lang::Score;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::pool::PooledVec;

use super::candidate::Candidate;
use super::influence::{InfluenceEvaluator, InfluenceQuery};
use crate::will::intention::Task;
use crate::will::{tasks, values};

/// Which step comes first, whom it is done to, and what it costs. `then` has the effects of the steps before this choice.
pub(super) fn first_step(then: &EvalContext<'_>, candidate: &mut Candidate) {
    let minds = then.program.minds();
    let action = candidate.first_goal(minds).map(|goal| minds.agency.goals[goal].name.clone());
    let target = candidate.step.as_ref().and_then(|step| tasks::facts_of_task(then, step, then.speaker).1);
    let cost = candidate
        .action(minds)
        .map(|(step, own)| step.read(then, then.staged, |bound| tasks::quantity(bound, &own.cost)));
    candidate.tell(then, &minds.terms.option_action, action.map(Value::Text));
    candidate.tell(then, &minds.terms.option_target, target.map(Value::Text));
    candidate.tell(then, &minds.terms.option_cost, cost.map(Value::Number));
}

/// How far each option's ratings are from the character's traits.
pub(super) fn misfit(now: &EvalContext<'_>, then: &EvalContext<'_>, candidates: &mut [Candidate], task: &Task) {
    let minds = now.program.minds();
    let held = values::roles(now, minds);
    for candidate in candidates {
        let steps = || candidate.step.iter();
        let involved: PooledVec<Name> = steps().chain([task]).flat_map(|step| &step.args).cloned().collect();
        let mut on = held.clone();
        on.retain(|held| values::is_on(now, held, &involved, &[]));
        let of_step = |step: &Task| step.read(now, then.staged, |bound| values::rated_values_of(bound, step, minds));
        let ratings: PooledVec<_> = steps().flat_map(of_step).chain(candidate.ratings.iter().cloned()).collect();
        let misfit = values::misfit(now, &ratings, values::role_for(task, &on, minds), &on);
        candidate.branch.misfit = Some(misfit);
        candidate.tell(now, &minds.terms.option_misfit, Some(Value::Number(misfit)));
    }
}

/// An option starts with the sum of the `wish` that it serves.
pub(super) fn influence(
    evaluator: &mut InfluenceEvaluator<'_>,
    now: &EvalContext<'_>,
    candidates: &mut [Candidate],
    wish: Score,
) {
    let Some(who) = now.speaker else { return };
    let steps = candidates.iter().filter_map(|candidate| candidate.step.as_ref());
    let queries: PooledVec<_> = steps.map(|task| InfluenceQuery::new(now, who, who, task)).collect();
    let mut tallies = evaluator.tally(&queries).into_iter();
    for candidate in candidates {
        if candidate.step.is_some() {
            candidate.tally = tallies.next().unwrap_or_default();
        }
        let sum = Value::Number((wish + candidate.tally.sum()).to_number());
        candidate.tell(now, &now.program.minds().terms.option_influence, Some(sum));
    }
}
