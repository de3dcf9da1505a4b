//! The open conversations, when each next needs attention, and what the game has yet to be told of them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::pool::PooledVec;

use crate::agenda::Agenda;
use crate::conversation::{Conversation, DueFollowUp};
use crate::mentions::{Mentions, Table};
use crate::notices::{Ending, Notices};
use crate::speech_state::{PendingFollowUp, Phase, Speech};

/// A conversation, with its entry in the agenda.
#[derive(Clone, Default)]
struct Scheduled {
    conversation: Conversation,
    wake: Option<Nanos>,
}

/// Every open conversation. Each has one timer on the agenda, for when it next needs attention.
#[derive(Clone, Default)]
pub struct Conversations {
    /// By a number that is never used again, from 1.
    conversations: HashMap<u64, Scheduled, foldhash::fast::RandomState>,
    /// How many fit in half of that table.
    room: usize,
    mentions: Mentions<u64>,
    /// In order: those that offer choices, and perhaps some that no longer do.
    with_choices: Vec<u64>,
    pub notices: Notices,
    started: u64,
    waits_for_finished: bool,
    awaited_actions: Vec<Name>,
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

    /// The actions whose lines last until the game says that they have finished.
    #[inline]
    pub fn awaited_actions(&self) -> &[Name] {
        &self.awaited_actions
    }

    pub fn set_waits_for_action(&mut self, action: Name, waits: bool) {
        self.awaited_actions.retain(|known| *known != action);
        self.awaited_actions.extend(waits.then_some(action));
    }

    /// The number for a conversation that may not come to anything.
    pub fn next_number(&self) -> u64 {
        self.started + 1
    }

    /// The highest number that has been used.
    pub fn started(&self) -> u64 {
        self.started
    }

    #[inline]
    pub fn mark_started(&mut self, number: u64) {
        self.started = self.started.max(number);
    }

    #[inline]
    pub fn get(&self, number: u64) -> Option<&Conversation> {
        Some(&self.conversations.get(&number)?.conversation)
    }

    /// Speeches and follow-ups are added with [`Self::keep`] and [`Self::add_follow_up`], and not through this.
    #[inline]
    pub(crate) fn get_mut(&mut self, number: u64) -> Option<&mut Conversation> {
        Some(&mut self.conversations.get_mut(&number)?.conversation)
    }

    /// The conversation of this number, which is added if it is new.
    #[inline]
    pub(crate) fn open(&mut self, number: u64) -> &mut Conversation {
        // A table that is over half full grows when removals have worn it, which can be long after the game is warm.
        let count = self.conversations.len();
        if count >= self.room {
            self.room = count + 1;
            self.conversations.reserve(2 * self.room - count);
        }
        &mut self.conversations.entry(number).or_default().conversation
    }

    /// Each with its number, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &Conversation)> {
        self.conversations.iter().map(|(number, scheduled)| (*number, &scheduled.conversation))
    }

    /// Each with its number, in the order in which they began.
    pub fn in_order(&self) -> impl Iterator<Item = (u64, &Conversation)> {
        let mut numbers: Vec<_> = self.conversations.keys().copied().collect();
        numbers.sort_unstable();
        numbers.into_iter().filter_map(|number| Some((number, self.get(number)?)))
    }

    /// The speeches of every conversation, in no order.
    pub fn speeches(&self) -> impl Iterator<Item = &Speech> {
        self.iter().flat_map(|(_, conversation)| &conversation.speeches)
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

    #[inline]
    pub(crate) fn may_offer_choices(&self) -> bool {
        !self.with_choices.is_empty()
    }

    /// The conversations that offer choices, in the order in which they began.
    pub(crate) fn offering_choices(&mut self) -> PooledVec<u64> {
        let Self { conversations, with_choices, .. } = self;
        with_choices.retain(|number| {
            conversations.get(number).is_some_and(|own| own.conversation.speeches.iter().any(Speech::is_choosing))
        });
        with_choices[..].into()
    }

    pub fn add_follow_up(&mut self, number: u64, pending: PendingFollowUp) {
        self.mark_started(number);
        self.mentions.add(number, pending.to.name());
        self.open(number).follow_ups.push(pending);
    }

    /// Puts a speech back, or in for the first time.
    #[inline]
    pub(crate) fn keep(&mut self, number: u64, speech: Speech) -> &mut Conversation {
        self.mentions.add(number, speech.names());
        if speech.is_choosing()
            && let Err(position) = self.with_choices.binary_search(&number)
        {
            self.with_choices.insert(position, number);
        }
        let conversation = self.open(number);
        conversation.speeches.push(speech);
        conversation
    }

    /// Takes the latest such speech out to work on.
    #[inline]
    pub(crate) fn take(&mut self, number: u64, wanted: impl Fn(&Speech) -> bool) -> Option<Speech> {
        let conversation = self.get_mut(number)?;
        let position = conversation.speeches.iter().rposition(wanted)?;
        Some(conversation.take_speech(position))
    }

    pub(crate) fn take_due_follow_up(&mut self, number: u64, now: Nanos) -> Option<DueFollowUp> {
        let is_put_off = self.put_off_since(number, now).is_some();
        self.get_mut(number)?.take_due_follow_up(now, is_put_off)
    }

    /// When a conversation fell due, if a cap on a tick has put it off.
    pub fn put_off_since(&self, number: u64, now: Nanos) -> Option<Nanos> {
        self.conversations.get(&number)?.wake.filter(|wake| *wake < now)
    }

    /// Puts a conversation's timer right, and closes it if it is over.
    pub(crate) fn reschedule(&mut self, number: u64, now: Nanos, agenda: &mut Agenda) {
        let Entry::Occupied(mut entry) = self.conversations.entry(number) else { return };
        let Scheduled { conversation, wake } = entry.get_mut();
        // One that has been put off keeps its place.
        let earliest = wake.map_or(now, |earlier| earlier.min(now));
        let due = conversation.next_due(now).map(|due| due.max(earliest));
        if due != *wake {
            agenda.reset_conversation(number, *wake, due);
            *wake = due;
        }
        if conversation.is_empty() && conversation.interrupted.is_empty() && !conversation.is_being_asked {
            if conversation.is_shown {
                self.notices.conversation_ended(number);
            }
            entry.remove();
        }
    }

    /// Ends a conversation, and those that would have resumed after it.
    pub(crate) fn close(&mut self, number: u64, now: Nanos, agenda: &mut Agenda) {
        let Some(conversation) = self.get_mut(number) else { return };
        let (speeches, interrupted) = (conversation.speeches.take(), conversation.interrupted.take());
        conversation.follow_ups.clear();
        for speech in &speeches {
            self.notices.speech_stopped(number, speech, Ending::CutOff, now);
        }
        self.reschedule(number, now, agenda);
        for other in interrupted {
            self.close(other, now, agenda);
        }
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

    /// If only the game can end the latest line, times the follow-ups from position `first` on from that end.
    pub(crate) fn hold_follow_ups(&mut self, number: u64, first: usize, now: Nanos) {
        if let Some(conversation) = self.get_mut(number)
            && let Some(speech) = conversation.speeches.last_mut()
            && speech.phase == Phase::Speaking(None)
        {
            let replies = conversation.follow_ups.edit().extract_if(first.., |pending| !pending.may_overlap);
            speech.after_line.extend(replies.map(|pending| PendingFollowUp { due: pending.due - now, ..pending }));
        }
    }

    /// Adds a conversation from a save, which is due no earlier than `since`.
    pub fn restore(&mut self, number: u64, mut conversation: Conversation, since: Nanos, agenda: &mut Agenda) {
        if self.get(number).is_some() {
            return;
        }
        self.mentions.add(number, conversation.names());
        let speeches = conversation.speeches.take();
        *self.open(number) = conversation;
        for speech in speeches {
            self.keep(number, speech);
        }
        self.reschedule(number, since, agenda);
    }
}
