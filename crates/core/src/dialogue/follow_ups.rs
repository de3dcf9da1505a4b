//! Asks a follow-up when it falls due, on the facts of that moment.

use std::cmp::Reverse;

use quipwright_lang::facts::{Name, Nanos, SECOND, to_seconds};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_matcher::Rank;
use quipwright_program::RngKey;

use crate::Engine;
use crate::conversation::DueFollowUp;
use crate::dialogue::{endings, interrupt, respond, select};
use crate::floor::AnswerMode;
use crate::happening::{Happening, tell};
use crate::notes::describe_cycle;
use crate::query::resolve::LazyQuery;
use crate::response::{Response, Silence};
use crate::speech_state::{Addressee, Origin, PendingFollowUp};

const PATIENCE_OF_THEN: Nanos = 30 * SECOND;
const MOST_WAITING: usize = 64;

/// What came of asking a follow-up.
#[derive(PartialEq)]
enum FollowUpOutcome {
    Answered,
    /// Whoever would answer is still speaking in this conversation.
    Deferred,
    Unanswered(Silence),
}

/// Serves the follow-up that is due first. Returns whether there was one.
pub(crate) fn follow_up(engine: &mut Engine, number: u64, happenings: &mut Vec<Happening>) -> bool {
    let now = engine.state.now();
    match engine.state.conversations.take_due_follow_up(number, now) {
        None => return false,
        Some(DueFollowUp::Waiting) => drop_overflow(engine, number),
        Some(DueFollowUp::ReplyWaiting(reply)) => {
            // Deadlines are checked before conversations, so this one has to outlast the line.
            let longest = engine.state.after(patience_of(engine, &reply).unwrap_or(0));
            let turn = match engine.state.conversations.next_line_end(number, now) {
                Some(end) if !engine.state.conversations.waits_for_finished() => end,
                _ => longest,
            };
            if let Some(extension) = engine.events {
                extension.follow_up_delayed(engine, &reply, turn.saturating_add(1).min(Nanos::MAX - 1));
            }
        }
        Some(DueFollowUp::Ready { pending, queued_for, backlog }) => {
            // With no extension, only a cycle can keep a queue growing, and that is stopped as a fault.
            if let Some(extension) = engine.events
                && is_stale(engine, &pending, queued_for, backlog)
            {
                extension.follow_up_dropped(engine, &pending);
                let (on, late) = (&pending.on, to_seconds(now - pending.due));
                engine.notes.remark(format_args!("the reply `{on}` was dropped: it had waited {late}s behind others"));
            } else {
                engine.state.conversations.open(number).is_being_asked = true;
                serve_follow_up(engine, number, pending, happenings);
                engine.state.conversations.open(number).is_being_asked = false;
            }
        }
    }
    true
}

/// Feelings can go on adding follow-ups behind a menu that stays open, so the oldest has to go at some point.
fn drop_overflow(engine: &mut Engine, number: u64) {
    let Some(extension) = engine.events else { return };
    let now = engine.state.now();
    let waiting = &mut engine.state.conversations.open(number).follow_ups;
    if waiting.len() <= MOST_WAITING {
        return;
    }
    let is_old = |pending: &PendingFollowUp| now.saturating_sub(pending.due) > PATIENCE_OF_THEN;
    let Some(oldest) = waiting.iter().position(|pending| pending.is_waiting && is_old(pending)) else { return };
    let pending = waiting.edit().remove(oldest);
    extension.follow_up_dropped(engine, &pending);
    engine.notes.remark(format_args!("the reply `{}` was dropped: over {MOST_WAITING} were waiting", pending.on));
}

fn serve_follow_up(engine: &mut Engine, number: u64, pending: PendingFollowUp, happenings: &mut Vec<Happening>) {
    let most = limits::FOLLOW_UPS.max(limits::FOLLOW_UPS_EACH * engine.state.cast.size());
    let label = match pending.origin {
        Origin::Action(rule) => &engine.program.rules[rule].id,
        _ => &pending.on,
    };
    let now = engine.state.now();
    if let Err(trail) = engine.state.conversations.open(number).count_follow_up(now, most, label) {
        endings::abandon_all(engine, number);
        return engine.notes.fault(format_args!(
            "a conversation was stopped at `{}`: it had over {most} follow-ups at once, so these may set each other off for ever: {}",
            pending.on,
            describe_cycle(&trail)
        ));
    }
    let outcome = match (pending.origin, engine.events) {
        (Origin::Action(rule), Some(extension)) => extension
            .perform(engine, number, &pending, rule, happenings)
            .map_or_else(FollowUpOutcome::Unanswered, |()| FollowUpOutcome::Answered),
        _ => ask(engine, number, &pending, happenings),
    };
    match outcome {
        FollowUpOutcome::Answered => {}
        FollowUpOutcome::Deferred => {
            engine.state.conversations.add_follow_up(number, PendingFollowUp { is_waiting: true, ..pending })
        }
        FollowUpOutcome::Unanswered(Silence::Busy) if let Some(other) = worth_waiting_for(engine, number, &pending) => {
            engine.state.conversations.add_follow_up(number, pending);
            interrupt::suspend(engine, number, other, &mut Vec::new());
        }
        FollowUpOutcome::Unanswered(silence) => {
            let addressee = match &pending.to {
                Addressee::One(who) => who.as_ref().map_or("self", Name::as_str),
                Addressee::Anyone => "anyone",
                Addressee::Everyone => "everyone",
            };
            let is_unheard = silence == Silence::OutOfEarshot && !matches!(pending.to, Addressee::One(_));
            let why: &dyn std::fmt::Display = if is_unheard { &"nobody is in earshot" } else { &silence };
            engine.notes.remark(format_args!("the follow-up `{}` to {addressee} got no answer: {why}", pending.on));
        }
    }
}

/// The other conversation that keeps a follow-up from being answered, if its own is one that resumes.
fn worth_waiting_for(engine: &Engine, number: u64, pending: &PendingFollowUp) -> Option<u64> {
    pending.thread.resumes.filter(|_| !pending.may_overlap)?;
    let is_in_the_way = |who: &&Name| engine.floor().urgency_to_beat(Some(who)).is_some();
    let who = match &pending.to {
        Addressee::One(who) => who.clone(),
        _ => engine.state.cast.listeners(pending.issuer.as_ref()).iter().find(is_in_the_way).cloned(),
    };
    let (other, _) = engine.floor().conversation_of(Some(who.as_ref().filter(is_in_the_way)?))?;
    (other != number).then_some(other)
}

/// Whether a reply has stood in line for so long that it would no longer make sense. Waiting for one long line
/// does not count. What a writer has asked for with `then` is only dropped from a queue that has got out of hand.
fn is_stale(engine: &Engine, pending: &PendingFollowUp, queued_for: Nanos, backlog: usize) -> bool {
    const ORDINARY_BACKLOG: usize = 8;
    if queued_for == 0 {
        return false;
    }
    match pending.origin {
        Origin::Then => queued_for > PATIENCE_OF_THEN && backlog > ORDINARY_BACKLOG,
        _ => patience_of(engine, pending).is_some_and(|patience| queued_for > patience),
    }
}

fn patience_of(engine: &Engine, reply: &PendingFollowUp) -> Option<Nanos> {
    engine.events?.patience(engine, reply)
}

fn ask(
    engine: &mut Engine,
    number: u64,
    pending: &PendingFollowUp,
    happenings: &mut Vec<Happening>,
) -> FollowUpOutcome {
    let (cast, issuer) = (&engine.state.cast, pending.issuer.as_ref());
    let mut candidates = match &pending.to {
        Addressee::One(who) if !cast.can_hear(who.as_ref(), issuer) => {
            return FollowUpOutcome::Unanswered(Silence::OutOfEarshot);
        }
        Addressee::One(who) => PooledVec::from([who.clone()]),
        _ => cast.listeners(issuer).into_iter().map(Some).collect(),
    };
    let rng = engine.state.rng;
    engine.state.rng.advance();
    if candidates.is_empty() {
        return FollowUpOutcome::Unanswered(Silence::OutOfEarshot);
    }
    if pending.to == Addressee::Anyone {
        candidates = best_first(engine, number, candidates, pending, rng);
    }
    let mut outcome = FollowUpOutcome::Unanswered(Silence::NoMatch);
    for who in candidates {
        match answer_pending(engine, number, pending, who.as_ref(), rng) {
            Ok(response) => {
                tell(engine, Happening::Line(response), happenings);
                outcome = FollowUpOutcome::Answered;
            }
            Err(Silence::Busy) if pending.to != Addressee::Everyone && is_speaking_in(engine, number, who.as_ref()) => {
                return FollowUpOutcome::Deferred;
            }
            Err(_) if outcome == FollowUpOutcome::Answered => {}
            Err(silence) => outcome = FollowUpOutcome::Unanswered(silence),
        }
        if outcome == FollowUpOutcome::Answered && pending.to != Addressee::Everyone {
            break;
        }
    }
    outcome
}

/// An event from the extension that has no line of its own takes a line for its kind.
pub fn answer_pending(
    engine: &mut Engine,
    number: u64,
    pending: &PendingFollowUp,
    who: Option<&Name>,
    rng: RngKey,
) -> Result<Response, Silence> {
    let mut answer = respond::answer(
        engine,
        LazyQuery::resolved(pending.query_for(who.cloned(), rng)),
        AnswerMode::FollowUp(number, pending.thread),
    );
    for on in pending.on.with_kinds().skip(1) {
        if pending.origin != Origin::Then && matches!(answer, Err(Silence::NoMatch)) {
            let query = PendingFollowUp { on: on.clone(), ..pending.clone() }.query_for(who.cloned(), rng);
            answer = respond::answer(engine, LazyQuery::resolved(query), AnswerMode::FollowUp(number, pending.thread));
        }
    }
    answer
}

fn is_speaking_in(engine: &Engine, number: u64, who: Option<&Name>) -> bool {
    engine.state.conversations.get(number).is_some_and(|conversation| conversation.is_speaking(who))
}

/// Those who have an answer, by its rank, with ties drawn. Nothing is used up by the losers.
fn best_first(
    engine: &mut Engine,
    number: u64,
    candidates: PooledVec<Option<Name>>,
    pending: &PendingFollowUp,
    rng: RngKey,
) -> PooledVec<Option<Name>> {
    let mut ranked = PooledVec::new();
    for (order, who) in (0..).zip(candidates) {
        let lazy = LazyQuery::resolved(pending.query_for(who.clone(), rng));
        respond::note_for_trace(engine, &lazy, AnswerMode::FollowUp(number, pending.thread));
        if let (Ok(()), Some((_, rank))) = (select::select(engine, &lazy, false, &[]), engine.found.hits.first()) {
            ranked.push(Answerer { rank: *rank, order, who });
        }
    }
    let best_first = |answerer: &Answerer| (Reverse(answerer.rank), answerer.order);
    ranked.sort_unstable_by_key(best_first);
    // Only those who tie take part in a draw, so that a bystander changes nothing.
    for tied in ranked.chunk_by_mut(|one, other| one.rank == other.rank) {
        for (position, answerer) in (0..).zip(tied.iter_mut()) {
            answerer.order = rng.of(position).0;
        }
        tied.sort_unstable_by_key(best_first);
    }
    ranked.into_iter().map(|answerer| answerer.who).collect()
}

/// Someone who has an answer to a follow-up for anyone.
struct Answerer {
    rank: Rank,
    /// Among those of one rank, the lowest goes first.
    order: u64,
    who: Option<Name>,
}
