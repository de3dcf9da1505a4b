//! Decides which events a character remembers, and how much each matters.

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::FactOwner;
use quipwright_program::mind::Part;

use super::{EpisodicMemory, Impression};
use crate::agent::Agent;

/// Keeps the event if it is of any importance. Any other is held for a moment, in case it upsets a plan.
pub(crate) fn remember_event(agent: &mut Agent<'_>, query: &ResolvedQuery) {
    let Impression { feeling, strongest, is_informative } = std::mem::take(&mut agent.impression);
    if agent.is_off(Part::Memory) {
        return;
    }
    let (intensity, emotion) = strongest.unzip();
    let importance = importance(agent, query, [intensity.unwrap_or(0.0), f64::from(is_informative), 0.0]);
    if importance <= 0.0 && agent.intentions().is_empty() {
        return;
    }
    let terms = &agent.minds.terms;
    let own = query.facts.iter().filter(|fact| {
        fact.args.is_empty()
            && !matches!(fact.whose, FactOwner::Character(_))
            && ![&terms.part, &terms.has_more_targets].contains(&&fact.name)
    });
    let details = own.filter_map(|fact| Some((fact.name.clone(), fact.value.clone()?))).collect();
    let memory = EpisodicMemory { cause: agent.cause.clone(), details, emotion, feeling, importance };
    if importance > 0.0 {
        keep(agent, memory);
    } else {
        agent.mind().will.latest = Some(memory);
    }
}

/// For an event that was neither felt nor news, but has upset a plan.
pub(crate) fn remember_setback(agent: &mut Agent<'_>, memory: EpisodicMemory) {
    let (on, from) = (memory.cause.event.clone(), memory.cause.from.clone());
    let importance =
        importance(agent, &ResolvedQuery { on, from, ..ResolvedQuery::by(agent.who.clone()) }, [0.0, 0.0, 1.0]);
    if importance > 0.0 {
        keep(agent, EpisodicMemory { importance, ..memory });
    }
}

/// `grounds` are how strongly it was felt, whether it was news, and whether it upset a plan.
fn importance(agent: &Agent<'_>, event: &ResolvedQuery, grounds: [f64; 3]) -> f64 {
    let of_character = |now: &EvalContext<'_>| now.formula_number(&agent.minds.terms.importance, &grounds);
    agent.read_facts(event, |now| now.spoken_by(agent.who.as_ref()).forwarding(now, of_character)).unwrap_or(0.0)
}

fn keep(agent: &mut Agent<'_>, memory: EpisodicMemory) {
    let size =
        agent.read_facts(&ResolvedQuery::by(agent.who.clone()), |now| now.number(&agent.minds.terms.memory_size, &[]));
    agent.mind().memories.add(memory, size.unwrap_or(0.0) as usize);
}
