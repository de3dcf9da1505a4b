//! What runs once an event's changes are made: triggers, and each character's reassessment of its quality of life.

use quipwright_core::Engine;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::limits;
use quipwright_program::mind::Minds;

use crate::agent::InheritedEffects;
use crate::state::SharedState;
use crate::will::adopt;
use crate::will::choice::reassess;
use crate::{agent, react};

/// `on` and `from` are the event's.
pub(crate) fn aftermath(engine: &mut Engine, on: Option<&Name>, from: Option<&Name>, conversation: u64, lasts: Nanos) {
    let event = ResolvedQuery { on: on.cloned(), from: from.cloned(), ..ResolvedQuery::by(None) };
    run_triggers(engine, &event, conversation, lasts);
    // Coping can change a resource in turn.
    for _ in 0..limits::INNER_DEPTH {
        if SharedState::of(&engine.state).resource_undo_log.is_empty() {
            return;
        }
        reassess::reassess(engine, &event, conversation, lasts);
    }
    SharedState::of_mut(&mut engine.state).resource_undo_log.clear();
    engine.notes.fault(format_args!("rules on `reassessed` were stopped: they may change resources for ever"));
}

/// For changes that no line came with.
pub(crate) fn settle_aftermath(engine: &mut Engine, on: Option<&Name>, from: Option<&Name>) {
    let conversation = engine.floor().conversation_for(from);
    aftermath(engine, on, from, conversation, 0);
    engine.state.reschedule(conversation);
}

/// As `settle_aftermath`, but only if a resource has changed since the last reassessment.
#[inline]
pub(crate) fn settle_resource_changes(engine: &mut Engine, on: Option<&Name>, from: Option<&Name>) {
    if !SharedState::of(&engine.state).resource_undo_log.is_empty() {
        settle_aftermath(engine, on, from);
    }
}

/// Round after round, since one can set off another. Each applies at most once to a character, so it ends.
fn run_triggers(engine: &mut Engine, event: &ResolvedQuery, conversation: u64, lasts: Nanos) {
    let Minds { terms, reacted_to, .. } = engine.program.minds();
    if !reacted_to.contains_key(&terms.aftermath) {
        return;
    }
    let on = terms.aftermath.clone();
    let mut everyone: Vec<_> = engine.state.cast.names().map(|who| (who.clone(), Vec::new())).collect();
    let event_context = agent::event_context(engine, conversation, lasts);
    loop {
        let mut has_applied = false;
        for (who, applied) in &mut everyone {
            engine.state.budget.count(1 + applied.len());
            let Some(mut agent) =
                agent::agent(engine, &ResolvedQuery { who: Some(who.clone()), ..event.clone() }, event_context)
            else {
                continue;
            };
            let (earlier, query) = (applied.len(), agent.own_event(Some(&on), event.from.as_ref(), Vec::new()));
            react::react_once(&mut agent, &on, &query, InheritedEffects::default(), applied);
            adopt::choose_suggestions(&mut agent);
            has_applied |= applied.len() > earlier;
        }
        if !has_applied || engine.state.budget.is_overdrawn() {
            return;
        }
    }
}
