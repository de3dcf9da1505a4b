//! Has characters compare their quality of life with what it was, once resources or threats have changed.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::{Write, by_ref};
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Facts, Location};
use quipwright_program::mind::{Part, Stock};

use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
use crate::memory::remember;
use crate::state::SharedState;
use crate::will::choice::network::{Network, View};
use crate::will::choice::quality;
use crate::will::{adopt, goals};
use crate::{agent, react};

/// Keeps what the resources and threats among these writes are now, to compare with afterwards.
pub(crate) fn log_resource_changes(state: &mut State, program: &LinkedProgram, writes: &[Write]) {
    let minds = program.minds();
    for write in writes
        .iter()
        .filter(|write| write.name == minds.terms.threat || minds.agency.resources.by_name.contains_key(&write.name))
    {
        let query = ResolvedQuery::by(write.whose.name().cloned());
        let value = EvalContext::new(program, state, &query)
            .given(&Location::of(&program.vocabulary, &write.name, &by_ref(&write.args)))
            .map(ValueRef::to_value);
        let undo_log = &mut SharedState::of_mut(state).resource_undo_log;
        if value != write.value && !undo_log.iter().any(|earlier| earlier.is_to_same_fact(write)) {
            undo_log.push(Write { value, ..write.clone() });
        }
    }
}

/// Each character whose resources or threats have changed compares its quality of life with what it was.
pub(crate) fn reassess(engine: &mut Engine, event: &ResolvedQuery, conversation: u64, lasts: Nanos) {
    let undo = std::mem::take(&mut SharedState::of_mut(&mut engine.state).resource_undo_log);
    if undo.is_empty() {
        return;
    }
    let is_affected =
        |who: &&Name| undo.iter().any(|write| write.name.is_world_fact() || write.whose.name() == Some(who));
    for who in engine.state.cast.names().filter(is_affected).cloned().collect::<PooledVec<_>>() {
        let event_context = agent::event_context(engine, conversation, lasts);
        if let Some(mut agent) = agent::agent(engine, &ResolvedQuery { who: Some(who), ..event.clone() }, event_context)
            .filter(|own| !own.is_off(Part::Quality))
        {
            compare_quality(&mut agent, &undo, event);
        }
    }
}

fn compare_quality(agent: &mut Agent<'_>, undo: &[Write], event: &ResolvedQuery) {
    let (minds, terms) = (agent.minds, &agent.minds.terms);
    let compare = |now: &EvalContext<'_>| {
        now.after(undo).forwarding(now, |earlier| {
            let [mut before, mut after] = [earlier, now].map(|when| Network::new(when, View::Present));
            let mut qualities = [before.quality(), after.quality()];
            if minds.agency.actions.iter().any(|action| action.motives > 0) {
                (before.view, after.view) = (View::Lasting, View::Lasting);
                let lasting = [before.quality(), after.quality()];
                let changes = [qualities, lasting].map(|[before, after]| ValueRef::Number(after - before));
                if now.flag(&terms.takes_long_view, &changes) {
                    qualities = lasting;
                } else {
                    (before.view, after.view) = (View::Present, View::Present);
                }
            }
            let loss = qualities[0] - qualities[1];
            let difficulty =
                (loss > 1e-9).then(|| now.formula_number(&terms.hardship, &[loss, after.regained(&before, qualities)]));
            (qualities, difficulty.flatten().unwrap_or(0.0))
        })
    };
    let ([before, after], difficulty) = agent.read_beliefs(|now| quality::with_sum(now, Stock::Quality, compare));
    if (after - before).abs() <= 1e-9 {
        return;
    }
    agent.record(None, JournalEntry::new(Verb::Assessed, &terms.quality, []).with(after, &[before, difficulty]));
    // It is a threat if nothing else has changed, and then it comes from whoever would carry it out.
    let own = || undo.iter().filter(|write| write.name.is_world_fact() || write.whose.name() == agent.who.as_ref());
    let threat = if own().all(|write| write.name == terms.threat) { own().next() } else { None };
    let from = threat.and_then(|threat| threat.args.get(1)?.as_name()).or(event.from.as_ref()).cloned();
    let facts = [
        (&terms.change, Value::Number(after - before)),
        (&terms.difficulty, Value::Number(difficulty)),
        (&terms.is_threat, Value::Flag(threat.is_some())),
    ];
    let facts = facts.map(|(name, value)| Write::passed(name, Some(value))).into();
    react::raise_own(agent, &terms.reassessed, from.as_ref(), facts, None);
    remember::remember_event(agent, event);
    adopt::choose_suggestions(agent);
    goals::review_after_event(agent);
}
