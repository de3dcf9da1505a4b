//! The search through the index. This is the hot loop.

use quipwright_lang::facts::NameId;

use super::entry::Entry;
use super::frame::Codes;
use super::node::Node;
use super::prefetch::prefetch;
use super::{Found, Frame, Index, LaneId, NO_LANE, Rank};
use crate::RuleId;

/// The nodes for one topic: by each actor, and for anyone.
pub struct Roots<'a>([Option<&'a Node>; 3], [NameId; 2]);

impl Index {
    /// Starts the root for this actor on its way from memory.
    #[inline(always)]
    pub fn expect(&self, topic: NameId, actor: NameId) {
        if self.names_actor(actor) {
            self.roots.prefetch(topic, actor);
        }
    }

    /// The first half of a search. Call it before laying the query, so that the nodes arrive from
    /// memory meanwhile. `topic` and the actors may be [`NameId::NONE`].
    #[inline(always)]
    pub fn roots(&self, topic: NameId, name: NameId, kind: NameId) -> Roots<'_> {
        let has_roots = if topic == NameId::NONE { [false; 2] } else { self.has_roots[0] };
        Roots(self.nodes(topic, name, kind, has_roots), [name, kind])
    }

    #[inline(always)]
    fn nodes(&self, topic: NameId, name: NameId, kind: NameId, [has_named, has_any]: [bool; 2]) -> [Option<&Node>; 3] {
        let by_name = if has_named && self.names_actor(name) { self.fetch(topic, name) } else { None };
        let by_kind = if has_named && self.names_actor(kind) { self.fetch(topic, kind) } else { None };
        let is_covered = by_name.or(by_kind).is_some_and(|node| node.has_anyones_too);
        [by_name, by_kind, if has_any && !is_covered { self.fetch(topic, NameId::NONE) } else { None }]
    }

    #[inline(always)]
    fn fetch(&self, topic: NameId, actor: NameId) -> Option<&Node> {
        let node = self.roots.get(topic, actor)?;
        let columns = self.columns.as_ptr().wrapping_add(node.parts_at as usize);
        let entries = self.entries.as_ptr().wrapping_add(node.entries.start as usize);
        prefetch(columns);
        prefetch(columns.wrapping_add(16));
        // With no columns every entry is tested, so more of them are fetched.
        let last = if node.words == 0 { node.entries.len() - 1 } else { 0 };
        for ahead in 0..6 {
            prefetch(entries.wrapping_add(last.min(ahead)));
        }
        Some(node)
    }

    /// Whether any search of it can need a probed lane.
    #[inline(always)]
    pub fn has_probes(&self) -> bool {
        !self.probes.is_empty()
    }

    /// The probed lanes whose codes have to be in the frame for a search from these roots.
    pub fn probed_lanes<'a>(
        &'a self,
        Roots(nodes, [name, kind]): &Roots<'a>,
    ) -> impl Iterator<Item = LaneId> + use<'a> {
        let for_any_topic = self.nodes(NameId::NONE, *name, *kind, self.has_roots[1]);
        let lists = (*nodes)
            .into_iter()
            .chain(for_any_topic)
            .flatten()
            .filter_map(|node| self.probes.get(node.probes_at as usize..));
        lists.flat_map(|list| list.iter().copied().take_while(|lane| *lane != NO_LANE))
    }

    /// `confirm` gives the true rank of a rule whose tests passed, or `None` to leave it out.
    #[inline(always)]
    pub fn search(
        &self,
        roots: Roots<'_>,
        frame: &Frame,
        found: &mut Found,
        confirm: &mut dyn FnMut(RuleId, Rank) -> Option<Rank>,
    ) {
        found.hits.clear();
        let mut search = Search {
            index: self,
            codes: frame.codes(self.lanes_read),
            floor: found.least_rank.unwrap_or(Rank::MIN),
            confirmed: None,
            is_wide: frame.is_wide(),
            found,
            confirm,
        };
        let Roots(nodes, [name, kind]) = roots;
        search.nodes(nodes);
        if self.has_roots[1] != [false; 2] {
            search.nodes(self.nodes(NameId::NONE, name, kind, self.has_roots[1]));
        }
        if found.hits.len() > 1 {
            found.hits.sort_unstable();
            // A rule can be met twice: under both of the actors, or by two sides of an `or`.
            found.hits.dedup();
        }
    }
}

/// One search that is under way.
struct Search<'a> {
    index: &'a Index,
    codes: Codes<'a>,
    /// Nothing below this can be among the best.
    floor: Rank,
    /// The last rule that the caller was asked about.
    confirmed: Option<RuleId>,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "other processors have one path"))]
    is_wide: bool,
    found: &'a mut Found,
    confirm: &'a mut dyn FnMut(RuleId, Rank) -> Option<Rank>,
}

impl Search<'_> {
    #[inline(always)]
    fn nodes(&mut self, nodes: [Option<&Node>; 3]) {
        for node in nodes.into_iter().flatten() {
            self.node(node);
        }
    }

    #[inline(always)]
    fn node(&mut self, node: &Node) {
        #[cfg(target_arch = "x86_64")]
        if self.is_wide {
            #[expect(unsafe_code, reason = "the same code is measured to run faster with wider vectors")]
            // SAFETY: `is_wide` is only set where `has_wide_vectors` has found these features.
            return unsafe { self.node_with_avx2(node) };
        }
        self.node_portably(node);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    fn node_with_avx2(&mut self, node: &Node) {
        self.inside(node);
    }

    #[inline(never)]
    fn node_portably(&mut self, node: &Node) {
        self.inside(node);
    }

    /// This and all that it calls are inlined, so that they are compiled for each instruction set.
    #[inline(always)]
    fn inside(&mut self, node: &Node) {
        let entries = &self.index.entries[node.entries.start as usize..node.entries.end as usize];
        match node.words {
            0 if node.bands > 0 => self.walk(node),
            0 => {
                for entry in entries {
                    if !self.test(entry) {
                        break;
                    }
                }
            }
            1 => self.sift::<1>(node, entries),
            2 => self.sift::<2>(node, entries),
            4 => self.sift::<4>(node, entries),
            _ => self.sift::<8>(node, entries),
        }
    }

    /// Tests only the entries that every column lets through, `WORDS * 64` at a time.
    #[inline(always)]
    fn sift<const WORDS: usize>(&mut self, node: &Node, mut entries: &[Entry]) {
        let (index, codes) = (self.index, self.codes);
        let columns = &index.columns[node.parts_at as usize..][..usize::from(node.columns)];
        let mut rows = index.bits.words()[node.bits_at as usize..].as_chunks::<WORDS>().0;
        loop {
            let mut alive = [u64::MAX; WORDS];
            for column in columns {
                let row = &rows[usize::from(column.first_row) + usize::from(codes.of(column.lane) >> 8)];
                alive = std::array::from_fn(|word| alive[word] & row[word]);
            }
            for (word, mut bits) in alive.into_iter().enumerate() {
                for _ in 0..(4 / WORDS).max(1) {
                    prefetch(entries.as_ptr().wrapping_add(if bits == 0 {
                        0
                    } else {
                        word * 64 + bits.trailing_zeros() as usize
                    }));
                    bits &= bits.wrapping_sub(1);
                }
            }
            // One loop for all the words, since each loop's end is a branch that is guessed wrong.
            let mut words = (0..WORDS).fold(0u32, |words, word| words | u32::from(alive[word] != 0) << word);
            while words != 0 {
                let word = words.trailing_zeros() as usize % WORDS;
                let entry = &entries[word * 64 + alive[word].trailing_zeros() as usize];
                alive[word] &= alive[word] - 1;
                words &= words - u32::from(alive[word] == 0);
                if !self.test(entry) {
                    return;
                }
            }
            match entries.get(WORDS * 64..) {
                Some(later @ [next, ..]) if WORDS == Node::MOST_WORDS && next.bound >= self.floor => entries = later,
                _ => return,
            }
            rows = &rows[usize::from(index.columns[node.parts_at as usize + columns.len()].first_row)..];
        }
    }

    #[inline(always)]
    fn walk(&mut self, node: &Node) {
        let Index { forest, entries, .. } = self.index;
        let ((mut open, mut reached), codes) = (std::mem::take(&mut self.found.walk), self.codes);
        for band in &forest.bands[node.parts_at as usize..][..usize::from(node.bands)] {
            if band.bound < self.floor {
                break;
            }
            reached.clear();
            open.clear();
            open.push(forest.branches[band.trunk as usize].below.clone());
            // Breadth first, so that what a branch holds has time to come from memory.
            let mut done = 0;
            while let Some([branches, leaves]) = open.get(done).cloned() {
                done += 1;
                sieve(
                    &forest.branches[branches.start as usize..branches.end as usize],
                    |branch| codes.pass(&branch.test),
                    |branch| {
                        let mut below = branch.below.clone();
                        let row = below[0].start
                            + u32::from((codes.of(branch.test.lane) >> 8).wrapping_sub(branch.test.low >> 8));
                        below[0] = std::hint::select_unpredictable(branch.is_table, row..row + 1, below[0].clone());
                        let leaves = forest.leaves.as_ptr().wrapping_add(below[1].start as usize);
                        prefetch(forest.branches.as_ptr().wrapping_add(below[0].start as usize));
                        for ahead in [0, 4, 8] {
                            prefetch(leaves.wrapping_add(ahead));
                        }
                        open.push(below);
                    },
                );
                sieve(
                    &forest.leaves[leaves.start as usize..leaves.end as usize],
                    |leaf| codes.pass(&leaf.tests[0]) & codes.pass(&leaf.tests[1]),
                    |leaf| {
                        prefetch(entries.as_ptr().wrapping_add(leaf.entry as usize));
                        reached.push(leaf.entry);
                    },
                );
            }
            reached.retain(|entry| entries[*entry as usize].tests.accept(codes));
            reached.sort_unstable();
            _ = reached.iter().all(|entry| self.test(&entries[*entry as usize]));
        }
        self.found.walk = (open, reached);
    }

    /// Returns false if neither this entry nor any after it can be among the best.
    #[inline(always)]
    fn test(&mut self, entry: &Entry) -> bool {
        let is_in_reach = entry.bound >= self.floor;
        if is_in_reach && entry.tests.accept(self.codes) {
            self.finish(entry);
        }
        is_in_reach
    }

    #[inline(never)]
    fn finish(&mut self, entry: &Entry) {
        for tests in &self.index.tails[entry.tail()] {
            if !tests.accept(self.codes) {
                return;
            }
        }
        let (rule, mut rank) = (entry.rule(), entry.bound);
        if entry.needs_confirming() | self.found.confirms_all {
            let is_new = self.confirmed.replace(rule) != Some(rule);
            match is_new.then(|| (self.confirm)(rule, entry.bound)).flatten() {
                Some(confirmed) if confirmed >= self.floor => rank = confirmed,
                _ => return,
            }
        }
        if rank > self.floor && !self.found.wants_all {
            self.floor = rank;
            self.found.hits.clear();
        }
        self.found.hits.push((rule, rank));
    }
}

/// Calls `visit` with each item that passes. Up to 64 are tested in a row with no branch, since most guesses would be wrong.
#[inline(always)]
fn sieve<T>(items: &[T], passes: impl Fn(&T) -> bool, mut visit: impl FnMut(&T)) {
    for items in items.chunks(64) {
        let mut passed = items.iter().rfold(0u64, |passed, item| 2 * passed + u64::from(passes(item)));
        while passed != 0 {
            visit(&items[passed.trailing_zeros() as usize]);
            passed &= passed - 1;
        }
    }
}
