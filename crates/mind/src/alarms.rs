//! Facts that raise an event when their time runs out.

use quipwright_core::Engine;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::Write;
use quipwright_lang::pool::PooledVec;

use crate::aftermath::aftermath;
use crate::event::{self, Occurrence};

/// A character's fact raises its event for that one alone, and the world's for everyone.
pub(crate) fn ring(engine: &mut Engine, unset: &Write) {
    engine.write(unset);
    let on = engine.program.minds().alarms.get(&unset.name).cloned();
    let owner = unset.whose.name().cloned();
    let conversation = engine.floor().conversation_for(owner.as_ref());
    let event = ResolvedQuery { on: on.clone(), ..ResolvedQuery::by(None) };
    let witnesses = owner.as_ref().map(|_| PooledVec::new());
    event::broadcast(
        engine,
        event,
        Occurrence { targets: owner.as_slice(), witnesses, findings: None },
        conversation,
        0,
    );
    aftermath(engine, on.as_ref(), None, conversation, 0);
    engine.state.reschedule(conversation);
}
