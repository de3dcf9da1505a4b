//! Builds an [`Index`] from rules.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use quipwright_lang::facts::NameId;
use quipwright_lang::{Condition, Vocabulary};
use smallvec::SmallVec;

use super::bits::Bits;
use super::columns::{Column, Sieve};
use super::entry::{Entry, Tests, WIDTH};
use super::lower::{Lowered, Lowering, MOST_WAYS};
use super::node::Node;
use super::roots::{RootTable, actor_of, root_key, topic_of};
use super::{Index, LaneId, Lanes, NO_LANE, Rank, RatedTest, Test, columns};
use crate::RuleId;

/// Entries that `or` and `prefer` may add to one index. Past it, they are left to the caller.
const MOST_COPIES: usize = 2_000_000;
/// In a topic with more entries than this, a second node costs little beside the first.
const MOST_FOR_SHARING: usize = 4_000;
/// Columns take fewer steps than trees, but read more memory. So trees are for large nodes in large indexes.
const MOST_FOR_COLUMNS: usize = 1_500;
const MOST_IN_CACHES: usize = 30_000;
const FEWEST_IN_A_BAND: usize = 500;

/// One way for a rule to match.
struct FiledWay {
    rule: RuleId,
    tests: Range<usize>,
    bound: Rank,
    needs_confirming: bool,
}

/// Collects rules, and then lays them out as an [`Index`].
pub struct Builder<'a> {
    lanes: &'a Lanes,
    lowering: Lowering<'a>,
    ways: Vec<FiledWay>,
    /// Each way's, least likely first.
    tests: Vec<RatedTest>,
    /// Each way, under each of its roots.
    filed: Vec<(u64, u32)>,
    copies: usize,
    /// Whoever searches the index will lay the probed lanes that it asks for.
    can_probe: bool,
}

/// A rule that is being described.
pub struct Draft<'a, 'b> {
    builder: &'b mut Builder<'a>,
    roots: SmallVec<[u64; 4]>,
    lowered: Lowered,
    most_ways: usize,
}

impl Draft<'_, '_> {
    /// Returns whether the index settles this condition. If not, the caller has to confirm it.
    pub fn require(&mut self, condition: &Condition) -> bool {
        let lowered = self.builder.lowering.lower(condition, false);
        self.lowered.and(&lowered, self.most_ways) && !lowered.is_loose
    }

    /// Returns whether the index adds `weight` to the rank when the condition holds. If not, the caller has to.
    pub fn prefer(&mut self, condition: &Condition, weight: Rank) -> bool {
        let [mut holds, fails] = [false, true].map(|is_negated| self.builder.lowering.lower(condition, is_negated));
        for way in holds.ways.iter_mut() {
            way.gain = weight;
        }
        let either = holds.or(fails);
        !either.is_loose && self.lowered.and(&either, self.most_ways)
    }

    /// `bound` is the best rank that it can have, apart from what the index adds.
    pub fn finish(self, rule: RuleId, bound: Rank, needs_confirming: bool) {
        let Builder { ways, tests, filed, copies, .. } = self.builder;
        *copies += self.lowered.ways.len().saturating_sub(1) * self.roots.len();
        for mut way in self.lowered.ways {
            filed.extend(self.roots.iter().map(|root| (*root, ways.len() as u32)));
            way.tests.sort_by(|left, right| left.chance.total_cmp(&right.chance));
            let own = tests.len()..tests.len() + way.tests.len();
            tests.extend_from_slice(&way.tests);
            ways.push(FiledWay { rule, tests: own, bound: bound + way.gain, needs_confirming });
        }
    }
}

/// An index in the making.
struct Layout {
    index: Index,
    bits: Vec<u64>,
    outgrows_caches: bool,
    /// Tails are the likeliest tests, which many rules share. One copy stays in the cache.
    tails: HashMap<Vec<Tests>, u32, foldhash::fast::RandomState>,
}

impl<'a> Builder<'a> {
    pub fn new(lanes: &'a Lanes, vocabulary: &'a Vocabulary, can_probe: bool) -> Self {
        let lowering = Lowering::new(lanes, vocabulary);
        Self { lanes, lowering, ways: Vec::new(), tests: Vec::new(), filed: Vec::new(), copies: 0, can_probe }
    }

    /// Starts a rule that is filed under each pair of a topic and an actor. An empty list means any.
    pub fn draft(&mut self, topics: &[NameId], actors: &[NameId]) -> Draft<'a, '_> {
        let [topics, actors] = [topics, actors].map(|list| if list.is_empty() { &[NameId::NONE] } else { list });
        let roots: SmallVec<_> =
            topics.iter().flat_map(|topic| actors.iter().map(|actor| root_key(*topic, *actor))).collect();
        let most_ways = MOST_WAYS.min(1 + (MOST_COPIES - self.copies) / roots.len());
        Draft { builder: self, roots, lowered: Lowered::always(true), most_ways }
    }

    pub fn build(mut self) -> Index {
        let mut filed = std::mem::take(&mut self.filed);
        filed.sort_unstable();
        let roots = RootTable::with_room(filed.chunk_by(|left, right| left.0 == right.0).count());
        let mut layout = Layout {
            index: Index { roots, ..Index::default() },
            bits: Vec::new(),
            outgrows_caches: filed.len() > MOST_IN_CACHES,
            tails: HashMap::default(),
        };
        for topic in filed.chunk_by(|left, right| topic_of(left.0) == topic_of(right.0)) {
            self.add_roots(topic, &mut layout);
        }
        let mut index = Index { bits: Bits::new(layout.bits.into_iter()), ..layout.index };
        index.entries.shrink_to_fit();
        index.tails.shrink_to_fit();
        index.columns.shrink_to_fit();
        index.forest.branches.shrink_to_fit();
        index.forest.leaves.shrink_to_fit();
        index.finish();

        index
    }

    /// `topic` is sorted by actor, so any rules for anyone come last.
    fn add_roots(&self, topic: &[(u64, u32)], layout: &mut Layout) {
        let for_anyone = &topic[topic.partition_point(|(key, _)| actor_of(*key) != NameId::NONE)..];
        let roots = || topic.chunk_by(|left, right| left.0 == right.0);
        // One node is searched faster than two, so the copies are made while they are few.
        let copies = for_anyone.len() * (roots().count() - 1);
        let shares = 2 * copies <= 3 * topic.len() && topic.len() <= MOST_FOR_SHARING;
        for root in roots() {
            let (key, actor) = (root[0].0, actor_of(root[0].0));
            let shared = if shares && actor != NameId::NONE { for_anyone } else { &[] };
            let mut ways: Vec<_> = root.iter().chain(shared).map(|(_, way)| &self.ways[*way as usize]).collect();
            ways.sort_by_key(|way| Reverse(way.bound));
            let node = Node { has_anyones_too: shares, ..self.node(&ways, layout) };
            let index = &mut layout.index;
            index.has_roots[usize::from(topic_of(key) == NameId::NONE)][usize::from(actor == NameId::NONE)] = true;
            index.roots.insert(key, node);
            if actor != NameId::NONE {
                index.actors.resize(index.actors.len().max(actor.index() / 64 + 1), 0);
                index.actors[actor.index() / 64] |= 1 << (actor.index() % 64);
            }
        }
    }

    /// `ways` are sorted best first.
    fn node(&self, ways: &[&FiledWay], layout: &mut Layout) -> Node {
        let all_tests: Vec<_> = ways.iter().map(|way| &self.tests[way.tests.clone()]).collect();
        let probed = if self.can_probe { worth_probing(&all_tests, self.lanes) } else { Vec::new() };
        let is_made = |rated: &RatedTest| {
            !self.lanes.is_probed(rated.test.lane) || probed.binary_search(&rated.test.lane).is_ok()
        };
        let made = |tests: &&'_ [RatedTest]| {
            (!tests.iter().all(is_made)).then(|| tests.iter().copied().filter(is_made).collect())
        };
        let fewer_tests: Vec<Option<Vec<_>>> = all_tests.iter().map(made).collect();
        let tests: Vec<_> =
            fewer_tests.iter().zip(all_tests).map(|(fewer, all)| fewer.as_deref().unwrap_or(all)).collect();
        let first = layout.index.entries.len() as u32;
        let mut node = Node { entries: first..first + ways.len() as u32, ..Node::default() };
        if !probed.is_empty() {
            let probes = &mut layout.index.probes;
            probes.resize(probes.len().max(1), NO_LANE);
            node.probes_at = probes.len() as u32;
            probes.extend(probed.iter().chain(&[NO_LANE]));
        }
        let mut sifted = Vec::new();
        if ways.len() > MOST_FOR_COLUMNS && layout.outgrows_caches {
            self.add_bands(ways, &tests, &mut node, &mut layout.index);
        } else {
            sifted = self.add_columns(&tests, &mut node, layout);
        }
        for (way, tests) in ways.iter().zip(tests) {
            layout.add_entry(way, tests, &sifted);
        }
        node
    }

    /// A band never parts entries of one rank, and is at least a quarter the size of all before it, so there are few.
    fn add_bands(&self, ways: &[&FiledWay], tests: &[&[RatedTest]], node: &mut Node, index: &mut Index) {
        let members: Vec<_> = node.entries.clone().zip(tests.iter().copied()).collect();
        node.parts_at = index.forest.bands.len() as u32;
        let mut start = 0;
        while start < ways.len() {
            let last = ways[(start + FEWEST_IN_A_BAND.max(start / 4)).min(ways.len() - 1)].bound;
            let end = ways.partition_point(|way| way.bound >= last);
            index.forest.add_band(ways[start].bound, &members[start..end], self.lanes);
            (start, node.bands) = (end, node.bands + 1);
        }
    }

    /// Returns the lanes that have columns, in order, each with whether its column settles a test.
    fn add_columns(&self, tests: &[&[RatedTest]], node: &mut Node, layout: &mut Layout) -> Vec<(LaneId, bool)> {
        let (Sieve { columns, rows, bits }, words) = (columns::choose(tests, self.lanes), Node::words(tests.len()));
        let mut sifted: Vec<_> =
            columns.iter().map(|column| (column.lane, self.lanes.scale(column.lane).shift() == 0)).collect();
        sifted.sort_unstable();
        if rows > 0 {
            // So that no row straddles two cache lines.
            layout.bits.resize(layout.bits.len().next_multiple_of(words), 0);
            (node.parts_at, node.columns) = (layout.index.columns.len() as u32, columns.len() as u8);
            (node.bits_at, node.words) = (layout.bits.len() as u32, words as u8);
            layout.index.columns.extend(columns.into_iter().chain([Column { lane: 0, first_row: rows as u16 }]));
            layout.bits.extend(bits);
        }
        sifted
    }
}

/// The probed lanes, in order, that are likely to rule out an entry which would otherwise have to be confirmed. Reading
/// one costs about as much as confirming a rule.
fn worth_probing(entries: &[&[RatedTest]], lanes: &Lanes) -> Vec<LaneId> {
    let mut savings = BTreeMap::<LaneId, f32>::new();
    for tests in entries {
        let is_probed = |rated: &&RatedTest| lanes.is_probed(rated.test.lane);
        for rated in tests.iter().filter(is_probed) {
            let passes_the_rest: f32 =
                tests.iter().filter(|other| !is_probed(other)).map(|other| other.chance).product();
            *savings.entry(rated.test.lane).or_default() += passes_the_rest * (1.0 - rated.chance);
        }
    }
    savings.into_iter().filter(|(_, saving)| *saving > 1.0).map(|(lane, _)| lane).collect()
}

impl Layout {
    /// A test on a `sifted` lane is settled already, or else very likely to pass, and goes last.
    fn add_entry(&mut self, way: &FiledWay, tests: &[RatedTest], sifted: &[(LaneId, bool)]) {
        let (mut open, mut likely) = (SmallVec::<[Test; 16]>::new(), SmallVec::<[Test; 8]>::new());
        for RatedTest { test, .. } in tests {
            match sifted.binary_search_by_key(&test.lane, |(lane, _)| *lane) {
                Ok(position) if sifted[position].1 => {}
                Ok(_) => likely.push(*test),
                Err(_) => open.push(*test),
            }
        }
        open.append(&mut likely);
        let (tails, tail) = (&mut self.index.tails, open.chunks(WIDTH).skip(1).map(Tests::new).collect::<Vec<_>>());
        let length = tail.len() as u32;
        let at = *self.tails.entry(tail).or_insert_with_key(|tail| {
            tails.extend(tail);
            tails.len() as u32 - length
        });
        self.index.entries.push(Entry::new(
            Tests::new(&open),
            at..at + length,
            way.rule,
            way.bound,
            way.needs_confirming,
        ));
    }
}
