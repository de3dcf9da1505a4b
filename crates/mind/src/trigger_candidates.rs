//! The characters to whom a trigger may apply.

use quipwright_core::cast::{Cast, Member, Seniority};
use quipwright_core::sorted_list::SortedList;
use quipwright_lang::facts::Nanos;
use quipwright_program::mind::Concern;

use crate::shortlist::Shortlist;

/// What the guards of all triggers say about one character.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outlook {
    /// The trigger at this position may apply.
    Open(usize),
    /// None can apply before this time, unless a fact that a guard reads is written.
    ClosedUntil(Nanos),
}

/// A character is left out while each trigger has a guard that fails for it. It comes back when a fact that a guard reads
/// is written, or may have faded far enough.
#[derive(Clone, Default)]
pub(crate) struct TriggerCandidates {
    /// With each, the position of the trigger that was last found open to it, which is tried first.
    candidates: Shortlist<usize>,
    /// When those who are left out have to be looked at again.
    returning: SortedList<(Nanos, Seniority)>,
    is_this_round_for_everyone: bool,
    is_next_round_for_everyone: bool,
}

impl TriggerCandidates {
    /// Something of this character's has changed. Adding everyone takes no time, since a trigger may write a fact of the
    /// world for each character in turn.
    pub(crate) fn add(&mut self, character: Seniority, concern: Concern) {
        match concern {
            Concern::Owner => self.candidates.add(character),
            Concern::Everyone => (self.is_this_round_for_everyone, self.is_next_round_for_everyone) = (true, true),
        }
    }

    /// Call it after an event, before the first round. `newcomers` says whom it concerns if anyone has come.
    pub(crate) fn catch_up(&mut self, cast: &Cast, now: Nanos, newcomers: Concern) {
        if self.candidates.add_newcomers(cast) && newcomers == Concern::Everyone {
            self.is_next_round_for_everyone = true;
        }
        while self.returning.first().is_some_and(|(time, _)| *time <= now)
            && let Some((_, character)) = self.returning.pop_first()
        {
            self.candidates.add(character);
        }
    }

    pub(crate) fn begin_round(&mut self) {
        self.is_this_round_for_everyone = std::mem::take(&mut self.is_next_round_for_everyone);
    }

    /// The next in this round, and its open trigger if it had one. One who has come since the event is left for the next.
    pub(crate) fn next_after(&self, last: Seniority, cast: &Cast) -> Option<(Seniority, Option<usize>)> {
        let next = if self.is_this_round_for_everyone {
            cast.members_after(last).map(Member::seniority).next().filter(|next| *next <= self.candidates.newest())?
        } else {
            self.candidates.next_after(last)?
        };
        Some((next, self.candidates.get(next)))
    }

    pub(crate) fn set(&mut self, character: Seniority, outlook: Outlook) {
        match outlook {
            Outlook::Open(trigger) => self.candidates.set(character, Some(trigger)),
            Outlook::ClosedUntil(time) => {
                self.candidates.set(character, None);
                let entry = (time, character);
                if time != Nanos::MAX && self.returning.first_from(|other| *other < entry) != Some(&entry) {
                    self.returning.insert(entry);
                }
            }
        }
    }
}
