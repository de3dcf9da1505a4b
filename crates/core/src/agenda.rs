//! The one queue of all that is to happen later. An idle world has nothing on it, so its tick looks at nothing.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use quipwright_lang::facts::Nanos;
use smallvec::SmallVec;

use crate::cast::Seniority;
use crate::response::QueuedAction;
use crate::write::Write;

/// Something that falls due. At one moment, timers go in the order of these cases, and then of what they hold.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    Deadline(Box<Deadline>),
    /// The conversation of this number needs attention.
    Conversation(u64),
    /// The extension has something to do for this character.
    Character(Seniority),
}

/// The end of a fact whose expiry is an event.
#[derive(Clone)]
pub struct Deadline {
    /// Of the fact's owner, and of the character that it is about.
    seniority: [Seniority; 2],
    pub(crate) unset: Write,
}

impl Deadline {
    fn args_as_text(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.unset.args.iter().map(|arg| arg.as_str().map_or_else(|| arg.to_string().into(), Cow::Borrowed))
    }
}

impl Ord for Deadline {
    /// It does not depend on when each was set, so it is the same after a save is loaded.
    fn cmp(&self, other: &Self) -> Ordering {
        self.seniority.cmp(&other.seniority).then_with(|| self.args_as_text().cmp(other.args_as_text()))
    }
}

impl PartialOrd for Deadline {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Deadline {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Deadline {}

/// All that is waiting for a tick.
#[derive(Clone, Default)]
pub struct Agenda {
    /// Actions that came with no line. They are due at once.
    actions: Vec<QueuedAction>,
    /// The writes that unset facts, by time. A capped tick has to make these even where it leaves earlier timers behind.
    expiries: BTreeMap<Nanos, SmallVec<[Write; 1]>>,
    timers: BTreeSet<(Nanos, Timer)>,
}

impl Agenda {
    #[inline]
    pub fn first(&self) -> Option<&(Nanos, Timer)> {
        self.timers.first()
    }

    /// The timers, the earliest first.
    pub fn iter(&self) -> impl Iterator<Item = &(Nanos, Timer)> {
        self.timers.iter()
    }

    #[inline]
    pub fn actions(&self) -> &[QueuedAction] {
        &self.actions
    }

    pub fn queue_actions(&mut self, actions: impl IntoIterator<Item = QueuedAction>) {
        self.actions.extend(actions);
    }

    pub(crate) fn take_actions(&mut self) -> Vec<QueuedAction> {
        std::mem::take(&mut self.actions)
    }

    pub(crate) fn next_expiry(&self) -> Option<Nanos> {
        self.expiries.first_key_value().map(|(time, _)| *time)
    }

    /// One of the expiries that are due by `time`.
    #[inline]
    pub(crate) fn take_expired(&mut self, time: Nanos) -> Option<Write> {
        let mut due = self.expiries.first_entry().filter(|due| *due.key() <= time)?;
        let unset = due.get_mut().pop();
        if due.get().is_empty() {
            due.remove();
        }
        unset
    }

    pub(crate) fn remove_first(&mut self) {
        self.timers.pop_first();
    }

    /// Moves a timer. With no `old` time it is new, and with no `new` time it is cancelled.
    pub fn reset(&mut self, timer: Timer, old: Option<Nanos>, new: Option<Nanos>) {
        if let Some(old) = old {
            self.timers.remove(&(old, timer.clone()));
        }
        if let Some(new) = new {
            self.timers.insert((new, timer));
        }
    }

    /// The first character that is due at exactly this time, and is not senior to `from`.
    pub fn character_due_at(&self, time: Nanos, from: Seniority) -> Option<Seniority> {
        match self.timers.range((time, Timer::Character(from))..).next()? {
            (due, Timer::Character(who)) if *due == time => Some(*who),
            _ => None,
        }
    }

    /// Has a fact end at `time`. If that is a deadline, `seniority` is of its owner and of whom it is about.
    #[cold]
    pub(crate) fn add_end(&mut self, fact: &Write, time: Nanos, seniority: Option<[Seniority; 2]>) {
        let unset = Write { value: None, ..fact.clone() };
        match seniority {
            Some(seniority) => _ = self.timers.insert((time, Timer::Deadline(Box::new(Deadline { seniority, unset })))),
            None => self.expiries.entry(time).or_default().push(unset),
        }
    }

    /// Cancels a fact's expiry or its deadline.
    #[cold]
    pub(crate) fn cancel_end(&mut self, fact: &Write, time: Nanos) {
        if let Some(due) = self.expiries.get_mut(&time) {
            due.retain(|other| !other.is_to_same_fact(fact));
            if due.is_empty() {
                self.expiries.remove(&time);
            }
        }
        // A deadline is searched for, since the character that it is about may have joined the cast since it was set.
        let just_before = time.checked_sub(1).map(|before| (before, Timer::Character(Seniority::STRANGER)));
        let start = just_before.map_or(Bound::Unbounded, Bound::Excluded);
        let deadlines = (start, Bound::Excluded((time, Timer::Conversation(0))));
        let is_it =
            |(_, timer): &(Nanos, Timer)| matches!(timer, Timer::Deadline(own) if own.unset.is_to_same_fact(fact));
        self.timers.extract_if(deadlines, is_it).next();
    }
}
