//! Builds an [`Index`] from patterns.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use smallvec::SmallVec;

use super::columns::{Column, Sieve};
use super::index::{ANY, Entry, Fork, Node};
use super::lower::{Lowered, Lowering};
use super::roots::{RootTable, root_key};
use super::{Code, Index, LaneId, Lanes, Rank, RatedTest, Test, columns};
use crate::lang::{Condition, Vocabulary};

/// A node with more entries than this files them in children.
const FORK_ABOVE: usize = 3_000;
/// A fork has to hold this many entries to be worth a visit.
const FEWEST_IN_FORK: usize = 256;
const LIKELIEST_FORK_TEST: f32 = 0.13;
/// In a topic with more patterns than this, a second node costs little beside the first.
const MOST_FOR_SHARING: usize = 4_000;
const DEEPEST_FORK: usize = 3;

struct Pattern {
    tests: Range<usize>,
    bound: Rank,
    needs_confirming: bool,
}

/// Takes patterns one at a time: first what each requires, then [`Builder::finish_pattern`].
pub(crate) struct Builder<'a> {
    lanes: &'a Lanes,
    lowering: Lowering<'a>,
    current: Lowered,
    patterns: Vec<Pattern>,
    /// Each pattern's, least likely first.
    tests: Vec<RatedTest>,
    filed: Vec<(u64, u32)>,
    known_tails: RefCell<HashMap<Vec<Test>, u32, ahash::RandomState>>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(lanes: &'a Lanes, vocabulary: &'a Vocabulary) -> Self {
        let lowering = Lowering::new(lanes, vocabulary);
        Self {
            lanes,
            lowering,
            current: Lowered::default(),
            patterns: Vec::new(),
            tests: Vec::new(),
            filed: Vec::new(),
            known_tails: RefCell::default(),
        }
    }

    /// Returns whether the index settles this condition. If not, the caller has to confirm it.
    pub(crate) fn require(&mut self, condition: &Condition) -> bool {
        self.current.is_loose = false;
        self.lowering.lower(condition, false, &mut self.current);
        !self.current.is_loose
    }

    /// Uses up a pattern's number, for a pattern that is in another index.
    pub(crate) fn skip_pattern(&mut self) {
        self.patterns.push(Pattern { tests: 0..0, bound: 0, needs_confirming: false });
    }

    /// Files the pattern under each pair of a topic and an actor. An empty list means any.
    pub(crate) fn finish_pattern(&mut self, topics: &[u32], actors: &[u32], bound: Rank, needs_confirming: bool) {
        if !std::mem::take(&mut self.current.is_impossible) {
            for topic in if topics.is_empty() { &[ANY] } else { topics } {
                for actor in if actors.is_empty() { &[ANY] } else { actors } {
                    self.filed.push((root_key(*topic, *actor), self.patterns.len() as u32));
                }
            }
        }
        self.current.tests.sort_by(|left, right| left.chance.total_cmp(&right.chance));
        let start = self.tests.len();
        self.tests.extend(self.current.tests.drain(..));
        self.patterns.push(Pattern { tests: start..self.tests.len(), bound, needs_confirming });
    }

    pub(crate) fn build(mut self) -> Index {
        let mut filed = std::mem::take(&mut self.filed);
        filed.sort_unstable();
        let roots = RootTable::with_room(filed.chunk_by(|left, right| left.0 == right.0).count());
        let mut index = Index { roots, ..Index::default() };
        for topic in filed.chunk_by(|left, right| left.0 >> 32 == right.0 >> 32) {
            self.add_roots(topic, &mut index);
        }
        index.entries.shrink_to_fit();
        index.tails.shrink_to_fit();
        index.columns.shrink_to_fit();
        index.align_bits();
        index
    }

    /// `topic` is sorted by actor, so any patterns for anyone come last.
    fn add_roots(&self, topic: &[(u64, u32)], index: &mut Index) {
        let for_anyone = &topic[topic.partition_point(|(key, _)| *key as u32 != ANY)..];
        let roots = || topic.chunk_by(|left, right| left.0 == right.0);
        // One node is searched faster than two, so the copies are made while they are few.
        let copies = for_anyone.len() * (roots().count() - 1);
        let shares = 2 * copies <= 3 * topic.len() && topic.len() <= MOST_FOR_SHARING;
        for root in roots() {
            let (key, actor) = (root[0].0, root[0].0 as u32);
            let shared = if shares && actor != ANY { for_anyone } else { &[] };
            let mut patterns: Vec<_> = root.iter().chain(shared).map(|(_, pattern)| *pattern).collect();
            patterns.sort_by_key(|pattern| Reverse(self.patterns[*pattern as usize].bound));
            let node = Node { has_anyones_too: shares, ..self.node(patterns, &[], index) };
            index.has_roots[usize::from((key >> 32) as u32 == ANY)][usize::from(actor == ANY)] = true;
            index.roots.insert(key, node);
            if actor != ANY {
                index.actors.resize(index.actors.len().max(actor as usize / 64 + 1), 0);
                index.actors[actor as usize / 64] |= 1 << (actor % 64);
            }
        }
    }

    fn tests_of(&self, pattern: u32) -> &[RatedTest] {
        &self.tests[self.patterns[pattern as usize].tests.clone()]
    }

    /// `patterns` are sorted best first. `forked` are the lanes that led here.
    fn node(&self, mut patterns: Vec<u32>, forked: &[LaneId], index: &mut Index) -> Node {
        let should_fork = patterns.len() > FORK_ABOVE && forked.len() < DEEPEST_FORK;
        let forks = if should_fork { self.forks(&mut patterns, forked, index) } else { Vec::new() };
        let tests: Vec<_> = patterns.iter().map(|pattern| self.tests_of(*pattern)).collect();
        let Sieve { columns, rows, bits } = columns::choose(&tests, self.lanes);
        // So that no row of a full block straddles two cache lines.
        index
            .bits
            .resize(index.bits.len().next_multiple_of(if rows == 0 { 1 } else { Node::words(patterns.len()) }), 0);
        let node = Node {
            entries: index.entries.len() as u32..(index.entries.len() + patterns.len()) as u32,
            columns_at: index.columns.len() as u32,
            columns: columns.len() as u8,
            words: Node::words(patterns.len()) as u8,
            forks_at: index.forks.len() as u32,
            forks: forks.len() as u8,
            has_anyones_too: false,
            bits_at: index.bits.len() as u32,
        };
        let mut sifted: Vec<_> =
            columns.iter().map(|column| (column.lane, self.lanes.scale(column.lane).shift() == 0)).collect();
        sifted.extend(forked.iter().map(|lane| (*lane, false)));
        sifted.sort_unstable();
        for (pattern, tests) in patterns.iter().zip(tests) {
            let entry = self.entry(*pattern, tests, &sifted, &mut index.tails);
            index.entries.push(entry);
        }
        index
            .columns
            .extend(columns.into_iter().chain((rows > 0).then_some(Column { lane: 0, first_row: rows as u16 })));
        index.bits.extend(bits);
        index.forks.extend(forks);
        node
    }

    /// A test on a `sifted` lane is settled already, or else very likely to pass, and goes last.
    fn entry(&self, pattern: u32, tests: &[RatedTest], sifted: &[(LaneId, bool)], tails: &mut Vec<Test>) -> Entry {
        let (mut open, mut likely) = (SmallVec::<[Test; 16]>::new(), SmallVec::<[Test; 8]>::new());
        for RatedTest { test, .. } in tests {
            match sifted.binary_search_by_key(&test.lane, |(lane, _)| *lane) {
                Ok(position) if sifted[position].1 => {}
                Ok(_) => likely.push(*test),
                Err(_) => open.push(*test),
            }
        }
        let mut tests = open.into_iter().chain(likely);
        let head = std::array::from_fn(|_| tests.next().unwrap_or(Test::ALWAYS));
        let body = std::array::from_fn(|_| tests.next().unwrap_or(Test::ALWAYS));
        let tail: Vec<_> = tests.collect();
        let tail_len = tail.len() as u8;
        // Tails are the likeliest tests, which many rules share. One copy stays in the cache.
        let tail_at = *self.known_tails.borrow_mut().entry(tail).or_insert_with_key(|tail| {
            tails.extend(tail);
            (tails.len() - tail.len()) as u32
        });
        let Pattern { bound, needs_confirming, .. } = self.patterns[pattern as usize];
        Entry { bound, pattern, head, body, tail_at, tail_len, needs_confirming }
    }

    /// Moves each pattern that needs one unlikely value into a child for that value.
    fn forks(&self, patterns: &mut Vec<u32>, forked: &[LaneId], index: &mut Index) -> Vec<Fork> {
        let narrow = |pattern: u32| {
            let unlikely = self.tests_of(pattern).iter().take_while(|rated| rated.chance <= LIKELIEST_FORK_TEST);
            unlikely.map(|rated| rated.test).filter(|test| {
                test.span == 0 && self.lanes.scale(test.lane).shift() == 0 && !forked.contains(&test.lane)
            })
        };
        let mut uses = vec![0; self.lanes.resting.len()];
        patterns.iter().flat_map(|pattern| narrow(*pattern)).for_each(|test| uses[usize::from(test.lane)] += 1);
        let mut busiest = uses.clone();
        busiest.sort_unstable_by_key(|uses| Reverse(*uses));
        let fewest = busiest.get(usize::from(u8::MAX)).map_or(0, |uses| uses + 1).max(FEWEST_IN_FORK);
        let mut filed: BTreeMap<LaneId, BTreeMap<Code, Vec<u32>>> = BTreeMap::new();
        patterns.retain(|pattern| {
            let test = narrow(*pattern).find(|test| uses[usize::from(test.lane)] >= fewest);
            test.inspect(|test| filed.entry(test.lane).or_default().entry(test.low >> 8).or_default().push(*pattern))
                .is_none()
        });

        let mut forks = Vec::new();
        for (lane, by_code) in filed {
            let first = by_code.keys().next().copied().unwrap_or(0);
            let (mut children, mut bound) = (Vec::new(), Rank::MIN);
            for (code, patterns) in by_code {
                bound = bound.max(self.patterns[patterns[0] as usize].bound);
                children.resize(usize::from(code - first), Node::default());
                children.push(self.node(patterns, &[forked, &[lane]].concat(), index));
            }
            let start = index.children.len() as u32;
            index.children.extend(children);
            forks.push(Fork { lane, first, children: start..index.children.len() as u32, bound });
        }
        forks.sort_by_key(|fork| Reverse(fork.bound));
        forks
    }
}
