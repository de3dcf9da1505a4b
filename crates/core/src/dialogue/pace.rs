//! Moves one conversation on: when its time has come, or at the player's pace with no time passing.

use quipwright_lang::facts::Name;
use quipwright_lang::{Error, limits};

use crate::Engine;
use crate::dialogue::speech::{self, Cue};
use crate::dialogue::{choices, endings, follow_ups, interrupt};
use crate::happening::{Happening, flush, tell_what_ended};
use crate::query::args::NameArg;
use crate::speech_state::{Phase, Speech};

/// Does one thing that is due in a conversation. Lines end before others start.
pub(crate) fn take_step(engine: &mut Engine, number: u64, happenings: &mut Vec<Happening>) {
    let (now, talk) = (engine.state.now(), &mut engine.state.conversations);
    let ending = talk.take(number, |speech| matches!(speech.phase, Phase::Speaking(Some(end)) if end <= now));
    match ending.or_else(|| talk.take(number, |speech| speech.due(now).is_some_and(|due| due <= now))) {
        Some(speech) => match speech.phase {
            Phase::Speaking(_) => endings::end_line(engine, number, speech),
            Phase::Choosing(_) => choices::time_out(engine, number, speech, happenings),
            Phase::Suspended => speech::go_on(engine, number, speech, Cue::LeadIn, happenings),
            _ => speech::go_on(engine, number, speech, Cue::Next, happenings),
        },
        None if stop_waiting(engine, number, happenings) || follow_ups::follow_up(engine, number, happenings) => {}
        None => interrupt::resume_after(engine, number),
    }
    engine.state.reschedule(number);
}

/// Goes on with a speech that has waited for the others. Returns whether there was one.
fn stop_waiting(engine: &mut Engine, number: u64, happenings: &mut Vec<Happening>) -> bool {
    let Some(conversation) = engine.state.conversations.get_mut(number) else { return false };
    let Some(position) = conversation.done_waiting() else { return false };
    if conversation.speeches[position].phase == Phase::Calling {
        let caller = conversation.take_speech(position);
        speech::go_on(engine, number, caller, Cue::Next, happenings);
    } else {
        endings::commit_if_over(engine, number);
    }
    true
}

/// How far to move a conversation on.
#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    OneLine,
    /// To its next choices, or its end.
    AllLines,
}

/// With no `who`, it is the conversation that began last.
pub fn advance(engine: &mut Engine, who: NameArg<'_>, stride: Stride) -> Result<Vec<Happening>, Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    let mut happenings = Vec::new();
    if let Some(number) = conversation_of(engine, who.as_ref()) {
        engine.as_one_call(|engine| hurry(engine, number, stride, &mut happenings));
    }
    flush(engine, &mut happenings);
    Ok(happenings)
}

fn conversation_of(engine: &Engine, who: Option<&Name>) -> Option<u64> {
    if who.is_some() {
        return Some(engine.floor().conversation_of(who)?.0);
    }
    let open = engine.state.conversations.iter().filter(|(_, own)| own.suspended_since.is_none());
    open.map(|(number, _)| number).max()
}

fn hurry(engine: &mut Engine, mut number: u64, stride: Stride, happenings: &mut Vec<Happening>) {
    choices::refresh(engine, happenings);
    for _ in 0..limits::SILENT_STEPS {
        let (now, told) = (engine.state.now(), happenings.len());
        let Some(conversation) = engine.state.conversations.get_mut(number) else { return };
        let resumed = conversation.interrupted.last().copied().filter(|_| conversation.is_empty());
        if let Some(position) = conversation.speeches.iter().position(Speech::is_speaking) {
            let speech = conversation.take_speech(position);
            endings::end_line(engine, number, speech);
            engine.state.reschedule(number);
        } else if conversation.hurry(now) && !engine.state.budget.is_nearly_spent() {
            take_step(engine, number, happenings);
        } else {
            return;
        }
        if let Some(extension) = engine.events {
            extension.after_step(engine);
        }
        tell_what_ended(engine, happenings);
        number = resumed.unwrap_or(number);
        let has_words = |happening: &Happening| matches!(happening, Happening::Line(line) if line.text().is_some());
        if stride == Stride::OneLine && happenings[told..].iter().any(has_words) {
            return;
        }
    }
    engine.notes.fault(format_args!(
        "a skip was stopped after {} steps: its conversation may have no end",
        limits::SILENT_STEPS
    ));
}
