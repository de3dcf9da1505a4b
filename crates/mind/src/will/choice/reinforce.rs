//! After an activity, moves the markers of the choices in it by how well off it has left the character.

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::facts::{Value, ValueRef};
use quipwright_program::mind::{GoalId, Minds, Part};

use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
use crate::react;
use crate::viewpoint::Viewpoint;
use crate::will::choice::learning;
use crate::will::intention::{Pick, Progress, Task};
use crate::will::{adopt, tasks};

/// After a whole activity.
pub(crate) fn learn(agent: &mut Agent<'_>, task: &Task, picks: &[Pick]) {
    let (minds, terms) = (agent.minds, &agent.minds.terms);
    let Some(reward) = measure_reward(agent) else { return };
    if agent.is_off(Part::Learning) {
        return;
    }
    let (rule, baseline) =
        (agent.goal(task).rule, agent.read_beliefs(|now| now.number(&terms.baseline, &[])).unwrap_or(0.0));
    agent.cause.event = Some(agent.goal(task).name.clone());
    // One that was the only option was not chosen.
    for pick in picks.iter().filter(|pick| pick.progress == Progress::Done && pick.offered.len() > 1) {
        let chances = picks
            .iter()
            .filter(|other| other.goal == pick.goal && other.offered.len() > 1 && other.offered.contains(&pick.option));
        let share = 1.0 / (chances.count().max(1) as f64 * pick.paths);
        let Some(context) = &pick.context else { continue };
        let key = [&pick.goal, &pick.option, context].map(ValueRef::Text);
        let numbers = |now: &EvalContext<'_>| [now.number(&terms.marker, &key).unwrap_or(0.0), share, reward, baseline];
        let Some(marker) = agent.read_beliefs(|now| now.formula_number(&terms.reinforce, &numbers(now))) else {
            continue;
        };
        agent.set(&terms.marker, &key, ValueRef::Number(marker));
        let entry = JournalEntry::new(Verb::Learned, &terms.marker, key.map(ValueRef::to_value));
        agent.record(Some(rule), entry.with(marker, &[reward, baseline, share]));
    }
    let facts = Writes::from([
        Write::passed(&terms.reward, Some(Value::Number(reward))),
        Write::passed(&terms.pursuit, Some(Value::Text(minds.agency.goals[task.goal].name.clone()))),
    ]);
    react::raise_own(agent, &terms.rewarded, task.args.first(), facts, Some(rule));
    if let Some(next) = agent.read_beliefs(|now| now.formula_number(&terms.next_baseline, &[baseline, reward])) {
        agent.set(&terms.baseline, &[], ValueRef::Number(next));
    }
    adopt::choose_suggestions(agent);
}

/// A soft goal that depends on the reward sees an estimate of it, from the others.
fn measure_reward(agent: &Agent<'_>) -> Option<f64> {
    let (minds, me) = (agent.minds, agent.who.as_ref()?);
    let estimate = agent.read_beliefs(|now| reward(now, minds, true));
    let reads_reward = |goal: &GoalId| minds.agency.goals[*goal].measure.as_ref().is_some_and(|own| own.reads_reward);
    if !minds.agency.soft_goals.iter().any(reads_reward) {
        return estimate;
    }
    let facts = [Write::passed(&minds.terms.reward, estimate.map(Value::Number))].into();
    agent.read_facts(&ResolvedQuery { facts, ..ResolvedQuery::by(Some(me.clone())) }, |truth| {
        Viewpoint::own(me).read(truth, |now| reward(now, minds, false))
    })
}

/// The weighted mean of how content the speaker is with each soft goal. `None` if none counts.
fn reward(context: &EvalContext<'_>, minds: &Minds, is_estimate: bool) -> Option<f64> {
    let (mut sum, mut weights) = (0.0, 0.0);
    for (goal, measure, level) in learning::soft_goals(context, minds) {
        if is_estimate && measure.reads_reward {
            continue;
        }
        let Some(level) = level else { continue };
        let ((low, high), weight) = (measure.range, tasks::quantity(context, &goal.weight).max(0.0));
        let short = tasks::quantity(context, &measure.ideal) - level.clamp(low, high);
        let distance = if measure.is_less_better { -short } else { short }.max(0.0);
        sum += weight * context.formula_number(&minds.terms.contentment, &[distance, high - low])?;
        weights += weight;
    }
    (weights > 0.0).then(|| context.formula_number(&minds.terms.mean_reward, &[sum, weights])).flatten()
}
