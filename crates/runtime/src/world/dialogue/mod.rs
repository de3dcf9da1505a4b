//! Conversations: who has the floor, and what falls due next.
//!
//! A conversation is an answer and all that follows from it. Everyone who has spoken in it is busy
//! while any of its lines plays.

pub(crate) mod choices;
mod floor;
mod follow_ups;
mod respond;
pub(crate) mod select;
mod speech;
pub(crate) mod turn;

use std::collections::{BTreeSet, HashMap};

use quipwright_lang::Score;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::LineRef;
use smallvec::SmallVec;

use super::query::resolved::ResolvedQuery;
use super::state::Write;

/// What a speech is doing, and until when.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// With no time, until the game says that it has finished.
    Speaking(Option<Nanos>),
    Pausing(Nanos),
    /// With no time, until the player picks.
    Choosing(Option<Nanos>),
    /// It was cut off, and resumes when this conversation is over.
    Suspended,
}

/// A rule's answer, while it plays.
#[derive(Clone)]
pub(crate) struct Speech {
    pub(crate) rule: u32,
    pub(crate) score: Score,
    pub(crate) query: ResolvedQuery,
    pub(crate) urgency: f64,
    pub(crate) phase: Phase,
    /// The step to go on with.
    pub(crate) next_step: usize,
    /// The latest line, and who spoke it.
    pub(crate) line: Option<LineRef>,
    pub(crate) speaker: Option<Name>,
    /// That line leads back in after an interruption, and is not one of the steps.
    pub(crate) is_leading_in: bool,
    pub(crate) is_heard_out: bool,
    /// Their `due` is a delay, until the line or the speech ends.
    pub(crate) after_line: Vec<PendingFollowUp>,
    pub(crate) after_speech: Vec<PendingFollowUp>,
}

/// Whom a follow-up is put to.
#[derive(Clone, PartialEq)]
pub(crate) enum Addressee {
    One(Option<Name>),
    Anyone,
    Everyone,
}

/// A follow-up that has yet to be asked.
#[derive(Clone)]
pub(crate) struct PendingFollowUp {
    pub(crate) to: Addressee,
    pub(crate) on: Name,
    pub(crate) issuer: Option<Name>,
    pub(crate) from: Option<Name>,
    pub(crate) facts: Vec<Write>,
    pub(crate) due: Nanos,
    /// It was timed with `at`, which is how a writer asks for lines to overlap.
    pub(crate) may_overlap: bool,
    /// It is due, and waits for a line to end.
    pub(crate) is_waiting: bool,
    pub(crate) origin: Origin,
}

/// What caused a follow-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Then,
    /// An inner event, such as a felt emotion, that a line may be `on` by its name or its kind.
    Inner,
    /// This rule's suggestion, which is carried out whether or not there is a line for it.
    Suggestion(u32),
}

/// An answer and all that follows from it: the speeches in progress and the follow-ups that are waiting.
#[derive(Clone, Default)]
pub(crate) struct Conversation {
    pub(crate) speeches: SmallVec<[Speech; 1]>,
    pub(crate) follow_ups: Vec<PendingFollowUp>,
    /// That of its latest line.
    pub(crate) urgency: f64,
    /// When the current second of counting began, and the follow-ups served in it.
    pub(crate) served: (Nanos, usize),
    /// The last of those, once they near the limit, to name a cycle by.
    trail: Vec<String>,
    /// Its entry in the agenda.
    pub(crate) wake: Option<Nanos>,
}

impl Speech {
    pub(crate) fn is_active(&self) -> bool {
        self.phase != Phase::Suspended
    }

    pub(crate) fn due(&self) -> Option<Nanos> {
        match self.phase {
            Phase::Speaking(until) | Phase::Choosing(until) => until,
            Phase::Pausing(until) => Some(until),
            Phase::Suspended => None,
        }
    }
}

impl Conversation {
    pub(crate) fn active(&self) -> impl Iterator<Item = &Speech> {
        self.speeches.iter().filter(|speech| speech.is_active())
    }

    /// Only suspended speeches are left, if even those.
    pub(crate) fn is_over(&self) -> bool {
        self.active().next().is_none() && self.follow_ups.is_empty()
    }
}

/// Every open conversation, and an agenda of when each next needs attention.
#[derive(Clone, Default)]
pub(crate) struct Conversations {
    /// By a number that is never used again, from 1.
    pub(crate) conversations: HashMap<u64, Conversation, foldhash::fast::RandomState>,
    pub(crate) started: u64,
    /// When each conversation next needs attention. An idle world has nothing here to look at.
    pub(crate) agenda: BTreeSet<(Nanos, u64)>,
}

impl Conversations {
    /// The number for a conversation that may not come to anything.
    pub(crate) fn next_number(&self) -> u64 {
        self.started + 1
    }

    pub(crate) fn add_follow_up(&mut self, number: u64, pending: PendingFollowUp) {
        self.started = self.started.max(number);
        self.conversations.entry(number).or_default().follow_ups.push(pending);
    }

    /// Call after any change to a conversation: it updates the agenda, and closes one that is over.
    pub(crate) fn reschedule(&mut self, number: u64, now: Nanos) {
        let Some(conversation) = self.conversations.get_mut(&number) else { return };
        let follow_ups =
            conversation.follow_ups.iter().filter(|pending| !pending.is_waiting).map(|pending| pending.due);
        let resume = (conversation.is_over() && !conversation.speeches.is_empty()).then_some(now);
        let wake = conversation
            .speeches
            .iter()
            .filter_map(Speech::due)
            .chain(follow_ups)
            .chain(resume)
            .min()
            // One that has been put off keeps its place.
            .map(|due| due.max(conversation.wake.map_or(now, |earlier| earlier.min(now))));
        if wake != conversation.wake {
            conversation.wake.inspect(|old| _ = self.agenda.remove(&(*old, number)));
            self.agenda.extend(wake.map(|wake| (wake, number)));
            conversation.wake = wake;
        }
        if conversation.speeches.is_empty() && conversation.follow_ups.is_empty() {
            self.conversations.remove(&number);
        }
    }

    pub(crate) fn close(&mut self, number: u64) -> Option<Conversation> {
        let conversation = self.conversations.remove(&number)?;
        conversation.wake.inspect(|wake| _ = self.agenda.remove(&(*wake, number)));
        Some(conversation)
    }

    /// Puts a speech back, or in for the first time.
    pub(crate) fn keep(&mut self, number: u64, speech: Speech) {
        self.conversations.entry(number).or_default().speeches.push(speech);
    }

    /// Takes a speech out to work on. Follow-ups that waited get another look.
    pub(crate) fn take(&mut self, number: u64, wanted: impl Fn(&Speech) -> bool) -> Option<Speech> {
        let conversation = self.conversations.get_mut(&number)?;
        let position = conversation.speeches.iter().rposition(wanted)?;
        conversation.follow_ups.iter_mut().for_each(|pending| pending.is_waiting = false);
        Some(conversation.speeches.remove(position))
    }
}
