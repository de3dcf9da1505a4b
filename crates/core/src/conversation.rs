//! One conversation: an answer and all that follows from it.

use quipwright_lang::facts::{Name, Nanos, SECOND};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;

use crate::speech_state::{FollowUps, Origin, PendingFollowUp, Phase, Speech};

/// How many follow-ups before the limit are kept, to name a cycle by.
const TRAIL: usize = 64;

/// The speeches in progress and the follow-ups that are waiting.
#[derive(Clone, Default)]
pub struct Conversation {
    pub speeches: PooledVec<Speech>,
    pub follow_ups: FollowUps,
    /// That of its latest line.
    pub urgency: f64,
    /// When the current second of counting began, and the follow-ups served in it.
    pub served: (Nanos, usize),
    /// The last of those, once they near the limit, to name a cycle by.
    trail: PooledVec<Name>,
    /// Since when it has been cut off. Nothing in it goes on until it resumes.
    pub suspended_since: Option<Nanos>,
    /// The conversations that resume when it is over, the last first.
    pub interrupted: PooledVec<u64>,
    /// The game has been shown a line or choices of it, and so is told when it ends.
    pub is_shown: bool,
    /// A follow-up is being asked, so it is not over even if it is empty.
    pub(crate) is_being_asked: bool,
    /// Steps since the last that took any time.
    silent_steps: usize,
}

/// The follow-up that is due first in a conversation.
pub(crate) enum DueFollowUp {
    /// A line is playing, so it stays in the queue until that ends.
    Waiting,
    /// The same, for a reply that someone may be expecting. This is a copy of it.
    ReplyWaiting(PendingFollowUp),
    /// It has left the queue, where it waited `queued_for` behind others, and `backlog` are still waiting.
    Ready { pending: PendingFollowUp, queued_for: Nanos, backlog: usize },
}

impl Conversation {
    /// The speeches that keep their speakers busy.
    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = &Speech> {
        let speeches = if self.suspended_since.is_some() { &[] } else { &self.speeches[..] };
        speeches.iter().filter(|speech| speech.phase != Phase::Uncommitted)
    }

    /// Those who have a part in its speeches, and those to whom its follow-ups are put.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        let addressees = self.follow_ups.iter().filter_map(|pending| pending.to.name());
        self.speeches.iter().flat_map(Speech::names).chain(addressees)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.speeches.is_empty() && self.follow_ups.is_empty()
    }

    /// Whether anything in it is yet to be said, without its resuming first.
    pub(crate) fn is_going_on(&self) -> bool {
        self.suspended_since.is_none() && (self.active().next().is_some() || !self.follow_ups.is_empty())
    }

    /// Whether a line of this urgency cuts it off. Between two lines, only a more urgent one does.
    pub(crate) fn yields_to(&self, urgency: f64) -> bool {
        let own = self.follow_ups.iter().map(|pending| pending.thread.urgency).fold(self.urgency, f64::max);
        self.suspended_since.is_none() && (urgency > own || self.active().next().is_some())
    }

    /// Whether a speech has this character as its latest speaker, or as the one who offers its choices.
    pub(crate) fn is_speaking(&self, who: Option<&Name>) -> bool {
        let is_offering = |speech: &Speech| speech.is_choosing() && speech.query.who.as_ref() == who;
        self.active().any(|speech| (speech.is_playing() && speech.speaker.as_ref() == who) || is_offering(speech))
    }

    /// The position of a speech that has waited for the others, and can now go on or commit.
    #[inline]
    pub(crate) fn done_waiting(&self) -> Option<usize> {
        if self.speeches.iter().any(Speech::is_playing) {
            return None;
        }
        let mut authored = self.follow_ups.iter().filter(|pending| pending.origin == Origin::Then);
        let callers = self.speeches.iter().enumerate().filter(|(_, speech)| speech.phase == Phase::Calling);
        let Some((position, caller)) = callers.max_by_key(|(_, speech)| speech.thread.depth) else {
            return if self.speeches.is_empty() || authored.next().is_some() { None } else { Some(0) };
        };
        if authored.any(|pending| pending.thread.depth > caller.thread.depth) {
            return None;
        }
        let is_deeper = |speech: &Speech| speech.thread.depth > caller.thread.depth;
        Some(self.speeches.iter().position(is_deeper).unwrap_or(position))
    }

    #[inline]
    pub(crate) fn next_due(&self, now: Nanos) -> Option<Nanos> {
        if self.suspended_since.is_some() {
            return None;
        }
        if self.done_waiting().is_some() || (self.is_empty() && !self.interrupted.is_empty()) {
            return Some(now);
        }
        let follow_ups = self.follow_ups.iter().filter(|pending| !pending.is_waiting).map(|pending| pending.due);
        self.speeches.iter().filter_map(|speech| speech.due(now)).chain(follow_ups).min()
    }

    /// Takes a speech out to work on. Follow-ups that waited get another look.
    #[inline]
    pub(crate) fn take_speech(&mut self, position: usize) -> Speech {
        for pending in self.follow_ups.iter_mut() {
            pending.is_waiting = false;
        }
        self.speeches.edit().remove(position)
    }

    /// `is_put_off` says that a cap on ticks has made everything late, which must not lose lines.
    pub(crate) fn take_due_follow_up(&mut self, now: Nanos, is_put_off: bool) -> Option<DueFollowUp> {
        let due = self.follow_ups.iter().enumerate().filter(|(_, pending)| !pending.is_waiting && pending.due <= now);
        let (position, pending) = due.min_by_key(|(_, pending)| pending.due)?;
        let is_in_the_way = |speech: &Speech| speech.is_playing() || speech.thread.depth >= pending.thread.depth;
        if !pending.may_overlap && self.active().any(is_in_the_way) {
            let pending = &mut self.follow_ups[position];
            pending.is_waiting = true;
            return Some(match pending.origin {
                Origin::Action(_) => DueFollowUp::ReplyWaiting(pending.clone()),
                _ => DueFollowUp::Waiting,
            });
        }
        let pending = self.follow_ups.edit().remove(position);
        let queued_for = if is_put_off { 0 } else { self.served.0.saturating_sub(pending.due) };
        Some(DueFollowUp::Ready { pending, queued_for, backlog: self.follow_ups.len() })
    }

    /// Counts a follow-up that is about to be asked. Over `most` in a second, the rest are dropped, and the error has
    /// the labels of the latest.
    pub(crate) fn count_follow_up(&mut self, now: Nanos, most: usize, label: &Name) -> Result<(), PooledVec<Name>> {
        if now - self.served.0.min(now) >= SECOND || self.served.1 == 0 {
            self.served = (now, 0);
        }
        self.served.1 += 1;
        let count = self.served.1.max(self.follow_ups.len());
        if count + TRAIL > most {
            self.trail.push(label.clone());
        } else {
            self.trail.clear();
        }
        if count > most {
            self.follow_ups.clear();
            return Err(self.trail.take());
        }
        Ok(())
    }

    /// Counts a step, and returns whether there have been too many in a row that took no time.
    pub(crate) fn is_spinning(&mut self) -> bool {
        self.silent_steps += 1;
        self.silent_steps > limits::SILENT_STEPS
    }

    /// Call it when the player has had something to hear or to choose, or time to wait.
    #[inline]
    pub(crate) fn note_progress(&mut self) {
        self.silent_steps = 0;
    }

    /// Goes on after being cut off. Its follow-ups have as long to wait as they had then.
    pub(crate) fn resume(&mut self, now: Nanos) {
        let away = now.saturating_sub(self.suspended_since.take().unwrap_or(now));
        for pending in self.follow_ups.iter_mut() {
            (pending.due, pending.is_waiting) = (pending.due.saturating_add(away), false);
        }
    }

    /// Cuts short the next pause or gap, with no time passing. Returns false if nothing is yet to come by itself.
    pub(crate) fn hurry(&mut self, now: Nanos) -> bool {
        let Some(due) = self.next_due(now).filter(|_| !self.active().any(Speech::is_choosing)) else { return false };
        let saved = due.saturating_sub(now);
        for speech in self.speeches.iter_mut() {
            if let Phase::Pausing(until) = &mut speech.phase {
                *until = until.saturating_sub(saved).max(now);
            }
        }
        for pending in self.follow_ups.iter_mut() {
            pending.due = pending.due.saturating_sub(saved).max(now);
        }
        // The player sets the pace, so these are no sign of a cycle.
        self.served = (now, 0);
        true
    }
}
