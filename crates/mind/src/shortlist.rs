//! The characters whom something may concern, so that the rest of the cast need not be looked at.

use quipwright_core::cast::{Cast, Seniority};
use quipwright_core::sorted_list::SortedList;

/// Every character for whom something holds, and perhaps some for whom it no longer does, by seniority. Each has a
/// note of its user's.
///
/// Newcomers are on it until they are taken off. So a save does not hold it: a loaded world starts with everyone.
#[derive(Clone, Default)]
pub(crate) struct Shortlist<Note = ()> {
    members: SortedList<(Seniority, Note)>,
    /// Those who came later than this have yet to be added.
    newest: Seniority,
}

impl<Note: Copy + Default + Ord> Shortlist<Note> {
    /// Call it before the list is read. Returns whether anyone had come.
    pub(crate) fn add_newcomers(&mut self, cast: &Cast) -> bool {
        for member in cast.members_after(self.newest) {
            self.members.insert((member.seniority(), Note::default()));
        }
        std::mem::replace(&mut self.newest, cast.newest()) != self.newest
    }

    /// The last to come, as of the latest [`Self::add_newcomers`].
    pub(crate) fn newest(&self) -> Seniority {
        self.newest
    }

    pub(crate) fn get(&self, character: Seniority) -> Option<Note> {
        let (found, note) = self.members.first_from(|(other, _)| *other < character)?;
        if *found == character { Some(*note) } else { None }
    }

    pub(crate) fn next_after(&self, last: Seniority) -> Option<Seniority> {
        Some(self.members.first_from(|(other, _)| *other <= last)?.0)
    }

    pub(crate) fn add(&mut self, character: Seniority) {
        if character <= self.newest && self.get(character).is_none() {
            self.members.insert((character, Note::default()));
        }
    }

    /// With no note, the character is taken off.
    pub(crate) fn set(&mut self, character: Seniority, note: Option<Note>) {
        self.members.remove_by(|(other, _)| other.cmp(&character), |_| true);
        if let Some(note) = note {
            self.members.insert((character, note));
        }
    }
}
