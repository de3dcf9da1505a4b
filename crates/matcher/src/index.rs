//! The built index.
//!
//! A topic and an actor lead straight to a node, whose entries are sorted best first. Few of them
//! are tested. A node of middling size first ANDs one bitset for each of its most telling lanes
//! (its columns), and a large one walks a tree for each band of ranks.

use std::ops::Range;

use quipwright_lang::facts::NameId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::LaneId;
use super::bits::Bits;
use super::columns::Column;
use super::entry::{Entry, Tests};
use super::roots::RootTable;
use super::tree::Forest;
use crate::RuleId;
use crate::entry::Rank;

/// Rules, laid out to be searched. It never changes; a search keeps its state in a `Frame` and a [`Found`].
#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    pub(super) roots: RootTable,
    /// Whether any root has [any topic][any actor].
    pub(super) has_roots: [[bool; 2]; 2],
    /// A bit for each actor that some rule names.
    pub(super) actors: Vec<u64>,
    pub(super) entries: Vec<Entry>,
    pub(super) tails: Vec<Tests>,
    pub(super) columns: Vec<Column>,
    /// Lists of probed lanes, each ended by `NO_LANE`. If there are any, the first is empty.
    pub(super) probes: Vec<LaneId>,
    pub(super) bits: Bits,
    pub(super) forest: Forest,
    /// No test or column is on a lane from this one on.
    #[serde(skip)]
    pub(super) lanes_read: usize,
}

/// What a search found, and the memory that it reuses.
#[derive(Clone, Default)]
pub struct Found {
    /// Rules with their ranks, in the order in which the rules were added.
    pub hits: SmallVec<[(RuleId, Rank); 4]>,
    /// Keep every match, and not the best alone.
    pub wants_all: bool,
    /// Have the caller confirm every match, whether or not its rule asked for that.
    pub confirms_all: bool,
    /// Leave out every match that ranks below this.
    pub least_rank: Option<Rank>,
    /// For walking trees.
    pub(super) walk: (Vec<[Range<u32>; 2]>, Vec<u32>),
}

impl Found {
    pub fn all() -> Self {
        Self { wants_all: true, ..Self::default() }
    }
}

impl Index {
    /// Call before any search, however it was made.
    pub fn finish(&mut self) {
        let of_entries = self.entries.iter().map(|entry| &entry.tests).chain(&self.tails).flat_map(|tests| tests.lanes);
        let of_leaves = self.forest.leaves.iter().flat_map(|leaf| leaf.tests);
        let of_trees = of_leaves.chain(self.forest.branches.iter().map(|branch| branch.test)).map(|test| test.lane);
        let lanes = of_entries.chain(of_trees).chain(self.columns.iter().map(|column| column.lane));
        self.lanes_read = lanes.max().map_or(0, |last| usize::from(last) + 1);
    }

    #[inline]
    pub fn names_actor(&self, actor: NameId) -> bool {
        self.actors.get(actor.index() / 64).is_some_and(|word| word >> (actor.index() % 64) & 1 == 1)
    }

    pub fn heap_bytes(&self) -> usize {
        self.roots.heap_bytes()
            + size_of_val(&self.actors[..])
            + size_of_val(&self.entries[..])
            + size_of_val(&self.tails[..])
            + size_of_val(&self.columns[..])
            + size_of_val(self.bits.words())
            + self.forest.heap_bytes()
    }
}
