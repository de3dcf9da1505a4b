//! Asks a follow-up when it falls due, on the facts of that moment.

use std::cmp::Reverse;

use quipwright_lang::facts::{Name, Nanos, SECOND, to_seconds};
use quipwright_lang::limits;
use quipwright_program::RngKey;

use super::floor::AnswerMode;
use crate::Engine;
use crate::conversations::{Addressee, DueFollowUp, Origin, PendingFollowUp};
use crate::happening::Happening;
use crate::notes::describe_cycle;
use crate::query::resolve::LazyQuery;
use crate::response::{Response, Silence};

/// What came of asking a follow-up.
#[derive(PartialEq)]
enum FollowUpOutcome {
    Answered,
    /// Whoever would answer is still speaking in this conversation.
    Deferred,
    Unanswered(Silence),
}

impl Engine {
    /// Serves the follow-up that is due first. Returns whether there was one.
    pub(crate) fn follow_up(&mut self, number: u64, happenings: &mut Vec<Happening>) -> bool {
        let now = self.state.now();
        match self.state.conversations.take_due_follow_up(number, now) {
            None => return false,
            Some(DueFollowUp::Waiting) => {}
            Some(DueFollowUp::ReplyWaiting(reply)) => {
                // Deadlines are checked before conversations, so this one has to outlast the line.
                let longest = self.state.after(self.patience_of(&reply).unwrap_or(0));
                let turn = match self.state.conversations.next_line_end(number, now) {
                    Some(end) if !self.state.conversations.waits_for_finished() => end,
                    _ => longest,
                };
                if let Some(extension) = self.events {
                    extension.follow_up_delayed(self, &reply, turn.saturating_add(1).min(Nanos::MAX - 1));
                }
            }
            Some(DueFollowUp::Ready { pending, queued_for, backlog }) => {
                // With no extension, only a cycle can keep a queue growing, and that is stopped as a fault.
                if let Some(extension) = self.events
                    && self.is_stale(&pending, queued_for, backlog)
                {
                    extension.follow_up_dropped(self, &pending);
                    let (on, late) = (&pending.on, to_seconds(now - pending.due));
                    self.notes
                        .remark(format_args!("the reply `{on}` was dropped: it had waited {late}s behind others"));
                } else {
                    self.serve_follow_up(number, pending, happenings);
                }
            }
        }
        true
    }

    fn serve_follow_up(&mut self, number: u64, pending: PendingFollowUp, happenings: &mut Vec<Happening>) {
        let most = limits::FOLLOW_UPS.max(limits::FOLLOW_UPS_EACH * self.state.cast.members().len());
        let label = match pending.origin {
            Origin::Action(rule) => &self.program.rules[rule].id,
            _ => &pending.on,
        };
        if let Err(trail) = self.state.conversations.count_follow_up(number, self.state.now(), most, label) {
            return self.notes.fault(format_args!(
                "a conversation was stopped at `{}`: it had over {most} follow-ups at once, so these may set each other off for ever: {}",
                pending.on,
                describe_cycle(&trail)
            ));
        }
        let outcome = match (pending.origin, self.events) {
            (Origin::Action(rule), Some(extension)) => extension
                .perform(self, number, &pending, rule, happenings)
                .map_or_else(FollowUpOutcome::Unanswered, |()| FollowUpOutcome::Answered),
            _ => self.ask(number, &pending, happenings),
        };
        match outcome {
            FollowUpOutcome::Answered => {}
            FollowUpOutcome::Deferred => self.state.conversations.defer_follow_up(number, pending),
            FollowUpOutcome::Unanswered(silence) => {
                let addressee = match &pending.to {
                    Addressee::One(who) => who.as_ref().map_or("self", Name::as_str),
                    Addressee::Anyone => "anyone",
                    Addressee::Everyone => "everyone",
                };
                self.notes
                    .remark(format_args!("the follow-up `{}` to {addressee} got no answer: {silence}", pending.on));
            }
        }
    }

    /// Whether a reply has stood in line for so long that it would no longer make sense. Waiting for one long line
    /// does not count. What a writer has asked for with `then` is only dropped from a queue that has got out of hand.
    fn is_stale(&self, pending: &PendingFollowUp, queued_for: Nanos, backlog: usize) -> bool {
        const PATIENCE_OF_THEN: Nanos = 30 * SECOND;
        const ORDINARY_BACKLOG: usize = 8;
        if queued_for == 0 {
            return false;
        }
        match pending.origin {
            Origin::Then => queued_for > PATIENCE_OF_THEN && backlog > ORDINARY_BACKLOG,
            _ => self.patience_of(pending).is_some_and(|patience| queued_for > patience),
        }
    }

    fn patience_of(&self, reply: &PendingFollowUp) -> Option<Nanos> {
        self.events?.patience(self, reply)
    }

    fn ask(&mut self, number: u64, pending: &PendingFollowUp, happenings: &mut Vec<Happening>) -> FollowUpOutcome {
        let (cast, issuer) = (&self.state.cast, pending.issuer.as_ref());
        let mut candidates = match &pending.to {
            Addressee::One(who) if !cast.can_hear(who.as_ref(), issuer) => {
                return FollowUpOutcome::Unanswered(Silence::OutOfEarshot);
            }
            Addressee::One(who) => vec![who.clone()],
            _ => cast.listeners(issuer).into_iter().map(Some).collect(),
        };
        let rng = self.state.rng;
        self.state.rng.advance();
        if pending.to == Addressee::Anyone {
            candidates = self.best_first(candidates, pending, rng);
        }
        let mut outcome = FollowUpOutcome::Unanswered(Silence::NoMatch);
        for who in candidates {
            match self.answer_pending(number, pending, who.as_ref(), rng) {
                Ok(response) => {
                    happenings.push(Happening::Line(response));
                    outcome = FollowUpOutcome::Answered;
                }
                Err(Silence::Busy)
                    if pending.to != Addressee::Everyone && self.is_speaking_in(number, who.as_ref()) =>
                {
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
        &mut self,
        number: u64,
        pending: &PendingFollowUp,
        who: Option<&Name>,
        rng: RngKey,
    ) -> Result<Response, Silence> {
        let mut answer =
            self.answer(LazyQuery::resolved(pending.query_for(who.cloned(), rng)), AnswerMode::FollowUp(number));
        for on in pending.on.with_kinds().skip(1) {
            if pending.origin != Origin::Then && matches!(answer, Err(Silence::NoMatch)) {
                let query = PendingFollowUp { on: on.clone(), ..pending.clone() }.query_for(who.cloned(), rng);
                answer = self.answer(LazyQuery::resolved(query), AnswerMode::FollowUp(number));
            }
        }
        answer
    }

    fn is_speaking_in(&self, number: u64, who: Option<&Name>) -> bool {
        self.state.conversations.get(number).is_some_and(|conversation| conversation.is_speaking(who))
    }

    /// Those who have an answer, by its rank, with ties drawn. Nothing is used up by the losers.
    fn best_first(
        &mut self,
        candidates: Vec<Option<Name>>,
        pending: &PendingFollowUp,
        rng: RngKey,
    ) -> Vec<Option<Name>> {
        let mut ranked = Vec::new();
        for who in candidates {
            let lazy = LazyQuery::resolved(pending.query_for(who.clone(), rng));
            self.note_for_trace(&lazy);
            if let (Ok(()), Some((_, rank))) = (self.select(&lazy, false, &[]), self.found.hits.first()) {
                ranked.push((Reverse(*rank), who));
            }
        }
        // Only those who tie take part in a draw, so that a bystander changes nothing.
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut order = Vec::new();
        for tied in ranked.chunk_by(|(one, _), (other, _)| one == other) {
            let mut drawn: Vec<_> = (0..).zip(tied).collect();
            drawn.sort_by_key(|(position, _)| rng.of(*position).0);
            order.extend(drawn.into_iter().map(|(_, (_, who))| who.clone()));
        }
        order
    }
}
