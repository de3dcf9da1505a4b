//! The trees of a large node. Entries that need nearly the same of one lane share a branch, which
//! one test passes over.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{LaneId, Lanes, Rank, RatedTest, Test};

const DEEPEST: usize = 12;
const FEWEST_TO_FORK: usize = 16;
/// A test that passes more often than this is not worth a branch.
const LIKELIEST: f32 = 0.7;
/// What it takes to enter a branch, and a table, in tests of a leaf.
const BRANCH_WORK: f32 = 16.0;
const TABLE_WORK: f32 = 10.0;

/// The tree for a run of ranks. The best band is searched first, and often no other has to be.
#[derive(Serialize, Deserialize)]
pub(super) struct Band {
    pub(super) bound: Rank,
    pub(super) trunk: u32,
}

/// Its test passes whenever the tests of any entry below it do.
#[derive(Serialize, Deserialize)]
pub(super) struct Branch {
    pub(super) test: Test,
    /// It has a branch for each row that its test spans, so only one of them need be tried.
    pub(super) is_table: bool,
    /// Its branches, and its leaves.
    pub(super) below: [Range<u32>; 2],
}

/// An entry, and the two of its tests that are least likely to pass once it is reached.
#[derive(Serialize, Deserialize)]
#[repr(align(16))]
pub(super) struct Leaf {
    pub(super) tests: [Test; 2],
    pub(super) entry: u32,
}

/// The trees of all of an index's large nodes.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Forest {
    pub(super) bands: Vec<Band>,
    pub(super) branches: Vec<Branch>,
    pub(super) leaves: Vec<Leaf>,
}

/// An entry's number, and its tests.
pub(super) type Member<'a> = (u32, &'a [RatedTest]);

/// The first and the last class that one member accepts on one lane.
#[derive(Clone, Copy)]
struct Need {
    lane: LaneId,
    ends: [u16; 2],
    member: u32,
}

/// A way to group the members that test one lane.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cut {
    /// By the ends of their tests, with this many low bits overlooked. Fine groups are seldom entered, but each takes a test.
    Coarse(u32),
    /// By the one row that each accepts.
    Table,
}

/// Entries that will share a branch: those that pass one test, or a table of such groups over one lane.
enum Group<'a> {
    Alike(RatedTest, Vec<Member<'a>>),
    Table(Test, Vec<Self>),
}

impl Forest {
    pub(super) fn add_band(&mut self, bound: Rank, members: &[Member<'_>], lanes: &Lanes) {
        let mut grower = TreeBuilder { forest: self, lanes, path: Vec::new() };
        let trunk = grower.branch(Test::ALWAYS, members);
        self.bands.push(Band { bound, trunk: self.branches.len() as u32 });
        self.branches.push(trunk);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&self.bands[..]) + size_of_val(&self.branches[..]) + size_of_val(&self.leaves[..])
    }
}

/// Builds one tree of a [`Forest`].
struct TreeBuilder<'a> {
    forest: &'a mut Forest,
    lanes: &'a Lanes,
    /// The tests that lead to the branch in hand.
    path: Vec<RatedTest>,
}

impl TreeBuilder<'_> {
    /// How likely a test is to pass, given that those on the way here have.
    fn chance(&self, rated: RatedTest) -> f32 {
        let above = self.path.iter().rfind(|above| above.test.lane == rated.test.lane);
        above.map_or(rated.chance, |above| (rated.chance / above.chance).min(1.0))
    }

    fn branch(&mut self, test: Test, members: &[Member<'_>]) -> Branch {
        let mut is_filed = vec![false; members.len()];
        let can_fork = members.len() > FEWEST_TO_FORK && self.path.len() < DEEPEST;
        let groups = if can_fork { self.groups(members, &mut is_filed) } else { Vec::new() };

        let first_leaf = self.forest.leaves.len() as u32;
        for ((entry, tests), _) in members.iter().zip(is_filed).filter(|(_, is_filed)| !is_filed) {
            let mut best = [(1.0, Test::ALWAYS); 2];
            for rated in *tests {
                let new = (self.chance(*rated), rated.test);
                best = if new.0 < best[0].0 {
                    [new, best[0]]
                } else {
                    [best[0], if new.0 < best[1].0 { new } else { best[1] }]
                };
            }
            self.forest.leaves.push(Leaf { tests: best.map(|(_, test)| test), entry: *entry });
        }
        let leaves = first_leaf..self.forest.leaves.len() as u32;

        let branches = groups.into_iter().map(|group| self.grow(group)).collect();
        Branch { test, is_table: false, below: [self.place(branches), leaves] }
    }

    fn place(&mut self, mut branches: Vec<Branch>) -> Range<u32> {
        let first = self.forest.branches.len() as u32;
        self.forest.branches.append(&mut branches);
        first..self.forest.branches.len() as u32
    }

    fn grow(&mut self, group: Group<'_>) -> Branch {
        match group {
            Group::Alike(shared, members) => {
                self.path.push(shared);
                let branch = self.branch(shared.test, &members);
                self.path.pop();
                branch
            }
            Group::Table(test, rows) => {
                let mut branches = Vec::new();
                for branch in rows.into_iter().map(|row| self.grow(row)) {
                    let empty = || Branch { test, is_table: false, below: [0..0, 0..0] };
                    branches.resize_with(usize::from((branch.test.low >> 8) - (test.low >> 8)), empty);
                    branches.push(branch);
                }
                Branch { test, is_table: true, below: [self.place(branches), 0..0] }
            }
        }
    }

    /// The lane that leaves the least work for each member has the first pick of them.
    fn groups<'m>(&self, members: &[Member<'m>], is_filed: &mut [bool]) -> Vec<Group<'m>> {
        let mut needs = Vec::new();
        for (member, (_, tests)) in (0..).zip(members) {
            let telling = tests.iter().filter(|rated| self.chance(**rated) <= LIKELIEST).map(|rated| rated.test);
            let plain = telling.filter(|test| test.low.checked_add(test.span).is_some());
            needs.extend(plain.map(|test| Need {
                lane: test.lane,
                ends: self.lanes.scale(test.lane).ends_of(test),
                member,
            }));
        }
        needs.sort_by_key(|need| need.lane);
        needs.dedup_by_key(|need| (need.lane, need.member));
        let by_lane = needs.chunk_by_mut(|left, right| left.lane == right.lane);
        let mut by_lane: Vec<_> = by_lane.filter_map(|needs| Some((self.best_cut(needs)?.0, needs))).collect();
        by_lane.sort_by(|left, right| left.0.total_cmp(&right.0));

        let mut groups = Vec::new();
        for (_, needs) in by_lane {
            let mut needs: Vec<_> = needs.iter().filter(|need| !is_filed[need.member as usize]).copied().collect();
            let Some((_, cut)) = self.best_cut(&mut needs) else { continue };
            let whole = self.hull(&needs).test;
            let cells = self.cells(&mut needs, cut).filter(|alike| cut == Cut::Table || self.is_worth_a_branch(alike));
            let own = cells.map(|alike| {
                for need in alike.iter() {
                    is_filed[need.member as usize] = true;
                }
                Group::Alike(self.hull(alike), alike.iter().map(|need| members[need.member as usize]).collect())
            });
            match cut {
                Cut::Table => groups.push(Group::Table(whole, own.collect())),
                Cut::Coarse(_) => groups.extend(own),
            }
        }
        groups
    }

    fn is_worth_a_branch(&self, alike: &[Need]) -> bool {
        alike.len() > 1 && self.chance(self.hull(alike)) <= LIKELIEST
    }

    /// With the work that it leaves for each member, in tests of a leaf, if that is a saving.
    fn best_cut(&self, needs: &mut [Need]) -> Option<(f32, Cut)> {
        const FINEST_BITS: u32 = 5;
        if needs.len() < 2 {
            return None;
        }
        let (first, count) = (needs[0], needs.len() as f32);
        let differing = needs
            .iter()
            .fold(0, |bits, Need { ends, .. }| bits | (ends[0] ^ first.ends[0]) | (ends[1] ^ first.ends[1]));
        let coarsest = u16::BITS - differing.leading_zeros();
        let (scale, whole) = (self.lanes.scale(first.lane), self.hull(needs));
        let row = |class: u16| scale.code(class.into()) >> 8;
        let fits_a_table = needs.iter().all(|need| row(need.ends[0]) == row(need.ends[1])) && whole.test.span >> 8 > 1;
        let entering = |alike: &[Need]| self.chance(self.hull(alike)) * (BRANCH_WORK + alike.len() as f32);
        let work = |cut: Cut| {
            let cells = self.cells(needs, cut);
            let total = match cut {
                Cut::Table => 1.0 + self.chance(whole) * TABLE_WORK + cells.map(entering).sum::<f32>(),
                Cut::Coarse(_) => cells
                    .map(|alike| if self.is_worth_a_branch(alike) { 1.0 + entering(alike) } else { alike.len() as f32 })
                    .sum(),
            };
            (total / count, cut)
        };
        let cuts = (coarsest.saturating_sub(FINEST_BITS)..=coarsest)
            .map(Cut::Coarse)
            .chain(fits_a_table.then_some(Cut::Table));
        cuts.map(work).min_by(|left, right| left.0.total_cmp(&right.0)).filter(|(work, _)| *work < 0.9)
    }

    fn cells<'n>(&self, needs: &'n mut [Need], cut: Cut) -> impl Iterator<Item = &'n [Need]> {
        let cell = move |Need { lane, ends, .. }: &Need| match cut {
            Cut::Table => u32::from(self.lanes.scale(*lane).code(ends[0].into()) >> 8),
            Cut::Coarse(bits) => (u32::from(ends[0]) >> bits) << 16 | u32::from(ends[1]) >> bits,
        };
        needs.sort_by_key(cell);
        needs.chunk_by(move |left, right| cell(left) == cell(right))
    }

    /// The narrowest test that passes whenever one of these does.
    fn hull(&self, needs: &[Need]) -> RatedTest {
        let (first, last) =
            needs.iter().fold((u16::MAX, 0), |(first, last), need| (need.ends[0].min(first), need.ends[1].max(last)));
        self.lanes.test(needs[0].lane, first.into(), last.into())
    }
}
