//! The built index.
//!
//! A topic and an actor lead straight to a node, whose entries are sorted best first. A node of
//! any size first ANDs one bitset for each of its most telling lanes (its columns). A very large
//! one also files most of its entries in child nodes, each under one value of one lane.

use std::ops::Range;

use smallvec::SmallVec;

use super::columns::Column;
use super::roots::RootTable;
use super::{Code, LaneId, Test};

/// Higher is better.
pub(crate) type Rank = i64;

/// The topic or actor of a pattern that names none.
pub(crate) const ANY: u32 = u32::MAX;
pub(super) const HEAD_TESTS: usize = 3;
pub(super) const BODY_TESTS: usize = 4;

/// One pattern, in one cache line. Most are settled by the head, with one branch.
#[repr(align(64))]
pub(super) struct Entry {
    /// The best rank that it can have.
    pub(super) bound: Rank,
    pub(super) pattern: u32,
    pub(super) head: [Test; HEAD_TESTS],
    pub(super) body: [Test; BODY_TESTS],
    /// Where any further tests are.
    pub(super) tail_at: u32,
    pub(super) tail_len: u8,
    pub(super) needs_confirming: bool,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) entries: Range<u32>,
    /// After its columns comes one more, whose first row is the count of their rows.
    pub(super) columns_at: u32,
    pub(super) columns: u8,
    /// How many words of a bitset are ANDed at a time.
    pub(super) words: u8,
    pub(super) forks: u8,
    /// An actor's root that has a copy of the entries for anyone, which saves searching those.
    pub(super) has_anyones_too: bool,
    pub(super) forks_at: u32,
    /// Where its bitsets start, in words.
    pub(super) bits_at: u32,
}

impl Node {
    pub(super) const MOST_WORDS: usize = 8;

    pub(super) fn words(entries: usize) -> usize {
        entries.div_ceil(64).next_power_of_two().min(Self::MOST_WORDS)
    }
}

/// The children for a run of one lane's rows.
pub(super) struct Fork {
    pub(super) lane: LaneId,
    pub(super) first: Code,
    pub(super) children: Range<u32>,
    /// The best bound below it.
    pub(super) bound: Rank,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) roots: RootTable,
    /// Whether any root has [any topic][any actor].
    pub(super) has_roots: [[bool; 2]; 2],
    /// A bit for each actor that some pattern names.
    pub(super) actors: Vec<u64>,
    pub(super) entries: Vec<Entry>,
    pub(super) tails: Vec<Test>,
    pub(super) columns: Vec<Column>,
    pub(super) bits: Vec<u64>,
    /// Words of padding before the first bitset, to start it on a cache line.
    pub(super) bits_offset: usize,
    pub(super) forks: Vec<Fork>,
    pub(super) children: Vec<Node>,
}

/// What a search found, and the memory that it reuses.
#[derive(Clone, Default)]
pub(crate) struct Found {
    /// Patterns with their ranks, in the order in which the patterns were added.
    pub(crate) hits: SmallVec<[(u32, Rank); 4]>,
    /// Keep every match, and not the best alone.
    pub(crate) wants_all: bool,
    /// Have the caller confirm every match, whether or not its pattern asked for that.
    pub(crate) confirms_all: bool,
}

impl Index {
    pub(super) fn align_bits(&mut self) {
        const WORDS_IN_A_LINE: usize = 8;
        let mut aligned = Vec::<u64>::with_capacity(self.bits.len() + WORDS_IN_A_LINE);
        self.bits_offset = aligned.as_ptr().align_offset(64).min(WORDS_IN_A_LINE);
        aligned.resize(self.bits_offset, 0);
        aligned.append(&mut self.bits);
        self.bits = aligned;
    }

    #[inline]
    pub(crate) fn names_actor(&self, actor: u32) -> bool {
        self.actors.get(actor as usize / 64).is_some_and(|word| word >> (actor % 64) & 1 == 1)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.roots.heap_bytes()
            + size_of_val(&self.actors[..])
            + size_of_val(&self.entries[..])
            + size_of_val(&self.tails[..])
            + size_of_val(&self.columns[..])
            + size_of_val(&self.bits[..])
            + size_of_val(&self.forks[..])
            + size_of_val(&self.children[..])
    }
}
