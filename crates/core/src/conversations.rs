//! The open conversations, and when each next needs attention.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use quipwright_lang::facts::{Name, Nanos, SECOND};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Score, limits};
use quipwright_program::{LineRef, RngKey, RuleId};

use crate::agenda::Agenda;
use crate::mentions::{Mentions, Table};
use crate::resolved_query::ResolvedQuery;
use crate::write::Writes;

/// How many follow-ups before the limit are kept, to name a cycle by.
const TRAIL: usize = 64;

impl PendingFollowUp {
    /// A line that the extension asks a character for.
    pub fn own(who: Option<Name>, on: Name, from: Option<Name>, facts: Writes, due: Nanos, origin: Origin) -> Self {
        let to = Addressee::One(who.clone());
        Self { to, on, issuer: who, from, facts, due, may_overlap: false, is_waiting: false, origin }
    }

    pub(crate) fn query_for(&self, who: Option<Name>, rng: RngKey) -> ResolvedQuery {
        let rng = rng.of(who.as_ref().map_or(0, |who| who.stable_hash()));
        ResolvedQuery {
            on: Some(self.on.clone()),
            who,
            from: self.from.clone(),
            facts: self.facts.clone(),
            rng,
            draw_rng: rng,
            uses_chance: true,
        }
    }
}

/// What a speech is doing, and until when.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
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
pub struct Speech {
    pub rule: RuleId,
    pub score: Score,
    pub query: ResolvedQuery,
    pub urgency: f64,
    pub phase: Phase,
    /// The step to go on with.
    pub next_step: usize,
    /// The latest line, and who spoke it.
    pub line: Option<LineRef>,
    pub speaker: Option<Name>,
    /// That line leads back in after an interruption, and is not one of the steps.
    pub is_leading_in: bool,
    pub is_heard_out: bool,
    /// Their `due` is a delay, until the line or the speech ends.
    pub after_line: FollowUps,
    pub after_speech: FollowUps,
}

/// Whom a follow-up is put to.
#[derive(Clone, PartialEq)]
pub enum Addressee {
    One(Option<Name>),
    Anyone,
    Everyone,
}

/// A follow-up that has yet to be asked.
#[derive(Clone)]
pub struct PendingFollowUp {
    pub to: Addressee,
    pub on: Name,
    pub issuer: Option<Name>,
    pub from: Option<Name>,
    pub facts: Writes,
    pub due: Nanos,
    /// It was timed with `at`, which is how a writer asks for lines to overlap.
    pub may_overlap: bool,
    /// It is due, and waits for a line to end.
    pub is_waiting: bool,
    pub origin: Origin,
}

/// Follow-ups, in the order in which they were planned.
pub type FollowUps = PooledVec<PendingFollowUp>;

/// What caused a follow-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Then,
    /// An event that the extension has raised, which a line may be `on` by its name or its kind.
    Inner,
    /// An action that this rule has led to. The extension carries it out, whether or not there is a line for it.
    Action(RuleId),
}

/// An answer and all that follows from it: the speeches in progress and the follow-ups that are waiting.
#[derive(Clone, Default)]
pub struct Conversation {
    speeches: PooledVec<Speech>,
    follow_ups: FollowUps,
    /// That of its latest line.
    urgency: f64,
    /// When the current second of counting began, and the follow-ups served in it.
    served: (Nanos, usize),
    /// The last of those, once they near the limit, to name a cycle by.
    trail: PooledVec<Name>,
    /// Its entry in the agenda.
    wake: Option<Nanos>,
}

impl Addressee {
    fn name(&self) -> Option<&Name> {
        if let Self::One(who) = self { who.as_ref() } else { None }
    }
}

impl Speech {
    /// Those who speak it, and the one to whom it is said.
    fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.speaker, &self.query.who, &self.query.from].into_iter().flatten()
    }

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

    /// Those who have a part in its speeches, and those to whom its follow-ups are put.
    fn names(&self) -> impl Iterator<Item = &Name> {
        self.speeches
            .iter()
            .flat_map(Speech::names)
            .chain(self.follow_ups.iter().filter_map(|pending| pending.to.name()))
    }

    /// Only suspended speeches are left, if even those.
    pub(crate) fn is_over(&self) -> bool {
        self.active().next().is_none() && self.follow_ups.is_empty()
    }

    /// A conversation from a save. `served` is when the current second of counting began, and the count.
    pub fn restored(speeches: PooledVec<Speech>, follow_ups: FollowUps, urgency: f64, served: (Nanos, usize)) -> Self {
        Self { speeches, follow_ups, urgency, served, ..Self::default() }
    }

    pub fn speeches(&self) -> &[Speech] {
        &self.speeches
    }

    pub fn follow_ups(&self) -> &[PendingFollowUp] {
        &self.follow_ups
    }

    pub fn urgency(&self) -> f64 {
        self.urgency
    }

    pub fn served(&self) -> (Nanos, usize) {
        self.served
    }

    /// When it fell due, if a cap on a tick has put it off.
    pub fn put_off_since(&self, now: Nanos) -> Option<Nanos> {
        self.wake.filter(|wake| *wake < now)
    }

    #[inline]
    fn next_due(&self, now: Nanos) -> Option<Nanos> {
        if self.is_over() {
            // A suspended speech resumes at once.
            return if self.speeches.is_empty() { None } else { Some(now) };
        }
        let follow_ups = self.follow_ups.iter().filter(|pending| !pending.is_waiting).map(|pending| pending.due);
        self.speeches.iter().filter_map(Speech::due).chain(follow_ups).min()
    }

    pub(crate) fn is_speaking(&self, who: Option<&Name>) -> bool {
        self.active().any(|speech| speech.speaker.as_ref() == who)
    }

    pub(crate) fn into_speeches(self) -> impl Iterator<Item = Speech> {
        self.speeches.into_iter()
    }
}

/// Every open conversation. Each has one timer on the agenda, for when it next needs attention.
#[derive(Clone, Default)]
pub struct Conversations {
    /// By a number that is never used again, from 1.
    conversations: HashMap<u64, Conversation, foldhash::fast::RandomState>,
    /// How many fit in half of that table.
    room: usize,
    mentions: Mentions<u64>,
    started: u64,
    waits_for_finished: bool,
}

impl Conversations {
    /// Whether each line that starts lasts until the game says that it has finished.
    #[inline]
    pub fn waits_for_finished(&self) -> bool {
        self.waits_for_finished
    }

    pub fn set_waits_for_finished(&mut self, waits: bool) {
        self.waits_for_finished = waits;
    }

    /// The number for a conversation that may not come to anything.
    pub fn next_number(&self) -> u64 {
        self.started + 1
    }

    /// The conversation of this number, which is added if it is new.
    #[inline]
    fn open(&mut self, number: u64) -> &mut Conversation {
        // A table that is over half full grows when removals have worn it, which can be long after the game is warm.
        let count = self.conversations.len();
        if count >= self.room {
            self.room = 2 * count + 1;
            self.conversations.reserve(2 * self.room - count);
        }
        self.conversations.entry(number).or_default()
    }

    pub fn add_follow_up(&mut self, number: u64, pending: PendingFollowUp) {
        self.started = self.started.max(number);
        self.mentions.add(number, pending.to.name());
        self.open(number).follow_ups.push(pending);
    }

    pub(crate) fn reschedule(&mut self, number: u64, now: Nanos, agenda: &mut Agenda) {
        let Entry::Occupied(mut entry) = self.conversations.entry(number) else { return };
        let conversation = entry.get_mut();
        // One that has been put off keeps its place.
        let earliest = conversation.wake.map_or(now, |earlier| earlier.min(now));
        let wake = conversation.next_due(now).map(|due| due.max(earliest));
        if wake != conversation.wake {
            agenda.reset_conversation(number, conversation.wake, wake);
            conversation.wake = wake;
        }
        if conversation.speeches.is_empty() && conversation.follow_ups.is_empty() {
            entry.remove();
        }
    }

    /// The conversations in which a character has a part or is yet to be asked, in the order in which they began.
    pub fn involving(&self, who: &Name) -> PooledVec<u64> {
        let list_all = |table: &mut Table<u64>| {
            for (number, conversation) in self.iter() {
                table.list(number, conversation.names());
            }
        };
        let involves =
            |number| self.get(number).is_some_and(|conversation| conversation.names().any(|name| name == who));
        self.mentions.find(who, list_all, involves)
    }

    pub(crate) fn close(&mut self, number: u64, agenda: &mut Agenda) -> Option<Conversation> {
        let conversation = self.conversations.remove(&number)?;
        agenda.reset_conversation(number, conversation.wake, None);
        Some(conversation)
    }

    /// Puts a speech back, or in for the first time.
    pub(crate) fn keep(&mut self, number: u64, speech: Speech) {
        self.mentions.add(number, speech.names());
        self.open(number).speeches.push(speech);
    }

    /// Takes a speech out to work on. Follow-ups that waited get another look.
    pub(crate) fn take(&mut self, number: u64, wanted: impl Fn(&Speech) -> bool) -> Option<Speech> {
        let conversation = self.conversations.get_mut(&number)?;
        let position = conversation.speeches.iter().rposition(wanted)?;
        for pending in conversation.follow_ups.iter_mut() {
            pending.is_waiting = false;
        }
        Some(conversation.speeches.edit().remove(position))
    }

    #[inline]
    pub fn get(&self, number: u64) -> Option<&Conversation> {
        self.conversations.get(&number)
    }

    /// Each with its number, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &Conversation)> {
        self.conversations.iter().map(|(number, conversation)| (*number, conversation))
    }

    /// The speeches of every conversation, in no order.
    pub fn speeches(&self) -> impl Iterator<Item = &Speech> {
        self.conversations.values().flat_map(|conversation| &conversation.speeches)
    }

    /// The highest number that has been used.
    pub fn started(&self) -> u64 {
        self.started
    }

    #[inline]
    pub fn mark_started(&mut self, number: u64) {
        self.started = self.started.max(number);
    }

    /// When to look again, if a line is playing in this conversation.
    pub fn next_line_end(&self, number: u64, now: Nanos) -> Option<Nanos> {
        const WHILE_AWAITING_FINISHED: Nanos = 250_000_000;
        let end = |speech: &Speech| match speech.phase {
            Phase::Speaking(Some(end)) | Phase::Pausing(end) => Some(end.max(now.saturating_add(1))),
            Phase::Speaking(None) => Some(now.saturating_add(WHILE_AWAITING_FINISHED)),
            _ => None,
        };
        self.get(number)?.speeches.iter().filter_map(end).max()
    }

    /// Adds a speech whose line has just started.
    #[inline]
    pub(crate) fn start_line(&mut self, number: u64, speech: Speech) {
        self.mentions.add(number, speech.names());
        let conversation = self.open(number);
        conversation.urgency = speech.urgency;
        conversation.speeches.push(speech);
    }

    /// Closes a conversation for a line of this urgency, unless it is between two lines and at least as urgent.
    pub(crate) fn interrupt(&mut self, number: u64, urgency: f64, agenda: &mut Agenda) -> Option<Conversation> {
        let conversation = self.get(number)?;
        if urgency > conversation.urgency || conversation.active().next().is_some() {
            self.close(number, agenda)
        } else {
            None
        }
    }

    /// Takes out the oldest suspended speech if there are too many, so that repeated interruptions pile nothing up.
    pub(crate) fn take_surplus_suspended(&mut self, number: u64) -> Option<Speech> {
        let speeches = &mut self.conversations.get_mut(&number)?.speeches;
        if speeches.iter().filter(|speech| !speech.is_active()).count() <= limits::SUSPENDED_SPEECHES {
            return None;
        }
        let oldest = speeches.iter().position(|speech| !speech.is_active())?;
        Some(speeches.edit().remove(oldest))
    }

    /// If only the game can end the latest line, times the follow-ups from position `first` on from that end.
    pub(crate) fn hold_follow_ups(&mut self, number: u64, first: usize, now: Nanos) {
        if let Some(conversation) = self.conversations.get_mut(&number)
            && let Some(speech) = conversation.speeches.last_mut()
            && speech.phase == Phase::Speaking(None)
        {
            let replies = conversation.follow_ups.edit().extract_if(first.., |pending| !pending.may_overlap);
            speech.after_line.extend(replies.map(|pending| PendingFollowUp { due: pending.due - now, ..pending }));
        }
    }

    pub(crate) fn take_due_follow_up(&mut self, number: u64, now: Nanos) -> Option<DueFollowUp> {
        let conversation = self.conversations.get_mut(&number)?;
        let due =
            conversation.follow_ups.iter().enumerate().filter(|(_, pending)| !pending.is_waiting && pending.due <= now);
        let (position, pending) = due.min_by_key(|(_, pending)| pending.due)?;
        if !pending.may_overlap && conversation.active().next().is_some() {
            let pending = &mut conversation.follow_ups[position];
            pending.is_waiting = true;
            return Some(match pending.origin {
                Origin::Action(_) => DueFollowUp::ReplyWaiting(pending.clone()),
                _ => DueFollowUp::Waiting,
            });
        }
        let pending = conversation.follow_ups.edit().remove(position);
        // A cap on ticks makes everything late, and must not lose lines.
        let is_put_off = conversation.put_off_since(now).is_some();
        let queued_for = if is_put_off { 0 } else { conversation.served.0.saturating_sub(pending.due) };
        Some(DueFollowUp::Ready { pending, queued_for, backlog: conversation.follow_ups.len() })
    }

    /// Puts a follow-up back, to wait for a line to end.
    pub(crate) fn defer_follow_up(&mut self, number: u64, pending: PendingFollowUp) {
        self.add_follow_up(number, PendingFollowUp { is_waiting: true, ..pending });
    }

    /// Counts a follow-up that is about to be asked. Over `most` in a second, the rest are dropped, and the error has
    /// the labels of the latest.
    pub(crate) fn count_follow_up(
        &mut self,
        number: u64,
        now: Nanos,
        most: usize,
        label: &Name,
    ) -> Result<(), PooledVec<Name>> {
        let Some(conversation) = self.conversations.get_mut(&number) else { return Ok(()) };
        if now - conversation.served.0.min(now) >= SECOND || conversation.served.1 == 0 {
            conversation.served = (now, 0);
        }
        conversation.served.1 += 1;
        let count = conversation.served.1.max(conversation.follow_ups.len());
        if count + TRAIL > most {
            conversation.trail.push(label.clone());
        } else {
            conversation.trail.clear();
        }
        if count > most {
            conversation.follow_ups.clear();
            return Err(std::mem::take(&mut conversation.trail));
        }
        Ok(())
    }

    /// Adds a conversation from a save, which is due no earlier than `since`.
    pub fn restore(&mut self, number: u64, conversation: Conversation, since: Nanos, agenda: &mut Agenda) {
        self.mentions.add(number, conversation.names());
        self.conversations.entry(number).or_insert(conversation);
        self.reschedule(number, since, agenda);
    }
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
