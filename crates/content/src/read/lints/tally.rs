//! How often each name is declared, read and written.

use quipwright_lang::facts::Name;

use crate::map::{Role, Space, Use};
use crate::read::FastMap;
use crate::source::Place;

/// How often one name is used in each way.
#[derive(Default)]
pub struct Tally {
    /// Where it is declared, or else first used.
    pub(super) place: Place,
    pub(super) is_declared: bool,
    pub(super) reads: usize,
    pub(super) writes: usize,
    pub(super) others: usize,
}

/// The tally of every name in the source map.
pub(super) type Tallies<'a> = FastMap<(Space, &'a Name), Tally>;

pub fn tally(uses: &[Use]) -> Tallies<'_> {
    let mut tallies = Tallies::default();
    for Use { name, role, place, .. } in uses {
        let tally = tallies.entry((role.space(), name)).or_insert_with(|| Tally { place: *place, ..Tally::default() });
        match role {
            Role::Declared(..) if !tally.is_declared => (tally.place, tally.is_declared) = (*place, true),
            Role::Declared(..) => {}
            Role::Read | Role::Answered => tally.reads += 1,
            Role::Written | Role::FollowedUp => tally.writes += 1,
            _ => tally.others += 1,
        }
    }
    tallies
}

impl Tally {
    /// Whether this name is more likely a typo for the other than the reverse, when neither is declared. It is if it is
    /// never written and the other is only written, or if it is used once and the other more often.
    pub(super) fn is_likely_typo_of(&self, other: &Self) -> bool {
        let uses = |tally: &Self| tally.reads + tally.writes;
        (self.writes == 0 && other.reads == 0 && other.writes > 0) || (uses(self) == 1 && uses(other) > 1)
    }
}
