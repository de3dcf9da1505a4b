//! Cuts conversations off: for a more urgent line, for a character who leaves, or because the game says so.

use quipwright_lang::facts::Name;
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Error, limits};
use quipwright_program::Rule;

use crate::Engine;
use crate::dialogue::endings;
use crate::notices::Ending;
use crate::plan::speakers::Absence;
use crate::query::args::NameArg;
use crate::speech_state::{Phase, Speech};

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
    if engine.state.conversations.get(previous).is_some_and(|old| old.yields_to(urgency)) {
        suspend(engine, previous, number, cut_off);
    }
}

/// Cuts a conversation off. Whatever in it can resume waits for the conversation `behind` to end, and the rest is dropped.
pub(crate) fn suspend(engine: &mut Engine, number: u64, behind: u64, cut_off: &mut Vec<Name>) {
    let now = engine.state.now();
    let old = engine.state.conversations.open(number);
    let (speeches, mut waiting) = (old.speeches.take(), old.interrupted.take());
    old.follow_ups.retain(|pending| {
        if pending.thread.resumes.is_none() {
            engine.notes.remark(format_args!("the follow-up `{}` was dropped: a more urgent line cut in", pending.on));
        }
        pending.thread.resumes.is_some()
    });
    let is_resumed = |speech: &Speech| speech.thread.resumes.is_some() && speech.phase != Phase::Uncommitted;
    let resumes = !old.follow_ups.is_empty() || speeches.iter().any(is_resumed);
    for mut speech in speeches {
        engine.state.conversations.notices.speech_stopped(number, &speech, Ending::CutOff, now);
        if speech.is_speaking() {
            cut_off.extend(speech.speaker.clone());
        }
        if is_resumed(&speech) || (resumes && speech.phase == Phase::Uncommitted) {
            rewind(engine, number, &mut speech);
            engine.state.conversations.keep(number, speech);
        } else if let rule = &engine.program.rules[speech.rule]
            && (speech.is_choosing() || (rule.has_flow && speech.next_step < rule.steps.len()))
        {
            let rule = engine.program.describe(rule);
            engine.notes.remark(format_args!("{rule} broke off: a more urgent line cut in, and it has no `resume`"));
        }
    }
    if resumes {
        engine.state.conversations.open(number).suspended_since = Some(now);
        waiting.push(number);
    }
    engine.state.reschedule(number);
    wait_behind(engine, waiting, behind);
}

/// Readies a speech to go on from where it was cut off. A step that was being said is said again.
fn rewind(engine: &mut Engine, number: u64, speech: &mut Speech) {
    if speech.is_speaking() {
        match endings::step_of_line(engine, speech) {
            Some((position, _)) => (speech.next_step, speech.repeated) = (position, speech.line),
            None if speech.is_leading_in => {}
            // The player has made the choice, though they did not get to say all of it.
            None => endings::schedule(engine, number, speech.after_line.take(), speech.thread),
        }
        speech.after_line.clear();
    }
    if speech.is_playing() {
        speech.phase = Phase::Suspended;
    }
}

/// Has these suspended conversations resume after another, the last first. Repeated interruptions pile nothing up.
fn wait_behind(engine: &mut Engine, mut waiting: PooledVec<u64>, behind: u64) {
    if waiting.is_empty() {
        return;
    }
    let interrupted = &mut engine.state.conversations.open(behind).interrupted;
    interrupted.append(&mut waiting);
    let surplus = interrupted.len().saturating_sub(limits::SUSPENDED_CONVERSATIONS);
    for oldest in PooledVec::from_iter(interrupted.edit().drain(..surplus)) {
        let program = &engine.program;
        for speech in engine.state.conversations.get(oldest).iter().flat_map(|own| &own.speeches) {
            let rule = program.describe(&program.rules[speech.rule]);
            engine.notes.remark(format_args!("{rule} will not resume: too many speeches were cut off after it"));
        }
        engine.state.close(oldest);
    }
}

/// A conversation is over, so the last that it cut off goes on, or waits for whatever its speakers are in now.
pub(crate) fn resume_after(engine: &mut Engine, over: u64) {
    let Some(conversation) = engine.state.conversations.get_mut(over).filter(|own| own.is_empty()) else { return };
    let mut waiting = conversation.interrupted.take();
    engine.state.reschedule(over);
    let is_suspended =
        |number: u64| engine.state.conversations.get(number).is_some_and(|own| own.suspended_since.is_some());
    waiting.retain(|number| is_suspended(*number));
    let Some(&number) = waiting.last() else { return };
    let speeches = engine.state.conversations.get(number).into_iter().flat_map(|own| &own.speeches);
    let people: PooledVec<Option<Name>> = speeches
        .filter(|speech| speech.phase != Phase::Uncommitted)
        .flat_map(|speech| [speech.speaker.clone(), speech.query.who.clone()])
        .collect();
    let mut elsewhere = people.iter().flatten().filter_map(|who| engine.floor().conversation_of(Some(who)));
    if let Some((other, _)) = elsewhere.find(|(_, own)| own.is_going_on()) {
        return wait_behind(engine, waiting, other);
    }
    waiting.pop();
    let now = engine.state.now();
    engine.state.conversations.open(number).resume(now);
    wait_behind(engine, waiting, number);
    for who in people.iter().map(Option::as_ref) {
        if !engine.state.cast.is_removed(who) {
            join_conversation(engine, who, number, f64::MIN, &mut Vec::new());
        }
    }
    engine.state.reschedule(number);
}

/// The game can reach only the latest of the nameless speaker's conversations, so an earlier one must not wait for it.
fn leave_nameless(engine: &mut Engine, number: u64) {
    if engine.state.conversations.waits_for_finished() {
        finish_line(engine, number, None, None);
    }
    let waits_for_ever =
        |speech: &Speech, rule: &Rule| speech.query.who.is_none() && rule.menus().any(|menu| menu.timeout.is_none());
    drop_speeches(
        engine,
        number,
        &waits_for_ever,
        format_args!("withdrew its choices: another line with no speaker began"),
    );
}

/// Drops what this character is saying or offering. The conversation may go on without it.
pub(crate) fn silence(engine: &mut Engine, who: &Name, absence: Absence) {
    let is_its = |speech: &Speech, rule: &Rule| {
        let is_between_lines = rule.has_flow && !speech.is_speaking();
        (speech.speaker.as_ref() == Some(who) && !is_between_lines) || speech.query.who.as_ref() == Some(who)
    };
    // A speech that waits to resume may be in a conversation that its speaker has left.
    for number in engine.state.conversations.involving(who) {
        drop_speeches(engine, number, &is_its, format_args!("broke off: `{who}` {}", absence.describe()));
    }
}

/// Ends the talk that offers choices to a character who is gone. One that has yet to come to its menu ends there.
pub(crate) fn withdraw_offers_to(engine: &mut Engine, who: &Name) {
    let is_offer = |speech: &Speech, rule: &Rule| {
        let is_near_menu = speech.is_choosing() || (!rule.has_flow && rule.menus().next().is_some());
        is_near_menu && speech.query.from.as_ref() == Some(who)
    };
    for number in engine.state.conversations.involving(who) {
        if drop_speeches(engine, number, &is_offer, format_args!("withdrew its choices: `{who}` is gone")) {
            endings::abandon_all(engine, number);
            engine.state.reschedule(number);
        }
    }
}

/// Returns whether there were any.
fn drop_speeches(
    engine: &mut Engine,
    number: u64,
    is_meant: &dyn Fn(&Speech, &Rule) -> bool,
    because: std::fmt::Arguments<'_>,
) -> bool {
    let mut has_dropped = false;
    loop {
        let (program, now, talk) = (&engine.program, engine.state.now(), &mut engine.state.conversations);
        let is_meant =
            |speech: &Speech| speech.phase != Phase::Uncommitted && is_meant(speech, &program.rules[speech.rule]);
        let Some(speech) = talk.take(number, is_meant) else { return has_dropped };
        has_dropped = true;
        talk.notices.speech_stopped(number, &speech, Ending::CutOff, now);
        engine.notes.remark(format_args!("{} {because}", program.describe(&program.rules[speech.rule])));
        endings::abandon(engine, number, &speech);
        engine.state.reschedule(number);
    }
}

pub fn stop(engine: &mut Engine, who: NameArg<'_>) -> Result<(), Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    if let Some((number, _)) = engine.floor().conversation_of(who.as_ref()) {
        engine.state.close(number);
    }
    Ok(())
}

/// With `line`, any other line is left playing.
pub fn finished(engine: &mut Engine, who: NameArg<'_>, line: Option<&str>) -> Result<(), Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    if let Some((number, _)) = engine.floor().conversation_of(who.as_ref()) {
        engine.as_one_call(|engine| finish_line(engine, number, who.as_ref(), line));
    }
    Ok(())
}

fn finish_line(engine: &mut Engine, number: u64, who: Option<&Name>, id: Option<&str>) {
    let is_named = |speech: &Speech, id: &str| speech.line.is_some_and(|line| *engine.program.line(line).id == *id);
    let is_its_line = |speech: &Speech| {
        speech.is_speaking() && speech.speaker.as_ref() == who && id.is_none_or(|id| is_named(speech, id))
    };
    if let Some(speech) = engine.state.conversations.take(number, is_its_line) {
        endings::end_line(engine, number, speech);
    }
    engine.state.reschedule(number);
}
