//! Story patterns. Each event is put to the patterns that name it, once for the world and once for each who perceives it.
//! Nothing looks back through history: what has matched so far is kept in [`store`], and `advance` and `hearsay` add to it.

pub(crate) mod advance;
pub(crate) mod hearsay;
pub mod store;

use quipwright_core::eval::EvalContext;
use quipwright_core::state::State;
use quipwright_core::write::OwnerRef;
use quipwright_lang::facts::{Value, ValueRef, to_seconds};
use quipwright_program::mind::patterns::{Citation, EventDetail, PatternId};
use store::{Match, Matches, Probe};

use crate::state::{Mind, SharedState};

/// The world's matches are of what happened, and a character's of what it has perceived or been told.
pub fn matches_of<'s>(state: &'s State, knower: OwnerRef<'_>) -> Option<&'s Matches> {
    match knower {
        OwnerRef::World => Some(&SharedState::of(state)?.matches),
        OwnerRef::Character(who) => Some(&Mind::find(&state.cast, who)?.matches),
    }
}

/// Of the matches that fit `args`, the latest of those that have got furthest. An argument may be `anyone`, or be left off.
pub fn furthest<'a>(
    context: &EvalContext<'a>,
    knower: OwnerRef<'_>,
    id: PatternId,
    args: &[ValueRef<'_>],
) -> Option<&'a Match> {
    let (minds, matches) = (context.program.minds(), matches_of(context.state, knower)?);
    let pattern = &minds.patterns.all[id];
    let probe: Probe<'_> = args.iter().map(|arg| (arg.text() != Some(&minds.terms.anyone)).then_some(*arg)).collect();
    let latest = |progress| matches.fitting((id, pattern), progress, &probe, context.state.now()).next();
    (1..=pattern.steps.len()).rev().find_map(latest).map(|(_, found)| found)
}

/// Reads one of the facts that a pattern has.
pub(crate) fn cite<'a>(
    context: &EvalContext<'a>,
    knower: OwnerRef<'_>,
    (id, citation): (PatternId, Citation),
    args: &[ValueRef<'_>],
) -> Option<ValueRef<'a>> {
    let (found, steps) = (furthest(context, knower, id, args)?, &context.program.minds().patterns.all[id].steps);
    let (step, detail) = match citation {
        Citation::IsComplete => return (found.events.len() == steps.len()).then_some(ValueRef::Flag(true)),
        Citation::Progress => return Some(ValueRef::Number(found.events.len() as f64)),
        Citation::Variable(at) => return found.bindings.get(usize::from(at))?.as_ref().map(Value::by_ref),
        Citation::Event(step, detail) => (usize::from(step), detail),
    };
    let event = found.events.get(step)?;
    match detail {
        EventDetail::On => Some(ValueRef::Text(&event.on)),
        EventDetail::From => event.from.as_ref().map(ValueRef::Text),
        EventDetail::To => event.to.as_ref().map(ValueRef::Text),
        EventDetail::Age => Some(ValueRef::Number(to_seconds(context.state.now().saturating_sub(event.time)))),
        EventDetail::Kept(at) => {
            let fact = steps.get(step)?.keeps.get(usize::from(at))?;
            event.kept.iter().find(|(name, _)| name == fact).map(|(_, value)| value.by_ref())
        }
    }
}
