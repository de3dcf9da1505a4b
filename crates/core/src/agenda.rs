//! The one queue of all that is to happen later. An idle world has nothing on it, so its tick looks at nothing.

use std::borrow::Cow;
use std::cmp::Ordering;

use quipwright_lang::facts::{Name, Nanos, Value, key_hash};
use quipwright_lang::pool::PooledVec;

use crate::cast::Seniority;
use crate::response::QueuedAction;
use crate::sorted_list::SortedList;
use crate::write::Write;

/// Something that falls due. At one moment, timers go in the order of these cases, and then of what they hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    /// The end of a fact whose expiry is an event.
    Deadline,
    /// The conversation of this number needs attention.
    Conversation(u64),
    /// The extension has something to do for this character.
    Character(Seniority),
}

/// The end of a fact. Their order does not depend on when each was set, so it is the same after a save is loaded.
#[derive(Clone)]
struct End {
    time: Nanos,
    /// For a deadline, the seniority of the fact's owner and of whom it is about. For an expiry, a hash of the fact.
    order: [u64; 2],
    unset: Write,
}

impl End {
    fn order_of_expiry(fact: &Write) -> [u64; 2] {
        [fact.whose.name().map_or(0, Name::table_hash), key_hash(&fact.name, fact.args.iter().map(Value::by_ref))]
    }

    fn args_as_text(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.unset.args.iter().map(|arg| arg.as_str().map_or_else(|| arg.to_string().into(), Cow::Borrowed))
    }
}

impl Ord for End {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.time, self.order)
            .cmp(&(other.time, other.order))
            .then_with(|| self.args_as_text().cmp(other.args_as_text()))
    }
}

impl PartialOrd for End {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for End {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for End {}

/// All that is waiting for a tick.
#[derive(Clone, Default)]
pub struct Agenda {
    /// Actions that came with no line. They are due at once.
    actions: PooledVec<QueuedAction>,
    /// A capped tick has to unset these facts even where it leaves earlier timers behind.
    expiries: SortedList<End>,
    deadlines: SortedList<End>,
    conversations: SortedList<(Nanos, u64)>,
    characters: SortedList<(Nanos, Seniority)>,
}

impl Agenda {
    #[inline]
    pub fn first(&self) -> Option<(Nanos, Timer)> {
        let deadline = self.deadlines.first().map(|end| (end.time, Timer::Deadline));
        let conversation = self.conversations.first().map(|(time, number)| (*time, Timer::Conversation(*number)));
        let character = self.characters.first().map(|(time, who)| (*time, Timer::Character(*who)));
        [deadline, conversation, character].into_iter().flatten().min()
    }

    pub(crate) fn next_conversation(&self) -> Option<Nanos> {
        Some(self.conversations.first()?.0)
    }

    pub fn next_character(&self) -> Option<(Nanos, Seniority)> {
        self.characters.first().copied()
    }

    #[inline]
    pub fn actions(&self) -> &[QueuedAction] {
        &self.actions
    }

    pub fn queue_actions(&mut self, actions: impl IntoIterator<Item = QueuedAction>) {
        self.actions.extend(actions);
    }

    pub(crate) fn take_actions(&mut self) -> PooledVec<QueuedAction> {
        self.actions.take()
    }

    pub(crate) fn next_expiry(&self) -> Option<Nanos> {
        Some(self.expiries.first()?.time)
    }

    /// The write that unsets one of the facts that expire by `time`.
    #[inline]
    pub(crate) fn take_expired(&mut self, time: Nanos) -> Option<Write> {
        if self.next_expiry()? <= time { Some(self.expiries.pop_first()?.unset) } else { None }
    }

    /// The write that unsets the fact whose deadline is first.
    pub(crate) fn take_deadline(&mut self) -> Option<Write> {
        Some(self.deadlines.pop_first()?.unset)
    }

    /// Moves a conversation's timer. With no `old` time it is new, and with no `new` time it is cancelled.
    #[inline]
    pub(crate) fn reset_conversation(&mut self, number: u64, old: Option<Nanos>, new: Option<Nanos>) {
        reset(&mut self.conversations, number, old, new);
    }

    /// The same for a character's timer.
    pub fn reset_character(&mut self, who: Seniority, old: Option<Nanos>, new: Option<Nanos>) {
        reset(&mut self.characters, who, old, new);
    }

    /// The first character that is due at exactly this time, and is not senior to `from`.
    pub fn character_due_at(&self, time: Nanos, from: Seniority) -> Option<Seniority> {
        let (due, who) = self.characters.first_from(|timer| *timer < (time, from))?;
        if *due == time { Some(*who) } else { None }
    }

    /// Has a fact end at `time`. If that is a deadline, `seniority` is of its owner and of whom it is about.
    pub(crate) fn add_end(&mut self, fact: &Write, time: Nanos, seniority: Option<[Seniority; 2]>) {
        let unset = Write { value: None, ..fact.clone() };
        match seniority {
            Some(seniority) => self.deadlines.insert(End { time, order: seniority.map(u64::from), unset }),
            None => self.expiries.insert(End { time, order: End::order_of_expiry(fact), unset }),
        }
    }

    /// Cancels a fact's expiry or its deadline. `owner` is the seniority of the character who has it.
    pub(crate) fn cancel_end(&mut self, fact: &Write, time: Nanos, owner: Seniority) {
        let (is_it, order) = (|end: &End| end.unset.is_to_same_fact(fact), End::order_of_expiry(fact));
        if self.expiries.remove_by(|end| (end.time, end.order).cmp(&(time, order)), is_it).is_none() {
            // The character that a deadline is about may have joined the cast since it was set.
            self.deadlines.remove_by(|end| (end.time, end.order[0]).cmp(&(time, owner.into())), is_it);
        }
    }
}

#[inline]
fn reset<T: Copy + Ord>(timers: &mut SortedList<(Nanos, T)>, timer: T, old: Option<Nanos>, new: Option<Nanos>) {
    if let Some(old) = old {
        timers.remove(&(old, timer));
    }
    if let Some(new) = new {
        timers.insert((new, timer));
    }
}
