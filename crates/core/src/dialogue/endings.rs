//! Ends lines and speeches, and commits and schedules what waits for that.

use quipwright_lang::facts::Nanos;
use quipwright_program::Step;

use crate::changes::{Changes, Scope};
use crate::notices::Ending;
use crate::plan::effects;
use crate::speech_state::{FollowUps, Origin, PendingFollowUp, Phase, Speech, Thread};
use crate::{Engine, commit};

#[inline]
pub(crate) fn commit_custom_effects(
    engine: &mut Engine,
    number: u64,
    speech: &Speech,
    changes: &mut Changes,
    lasts: Nanos,
) {
    if let Some(extension) = engine.events {
        extension.line_committed(engine, number, speech, changes, lasts);
    }
}

/// Each one's `due` is a delay from now. Those that a writer asked for go on with `thread`.
#[inline]
pub(crate) fn schedule(engine: &mut Engine, number: u64, follow_ups: FollowUps, thread: Thread) {
    for pending in follow_ups {
        let due = engine.state.after(pending.due);
        let thread = if pending.origin == Origin::Then { Thread { calls: 0, ..thread } } else { pending.thread };
        engine.state.conversations.add_follow_up(number, PendingFollowUp { due, thread, ..pending });
    }
}

/// Makes the changes that `commit: at_end` put off.
pub(crate) fn commit_late(engine: &mut Engine, number: u64, speech: &mut Speech, scope: Scope) {
    let program = &engine.program;
    let rule = &program.rules[speech.rule];
    let (mut rng, mut changes) = (speech.query.draw_rng, Changes::default());
    let speaker = speech.speaker.as_ref();
    let planned = effects::plan_changes(
        &engine.context(&speech.query),
        rule,
        scope,
        speaker,
        &mut rng,
        &mut changes,
        &engine.notes,
    );
    match planned {
        Ok(()) => {
            commit::apply(&engine.program, &mut engine.state, &changes);
            commit_custom_effects(engine, number, speech, &mut changes, 0);
        }
        Err(cause) => engine.notes.fault(format_args!("{} remembered nothing: {cause}", program.describe(rule))),
    }
    speech.query.draw_rng = rng;
}

pub(crate) fn end_line(engine: &mut Engine, number: u64, mut speech: Speech) {
    let now = engine.state.now();
    engine.state.conversations.notices.speech_stopped(number, &speech, Ending::Finished, now);
    if let (Phase::Speaking(None), Some(extension)) = (speech.phase, engine.events) {
        extension.line_finished(engine, speech.speaker.as_ref());
    }
    let (program, line) = (&engine.program, speech.line);
    let rule = &program.rules[speech.rule];
    let pause = line.map_or(0, |line| program.line(line).options().pause);
    let awaits_answer = rule.has_flow && step_of_line(engine, &speech).is_some_and(|(_, awaits_answer)| awaits_answer);
    let (next, commits_at_end) = (rule.steps.get(speech.next_step), rule.commits_at_end);
    let (has_more, is_before_own_menu) = (next.is_some(), next.is_some_and(Step::is_own_menu));
    // A choice has been committed when it was taken.
    if commits_at_end && line.is_none_or(|line| rule.menu_of(line.deck).is_none()) {
        commit_late(engine, number, &mut speech, Scope { is_rule: false, line });
    }
    let thread = if awaits_answer { speech.thread.deeper() } else { speech.thread };
    schedule(engine, number, speech.after_line.take(), thread);
    if (!has_more || is_before_own_menu) && !awaits_answer {
        complete_speech(engine, number, &mut speech);
    }
    if has_more || pause > 0 || awaits_answer {
        speech.phase = if awaits_answer { Phase::Calling } else { Phase::Pausing(engine.state.after(pause)) };
        let conversation = engine.state.conversations.keep(number, speech);
        if pause > 0 {
            conversation.note_progress();
        }
    } else if commits_at_end {
        commit_if_over(engine, number);
    }
}

/// The position of the step that a speech's latest line is of, and whether it awaits an answer. A choice and a line that
/// leads back in are of none.
pub(crate) fn step_of_line(engine: &Engine, speech: &Speech) -> Option<(usize, bool)> {
    let position = speech.next_step.checked_sub(1).filter(|_| !speech.is_leading_in)?;
    let step = engine.program.rules[speech.rule].steps.get(position)?.as_say()?;
    engine.program.leads_to(step.deck, speech.line?.deck).then_some((position, step.awaits_answer))
}

/// The rule's own follow-ups start to count, and what it has put off waits for the rest of the conversation.
#[inline]
pub(crate) fn complete_speech(engine: &mut Engine, number: u64, speech: &mut Speech) {
    if std::mem::replace(&mut speech.is_heard_out, true) {
        return;
    }
    schedule(engine, number, speech.after_speech.take(), speech.thread);
    if engine.program.rules[speech.rule].on_leaving.is_some() {
        remember_on_leaving(engine, speech);
    }
    let rule = &engine.program.rules[speech.rule];
    if rule.commits_when_heard {
        commit_late(engine, number, speech, Scope { is_rule: true, line: None });
    } else if rule.commits_at_end {
        // A conversation that comes round to a rule again has heard it out the first time.
        let is_earlier = |own: &Speech| own.phase == Phase::Uncommitted && own.rule == speech.rule;
        if let Some(mut earlier) = engine.state.conversations.take(number, is_earlier) {
            commit_late(engine, number, &mut earlier, Scope { is_rule: true, line: None });
        }
        engine.state.conversations.keep(number, Speech { phase: Phase::Uncommitted, ..speech.clone() });
    }
}

fn remember_on_leaving(engine: &mut Engine, speech: &Speech) {
    let (rule, mut changes) = (&engine.program.rules[speech.rule], Changes::default());
    let context = engine.context(&speech.query);
    for effect in rule.on_leaving.iter().flat_map(|effects| effects.remember.iter()) {
        if let Err(cause) = context.plan_effect(effect, changes.writes.edit()) {
            let rule = engine.program.describe(rule);
            return engine
                .notes
                .fault(format_args!("{rule} remembered nothing on leaving: `{effect}` failed: {cause}"));
        }
    }
    drop(context);
    commit::apply(&engine.program, &mut engine.state, &changes);
}

/// Commits the rules that have nothing left to wait for.
pub(crate) fn commit_if_over(engine: &mut Engine, number: u64) {
    while let Some(conversation) = engine.state.conversations.get_mut(number)
        && let Some(position) = conversation.done_waiting()
        && conversation.speeches[position].phase == Phase::Uncommitted
    {
        let mut speech = conversation.take_speech(position);
        commit_late(engine, number, &mut speech, Scope { is_rule: true, line: None });
    }
}

/// A speech has broken off, so what led to it has not been heard out. Whatever called it goes on.
pub(crate) fn abandon(engine: &mut Engine, number: u64, speech: &Speech) {
    let led_to_it = |own: &Speech| own.phase == Phase::Uncommitted && own.thread.depth >= speech.thread.depth;
    while engine.state.conversations.take(number, led_to_it).is_some() {}
}

/// The same, and whatever called it ends too.
pub(crate) fn abandon_all(engine: &mut Engine, number: u64) {
    while engine.state.conversations.take(number, |own| !own.is_playing()).is_some() {}
}
