//! Ends lines and speeches, and commits and schedules what waits for that.

use quipwright_lang::facts::Nanos;

use crate::changes::{Changes, Scope};
use crate::conversations::{FollowUps, PendingFollowUp, Phase, Speech};
use crate::plan::effects;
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

/// Each one's `due` is a delay from now.
#[inline]
pub(crate) fn schedule(engine: &mut Engine, number: u64, follow_ups: FollowUps) {
    for pending in follow_ups {
        let due = engine.state.after(pending.due);
        engine.state.conversations.add_follow_up(number, PendingFollowUp { due, ..pending });
    }
}

/// Makes the changes that `commit: at_end` put off.
pub(crate) fn commit_late(engine: &mut Engine, number: u64, speech: &mut Speech, scope: Scope) {
    let program = &engine.program;
    let rule = &program.rules[speech.rule];
    if !rule.commits_at_end {
        return;
    }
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
    if let (Phase::Speaking(None), Some(extension)) = (speech.phase, engine.events) {
        extension.line_finished(engine, speech.speaker.as_ref());
    }
    let scope = Scope { is_rule: false, line: speech.line };
    commit_late(engine, number, &mut speech, scope);
    schedule(engine, number, std::mem::take(&mut speech.after_line));
    let program = &engine.program;
    let rule = &program.rules[speech.rule];
    let pause = speech.line.map_or(0, |line| program.line(line).options().pause);
    let (is_last, has_choices) = (speech.next_step >= rule.steps.len(), rule.choices.is_some());
    if is_last {
        complete_speech(engine, number, &mut speech);
    }
    if !is_last || has_choices || pause > 0 {
        speech.phase = Phase::Pausing(engine.state.after(pause));
        engine.state.conversations.keep(number, speech);
    }
}

pub(crate) fn complete_speech(engine: &mut Engine, number: u64, speech: &mut Speech) {
    if !std::mem::replace(&mut speech.is_heard_out, true) {
        commit_late(engine, number, speech, Scope { is_rule: true, line: None });
        schedule(engine, number, std::mem::take(&mut speech.after_speech));
    }
}
