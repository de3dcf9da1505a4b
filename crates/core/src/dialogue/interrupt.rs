//! Cuts speeches off: for a more urgent line, for a character who leaves, or because the game says so.

use quipwright_lang::Error;
use quipwright_lang::facts::Name;
use quipwright_program::Rule;

use crate::Engine;
use crate::conversations::{Phase, Speech};
use crate::dialogue::endings;
use crate::query::args::NameArg;

/// Brings `who` into a conversation, cutting off a less urgent one that it was in, even between
/// two of that one's lines. Those who stop in mid-line are added to `cut_off`.
pub(crate) fn join_conversation(
    engine: &mut Engine,
    who: Option<&Name>,
    number: u64,
    urgency: f64,
    cut_off: &mut Vec<Name>,
) {
    let member = engine.state.cast.get_or_add(who);
    let previous = std::mem::replace(&mut member.conversation, number);
    if previous == number {
        return;
    }
    if who.is_none() {
        return leave_nameless(engine, previous);
    }
    let Some(old) = engine.state.conversations.interrupt(previous, urgency, &mut engine.state.agenda) else { return };
    for pending in old.follow_ups() {
        engine.notes.remark(format_args!("the follow-up `{}` was dropped: a more urgent line cut in", pending.on));
    }
    for mut speech in old.into_speeches() {
        let was_speaking = matches!(speech.phase, Phase::Speaking(_));
        if was_speaking {
            cut_off.extend(speech.speaker.clone());
        }
        if engine.program.rules[speech.rule].resume.is_some() {
            speech.next_step -= usize::from(was_speaking && !speech.is_leading_in).min(speech.next_step);
            // The line is said again, or is past; either way it is no longer the one in progress.
            (speech.phase, speech.is_leading_in) = (Phase::Suspended, was_speaking || speech.is_leading_in);
            speech.after_line.clear();
            engine.state.conversations.keep(number, speech);
        }
    }
    let program = &engine.program;
    while let Some(speech) = engine.state.conversations.take_surplus_suspended(number) {
        let rule = program.describe(&program.rules[speech.rule]);
        engine.notes.remark(format_args!("{rule} will not resume: too many speeches were cut off after it"));
    }
}

/// The game can reach only the latest of the nameless speaker's conversations, so an earlier one must not wait for it.
fn leave_nameless(engine: &mut Engine, number: u64) {
    if engine.state.conversations.waits_for_finished() {
        finish_line(engine, number, None);
    }
    let program = &engine.program;
    let waits_for_ever = |speech: &Speech| {
        let rule = &program.rules[speech.rule];
        speech.query.who.is_none() && rule.choices.is_some() && rule.timeout.is_none()
    };
    while let Some(speech) = engine.state.conversations.take(number, waits_for_ever) {
        let rule = program.describe(&program.rules[speech.rule]);
        engine.notes.remark(format_args!("{rule} withdrew its choices: another line with no speaker began"));
        engine.state.reschedule(number);
    }
}

/// Drops what this character is saying or offering. The conversation may go on without it.
pub(crate) fn silence(engine: &mut Engine, who: &Name) {
    let is_its =
        |speech: &Speech, _: &Rule| speech.speaker.as_ref() == Some(who) || speech.query.who.as_ref() == Some(who);
    drop_speeches(engine, who, is_its, format_args!("broke off: `{who}` cannot take part"));
}

/// Withdraws the choices that are offered to a character who is gone.
pub(crate) fn withdraw_offers_to(engine: &mut Engine, who: &Name) {
    let is_offer = |speech: &Speech, rule: &Rule| rule.choices.is_some() && speech.query.from.as_ref() == Some(who);
    drop_speeches(engine, who, is_offer, format_args!("withdrew its choices: `{who}` is gone"));
}

/// In every conversation that involves `who`, since a speech that waits to resume may be in one that its speaker has left.
fn drop_speeches(
    engine: &mut Engine,
    who: &Name,
    is_meant: impl Fn(&Speech, &Rule) -> bool,
    because: std::fmt::Arguments<'_>,
) {
    let (program, now, talk) = (&engine.program, engine.state.now(), &mut engine.state.conversations);
    let is_meant = |speech: &Speech| is_meant(speech, &program.rules[speech.rule]);
    for number in talk.involving(who) {
        if !talk.get(number).is_some_and(|conversation| conversation.speeches().iter().any(is_meant)) {
            continue;
        }
        while let Some(speech) = talk.take(number, is_meant) {
            engine.notes.remark(format_args!("{} {because}", program.describe(&program.rules[speech.rule])));
        }
        talk.reschedule(number, now, &mut engine.state.agenda);
    }
}

pub fn stop(engine: &mut Engine, who: NameArg<'_>) -> Result<(), Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    if let Some((number, _)) = engine.floor().conversation_of(who.as_ref()) {
        engine.state.close(number);
    }
    Ok(())
}

pub fn finished(engine: &mut Engine, who: NameArg<'_>) -> Result<(), Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    if let Some((number, _)) = engine.floor().conversation_of(who.as_ref()) {
        engine.as_one_call(|engine| finish_line(engine, number, who.as_ref()));
    }
    Ok(())
}

fn finish_line(engine: &mut Engine, number: u64, who: Option<&Name>) {
    let is_its_line = |speech: &Speech| matches!(speech.phase, Phase::Speaking(_)) && speech.speaker.as_ref() == who;
    if let Some(speech) = engine.state.conversations.take(number, is_its_line) {
        endings::end_line(engine, number, speech);
    }
    engine.state.reschedule(number);
}
