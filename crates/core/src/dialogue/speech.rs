//! Carries a speech from its first line to its end.

use quipwright_lang::facts::Name;

use crate::changes::Turn;
use crate::conversations::{FollowUps, Phase, Speech};
use crate::dialogue::{choices, endings, interrupt};
use crate::floor::AnswerMode;
use crate::happening::Happening;
use crate::plan::{blockers, speakers, turn};
use crate::resolved_query::ResolvedQuery;
use crate::response::{Continuation, ResponseData};
use crate::{Engine, commit};

/// Commits the first turn of an answer. `speakers` is empty if it needs no floor.
pub(crate) fn open(
    engine: &mut Engine,
    query: ResolvedQuery,
    turn: Turn,
    speakers: &[Option<Name>],
    mode: AnswerMode,
    data: &mut ResponseData,
) {
    let rule = &engine.program.rules[data.rule];
    let urgency = if mode == AnswerMode::Forced { f64::MAX } else { rule.urgency };
    let mut speech = Speech {
        rule: data.rule,
        score: data.score,
        query,
        urgency,
        phase: Phase::Suspended,
        next_step: 0,
        line: None,
        speaker: None,
        is_leading_in: false,
        is_heard_out: false,
        after_line: FollowUps::new(),
        after_speech: FollowUps::new(),
    };
    // Most speeches never look at the query's facts again.
    if !rule.outlasts_query() && engine.events.is_none() {
        speech.query.facts.clear();
    }
    let number =
        if let AnswerMode::FollowUp(number) = mode { number } else { engine.state.conversations.next_number() };
    engine.state.conversations.mark_started(number);
    for who in speakers {
        interrupt::join_conversation(engine, who.as_ref(), number, urgency, &mut data.cut_off);
    }
    start_line(engine, number, speech, turn);
    engine.state.reschedule(number);
}

fn start_line(engine: &mut Engine, number: u64, mut speech: Speech, mut turn: Turn) {
    commit::apply(&engine.program, &mut engine.state, &turn.changes);
    engine.state.decks.record(&engine.program, speech.rule, &turn.picks);
    let earlier = follow_ups_in(engine, number);
    endings::commit_custom_effects(engine, number, &speech, &mut turn.changes, turn.duration.unwrap_or(0));
    endings::schedule(engine, number, std::mem::take(&mut turn.at_times));
    speech.after_speech.append(&mut turn.after_speech);
    speech.after_line = std::mem::take(&mut turn.after_line);
    (speech.speaker, speech.next_step, speech.query.draw_rng) = (turn.speaker.take(), turn.next_step, turn.rng);
    speech.line = turn.picks.last().map(|(line, _)| *line);
    let Some(duration) = turn.duration else { return endings::end_line(engine, number, speech) };
    speech.phase =
        Phase::Speaking((!engine.state.conversations.waits_for_finished()).then(|| engine.state.after(duration)));
    engine.state.conversations.start_line(number, speech);
    hold_for_finished(engine, number, earlier);
}

/// How many follow-ups a conversation has so far, to be passed to [`hold_for_finished`].
pub fn follow_ups_in(engine: &Engine, number: u64) -> Option<usize> {
    let count = || engine.state.conversations.get(number).map_or(0, |own| own.follow_ups().len());
    engine.state.conversations.waits_for_finished().then(count)
}

/// If the latest line lasts until the game calls `finished`, times the extension's follow-ups to it from that call.
pub fn hold_for_finished(engine: &mut Engine, number: u64, earlier: Option<usize>) {
    if let Some(first) = earlier {
        engine.state.conversations.hold_follow_ups(number, first, engine.state.now());
    }
}

/// Starts the next step that has a line, or else ends the speech. With `leads_in`, the rule's
/// `resume` line comes first.
pub(crate) fn continue_speech(
    engine: &mut Engine,
    number: u64,
    mut speech: Speech,
    leads_in: bool,
    happenings: &mut Vec<Happening>,
) {
    let mut response = engine.blank_response(speech.rule, speech.score);
    let data = response.data_mut();
    data.continues = Some(Continuation { asked: speech.query.who.clone() });
    let program = &engine.program;
    let rule = &program.rules[speech.rule];
    let context = engine.context(&speech.query);
    let lead_in = if leads_in { rule.lead_in() } else { None };
    let missing = speakers::missing_speaker(&context, rule, speech.next_step);
    let planned = match (missing, lead_in) {
        (Some(step), _) => {
            let who = speakers::describe_speaker(&rule.steps[step]);
            return engine.notes.remark(format_args!("{} broke off: {who} cannot take part", program.describe(rule)));
        }
        (None, Some(deck)) if blockers::with_dealer(&context, rule, |dealer| dealer.passes(deck)) => {
            return engine
                .notes
                .remark(format_args!("{} did not resume: no `resume` line can play", program.describe(rule)));
        }
        (None, Some(deck)) => turn::plan_lead_in(&context, rule, deck, speech.next_step, data, &engine.notes),
        (None, None) => turn::plan_turn(&context, rule, speech.next_step, None, false, data, &engine.notes),
    };
    drop(context);
    match planned {
        Ok(Some(turn)) => {
            // Someone who has since been drawn into another conversation is not fetched back.
            let speakers = [turn.speaker.clone()];
            let is_elsewhere =
                engine.floor().conversation_of(turn.speaker.as_ref()).is_some_and(|(other, _)| other != number);
            if is_elsewhere && engine.floor().check(&speakers, speech.urgency, AnswerMode::FollowUp(number)).is_err() {
                return engine
                    .notes
                    .remark(format_args!("{} broke off: its next speaker is busy", program.describe(rule)));
            }
            interrupt::join_conversation(engine, turn.speaker.as_ref(), number, speech.urgency, &mut data.cut_off);
            speech.is_leading_in = lead_in.is_some();
            start_line(engine, number, speech, turn);
            happenings.push(Happening::Line(response));
        }
        Ok(None) if lead_in.is_some() => continue_speech(engine, number, speech, false, happenings),
        Ok(None) => {
            engine.keep_response(response);
            endings::complete_speech(engine, number, &mut speech);
            choices::offer(engine, number, speech, happenings);
        }
        Err(cause) => engine.notes.fault(format_args!("{} broke off: {cause}", program.describe(rule))),
    }
}

/// Picks up the speech that was cut off last, or has it wait for whatever its speaker is in now.
pub(crate) fn resume(engine: &mut Engine, number: u64, happenings: &mut Vec<Happening>) {
    let Some(speech) = engine.state.conversations.take(number, |_| true) else { return };
    let elsewhere = engine
        .floor()
        .conversation_of(speech.speaker.as_ref())
        .filter(|(other, talk)| *other != number && !talk.is_over());
    match elsewhere.map(|(other, _)| other) {
        Some(other) => engine.state.conversations.keep(other, speech),
        None => continue_speech(engine, number, speech, true, happenings),
    }
}
