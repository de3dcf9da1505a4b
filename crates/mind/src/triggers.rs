//! Applies triggers after an event, going through only the characters to whom one could apply.

use quipwright_core::Engine;
use quipwright_core::cast::{Member, Seniority};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::Writes;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::pool::PooledVec;
use quipwright_program::RuleId;

use crate::agent::InheritedEffects;
use crate::state::SharedState;
use crate::trigger_candidates::Outlook;
use crate::will::adopt;
use crate::{agent, react, trigger_guards};

/// Round after round, since one can set off another. Each applies at most once to a character, so it ends.
pub(crate) fn run_triggers(engine: &mut Engine, event: &ResolvedQuery, conversation: u64, lasts: Nanos) {
    let minds = engine.program.minds();
    if minds.triggers.is_empty() {
        return;
    }
    let (on, now) = (minds.terms.aftermath.clone(), engine.state.now());
    let State { attachment, cast, .. } = &mut engine.state;
    attachment.get_or_default::<SharedState>().trigger_candidates.catch_up(cast, now, minds.guarding.cast);
    let event_context = agent::event_context(engine, conversation, lasts);
    let mut applied_to = PooledVec::<(Seniority, PooledVec<RuleId>)>::new();
    loop {
        let (mut has_applied, mut last, earlier_rounds) = (false, Seniority::default(), applied_to.len());
        SharedState::of_mut(&mut engine.state).trigger_candidates.begin_round();
        while let Some((seniority, who)) = next_candidate(engine, last) {
            let query = ResolvedQuery { who: Some(who), ..event.clone() };
            last = seniority;
            let place = applied_to[..earlier_rounds].binary_search_by_key(&seniority, |(character, _)| *character);
            let mut applied = place.map(|place| applied_to[place].1.take()).unwrap_or_default();
            engine.state.budget.count(1 + applied.len());
            if let Some(mut agent) = agent::agent(engine, &query, event_context) {
                let (earlier, query) = (applied.len(), agent.own_event(Some(&on), event.from.as_ref(), Writes::new()));
                react::react_once(&mut agent, &on, &query, InheritedEffects::default(), &mut applied);
                adopt::choose_suggestions(&mut agent);
                has_applied |= applied.len() > earlier;
            }
            match place {
                Ok(place) => applied_to[place].1 = applied,
                Err(_) if applied.is_empty() => {}
                Err(_) => applied_to.push((seniority, applied)),
            }
        }
        applied_to.sort_unstable_by_key(|(character, _)| *character);
        if !has_applied || engine.state.budget.is_overdrawn() {
            return;
        }
    }
}

/// The next character to test. Those for whom all triggers are ruled out are dropped on the way.
fn next_candidate(engine: &mut Engine, mut last: Seniority) -> Option<(Seniority, Name)> {
    loop {
        let cast = &engine.state.cast;
        let (seniority, was_open) = SharedState::of(&engine.state)?.trigger_candidates.next_after(last, cast)?;
        let who = cast.by_seniority(seniority).filter(|member| !member.is_removed()).and_then(Member::name).cloned();
        let outlook = match &who {
            Some(who) => trigger_guards::outlook(engine, who, was_open.unwrap_or(0)),
            None => Outlook::ClosedUntil(Nanos::MAX),
        };
        if Some(outlook) != was_open.map(Outlook::Open) {
            SharedState::of_mut(&mut engine.state).trigger_candidates.set(seniority, outlook);
        }
        if let (Outlook::Open(_), Some(who)) = (outlook, who) {
            return Some((seniority, who));
        }
        last = seniority;
    }
}
