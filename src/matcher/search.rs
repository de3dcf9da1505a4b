//! The search through the index. This is the hot loop.

use super::index::{ANY, Entry, Node};
use super::{Code, Found, Frame, Index, LaneId, Rank, Test};

/// The nodes for one topic: by each actor, and for anyone.
pub(crate) struct Roots<'a>([Option<&'a Node>; 3], [u32; 2]);

#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "a query spends most of its time waiting for memory, and this overlaps the waits")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address. Every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(item.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    _ = item;
}

impl Index {
    /// Starts the root for this actor on its way from memory.
    #[inline(always)]
    pub(crate) fn expect(&self, topic: u32, actor: u32) {
        if self.names_actor(actor) {
            self.roots.prefetch(topic, actor);
        }
    }

    /// The first half of a search. Call it before laying the query, so that the nodes arrive from
    /// memory meanwhile. `topic` and the actors may be [`ANY`] for none.
    #[inline(always)]
    pub(crate) fn roots(&self, topic: u32, name: u32, kind: u32) -> Roots<'_> {
        let has_roots = if topic == ANY { [false; 2] } else { self.has_roots[0] };
        Roots(self.nodes(topic, name, kind, has_roots), [name, kind])
    }

    #[inline(always)]
    fn nodes(&self, topic: u32, name: u32, kind: u32, [has_named, has_any]: [bool; 2]) -> [Option<&Node>; 3] {
        let by_name = if has_named && self.names_actor(name) { self.fetch(topic, name) } else { None };
        let by_kind = if has_named && self.names_actor(kind) { self.fetch(topic, kind) } else { None };
        let is_covered = by_name.or(by_kind).is_some_and(|node| node.has_anyones_too);
        [by_name, by_kind, if has_any && !is_covered { self.fetch(topic, ANY) } else { None }]
    }

    #[inline(always)]
    fn fetch(&self, topic: u32, actor: u32) -> Option<&Node> {
        let node = self.roots.get(topic, actor)?;
        let columns = self.columns.as_ptr().wrapping_add(node.columns_at as usize);
        let entries = self.entries.as_ptr().wrapping_add(node.entries.start as usize);
        [0, 16].into_iter().for_each(|ahead| prefetch(columns.wrapping_add(ahead)));
        [0, 1].into_iter().for_each(|ahead| prefetch(entries.wrapping_add(ahead)));
        Some(node)
    }

    /// `confirm` gives the true rank of a pattern whose tests passed, or `None` to leave it out.
    #[inline(always)]
    pub(crate) fn search(
        &self,
        roots: Roots<'_>,
        frame: &Frame,
        found: &mut Found,
        confirm: &mut dyn FnMut(u32, Rank) -> Option<Rank>,
    ) {
        found.hits.clear();
        let mut search = Search { index: self, codes: Codes(frame.codes()), floor: Rank::MIN, found, confirm };
        let Roots([by_name, by_kind, for_anyone], [name, kind]) = roots;
        by_name.inspect(|node| search.node(node));
        by_kind.inspect(|node| search.node(node));
        for_anyone.inspect(|node| search.node(node));
        if self.has_roots[1] != [false; 2] {
            self.nodes(ANY, name, kind, self.has_roots[1]).into_iter().flatten().for_each(|node| search.node(node));
        }
        if found.hits.len() > 1 {
            found.hits.sort_unstable();
            // A pattern that lists both of the actors was met twice.
            found.hits.dedup();
        }
    }
}

#[derive(Clone, Copy)]
struct Codes<'a>(&'a [Code]);

impl Codes<'_> {
    #[inline(always)]
    fn of(self, lane: LaneId) -> Code {
        self.0[usize::from(lane)]
    }

    /// In arithmetic, since one branch for them all is cheaper than a wrong guess for each.
    #[inline(always)]
    fn pass(self, tests: &[Test]) -> bool {
        let room = |test: &Test| i32::from(test.span) - i32::from(self.of(test.lane).wrapping_sub(test.low));
        tests.iter().fold(0, |signs, test| signs | room(test)) >= 0
    }

    #[inline(always)]
    fn row(self, lane: LaneId) -> usize {
        usize::from(self.of(lane) >> 8)
    }
}

struct Search<'a> {
    index: &'a Index,
    codes: Codes<'a>,
    /// Nothing below this can be among the best.
    floor: Rank,
    found: &'a mut Found,
    confirm: &'a mut dyn FnMut(u32, Rank) -> Option<Rank>,
}

impl Search<'_> {
    #[inline(always)]
    fn node(&mut self, node: &Node) {
        if node.forks > 0 {
            self.forks(node);
        }
        match node.words {
            _ if node.columns == 0 => self.scan(node),
            1 => self.sift::<1>(node),
            2 => self.sift::<2>(node),
            4 => self.sift::<4>(node),
            _ => self.sift::<8>(node),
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
            if let Some(child) = children.get(self.codes.row(fork.lane).wrapping_sub(fork.first.into())) {
                self.node(child);
            }
        }
    }

    #[inline(never)]
    fn scan(&mut self, node: &Node) {
        let codes = self.codes;
        for entry in &self.index.entries[node.entries.start as usize..node.entries.end as usize] {
            if entry.bound < self.floor {
                break;
            }
            if codes.pass(&entry.head) {
                self.finish(entry);
            }
        }
    }

    /// Tests only the entries that every column lets through, `WORDS * 64` at a time.
    #[inline(never)]
    fn sift<const WORDS: usize>(&mut self, node: &Node) {
        let (index, codes) = (self.index, self.codes);
        let mut entries = &index.entries[node.entries.start as usize..node.entries.end as usize];
        let columns = &index.columns[node.columns_at as usize..][..usize::from(node.columns)];
        let mut rows = index.bits[index.bits_offset + node.bits_at as usize..].as_chunks::<WORDS>().0;
        loop {
            let mut alive = [u64::MAX; WORDS];
            for column in columns {
                let row = &rows[usize::from(column.first_row) + codes.row(column.lane)];
                alive = std::array::from_fn(|word| alive[word] & row[word]);
            }
            if WORDS < Node::MOST_WORDS {
                let first_survivors =
                    alive.iter().enumerate().map(|(word, bits)| word * 64 + bits.trailing_zeros() as usize);
                first_survivors.for_each(|position| prefetch(entries.as_ptr().wrapping_add(position)));
            }
            for (word, mut bits) in alive.into_iter().enumerate() {
                while bits != 0 {
                    let entry = &entries[word * 64 + bits.trailing_zeros() as usize];
                    bits &= bits - 1;
                    if entry.bound < self.floor {
                        return;
                    }
                    if codes.pass(&entry.head) {
                        self.finish(entry);
                    }
                }
            }
            match entries.get(WORDS * 64..) {
                Some(later @ [next, ..]) if WORDS == Node::MOST_WORDS && next.bound >= self.floor => entries = later,
                _ => return,
            }
            rows = &rows[usize::from(index.columns[node.columns_at as usize + columns.len()].first_row)..];
        }
    }

    #[inline(never)]
    fn finish(&mut self, entry: &Entry) {
        let tail = || &self.index.tails[entry.tail_at as usize..][..usize::from(entry.tail_len)];
        if !self.codes.pass(&entry.body) || (entry.tail_len > 0 && !self.codes.pass(tail())) {
            return;
        }
        let (pattern, mut rank) = (entry.pattern, entry.bound);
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
