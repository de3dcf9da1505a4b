//! Who has heard which line of a `fresh` rule from whom. The world keeps that among its plays.

use quipwright_lang::facts::{Args, Name, Nanos, Value};
use quipwright_program::LineRef;

use crate::blackboard::Play;
use crate::changes::Changes;
use crate::eval::EvalContext;
use crate::plan::effects;
use crate::write::{FactOwner, by_ref};

/// Whoever is spoken to, if that one can hear: `to`, or else `from`.
fn addressee(context: &EvalContext<'_>) -> Option<Name> {
    let target = effects::target_fact(context).and_then(|target| target.value.as_ref()?.as_name().cloned());
    target.or_else(|| effects::partner(context)).filter(|who| context.state.cast.can_hear(Some(who), context.speaker))
}

/// The speaker and a listener. False stands for nobody.
fn pair(context: &EvalContext<'_>, listener: Option<&Name>) -> Args {
    [context.speaker, listener].into_iter().map(|who| who.cloned().map_or(Value::Flag(false), Value::Text)).collect()
}

fn key_of<'a>(context: &EvalContext<'a>, line: LineRef) -> &'a Name {
    context.program.decks[line.deck].play_key(line.line)
}

/// When the one who is spoken to last heard this line from the speaker, unless that is forgotten. For a line that is said
/// to nobody, it is when anyone in earshot did.
pub(crate) fn said_at(context: &EvalContext<'_>, line: LineRef) -> Option<Nanos> {
    let heard_at = |listener: Option<&Name>| {
        let plays = context.state.blackboard().lines_played();
        let play = plays.get(key_of(context, line), &by_ref(&pair(context, listener)))?;
        if play.expires > context.state.now() { Some(play.since?.time()) } else { None }
    };
    if let Some(addressee) = addressee(context) {
        return heard_at(Some(&addressee));
    }
    let listeners = context.state.cast.listeners(context.speaker);
    if listeners.is_empty() { heard_at(None) } else { listeners.iter().filter_map(|own| heard_at(Some(own))).max() }
}

/// Records that the one who is spoken to, and all in earshot, hear this line now. The record `lasts` so long.
pub(crate) fn add_hearings(context: &EvalContext<'_>, line: LineRef, lasts: Nanos, changes: &mut Changes) {
    let (addressee, listeners) = (addressee(context), context.state.cast.listeners(context.speaker));
    let overhearers = listeners.iter().map(Some).filter(|listener| *listener != addressee.as_ref());
    for listener in overhearers.chain([addressee.as_ref()]) {
        changes.plays.push(Play {
            whose: FactOwner::World,
            is_line: true,
            id: key_of(context, line).clone(),
            per: pair(context, listener),
            rests_until: context.state.after(lasts),
            count: None,
            matters_after_rest: false,
        });
    }
}
