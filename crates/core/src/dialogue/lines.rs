//! Starts a line that has been planned: it commits the line, and gives its speaker the floor.

use quipwright_lang::facts::Name;

use crate::changes::Turn;
use crate::dialogue::{endings, interrupt};
use crate::floor::AnswerMode;
use crate::resolved_query::ResolvedQuery;
use crate::response::{Continuation, Response, ResponseData};
use crate::speech_state::{Phase, Speech};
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
    let mut speech = Speech::new(data.rule, data.score, query, mode.thread().entering(rule));
    if let AnswerMode::Forced = mode {
        speech.urgency = f64::MAX;
    }
    // Most speeches never look at the query's facts again.
    if !rule.outlasts_query() && engine.events.is_none() && !turn.varies {
        speech.query.facts.clear();
    }
    let number = mode.conversation().unwrap_or_else(|| engine.state.conversations.next_number());
    engine.state.conversations.mark_started(number);
    for who in speakers {
        interrupt::join_conversation(engine, who.as_ref(), number, speech.urgency, &mut data.cut_off);
    }
    start_line(engine, number, speech, turn);
    if let Some(conversation) = engine.state.conversations.get_mut(number) {
        // The game is told of the end of each conversation whose number it has had.
        conversation.is_shown |= mode.conversation().is_none();
        data.conversation = if conversation.is_shown { number } else { 0 };
    }
    engine.state.reschedule(number);
}

pub(crate) fn start_line(engine: &mut Engine, number: u64, mut speech: Speech, mut turn: Turn) {
    speech.repeated = speech.repeated.filter(|_| speech.is_leading_in);
    speech.facts_before.clear();
    if turn.varies {
        speech.facts_before.extend(turn.changes.writes.iter().map(|write| engine.state.undoing(write)));
    }
    commit::apply(&engine.program, &mut engine.state, &turn.changes);
    engine.state.decks.record(&engine.program, speech.rule, &turn.picks);
    let earlier = follow_ups_in(engine, number);
    endings::commit_custom_effects(engine, number, &speech, &mut turn.changes, turn.duration.unwrap_or(0));
    endings::schedule(engine, number, turn.at_times.take(), speech.thread);
    speech.after_speech.append(&mut turn.after_speech);
    speech.after_line = turn.after_line.take();
    (speech.speaker, speech.next_step, speech.query.draw_rng) = (turn.speaker.take(), turn.next_step, turn.rng);
    (speech.line, speech.line_began) = (turn.picks.last().map(|(line, _)| *line), engine.state.now());
    let Some(duration) = turn.duration else {
        speech.phase = Phase::Pausing(engine.state.now());
        return endings::end_line(engine, number, speech);
    };
    let awaits_game = turn.awaits_game || engine.state.conversations.waits_for_finished();
    speech.phase = Phase::Speaking((!awaits_game).then(|| engine.state.after(duration)));
    let urgency = speech.urgency;
    let conversation = engine.state.conversations.keep(number, speech);
    (conversation.urgency, conversation.is_shown) = (urgency, true);
    if duration > 0 || turn.awaits_game {
        conversation.note_progress();
    }
    hold_for_finished(engine, number, earlier);
}

/// How many follow-ups a conversation has so far, to be passed to [`hold_for_finished`].
pub fn follow_ups_in(engine: &Engine, number: u64) -> Option<usize> {
    let count = || engine.state.conversations.get(number).map_or(0, |own| own.follow_ups.len());
    engine.state.conversations.waits_for_finished().then(count)
}

/// If the latest line lasts until the game calls `finished`, times the extension's follow-ups to it from that call.
pub fn hold_for_finished(engine: &mut Engine, number: u64, earlier: Option<usize>) {
    if let Some(first) = earlier {
        engine.state.conversations.hold_follow_ups(number, first, engine.state.now());
    }
}

/// A response for a later part of a speech.
pub(crate) fn continuation(engine: &mut Engine, number: u64, speech: &Speech) -> Response {
    let mut response = engine.blank_response(speech.rule, speech.score);
    let data = response.data_mut();
    (data.continues, data.conversation) = (Some(Continuation { asked: speech.query.who.clone() }), number);
    response
}
