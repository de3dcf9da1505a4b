//! One root's share of an index.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The entries for one topic and actor, best first, and the columns or trees that narrow them down.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Node {
    pub(super) entries: Range<u32>,
    /// Where its columns start, or else its bands. After its columns comes one more, whose first row is the count of their rows.
    pub(super) parts_at: u32,
    /// Where its bitsets start, in words.
    pub(super) bits_at: u32,
    /// Where the list of the probed lanes that it tests starts.
    pub(super) probes_at: u32,
    pub(super) columns: u8,
    /// How many words of a bitset are ANDed at a time.
    pub(super) words: u8,
    pub(super) bands: u8,
    /// An actor's root that has a copy of the entries for anyone, which saves searching those.
    pub(super) has_anyones_too: bool,
}

impl Node {
    pub(super) const MOST_WORDS: usize = 8;

    pub(super) fn words(entries: usize) -> usize {
        entries.div_ceil(64).next_power_of_two().min(Self::MOST_WORDS)
    }
}
