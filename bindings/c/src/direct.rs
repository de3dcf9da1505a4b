//! The calls that a game makes in every frame, with no JSON.

use std::ffi::c_char;

use quipwright::{Query, Silence, World};

use crate::answer::QuipAnswer;
use crate::handles::{QuipFact, QuipName, optional};
use crate::pointers::{Lent, exclusive, items, optional_utf8, room, shared, utf8};
use crate::status::{Outcome, QuipStatus, guard};
use crate::value::QuipValue;
use crate::world::{QuipWorld, enter};

/// A fact that holds for one query.
#[repr(C)]
pub struct QuipEntry {
    /// Which fact.
    pub fact: *const QuipFact,
    /// Its value.
    pub value: QuipValue,
}

/// The same, for `quip_world_respond_by_text`.
#[repr(C)]
pub struct QuipTextEntry {
    /// Which fact, such as `health`.
    pub fact: *const c_char,
    /// Its value.
    pub value: QuipValue,
}

/// The question that a game asks. Any part may be NULL or 0.
#[repr(C)]
pub struct QuipQuery {
    /// The event.
    pub on: *const QuipName,
    /// Who would speak.
    pub who: *const QuipName,
    /// Who prompted it.
    pub from: *const QuipName,
    /// Facts that lie over the stored ones.
    pub facts: *const QuipEntry,
    /// How many.
    pub fact_count: usize,
}

/// Sets a fact until it is set again. `who` may be NULL for one such as `world.alarm`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_set(
    world: *mut QuipWorld,
    who: *const QuipName,
    fact: *const QuipFact,
    value: QuipValue,
) -> QuipStatus {
    guard(|| unsafe {
        enter(world, |world, _| Ok(world.set(optional(who), &shared(fact, "fact")?.0, value.to_arg()?)?))
    })
}

/// As `quip_world_set`, with text in place of handles. It is slower.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_set_by_text(
    world: *mut QuipWorld,
    who: *const c_char,
    fact: *const c_char,
    value: QuipValue,
) -> QuipStatus {
    guard(|| unsafe {
        enter(world, |world, _| Ok(world.set(optional_utf8(who, "who")?, utf8(fact, "fact")?, value.to_arg()?)?))
    })
}

/// Reads a fact, or its default. `who` is as for `quip_world_set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_get(
    world: *mut QuipWorld,
    who: *const QuipName,
    fact: *const QuipFact,
    value: *mut QuipValue,
) -> QuipStatus {
    guard(|| unsafe {
        let value = room(value, QuipValue::UNSET, "value")?;
        enter(world, |world, lent| {
            *value = QuipValue::of(world.get(optional(who), &shared(fact, "fact")?.0)?.as_ref(), |text| lent.set(text));
            Ok(())
        })
    })
}

/// Fills `answer` with what the rule that fits best says and does. A silence is no error: the answer then has a reason.
/// What follows from the line comes from `quip_world_tick`, and any faults that were met from `quip_world_take_notes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_respond(
    world: *mut QuipWorld,
    query: *const QuipQuery,
    answer: *mut QuipAnswer,
) -> QuipStatus {
    guard(|| unsafe {
        let answer = exclusive(answer, "answer")?;
        // First, so that the world can use its memory again.
        answer.clear();
        let QuipQuery { on, who, from, facts, fact_count } = *shared(query, "query")?;
        let mut query = Query::on(optional(on)).who(optional(who)).from(optional(from));
        for QuipEntry { fact, value } in items(facts, fact_count, "query.facts")? {
            query.add(&shared(*fact, "entry.fact")?.0, value.to_arg()?);
        }
        respond(world, &query, answer)
    })
}

/// As `quip_world_respond`, with text in place of handles. It is slower. `on`, `who` and `from` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_respond_by_text(
    world: *mut QuipWorld,
    on: *const c_char,
    who: *const c_char,
    from: *const c_char,
    facts: *const QuipTextEntry,
    fact_count: usize,
    answer: *mut QuipAnswer,
) -> QuipStatus {
    guard(|| unsafe {
        let answer = exclusive(answer, "answer")?;
        answer.clear();
        let query = Query::on(optional_utf8(on, "on")?).who(optional_utf8(who, "who")?);
        let mut query = query.from(optional_utf8(from, "from")?);
        for QuipTextEntry { fact, value } in items(facts, fact_count, "facts")? {
            query.add(utf8(*fact, "entry.fact")?, value.to_arg()?);
        }
        respond(world, &query, answer)
    })
}

#[inline(always)]
unsafe fn respond(world: *mut QuipWorld, query: &Query<'_>, answer: &mut QuipAnswer) -> Outcome {
    let ask = |world: &mut World, _: &mut Lent| match world.try_respond(query) {
        Err(Silence::BadQuery(error)) => Err(error.into()),
        result => {
            answer.result = Some(result);
            Ok(())
        }
    };
    unsafe { enter(world, ask) }
}

/// Says that a character's line has ended, as when its audio has. `who` may be NULL, as in its query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_finished(world: *mut QuipWorld, who: *const QuipName) -> QuipStatus {
    guard(|| unsafe { enter(world, |world, _| Ok(world.finished(optional(who))?)) })
}

/// As `quip_world_finished`, for the line with this id alone. Any other is left playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_finished_line(
    world: *mut QuipWorld,
    who: *const QuipName,
    line: *const c_char,
) -> QuipStatus {
    guard(|| unsafe { enter(world, |world, _| Ok(world.finished_line(optional(who), utf8(line, "line")?)?)) })
}
