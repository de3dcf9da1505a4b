//! The one queue of all that is to happen later. An idle world has nothing on it, so its tick looks at nothing.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound;

use quipwright_lang::facts::{Nanos, Value};

use crate::cast::Seniority;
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

impl Ord for Deadline {
    /// It does not depend on when each was set, so it is the same after a save is loaded.
    fn cmp(&self, other: &Self) -> Ordering {
        let args = |deadline: &Self| deadline.unset.args.iter().map(Value::to_string).collect::<Vec<_>>();
        self.seniority.cmp(&other.seniority).then_with(|| args(self).cmp(&args(other)))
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

/// Timers, each with its moment, the earliest first.
#[derive(Clone, Default)]
pub struct Agenda(BTreeSet<(Nanos, Timer)>);

impl Agenda {
    #[inline]
    pub fn first(&self) -> Option<&(Nanos, Timer)> {
        self.0.first()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Nanos, Timer)> {
        self.0.iter()
    }

    pub(crate) fn remove_first(&mut self) {
        self.0.pop_first();
    }

    /// Moves a timer. With no `old` time it is new, and with no `new` time it is cancelled.
    pub fn reset(&mut self, timer: Timer, old: Option<Nanos>, new: Option<Nanos>) {
        if let Some(old) = old {
            self.0.remove(&(old, timer.clone()));
        }
        if let Some(new) = new {
            self.0.insert((new, timer));
        }
    }

    /// The first character that is due at exactly this time, and is not senior to `from`.
    pub fn character_due_at(&self, time: Nanos, from: Seniority) -> Option<Seniority> {
        match self.0.range((time, Timer::Character(from))..).next()? {
            (due, Timer::Character(who)) if *due == time => Some(*who),
            _ => None,
        }
    }

    #[cold]
    pub(crate) fn add_deadline(&mut self, fact: &Write, time: Nanos, seniority: [Seniority; 2]) {
        let unset = Write { value: None, ..fact.clone() };
        self.0.insert((time, Timer::Deadline(Box::new(Deadline { seniority, unset }))));
    }

    /// It is searched for, since the character that it is about may have joined the cast since it was set.
    #[cold]
    pub(crate) fn cancel_deadline(&mut self, fact: &Write, time: Nanos) {
        let just_before = time.checked_sub(1).map(|before| (before, Timer::Character(Seniority::STRANGER)));
        let start = just_before.map_or(Bound::Unbounded, Bound::Excluded);
        let deadlines = (start, Bound::Excluded((time, Timer::Conversation(0))));
        let is_it =
            |(_, timer): &(Nanos, Timer)| matches!(timer, Timer::Deadline(own) if own.unset.is_to_same_fact(fact));
        self.0.extract_if(deadlines, is_it).next();
    }
}
