//! Decides which events a character remembers, and how much each matters.

use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::FactOwner;
use quipwright_program::mind::Part;

use super::{EpisodicMemory, Impression};
use crate::agent::Agent;
use crate::state::Mind;

/// Keeps the event if it was felt or was news. Any other is held for a moment, in case it upsets a plan.
pub(crate) fn remember_event(agent: &mut Agent<'_>, query: &ResolvedQuery) {
    let Impression { feeling, strongest, is_informative } = std::mem::take(&mut agent.impression);
    let has_plans =
        Mind::find(&agent.state.cast, agent.who.as_ref()).is_some_and(|mind| !mind.will.intentions.is_empty());
    let matters = strongest.is_some() || is_informative;
    if agent.is_off(Part::Memory) || !(matters || has_plans) {
        return;
    }
    let terms = &agent.minds.terms;
    let own = query.facts.iter().filter(|fact| {
        fact.args.is_empty()
            && !matches!(fact.whose, FactOwner::Character(_))
            && ![&terms.part, &terms.has_more_targets].contains(&&fact.name)
    });
    let details = own.filter_map(|fact| Some((fact.name.clone(), fact.value.clone()?))).collect();
    let (intensity, emotion) = strongest.unzip();
    let memory = EpisodicMemory { cause: agent.cause.clone(), details, emotion, feeling, importance: 0.0 };
    if matters {
        keep(agent, memory, [intensity.unwrap_or(0.0), f64::from(is_informative), 0.0]);
    } else {
        agent.mind().will.latest = Some(memory);
    }
}

/// `grounds` are how strongly it was felt, whether it was news, and whether it upset a plan.
pub(crate) fn keep(agent: &mut Agent<'_>, memory: EpisodicMemory, grounds: [f64; 3]) {
    let terms = &agent.minds.terms;
    let (importance, size) = agent.read_facts(&ResolvedQuery::by(agent.who.clone()), |now| {
        (
            now.formula_number(&terms.importance, &grounds).unwrap_or(0.0),
            now.number(&terms.memory_size, &[]).unwrap_or(0.0) as usize,
        )
    });
    agent.mind().memories.add(EpisodicMemory { importance, ..memory }, size);
}
