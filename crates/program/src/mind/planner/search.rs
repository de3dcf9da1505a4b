//! A*, which can stop when its allowance of work is spent and go on later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use quipwright_lang::pool::{Pooled, PooledVec};

use super::landmarks::Landmarks;
use super::problem::{Cost, PackedValue, Problem};

const HASHER: FixedState = FixedState::with_seed(1);

/// A state that the search has reached, and the move that led to it.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    by: u32,
    steps: u32,
    spent: Cost,
    /// The landmarks that the path has not met, and what they cost.
    unmet: u64,
    left: Cost,
}

/// How a search stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// The best plan reaches the goal.
    Found,
    /// There is nothing more to try.
    Exhausted,
    Unfinished,
}

/// An A* search that can stop when its work runs out, and go on later.
#[derive(Clone)]
pub struct Search {
    pub problem: Problem,
    landmarks: Landmarks,
    nodes: Pooled<Vec<Node>>,
    /// One after another, for each node.
    states: Pooled<Vec<PackedValue>>,
    /// The cheapest node that has each state.
    known: Pooled<HashTable<u32>>,
    /// By estimated total, and then by what is left, so that ties go deep.
    open: Pooled<BinaryHeap<Reverse<(Cost, Cost, u32)>>>,
    /// The node that meets the most of the goal, and how much.
    best: (u32, usize),
    progress: Progress,
    /// What has been done, and what had been when the last node was opened.
    pub work: usize,
    work_before: usize,
}

impl Search {
    pub fn new(problem: Problem) -> Self {
        let landmarks = Landmarks::of(&problem);
        let unmet = u64::MAX.checked_shr(u64::BITS - landmarks.costs.len() as u32).unwrap_or(0);
        let start = Node { parent: 0, by: 0, steps: 0, spent: 0, unmet, left: landmarks.cost_of(unmet) };
        let mut search = Self {
            nodes: Pooled::default(),
            states: Pooled::default(),
            known: Pooled::default(),
            open: Pooled::default(),
            work: (problem.size + problem.moves.len()) / 16,
            problem,
            landmarks,
            best: (0, 0),
            progress: Progress::Unfinished,
            work_before: 0,
        };
        search.states.extend_from_slice(&search.problem.start);
        search.add(start);
        search
    }

    /// Whether a search with this allowance would have come as far.
    pub fn is_within(&self, allowance: usize) -> bool {
        self.work_before < allowance
    }

    /// Whether some path was as long as a plan may be.
    pub fn ran_out_of_steps(&self) -> bool {
        self.nodes.iter().any(|node| node.steps >= self.problem.most_steps)
    }

    /// Whether some of the goal is known to be out of reach with no search at all.
    pub fn is_hopeless(&self) -> bool {
        !self.landmarks.out_of_reach.is_empty()
    }

    fn state(&self, node: u32) -> &[PackedValue] {
        let width = self.problem.start.len();
        &self.states[node as usize * width..][..width]
    }

    /// Its state is the last in `states`, and is taken off again if it is known more cheaply.
    fn add(&mut self, node: Node) {
        let width = self.problem.start.len();
        let Self { states, nodes, known, .. } = &mut *self;
        let (at, state) = (nodes.len() as u32, |node: &u32| &states[*node as usize * width..][..width]);
        let entry =
            known.entry(HASHER.hash_one(state(&at)), |old| state(old) == state(&at), |old| HASHER.hash_one(state(old)));
        let cheapest = entry.or_insert(at).into_mut();
        if *cheapest != at && nodes[*cheapest as usize].spent <= node.spent {
            return states.truncate(at as usize * width);
        }
        *cheapest = at;
        nodes.push(node);
        self.open.push(Reverse((node.spent.saturating_add(node.left), node.left, at)));
    }

    /// Goes on until it has done `allowance` of work in all. One unit is about one state looked at.
    pub fn run(&mut self, allowance: usize) -> Progress {
        let width = self.problem.start.len();
        let mut holds = Pooled::<Vec<_>>::from_iter(self.problem.tests.iter().map(|_| false));
        while self.progress == Progress::Unfinished && self.work < allowance {
            self.work_before = self.work;
            let Some(Reverse((_, _, at))) = self.open.pop() else {
                self.progress = Progress::Exhausted;
                break;
            };
            let (node, state) = (self.nodes[at as usize], self.state(at));
            for (holds, test) in holds.iter_mut().zip(self.problem.tests.iter()) {
                *holds = self.problem.holds(*test, state);
            }
            let met = self.problem.goal.iter().filter(|test| holds[**test as usize]).count();
            if met > self.best.1 {
                self.best = (at, met);
            }
            self.work += 1 + (holds.len() + self.problem.moves.len()) / 64;
            if met + self.landmarks.out_of_reach.len() == self.problem.goal.len() {
                self.progress = if self.is_hopeless() { Progress::Exhausted } else { Progress::Found };
                break;
            }
            for by in 0..if node.steps < self.problem.most_steps { self.problem.moves.len() } else { 0 } {
                let of = &self.problem.moves[by];
                let Some(mask) = self.landmarks.of_move[by] else { continue };
                if !of.needs.iter().all(|need| holds[*need as usize]) {
                    continue;
                }
                self.states.extend_from_within(at as usize * width..(at as usize + 1) * width);
                let (old, new) = self.states.split_at_mut(self.nodes.len() * width);
                self.problem.apply(of, new);
                self.work += 1 + width / 64;
                if of
                    .effects
                    .iter()
                    .all(|effect| new[effect.slot as usize] == old[at as usize * width + effect.slot as usize])
                {
                    self.states.truncate(self.nodes.len() * width);
                    continue;
                }
                let left = node.left.saturating_sub(self.landmarks.cost_of(node.unmet & mask));
                let spent = node.spent.saturating_add(of.cost);
                self.add(Node {
                    parent: at,
                    by: by as u32,
                    steps: node.steps + 1,
                    spent,
                    unmet: node.unmet & !mask,
                    left,
                });
            }
        }
        self.progress
    }

    /// The moves to the goal, or else to the best state so far.
    pub fn plan(&self) -> PooledVec<usize> {
        let path = std::iter::successors(Some(self.nodes[self.best.0 as usize]), |node| {
            Some(self.nodes[node.parent as usize])
        });
        let mut moves: PooledVec<_> = path.take_while(|node| node.steps > 0).map(|node| node.by as usize).collect();
        moves.reverse();
        moves
    }

    /// The positions in the goal that are out of reach.
    pub fn unmet(&self) -> PooledVec<usize> {
        if self.is_hopeless() {
            return self.landmarks.out_of_reach.clone();
        }
        let is_met = |at: &usize| {
            self.problem.holds(self.problem.tests[self.problem.goal[*at] as usize], self.state(self.best.0))
        };
        (0..self.problem.goal.len()).filter(|at| !is_met(at)).collect()
    }
}
