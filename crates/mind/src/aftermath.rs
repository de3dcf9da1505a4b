//! What runs once an event's changes are made: triggers, the events that scripts have raised, and each character's
//! reassessment of its quality of life.

use quipwright_core::Engine;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::limits;

use crate::event;
use crate::state::SharedState;
use crate::triggers::run_triggers;
use crate::will::choice::reassess;

/// `on` and `from` are the event's.
pub(crate) fn aftermath(engine: &mut Engine, on: Option<&Name>, from: Option<&Name>, conversation: u64, lasts: Nanos) {
    let event = ResolvedQuery { on: on.cloned(), from: from.cloned(), ..ResolvedQuery::by(None) };
    run_triggers(engine, &event, conversation, lasts);
    // Each of these can lead to more of either.
    for _ in 0..limits::INNER_DEPTH {
        if !SharedState::has_aftermath(&engine.state) {
            return;
        }
        reassess::reassess(engine, &event, conversation, lasts);
        for act in SharedState::of_mut(&mut engine.state).raised.take() {
            let raised = event::broadcast_act(engine, act, conversation, lasts);
            run_triggers(engine, &raised, conversation, lasts);
        }
    }
    if SharedState::has_aftermath(&engine.state) {
        let shared = SharedState::of_mut(&mut engine.state);
        shared.resource_undo_log.clear();
        match shared.raised.take().first() {
            Some(act) => {
                engine.notes.fault(format_args!("`{}` was not raised: scripts may raise events for ever", act.on))
            }
            None => engine
                .notes
                .fault(format_args!("rules on `reassessed` were stopped: they may change resources for ever")),
        }
    }
}

/// For changes that no line came with.
pub(crate) fn settle_aftermath(engine: &mut Engine, on: Option<&Name>, from: Option<&Name>) {
    let conversation = engine.floor().conversation_for(from);
    aftermath(engine, on, from, conversation, 0);
    engine.state.reschedule(conversation);
}

/// As `settle_aftermath`, but only if a resource has changed or an event has been raised.
#[inline]
pub(crate) fn settle_if_needed(engine: &mut Engine, on: Option<&Name>, from: Option<&Name>) {
    if SharedState::has_aftermath(&engine.state) {
        settle_aftermath(engine, on, from);
    }
}
