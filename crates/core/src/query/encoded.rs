//! A query's handles as the numbers that the index takes.

use quipwright_matcher::{ClassCode, LaneId, NO_LANE};

pub(super) const INLINE_FACTS: usize = 16;

/// The ids and codes from a query's handles, packed so that matching reads a cache line or two, and not ten.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct EncodedQuery {
    /// The rulebook that the numbers are for: that of the first handle. 0 until there is one.
    pub(crate) stamp: u32,
    pub(crate) names: [u32; 3],
    pub(crate) facts: u32,
    pub(crate) ignores_chance: bool,
    /// This many facts, from the first, have a lane and a code.
    pub(crate) ready: u8,
    /// A fact with no lane here has to be looked up, and has its value as a `Scalar` in place of a code.
    pub(crate) coded: [(LaneId, ClassCode); INLINE_FACTS],
}

impl EncodedQuery {
    pub(crate) const NOBODY: u32 = quipwright_matcher::ANY;
    /// Not a handle of this rulebook's.
    pub(crate) const LOOK_UP: u32 = u32::MAX - 1;

    #[inline(always)]
    pub(super) fn accept<T>(&mut self, (stamp, item): (u32, T)) -> Option<T> {
        if self.stamp == 0 {
            self.stamp = stamp;
        }
        (self.stamp == stamp).then_some(item)
    }
}

impl Default for EncodedQuery {
    #[inline]
    fn default() -> Self {
        Self {
            stamp: 0,
            names: [Self::NOBODY; 3],
            facts: 0,
            ignores_chance: false,
            ready: 0,
            coded: [(NO_LANE, 0); INLINE_FACTS],
        }
    }
}
