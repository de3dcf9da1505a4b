//! When facts expire.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::state::Write;
use crate::facts::{Name, Nanos, Value};

/// The facts that expire at each time, as the writes that unset them.
#[derive(Clone, Default)]
pub(super) struct Expiries(BTreeMap<Nanos, SmallVec<[Write; 1]>>);

impl Expiries {
    pub(super) fn next(&self) -> Option<Nanos> {
        self.0.first_key_value().map(|(time, _)| *time)
    }

    /// One of those that are due by `time`.
    #[inline]
    pub(super) fn take_due(&mut self, time: Nanos) -> Option<Write> {
        let mut due = self.0.first_entry().filter(|due| *due.key() <= time)?;
        let unset = due.get_mut().pop();
        if due.get().is_empty() {
            due.remove();
        }
        unset
    }

    #[cold]
    pub(super) fn shift(&mut self, write: &Write, from: Nanos, to: Nanos) {
        if let Some(due) = self.0.get_mut(&from) {
            due.retain(|other| !other.is_to_same_fact(write));
            if due.is_empty() {
                self.0.remove(&from);
            }
        }
        if to != Nanos::MAX {
            let due = self.0.entry(to).or_default();
            due.insert(
                due.partition_point(|other| order(other, write).is_gt()),
                Write { value: None, ..write.clone() },
            );
        }
    }
}

/// By name, so that those due together go in the same order after a save is loaded.
fn order(left: &Write, right: &Write) -> Ordering {
    let args = |write: &Write| write.args.iter().map(Value::to_string).collect::<Vec<_>>();
    let by_owner = left.whose.name().map(Name::folded).cmp(&right.whose.name().map(Name::folded));
    by_owner.then_with(|| args(left).cmp(&args(right)))
}
