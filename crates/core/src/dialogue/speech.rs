//! Carries a speech on from one step to the next, through its jumps, to its end.

use quipwright_lang::facts::Name;
use quipwright_lang::limits;
use quipwright_program::{Jump, Rule, RuleId, Step, Target};

use crate::Engine;
use crate::changes::Turn;
use crate::dialogue::lines::{continuation, start_line};
use crate::dialogue::{choices, endings, interrupt, select};
use crate::floor::AnswerMode;
use crate::happening::{Happening, tell};
use crate::plan::flow::SILENT_LOOP;
use crate::plan::turn::{self, Planned};
use crate::plan::{bindings, blockers, speakers};
use crate::resolved_query::ResolvedQuery;
use crate::response::Response;
use crate::response::Silence;
use crate::speech_state::{Phase, Speech, Thread};
use crate::state::State;
use crate::tracer::Ruling;

/// How a speech comes to its next step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cue {
    Next,
    /// It was cut off, so any `resume` line comes first.
    LeadIn,
    /// A jump has led to its rule, whose own effects come with the first step.
    Opening,
}

/// Takes a speech on to its next line, its choices, a jump or its end.
pub(crate) fn go_on(engine: &mut Engine, number: u64, mut speech: Speech, cue: Cue, happenings: &mut Vec<Happening>) {
    if engine.state.conversations.open(number).is_spinning() {
        engine.notes.fault(format_args!(
            "{} broke off: {SILENT_LOOP}",
            engine.program.describe(&engine.program.rules[speech.rule])
        ));
        return endings::abandon_all(engine, number);
    }
    let mut response = continuation(engine, number, &speech);
    let (program, data) = (&engine.program, response.data_mut());
    let rule = &program.rules[speech.rule];
    let context = engine.context(&speech.query);
    // A line that leads back in is for those whom its own rule is for.
    let is_for_asked = |resumed: &&Rule| resumed.number == rule.number || context.is_for_speaker(resumed);
    let resumed = speech.thread.resumes.filter(|_| cue == Cue::LeadIn).map(|resumed| &program.rules[resumed]);
    let lead_in = resumed.filter(is_for_asked).and_then(Rule::lead_in);
    let planned = match (speakers::missing_speaker(&context, rule, speech.next_step), lead_in) {
        (Some((step, _)), _) => Ok(Planned::Stop(step)),
        (None, Some(deck)) if blockers::with_dealer(&context, rule, |dealer| dealer.passes(deck)) => {
            engine.notes.remark(format_args!("{} did not resume: no `resume` line can play", program.describe(rule)));
            drop(context);
            return endings::abandon_all(engine, number);
        }
        (None, Some(deck)) => turn::plan_lead_in(&context, rule, deck, speech.next_step, data, &engine.notes),
        (None, None) => {
            turn::plan_turn(&context, rule, speech.next_step, speech.repeated, cue == Cue::Opening, data, &engine.notes)
        }
    };
    drop(context);
    match planned {
        Ok(Planned::Line(mut turn)) => {
            speech.is_leading_in = lead_in.is_some();
            if !speech.is_leading_in && speech.repeated.is_some() && speech.repeated == data.line {
                (turn.changes, turn.at_times, data.actions) = Default::default();
            }
            say(engine, number, speech, turn, response, cue, happenings);
        }
        Ok(Planned::Silence(_)) if lead_in.is_some() => go_on(engine, number, speech, Cue::Next, happenings),
        Ok(Planned::Silence(_)) => engine.keep_response(response),
        Ok(Planned::Stop(position)) => {
            engine.keep_response(response);
            (speech.next_step, speech.repeated) = (position, None);
            take_stop(engine, number, speech, happenings);
        }
        Err(cause) => {
            engine.notes.fault(format_args!("{} broke off: {cause}", program.describe(rule)));
            endings::abandon(engine, number, &speech);
        }
    }
}

fn say(
    engine: &mut Engine,
    number: u64,
    speech: Speech,
    turn: Turn,
    mut response: Response,
    cue: Cue,
    happenings: &mut Vec<Happening>,
) {
    let (speakers, data) = ([turn.speaker.clone()], response.data_mut());
    if data.is_silent {
        engine.keep_response(response);
        return start_line(engine, number, speech, turn);
    }
    // An interjection can have the next speaker in mid-line.
    let (now, talk) = (engine.state.now(), &mut engine.state.conversations);
    let is_in_mid_line =
        |other: &Speech| other.is_speaking() && other.speaker.is_some() && other.speaker == turn.speaker;
    if cue != Cue::Opening && talk.open(number).speeches.iter().any(is_in_mid_line) {
        let until = talk.next_line_end(number, now).unwrap_or(now);
        talk.keep(number, Speech { phase: Phase::Pausing(until), ..speech });
        return;
    }
    // Someone who has since been drawn into another conversation is not fetched back.
    let elsewhere = engine.floor().conversation_of(turn.speaker.as_ref()).map(|(other, _)| other);
    if let Some(other) = elsewhere.filter(|other| *other != number)
        && engine.floor().check(&speakers, speech.urgency, AnswerMode::FollowUp(number, speech.thread)).is_err()
    {
        let is_busy = engine.floor().obstacle(turn.speaker.as_ref(), true).is_none();
        if is_busy && speech.thread.resumes.is_some() && cue != Cue::Opening {
            engine.state.conversations.keep(number, Speech { phase: Phase::Suspended, ..speech });
            return interrupt::suspend(engine, number, other, &mut Vec::new());
        }
        let rule = &engine.program.rules[speech.rule];
        engine.notes.remark(format_args!("{} broke off: its next speaker is busy", engine.program.describe(rule)));
        return endings::abandon(engine, number, &speech);
    }
    interrupt::join_conversation(engine, turn.speaker.as_ref(), number, speech.urgency, &mut data.cut_off);
    engine.state.conversations.open(number).is_shown = true;
    start_line(engine, number, speech, turn);
    tell(engine, Happening::Line(response), happenings);
}

/// Takes the speech's next step, which is not a line that can be said.
fn take_stop(engine: &mut Engine, number: u64, mut speech: Speech, happenings: &mut Vec<Happening>) {
    let program = &engine.program;
    let rule = &program.rules[speech.rule];
    match rule.steps.get(speech.next_step) {
        Some(Step::Say(step)) => {
            let who = speakers::describe_speaker(step);
            let absence = speakers::able_speaker(&engine.context(&speech.query), step).err();
            let cause = absence.map_or("cannot take part", speakers::Absence::describe);
            engine.notes.remark(format_args!("{} broke off: {who} {cause}", program.describe(rule)));
            endings::abandon(engine, number, &speech);
        }
        Some(Step::Choices(menu)) => {
            if menu.follows_speech {
                endings::complete_speech(engine, number, &mut speech);
            }
            choices::offer(engine, number, speech, happenings);
        }
        Some(Step::Goto(jump)) => {
            let jump = jump.clone();
            endings::complete_speech(engine, number, &mut speech);
            if jump.unwinds {
                end_callers(engine, number, &mut speech.thread);
            }
            jump_to(engine, number, &speech, &jump, happenings);
        }
        Some(Step::Call(jump)) if speech.thread.depth >= limits::CALLS => {
            let (name, most) = (&jump.name, limits::CALLS);
            engine
                .notes
                .fault(format_args!("{} broke off: `{name}` is over {most} calls deep", program.describe(rule)));
            endings::abandon_all(engine, number);
        }
        Some(Step::Call(jump)) => {
            let thread = Thread { calls: speech.thread.calls.saturating_add(1), ..speech.thread.deeper() };
            let (jump, called) = (jump.clone(), Speech { thread, ..speech.clone() });
            let caller = Speech { phase: Phase::Calling, next_step: speech.next_step + 1, ..speech };
            engine.state.conversations.keep(number, caller);
            jump_to(engine, number, &called, &jump, happenings);
        }
        Some(Step::End) => {
            endings::complete_speech(engine, number, &mut speech);
            end_callers(engine, number, &mut speech.thread);
        }
        _ => endings::complete_speech(engine, number, &mut speech),
    }
}

/// Lets everyone leave a conversation but the two that it is between, and anyone whose line is still playing.
fn release_others(state: &mut State, number: u64, query: &ResolvedQuery) {
    let conversation = state.conversations.get(number);
    state.cast.release(number, |who| {
        who == query.who.as_ref() || who == query.from.as_ref() || conversation.is_some_and(|own| own.is_speaking(who))
    });
}

/// Ends all that has led to a speech by `call`.
fn end_callers(engine: &mut Engine, number: u64, thread: &mut Thread) {
    for _ in 0..std::mem::take(&mut thread.calls).min(thread.depth) {
        thread.depth -= 1;
        let is_caller = |own: &Speech| own.phase == Phase::Calling && own.thread.depth == thread.depth;
        if let Some(mut caller) = engine.state.conversations.take(number, is_caller) {
            endings::complete_speech(engine, number, &mut caller);
        }
    }
}

/// The rule that best answers an event, for the same character and with the same facts as a speech.
fn best_rule(engine: &mut Engine, speech: &Speech, on: &Name) -> Option<RuleId> {
    let query = ResolvedQuery { on: Some(on.clone()), rng: speech.query.draw_rng, ..speech.query.clone() };
    if let Some(trace) = &mut engine.trace {
        trace.add(&engine.program, &engine.state, &query, Some(AnswerMode::Forced));
    }
    let (program, context) = (&engine.program, engine.context(&query));
    let mut confirm = |rule, bound| select::confirm(&context, &program.rules[rule], bound, &engine.notes);
    let hits = select::search_apart(&program.index, [on].into_iter(), &context, &mut confirm);
    let draw = |rule: RuleId| query.rng.of(program.rules[rule].id.stable_hash()).0;
    let answering = hits.iter().filter(|(rule, _)| !program.rules[*rule].on.is_empty());
    let best = answering.max_by_key(|(rule, rank)| (*rank, draw(*rule))).map(|(rule, _)| *rule);
    if let Some(trace) = &mut engine.trace {
        trace.decide(best.map_or(Ruling::Silent(Silence::NoMatch), Ruling::Won));
    }
    best
}

/// Starts another speech on the same query. A rule that is jumped to plays whatever its conditions and limits.
fn jump_to(engine: &mut Engine, number: u64, from: &Speech, jump: &Jump, happenings: &mut Vec<Happening>) {
    let mut speech =
        Speech { urgency: from.urgency, ..Speech::new(from.rule, from.score, from.query.clone(), from.thread) };
    speech.query.draw_rng.advance();
    let rule = match jump.to {
        Target::Rule(rule) => &engine.program.rules[rule],
        Target::Best if let Some(rule) = best_rule(engine, &speech, &jump.name) => &engine.program.rules[rule],
        Target::Best => {
            let rule = engine.program.describe(&engine.program.rules[from.rule]);
            return engine.notes.remark(format_args!("{rule} went to `{}`, and no rule fits that now", jump.name));
        }
        Target::Label(position) => {
            // The rule's own effects are left to the speech that made the call.
            (speech.next_step, speech.is_heard_out, speech.phase) =
                (position, true, Phase::Pausing(engine.state.now()));
            engine.state.conversations.keep(number, speech);
            return;
        }
    };
    if let Some(jumps) = &mut engine.jumps {
        jumps.push(rule.number);
    }
    if let Some(who) = engine.program.own_speaker(rule) {
        speech.query.who = Some(who.clone());
    }
    let bound = bindings::bound_query(&engine.context(&speech.query), rule);
    speech.query = bound.unwrap_or(speech.query);
    (speech.rule, speech.score, speech.thread) = (rule.number, rule.base_score(), speech.thread.entering(rule));
    speech.urgency = speech.urgency.max(rule.urgency);
    if jump.releases {
        release_others(&mut engine.state, number, &speech.query);
    }
    if speech.query.who != from.query.who {
        let (who, mode) = ([speech.query.who.clone()], AnswerMode::FollowUp(number, speech.thread));
        if let Err(silence) = engine.floor().check(&who, speech.urgency, mode) {
            engine.notes.remark(format_args!("{} did not start: {silence}", engine.program.describe(rule)));
            return endings::abandon(engine, number, &speech);
        }
    }
    go_on(engine, number, speech, Cue::Opening, happenings);
}
