//! The passing of game time.

use std::time::Duration;

use quipwright_lang::facts::Nanos;
use quipwright_lang::{key_of, limits};

use crate::agenda::Timer;
use crate::dialogue::{choices, pace};
use crate::happening::{Happening, flush, flush_actions, tell_what_ended};
use crate::speech_state::Speech;
use crate::{Engine, commit};

/// Replaces `happenings` with what falls due.
pub fn tick(engine: &mut Engine, elapsed: Duration, most_steps: usize, happenings: &mut Vec<Happening>) {
    happenings.clear();
    engine.as_one_call(|engine| pass_time(engine, elapsed, most_steps, happenings));
    for happening in happenings {
        if let Happening::Line(response) = happening {
            engine.keep_response(response.clone());
        }
    }
}

fn pass_time(engine: &mut Engine, elapsed: Duration, most_steps: usize, happenings: &mut Vec<Happening>) {
    // `Nanos::MAX` means "never", so time stops short of it.
    let end = engine.state.after(elapsed.as_nanos().try_into().unwrap_or(Nanos::MAX)).min(Nanos::MAX - 1);
    let (mut steps, most) = (0, limits::LINES_IN_A_TICK + engine.state.agenda.actions().len());
    let mut lines = 0;
    loop {
        if steps >= most_steps {
            flush(engine, happenings);
            commit::move_on_to(&engine.program, &mut engine.state, end);
            return;
        }
        steps += usize::from(!has_queued_actions(engine));
        let (is_too_long, told) = (lines.max(steps / 4) >= most, happenings.len());
        if !take_step(engine, end, is_too_long, happenings) {
            return;
        }
        lines += happenings[told..].iter().filter(|happening| matches!(happening, Happening::Line(_))).count();
    }
}

pub fn behind(engine: &Engine) -> Duration {
    Duration::from_nanos(next_due(engine).map_or(0, |due| engine.state.now().saturating_sub(due)))
}

/// Does the next thing that is due by `end`, or else moves time on to it and returns false.
/// With `must_abort`, that thing is ended instead.
#[inline]
pub fn step(engine: &mut Engine, end: Nanos, must_abort: bool, happenings: &mut Vec<Happening>) -> bool {
    engine.as_one_call(|engine| take_step(engine, end, must_abort, happenings))
}

#[inline]
fn take_step(engine: &mut Engine, end: Nanos, must_abort: bool, happenings: &mut Vec<Happening>) -> bool {
    tell_what_ended(engine, happenings);
    if has_queued_actions(engine) {
        flush_actions(engine, happenings);
        return true;
    }
    let due = next_due(engine);
    // Menus are looked at once all of a moment's changes have been made.
    let is_settled = engine.state.conversations.may_offer_choices() && due.is_none_or(|due| due > engine.state.now());
    if is_settled && choices::refresh(engine, happenings) {
        tell_what_ended(engine, happenings);
        return true;
    }
    let Some(due) = due.filter(|due| *due <= end) else {
        commit::move_on_to(&engine.program, &mut engine.state, end);
        return false;
    };
    let time = due.max(engine.state.now());
    let size = engine.state.size(&engine.program);
    let excess = engine.state.budget.begin_step(size, time).err();
    // A cycle that was only put off would use up every later tick too, so it is ended first.
    let must_abort = must_abort || (excess.is_some() && engine.state.budget.is_spinning(size));
    if excess.is_none() || must_abort {
        commit::move_on_to(&engine.program, &mut engine.state, time);
        do_what_is_due(engine, due, must_abort, excess.as_deref(), happenings);
        tell_what_ended(engine, happenings);
    }
    if let Some(cause) = excess {
        engine.notes.fault(format_args!("the rest of this tick was put off until the next: {cause}"));
        commit::move_on_to(&engine.program, &mut engine.state, end);
        return false;
    }
    true
}

#[inline]
fn do_what_is_due(
    engine: &mut Engine,
    due: Nanos,
    must_abort: bool,
    excess: Option<&str>,
    happenings: &mut Vec<Happening>,
) {
    let stopped = |what| match excess {
        Some(cause) => format!("{what} was stopped: it is part of a cycle, and {cause}"),
        None => format!("{what} was stopped: one tick had over {} lines", limits::LINES_IN_A_TICK),
    };
    let (extension, first) = (engine.events, engine.state.agenda.first().filter(|(time, _)| *time <= due));
    match (first.map(|(_, timer)| timer), extension) {
        (Some(Timer::Deadline), _) if let Some(unset) = engine.state.agenda.take_deadline() => {
            if must_abort {
                engine.notes.fault(format_args!("{}", stopped(format!("`{}`", key_of(&unset.name, &unset.args)))));
                engine.write(&unset);
            }
            if let Some(extension) = extension {
                extension.deadline_passed(engine, &unset);
            }
        }
        (Some(Timer::Conversation(number)), _) => {
            if must_abort {
                engine.notes.fault(format_args!("{}", stopped("a conversation".to_owned())));
                engine.state.close(number);
            }
            pace::take_step(engine, number, happenings);
        }
        (Some(Timer::Character(_)), Some(extension)) => extension.wake_character(engine, must_abort, happenings),
        (Some(Timer::Character(who)), None) => engine.state.agenda.reset_character(who, Some(due), None),
        // Only a fact has expired.
        _ => {}
    }
    if let Some(extension) = extension {
        extension.after_step(engine);
    }
}

#[inline]
pub fn next_due(engine: &Engine) -> Option<Nanos> {
    let state = &engine.state;
    let timer = state.agenda.first().map(|(time, _)| time);
    let is_watched = engine.events.is_some_and(|extension| extension.watches_facts(&engine.program));
    if is_watched || state.conversations.may_offer_choices() {
        timer.into_iter().chain(state.agenda.next_expiry()).min()
    } else {
        timer
    }
}

/// Whether actions are waiting for the next tick.
pub fn has_queued_actions(engine: &Engine) -> bool {
    !engine.state.agenda.actions().is_empty()
}

/// When a conversation next goes on.
pub fn next_line_due(engine: &Engine) -> Option<Duration> {
    engine.state.agenda.next_conversation().map(Duration::from_nanos)
}

pub fn awaits_choice(engine: &Engine) -> bool {
    engine.state.conversations.speeches().any(Speech::is_choosing)
}
