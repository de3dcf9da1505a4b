//! Applies triggers after an event, going through only the characters to whom one could apply.

use std::collections::BTreeMap;

use quipwright_core::Engine;
use quipwright_core::cast::{Member, Seniority};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::RuleId;
use quipwright_program::mind::Trigger;

use crate::agent::InheritedEffects;
use crate::state::SharedState;
use crate::will::adopt;
use crate::{agent, react};

/// Round after round, since one can set off another. Each applies at most once to a character, so it ends.
pub(crate) fn run_triggers(engine: &mut Engine, event: &ResolvedQuery, conversation: u64, lasts: Nanos) {
    let minds = engine.program.minds();
    if minds.triggers.is_empty() {
        return;
    }
    let on = minds.terms.aftermath.clone();
    let State { attachment, cast, .. } = &mut engine.state;
    attachment.get_or_default::<SharedState>().trigger_candidates.add_newcomers(cast);
    let event_context = agent::event_context(engine, conversation, lasts);
    let mut applied_to = BTreeMap::<Seniority, Vec<RuleId>>::new();
    loop {
        let (mut has_applied, mut last) = (false, Seniority::default());
        SharedState::of_mut(&mut engine.state).trigger_candidates.begin_round();
        while let Some((seniority, who)) = next_candidate(engine, last) {
            let query = ResolvedQuery { who: Some(who), ..event.clone() };
            last = seniority;
            let mut applied = applied_to.remove(&seniority).unwrap_or_default();
            engine.state.budget.count(1 + applied.len());
            if let Some(mut agent) = agent::agent(engine, &query, event_context) {
                let (earlier, query) = (applied.len(), agent.own_event(Some(&on), event.from.as_ref(), Vec::new()));
                react::react_once(&mut agent, &on, &query, InheritedEffects::default(), &mut applied);
                adopt::choose_suggestions(&mut agent);
                has_applied |= applied.len() > earlier;
            }
            if !applied.is_empty() {
                applied_to.insert(seniority, applied);
            }
        }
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
        let open = who.as_ref().and_then(|who| open_trigger(engine, who, was_open.unwrap_or(0)));
        if open != was_open {
            SharedState::of_mut(&mut engine.state).trigger_candidates.set(seniority, open);
        }
        if let Some(who) = open.and(who) {
            return Some((seniority, who));
        }
        last = seniority;
    }
}

/// The position of a trigger that is not ruled out for this character.
fn open_trigger(engine: &Engine, who: &Name, first_to_try: usize) -> Option<usize> {
    let (program, query) = (&engine.program, ResolvedQuery::by(Some(who.clone())));

    let is_open = |Trigger { rule, guards }: &Trigger| {
        let (rule, context) = (&program.rules[*rule], engine.context(&query));

        // A guard that fails with an error is left for the matcher, which reports it.
        context.is_for_speaker(rule)
            && context.checked(guards.iter().all(|guard| rule.when[*guard].condition.holds(&context))).unwrap_or(true)
    };
    let triggers = &program.minds().triggers;
    (first_to_try..triggers.len()).chain(0..first_to_try).find(|position| is_open(&triggers[*position]))
}
