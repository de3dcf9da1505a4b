//! A query's handles as the numbers that the index takes.

use quipwright_lang::facts::NameId;
use quipwright_matcher::{ClassCode, LaneId, NO_LANE};

/// One for each bit of `is_coded`.
const CODED_FACTS: usize = u32::BITS as usize;

/// The ids and codes from a query's handles, packed so that matching reads a cache line or two, and not ten.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct EncodedQuery {
    /// The rulebook that the numbers are for: that of the first handle. 0 until there is one.
    pub(crate) stamp: u32,
    /// `on`, `who` and `from`. One that is not a handle of this rulebook's is unknown, until it is looked up.
    pub(crate) names: [NameId; 3],

    /// A bit for each fact whose handle gave a code for its value. The others have to be looked up.
    is_coded: u32,
    /// How many there are, as far as this can count. It is small so that ten codes fit in the first cache line.
    pub(crate) facts: u16,
    pub(crate) ignores_chance: bool,
    coded: [(LaneId, ClassCode); CODED_FACTS],
}

impl EncodedQuery {
    #[inline(always)]
    pub(super) fn accept<T>(&mut self, (stamp, item): (u32, T)) -> Option<T> {
        if self.stamp == 0 {
            self.stamp = stamp;
        }
        (self.stamp == stamp).then_some(item)
    }

    /// Counts one more fact, with its rulebook's stamp and its code if it has them.
    #[inline(always)]
    pub(super) fn add_fact(&mut self, coded: Option<(u32, (LaneId, ClassCode))>) {
        let position = usize::from(self.facts);
        if let Some(coded) = coded.and_then(|coded| self.accept(coded))
            && position < CODED_FACTS
        {
            self.coded[position] = coded;
            self.is_coded |= 1 << position;
        }
        self.facts = self.facts.saturating_add(1);
    }

    /// The codes of the facts from `position` on, as far as the first that has none.
    #[inline(always)]
    pub(super) fn codes_from(&self, position: usize) -> &[(LaneId, ClassCode)] {
        let count = self.is_coded.unbounded_shr(position as u32).trailing_ones() as usize;
        self.coded.get(position..position + count).unwrap_or_default()
    }
}

impl Default for EncodedQuery {
    #[inline]
    fn default() -> Self {
        Self {
            stamp: 0,
            names: [NameId::NONE; 3],
            facts: 0,
            ignores_chance: false,
            is_coded: 0,
            coded: [(NO_LANE, 0); CODED_FACTS],
        }
    }
}
