//! The characters to whom a trigger may apply.

use std::collections::BTreeMap;
use std::ops::Bound;

use quipwright_core::cast::{Cast, Member, Seniority};

/// A character is left out while each trigger has a guard that fails for it, and comes back when a fact that a guard
/// reads is written. A save does not hold this, since a loaded world starts with everyone.
#[derive(Clone, Default)]
pub(crate) struct TriggerCandidates {
    /// With each, the position of the trigger that was last found open to it, which is tried first.
    candidates: BTreeMap<Seniority, usize>,
    /// Those who came later than this have yet to be added.
    newest: Seniority,
    is_this_round_for_everyone: bool,
    is_next_round_for_everyone: bool,
}

impl TriggerCandidates {
    pub(crate) fn add(&mut self, character: Seniority) {
        if character <= self.newest {
            self.candidates.entry(character).or_default();
        }
    }

    /// Takes no time, since a trigger may write a fact of the world for each character in turn.
    pub(crate) fn add_everyone(&mut self) {
        (self.is_this_round_for_everyone, self.is_next_round_for_everyone) = (true, true);
    }

    pub(crate) fn add_newcomers(&mut self, cast: &Cast) {
        self.candidates.extend(cast.members_after(self.newest).map(|member| (member.seniority(), 0)));
        self.newest = cast.newest();
    }

    pub(crate) fn begin_round(&mut self) {
        self.is_this_round_for_everyone = std::mem::take(&mut self.is_next_round_for_everyone);
    }

    /// The next in this round, and its open trigger if it had one. One who has come since the event is left for the next.
    pub(crate) fn next_after(&self, last: Seniority, cast: &Cast) -> Option<(Seniority, Option<usize>)> {
        let next = if self.is_this_round_for_everyone {
            cast.members_after(last).map(Member::seniority).next().filter(|next| *next <= self.newest)?
        } else {
            *self.candidates.range((Bound::Excluded(last), Bound::Unbounded)).next()?.0
        };
        Some((next, self.candidates.get(&next).copied()))
    }

    /// With no open trigger, the character is left out.
    pub(crate) fn set(&mut self, character: Seniority, open_trigger: Option<usize>) {
        match open_trigger {
            Some(trigger) => self.candidates.insert(character, trigger),
            None => self.candidates.remove(&character),
        };
    }
}
