//! Asks a follow-up when it falls due, on the facts of that moment.

use std::cmp::Reverse;

use quipwright_lang::facts::{Name, Nanos, SECOND, stable_hash, to_seconds};
use quipwright_lang::limits;
use quipwright_program::RngKey;
use quipwright_program::mind::Topic;

use super::floor::AnswerMode;
use super::select::LazyQuery;
use super::{Addressee, Origin, PendingFollowUp};
use crate::world::World;
use crate::world::eval::EvalContext;
use crate::world::mind::agent::describe_cycle;
use crate::world::query::resolved::ResolvedQuery;
use crate::world::response::{Response, Silence};
use crate::world::state::Write;
use crate::world::tick::Happening;

/// How many follow-ups before the limit are kept, to name a cycle by.
const TRAIL: usize = 64;

impl PendingFollowUp {
    /// A line that a character's own mind asks it for.
    pub(crate) fn own(
        who: Option<Name>,
        on: Name,
        from: Option<Name>,
        facts: Vec<Write>,
        due: Nanos,
        origin: Origin,
    ) -> Self {
        let to = Addressee::One(who.clone());
        Self { to, on, issuer: who, from, facts, due, may_overlap: false, is_waiting: false, origin }
    }

    fn query_for(&self, who: Option<Name>, rng: RngKey) -> LazyQuery<'static> {
        let rng = rng.of(who.as_ref().map_or(0, |who| stable_hash(who.folded())));
        LazyQuery::resolved(ResolvedQuery {
            on: Some(self.on.clone()),
            who,
            from: self.from.clone(),
            facts: self.facts.clone(),
            rng,
            draw_rng: rng,
            uses_chance: true,
        })
    }
}

impl World {
    /// Serves the follow-up that is due first. Returns whether there was one.
    pub(crate) fn follow_up(&mut self, number: u64, happenings: &mut Vec<Happening>) -> bool {
        let now = self.state.now;
        let most = limits::FOLLOW_UPS.max(limits::FOLLOW_UPS_EACH * self.state.cast.members.len());
        let Some(conversation) = self.state.talk.conversations.get_mut(&number) else { return false };
        let due =
            conversation.follow_ups.iter().enumerate().filter(|(_, pending)| !pending.is_waiting && pending.due <= now);
        let Some((position, pending)) = due.min_by_key(|(_, pending)| pending.due) else { return false };
        if !pending.may_overlap && conversation.active().next().is_some() {
            let pending = &mut conversation.follow_ups[position];
            pending.is_waiting = true;
            if let Origin::Suggestion(_) = pending.origin {
                let reply = pending.clone();
                // Deadlines are attended to before conversations, so this one has to outlast the line.
                let turn = self.next_line_end(number).filter(|_| !self.state.waits_for_finished);
                let longest = self.after(self.patience_of(&reply).unwrap_or(0));
                self.extend_deadlines_for(&reply, turn.unwrap_or(longest).saturating_add(1).min(Nanos::MAX - 1));
            }
            return true;
        }
        let pending = conversation.follow_ups.remove(position);
        // A cap on ticks makes everything late, and must not lose lines.
        let is_put_off = conversation.wake.is_some_and(|wake| wake < now);
        let (queued_for, backlog) = (conversation.served.0.saturating_sub(pending.due), conversation.follow_ups.len());
        if !is_put_off && self.is_stale(&pending, queued_for, backlog) {
            self.stop_expecting(&pending);
            let late = to_seconds(now - pending.due);
            self.notes
                .remark(format_args!("the reply `{}` was dropped: it had waited {late}s behind others", pending.on));
            return true;
        }
        let Some(conversation) = self.state.talk.conversations.get_mut(&number) else { return false };
        if now - conversation.served.0.min(now) >= SECOND || conversation.served.1 == 0 {
            conversation.served = (now, 0);
        }
        conversation.served.1 += 1;
        let count = conversation.served.1.max(conversation.follow_ups.len());
        if count + TRAIL > most {
            conversation.trail.push(match pending.origin {
                Origin::Suggestion(rule) => self.rulebook.program.rules[rule as usize].id.to_string(),
                _ => pending.on.to_string(),
            });
        } else {
            conversation.trail.clear();
        }
        if count > most {
            conversation.follow_ups.clear();
            self.notes.fault(format_args!(
                "a conversation was stopped at `{}`: it had over {most} follow-ups at once, so these may set each other off for ever: {}",
                pending.on,
                describe_cycle(&std::mem::take(&mut conversation.trail))
            ));
            return true;
        }
        match self.ask(number, &pending, happenings) {
            Ok(()) => {}
            Err(None) => self
                .state
                .talk
                .conversations
                .entry(number)
                .or_default()
                .follow_ups
                .push(PendingFollowUp { is_waiting: true, ..pending }),
            Err(Some(silence)) => {
                let addressee = match &pending.to {
                    Addressee::One(who) => who.as_ref().map_or("self", Name::as_str),
                    Addressee::Anyone => "anyone",
                    Addressee::Everyone => "everyone",
                };
                self.notes
                    .remark(format_args!("the follow-up `{}` to {addressee} got no answer: {silence}", pending.on));
            }
        }
        true
    }

    /// Whether a reply has stood in line for so long that it would no longer make sense. Waiting for one long line
    /// does not count. What a writer has asked for with `then` is only dropped from a queue that has got out of hand.
    fn is_stale(&self, pending: &PendingFollowUp, queued_for: Nanos, backlog: usize) -> bool {
        const PATIENCE_OF_THEN: Nanos = 30 * SECOND;
        const ORDINARY_BACKLOG: usize = 8;
        // With no minds, only a cycle can keep a queue growing, and that is stopped as a fault.
        if queued_for == 0 || self.rulebook.program.minds.is_none() {
            return false;
        }
        match pending.origin {
            Origin::Then => queued_for > PATIENCE_OF_THEN && backlog > ORDINARY_BACKLOG,
            _ => self.patience_of(pending).is_some_and(|patience| queued_for > patience),
        }
    }

    fn patience_of(&self, reply: &PendingFollowUp) -> Option<Nanos> {
        let (program, query) = (&*self.rulebook.program, ResolvedQuery::by(reply.issuer.clone()));
        let seconds =
            EvalContext::new(program, &self.state, &query).number(&program.minds.as_ref()?.terms.patience, &[])?;
        Some((seconds * SECOND as f64) as Nanos)
    }

    /// An error with no reason means that whoever would answer is still speaking in this conversation.
    fn ask(
        &mut self,
        number: u64,
        pending: &PendingFollowUp,
        happenings: &mut Vec<Happening>,
    ) -> Result<(), Option<Silence>> {
        if let Origin::Suggestion(rule) = pending.origin {
            return self.perform_suggestion(number, pending, rule, happenings);
        }
        let (program, cast, issuer) = (&*self.rulebook.program, &self.state.cast, pending.issuer.as_ref());
        let mut candidates = match &pending.to {
            Addressee::One(who) if !cast.can_hear(program, who.as_ref(), issuer) => {
                return Err(Some(Silence::OutOfEarshot));
            }
            Addressee::One(who) => vec![who.clone()],
            _ => cast.listeners(program, issuer).into_iter().map(Some).collect(),
        };
        let rng = self.state.rng;
        self.state.rng.next();
        if pending.to == Addressee::Anyone {
            candidates = self.best_first(candidates, pending, rng);
        }
        let mut outcome = Err(Some(Silence::NoMatch));
        for who in candidates {
            match self.answer_pending(number, pending, who.as_ref(), rng) {
                Ok(response) => {
                    happenings.push(Happening::Line(response));
                    outcome = Ok(());
                }
                Err(Silence::Busy)
                    if pending.to != Addressee::Everyone && self.is_speaking_in(number, who.as_ref()) =>
                {
                    return Err(None);
                }
                Err(silence) => outcome = outcome.or(Err(Some(silence))),
            }
            if outcome.is_ok() && pending.to != Addressee::Everyone {
                break;
            }
        }
        outcome
    }

    /// An event from a mind that has no line of its own takes a line for its kind.
    pub(crate) fn answer_pending(
        &mut self,
        number: u64,
        pending: &PendingFollowUp,
        who: Option<&Name>,
        rng: RngKey,
    ) -> Result<Response, Silence> {
        let mut answer = self.answer(pending.query_for(who.cloned(), rng), AnswerMode::FollowUp(number));
        let topic = (pending.origin != Origin::Then)
            .then(|| Topic::new(pending.on.clone(), &self.rulebook.program.vocabulary.names));
        for on in topic.iter().flat_map(|topic| topic.names().skip(1)) {
            if matches!(answer, Err(Silence::NoMatch)) {
                let lazy = PendingFollowUp { on: on.clone(), ..pending.clone() }.query_for(who.cloned(), rng);
                answer = self.answer(lazy, AnswerMode::FollowUp(number));
            }
        }
        answer
    }

    fn is_speaking_in(&self, number: u64, who: Option<&Name>) -> bool {
        self.state
            .talk
            .conversations
            .get(&number)
            .is_some_and(|own| own.active().any(|speech| speech.speaker.as_ref() == who))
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
            let lazy = pending.query_for(who.clone(), rng);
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
