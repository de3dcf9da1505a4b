//! The built index, and the search through it.
//!
//! A topic and an actor lead straight to a node, whose entries are sorted best first. A node of
//! any size first ANDs one bitset for each of its most telling lanes (its columns). A very large
//! one also files most of its entries in child nodes, each under one value of one lane.

use std::ops::Range;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::columns::Column;
use super::{Code, Frame, LaneId, Test};

/// Higher is better.
pub(crate) type Rank = i64;

/// The topic or actor of a pattern that names none.
pub(crate) const ANY: u32 = u32::MAX;
pub(super) const HEAD_TESTS: usize = 3;

/// One pattern, in half a cache line. Most are settled by the head, with one branch.
#[repr(align(32))]
pub(super) struct Entry {
    /// The best rank that it can have.
    pub(super) bound: Rank,
    pub(super) head: [Test; HEAD_TESTS],
    pub(super) tail_at: u32,
    pub(super) tail_len: u8,
    pub(super) needs_confirming: bool,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) entries: Range<u32>,
    pub(super) columns_at: u32,
    pub(super) columns: u16,
    pub(super) forks: u16,
    pub(super) forks_at: u32,
    /// Where its bitsets start, in words.
    pub(super) bits_at: u32,
}

impl Node {
    /// How many words of a bitset are ANDed at a time.
    pub(super) fn words(entries: usize) -> usize {
        entries.div_ceil(64).next_power_of_two().min(8)
    }
}

/// The children for a run of one lane's codes.
pub(super) struct Fork {
    pub(super) lane: LaneId,
    pub(super) first: Code,
    pub(super) children: Range<u32>,
    /// The best bound below it.
    pub(super) bound: Rank,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) roots: HashTable<(u64, Node)>,
    /// Whether any root has [any topic][any actor].
    pub(super) has_roots: [[bool; 2]; 2],
    pub(super) entries: Vec<Entry>,
    /// The pattern of each entry.
    pub(super) patterns: Vec<u32>,
    pub(super) tails: Vec<Test>,
    pub(super) columns: Vec<Column>,
    pub(super) bits: Vec<u64>,
    pub(super) forks: Vec<Fork>,
    pub(super) children: Vec<Node>,
}

pub(super) fn root_key(topic: u32, actor: u32) -> u64 {
    u64::from(topic) << 32 | u64::from(actor)
}

pub(super) fn root_hash(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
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
    /// `confirm` gives the true rank of a pattern whose tests passed, or `None` to leave it out.
    #[inline]
    pub(crate) fn search(
        &self,
        frame: &Frame,
        topic: Option<u32>,
        actors: [Option<u32>; 2],
        found: &mut Found,
        confirm: &mut dyn FnMut(u32, Rank) -> Option<Rank>,
    ) {
        found.hits.clear();
        let mut search = Search { index: self, codes: frame.codes(), floor: Rank::MIN, found, confirm };
        if let Some(topic) = topic {
            search.topic(topic, actors, self.has_roots[0]);
        }
        search.topic(ANY, actors, self.has_roots[1]);
        if found.hits.len() > 1 {
            found.hits.sort_unstable();
            // A pattern that lists both of the actors was met twice.
            found.hits.dedup();
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.roots.allocation_size()
            + size_of_val(&self.entries[..])
            + size_of_val(&self.patterns[..])
            + size_of_val(&self.tails[..])
            + size_of_val(&self.columns[..])
            + size_of_val(&self.bits[..])
            + size_of_val(&self.forks[..])
            + size_of_val(&self.children[..])
    }
}

struct Search<'a> {
    index: &'a Index,
    codes: &'a [Code],
    /// Nothing below this can be among the best.
    floor: Rank,
    found: &'a mut Found,
    confirm: &'a mut dyn FnMut(u32, Rank) -> Option<Rank>,
}

#[inline(always)]
fn code(codes: &[Code], lane: LaneId) -> Code {
    codes[usize::from(lane) & (codes.len() - 1)]
}

#[inline(always)]
fn all_pass(tests: &[Test], codes: &[Code]) -> bool {
    // `&` and not `&&`: one branch for them all is cheaper than a wrong guess for each.
    tests.iter().fold(true, |passed, test| passed & test.accepts(code(codes, test.lane)))
}

impl Search<'_> {
    #[inline(always)]
    fn topic(&mut self, topic: u32, actors: [Option<u32>; 2], [has_named, has_any]: [bool; 2]) {
        if has_named {
            actors.into_iter().flatten().for_each(|actor| self.root(topic, actor));
        }
        if has_any {
            self.root(topic, ANY);
        }
    }

    #[inline(always)]
    fn root(&mut self, topic: u32, actor: u32) {
        let key = root_key(topic, actor);
        if let Some((_, node)) = self.index.roots.find(root_hash(key), |root| root.0 == key) {
            self.node(node);
        }
    }

    fn node(&mut self, node: &Node) {
        if node.forks > 0 {
            self.forks(node);
        }
        let (index, codes) = (self.index, self.codes);
        let first = node.entries.start as usize;
        let entries = &index.entries[first..node.entries.end as usize];
        if node.columns > 0 {
            return match Node::words(entries.len()) {
                1 => self.sift::<1>(node, entries),
                2 => self.sift::<2>(node, entries),
                4 => self.sift::<4>(node, entries),
                _ => self.sift::<8>(node, entries),
            };
        }
        for (position, entry) in entries.iter().enumerate() {
            if entry.bound < self.floor {
                break;
            }
            if all_pass(&entry.head, codes) {
                self.finish(entry, first + position);
            }
        }
    }

    #[inline(never)]
    fn forks(&mut self, node: &Node) {
        let index = self.index;
        for fork in &index.forks[node.forks_at as usize..][..usize::from(node.forks)] {
            if fork.bound < self.floor {
                break;
            }
            let children = &index.children[fork.children.start as usize..fork.children.end as usize];
            if let Some(child) = children.get(usize::from(code(self.codes, fork.lane).wrapping_sub(fork.first))) {
                self.node(child);
            }
        }
    }

    /// Tests only the entries that every column lets through, `WORDS * 64` at a time.
    #[inline(never)]
    fn sift<const WORDS: usize>(&mut self, node: &Node, entries: &[Entry]) {
        let (index, codes) = (self.index, self.codes);
        let columns = &index.columns[node.columns_at as usize..][..usize::from(node.columns)];
        let rows_in_block = columns.last().map_or(1, Column::end);
        let blocks = index.bits[node.bits_at as usize..].as_chunks::<WORDS>().0.chunks(rows_in_block);
        for (number, (block, rows)) in entries.chunks(WORDS * 64).zip(blocks).enumerate() {
            if block[0].bound < self.floor {
                return;
            }
            let mut alive = [u64::MAX; WORDS];
            for column in columns {
                let row = &rows[column.row(code(codes, column.lane))];
                alive = std::array::from_fn(|word| alive[word] & row[word]);
            }
            for (word, mut bits) in alive.into_iter().enumerate() {
                while bits != 0 {
                    let position = word * 64 + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    let entry = &block[position];
                    if entry.bound < self.floor {
                        return;
                    }
                    if all_pass(&entry.head, codes) {
                        self.finish(entry, node.entries.start as usize + number * WORDS * 64 + position);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn finish(&mut self, entry: &Entry, position: usize) {
        if !all_pass(&self.index.tails[entry.tail_at as usize..][..usize::from(entry.tail_len)], self.codes) {
            return;
        }
        let pattern = self.index.patterns[position];
        let mut rank = entry.bound;
        if entry.needs_confirming | self.found.confirms_all {
            match (self.confirm)(pattern, entry.bound) {
                Some(confirmed) if confirmed >= self.floor => rank = confirmed,
                _ => return,
            }
        }
        if rank > self.floor && !self.found.wants_all {
            self.floor = rank;
            self.found.hits.clear();
        }
        self.found.hits.push((pattern, rank));
    }
}
