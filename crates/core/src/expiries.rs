//! When facts expire. An expiry raises no event, and even a capped tick has to clear it, so these are not on the agenda.

use std::collections::BTreeMap;

use quipwright_lang::facts::Nanos;
use smallvec::SmallVec;

use crate::write::Write;

/// The facts that expire at each time, as the writes that unset them.
#[derive(Clone, Default)]
pub(crate) struct Expiries(BTreeMap<Nanos, SmallVec<[Write; 1]>>);

impl Expiries {
    pub(crate) fn next(&self) -> Option<Nanos> {
        self.0.first_key_value().map(|(time, _)| *time)
    }

    /// One of those that are due by `time`.
    #[inline]
    pub(crate) fn take_due(&mut self, time: Nanos) -> Option<Write> {
        let mut due = self.0.first_entry().filter(|due| *due.key() <= time)?;
        let unset = due.get_mut().pop();
        if due.get().is_empty() {
            due.remove();
        }
        unset
    }

    #[cold]
    pub(crate) fn cancel(&mut self, fact: &Write, time: Nanos) {
        if let Some(due) = self.0.get_mut(&time) {
            due.retain(|other| !other.is_to_same_fact(fact));
            if due.is_empty() {
                self.0.remove(&time);
            }
        }
    }

    #[cold]
    pub(crate) fn add(&mut self, fact: &Write, time: Nanos) {
        self.0.entry(time).or_default().push(Write { value: None, ..fact.clone() });
    }
}
