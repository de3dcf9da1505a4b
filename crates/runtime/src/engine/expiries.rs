//! When facts expire.

use std::collections::BTreeMap;

use quipwright_lang::facts::{Nanos, Value};
use smallvec::SmallVec;

use super::cast::Seniority;
use super::write::Write;

/// The seniority of a fact's owner, and of the character that it is about. It orders facts that expire together.
pub(crate) type Precedence = [Seniority; 2];

/// The facts that expire at each time, as the writes that unset them. The next to go is last.
#[derive(Clone, Default)]
pub(crate) struct Expiries(BTreeMap<Nanos, SmallVec<[(Precedence, Write); 1]>>);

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
        unset.map(|(_, unset)| unset)
    }

    #[cold]
    pub(crate) fn cancel(&mut self, write: &Write, time: Nanos) {
        if let Some(due) = self.0.get_mut(&time) {
            due.retain(|(_, other)| !other.is_to_same_fact(write));
            if due.is_empty() {
                self.0.remove(&time);
            }
        }
    }

    /// The order does not depend on when each was added, so it is the same after a save is loaded.
    #[cold]
    pub(crate) fn add(&mut self, write: &Write, time: Nanos, precedence: Precedence) {
        let args = |write: &Write| write.args.iter().map(Value::to_string).collect::<Vec<_>>();
        let goes_later = |(theirs, other): &(Precedence, Write)| {
            theirs.cmp(&precedence).then_with(|| args(other).cmp(&args(write))).is_gt()
        };
        let due = self.0.entry(time).or_default();
        due.insert(due.partition_point(goes_later), (precedence, Write { value: None, ..write.clone() }));
    }
}
