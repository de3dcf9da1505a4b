//! Conversations: who has the floor, and what falls due next.
//!
//! A conversation is an answer and all that follows from it. Everyone who has spoken in it is busy
//! while any of its lines plays.

mod choices;
mod floor;
mod follow_ups;
mod speech;
mod tick;

use std::collections::{BTreeSet, HashMap};

pub use choices::Choice;
pub(super) use floor::Entrance;
use quipwright_lang::Score;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::LineRef;
use smallvec::SmallVec;
pub use tick::Happening;

use super::asked::ResolvedQuery;
use super::state::Write;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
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
pub(super) struct Speech {
    pub(super) rule: u32,
    pub(super) score: Score,
    pub(super) asked: ResolvedQuery,
    pub(super) urgency: f64,
    pub(super) phase: Phase,
    /// The step to go on with.
    pub(super) next_step: usize,
    /// The latest line, and who spoke it.
    pub(super) line: Option<LineRef>,
    pub(super) speaker: Option<Name>,
    /// That line leads back in after an interruption, and is not one of the steps.
    pub(super) is_leading_in: bool,
    pub(super) is_heard_out: bool,
    /// Their `due` is a delay, until the line or the speech ends.
    pub(super) after_line: Vec<Pending>,
    pub(super) after_speech: Vec<Pending>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Addressee {
    One(Option<Name>),
    Anyone,
    Everyone,
}

/// A follow-up that has yet to be asked.
#[derive(Clone)]
pub(super) struct Pending {
    pub(super) to: Addressee,
    pub(super) on: Name,
    pub(super) issuer: Option<Name>,
    pub(super) from: Option<Name>,
    pub(super) facts: Vec<Write>,
    pub(super) due: Nanos,
    /// It was timed with `at`, which is how a writer asks for lines to overlap.
    pub(super) may_overlap: bool,
    /// It is due, and waits for a line to end.
    pub(super) is_waiting: bool,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Then,
    /// An inner event, such as a felt emotion, that a line may be `on` by its name or its kind.
    Inner,
    /// This rule's suggestion, which is carried out whether or not there is a line for it.
    Suggestion(u32),
}

#[derive(Clone, Default)]
pub(super) struct Conversation {
    pub(super) speeches: SmallVec<[Speech; 1]>,
    pub(super) follow_ups: Vec<Pending>,
    /// That of its latest line.
    pub(super) urgency: f64,
    /// When the current second of counting began, and the follow-ups served in it.
    pub(super) served: (Nanos, usize),
    /// The last of those, once they near the limit, to name a cycle by.
    trail: Vec<String>,
    /// Its entry in the agenda.
    pub(super) wake: Option<Nanos>,
}

impl Speech {
    fn is_active(&self) -> bool {
        self.phase != Phase::Suspended
    }

    fn due(&self) -> Option<Nanos> {
        match self.phase {
            Phase::Speaking(until) | Phase::Choosing(until) => until,
            Phase::Pausing(until) => Some(until),
            Phase::Suspended => None,
        }
    }
}

impl Conversation {
    fn active(&self) -> impl Iterator<Item = &Speech> {
        self.speeches.iter().filter(|speech| speech.is_active())
    }

    /// Only suspended speeches are left, if even those.
    fn is_over(&self) -> bool {
        self.active().next().is_none() && self.follow_ups.is_empty()
    }
}

#[derive(Clone, Default)]
pub(super) struct Talk {
    /// By a number that is never used again, from 1.
    pub(super) conversations: HashMap<u64, Conversation, foldhash::fast::RandomState>,
    pub(super) started: u64,
    /// When each conversation next needs attention. An idle world has nothing here to look at.
    agenda: BTreeSet<(Nanos, u64)>,
}

impl Talk {
    /// The number for a conversation that may not come to anything.
    pub(super) fn next_number(&self) -> u64 {
        self.started + 1
    }

    pub(super) fn add_follow_up(&mut self, number: u64, pending: Pending) {
        self.started = self.started.max(number);
        self.conversations.entry(number).or_default().follow_ups.push(pending);
    }

    /// Call after any change to a conversation: it updates the agenda, and closes one that is over.
    pub(super) fn settle(&mut self, number: u64, now: Nanos) {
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

    fn close(&mut self, number: u64) -> Option<Conversation> {
        let conversation = self.conversations.remove(&number)?;
        conversation.wake.inspect(|wake| _ = self.agenda.remove(&(*wake, number)));
        Some(conversation)
    }

    /// Puts a speech back, or in for the first time.
    fn keep(&mut self, number: u64, speech: Speech) {
        self.conversations.entry(number).or_default().speeches.push(speech);
    }

    /// Takes a speech out to work on. Follow-ups that waited get another look.
    fn take(&mut self, number: u64, wanted: impl Fn(&Speech) -> bool) -> Option<Speech> {
        let conversation = self.conversations.get_mut(&number)?;
        let position = conversation.speeches.iter().rposition(wanted)?;
        conversation.follow_ups.iter_mut().for_each(|pending| pending.is_waiting = false);
        Some(conversation.speeches.remove(position))
    }
}
