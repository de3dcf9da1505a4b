//! Two characters who move at once. Each one's step waits for the other's, and then both turn out together.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::Writes;
use quipwright_lang::facts::{Name, Nanos, SECOND};
use quipwright_lang::to_nanos;

use super::intention::{Intention, Task};
use super::{endings, goals, profiles};
use crate::agent::{self, Agent};
use crate::state::Mind;

/// How things stand with the other half of a simultaneous step that has come to its end.
pub(super) enum Partner {
    /// This character's step, in its intention at this position, is over too.
    Ready(Name, usize),
    Awaited,
    /// It has not begun an answer within the character's patience.
    Missing,
}

fn answerer(truth: &EvalContext<'_>, mover: Option<&Name>, step: &Task) -> Option<Name> {
    let action = &truth.program.minds().agency.actions[step.goal];
    step.read_as(mover, truth, &[], |bound| profiles::answerer(bound, action))
}

/// Looks for the answer to a step that was over at `ends`. While that is awaited, the character has a review coming.
pub(super) fn partner(agent: &mut Agent<'_>, step: &Task, ends: Nanos) -> Partner {
    let (agency, now) = (&agent.minds.agency, agent.state.now());
    let (found, patience) = agent.read_facts(&ResolvedQuery::by(agent.who.clone()), |truth| {
        let found =
            answerer(truth, truth.speaker, step).filter(|other| Some(other) != truth.speaker).and_then(|other| {
                let is_answer = |theirs: &Intention| {
                    theirs.running_action(agency).is_some_and(|action| action.is_simultaneous())
                        && agency.actions[step.goal].answers().contains(&theirs.steps[0].goal)
                        && answerer(truth, Some(&other), &theirs.steps[0]).as_ref() == truth.speaker
                };
                let intentions = &Mind::find(&truth.state.cast, Some(&other))?.will.intentions;
                let at = intentions.iter().position(is_answer)?;
                Some((intentions[at].running?, other, at))
            });
        (found, truth.number(&agent.minds.terms.patience, &[]).and_then(|seconds| to_nanos(seconds).ok()).unwrap_or(0))
    });
    let wait = match found {
        Some((theirs, other, at)) if theirs <= now => return Partner::Ready(other, at),
        // The other's own review ends both. This one is in case its step is stopped.
        Some(_) => patience.max(SECOND),
        None if now - ends >= patience => return Partner::Missing,
        None => patience - (now - ends),
    };
    goals::review_in(agent, wait);
    Partner::Awaited
}

/// One character's move, once its own effects are made.
pub(super) struct MadeMove {
    pub(super) who: Name,
    pub(super) task: Task,
    pub(super) writes: Writes,
    pub(super) outcome: Option<usize>,
}

/// Makes the effects of both actions, and then draws the outcome of each. A character is given with the position of its intention.
pub(super) fn make_moves(engine: &mut Engine, pair: [(Name, usize); 2]) -> [Option<MadeMove>; 2] {
    let tasks = pair.map(|(who, at)| {
        let intention = Mind::find(&engine.state.cast, Some(&who))?.will.intentions.get(at)?;
        Some((who, intention.task.clone(), intention.steps.first()?.clone()))
    });
    let made = tasks.map(|one| {
        let (who, task, step) = one?;
        let action = engine.program.minds().agency.goals[step.goal].name.clone();
        let (writes, query) = agent::with_agent(engine, &who, Some(&action), |agent| {
            let (facts, target) = agent::facts_of_step(agent, &step);
            let (rule, query) = (agent.goal(&step).rule, agent.own_event(Some(&action), target.as_ref(), facts));
            let effects = endings::plan_effects(agent, &[rule], &step, &query);
            let writes = effects.0.writes.clone();
            endings::commit_effects(agent, rule, effects, &query);
            (writes, query)
        })?;
        Some((MadeMove { who, task, writes, outcome: None }, step, query))
    });
    made.map(|one| {
        let (made, step, query) = one?;
        let outcome = agent::with_agent(engine, &made.who, None, |agent| endings::draw_outcome(agent, &step, &query))?;
        Some(MadeMove { outcome, ..made })
    })
}
