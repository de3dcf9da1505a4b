//! Who has said which line of a `fresh` rule to whom. The world keeps that among its plays.

use quipwright_lang::facts::{Args, Name, Nanos, Value};
use quipwright_program::LineRef;

use crate::blackboard::Play;
use crate::eval::EvalContext;
use crate::plan::effects;
use crate::write::{FactOwner, by_ref};

/// The speaker, and whoever is spoken to: `to`, or else `from`. False stands for nobody.
fn speaker_and_listener(context: &EvalContext<'_>) -> Args {
    let target = effects::target_fact(context).and_then(|target| target.value.as_ref()?.as_name().cloned());
    let pair = [context.speaker.cloned(), target.or_else(|| effects::partner(context))];
    pair.into_iter().map(|who| who.map_or(Value::Flag(false), Value::Text)).collect()
}

fn key_of<'a>(context: &EvalContext<'a>, line: LineRef) -> &'a Name {
    context.program.decks[line.deck].play_key(line.line)
}

/// When the speaker last said this line to this listener, unless that is forgotten.
pub(crate) fn said_at(context: &EvalContext<'_>, line: LineRef) -> Option<Nanos> {
    let plays = context.state.blackboard().lines_played();
    let play = plays.get(key_of(context, line), &by_ref(&speaker_and_listener(context)))?;
    if play.expires > context.state.now() { Some(play.since?.time()) } else { None }
}

/// The record that the speaker says this line now, which `lasts` so long.
pub(crate) fn saying(context: &EvalContext<'_>, line: LineRef, lasts: Nanos) -> Play {
    Play {
        whose: FactOwner::World,
        is_line: true,
        id: key_of(context, line).clone(),
        per: speaker_and_listener(context),
        rests_until: context.state.after(lasts),
        count: None,
        matters_after_rest: false,
    }
}
