//! The heuristic. Landmark cuts (Helmert and Domshlak's LM-cut) are found once, at the start: each
//! is a set of moves of which every plan needs one, with a share of their cost. What a path has yet
//! to pay for is then never more than it has yet to spend, and is a bit mask away.

use quipwright_lang::pool::PooledVec;

use super::{Cost, Problem};

const UNREACHED: Cost = Cost::MAX;
const FROM_START: u32 = u32::MAX;

/// Sets of moves of which any plan needs one each. Their costs add up to an estimate that is never too high.
#[derive(Clone, Default)]
pub(super) struct Landmarks {
    pub(super) costs: PooledVec<Cost>,
    /// For each move, the landmarks that it is in. `None` if it can never be made.
    pub(super) of_move: PooledVec<Option<u64>>,
    /// Positions in the goal that could not be reached even if nothing were ever undone.
    pub(super) out_of_reach: PooledVec<usize>,
}

/// The problem with every effect that undoes something left out.
struct Relaxed<'a> {
    problem: &'a Problem,
    /// Each move with a test that it might make true, by move.
    gains: PooledVec<(u32, u32)>,
    costs: PooledVec<Cost>,
    /// For each test, the cost of the dearest chain of moves that it takes.
    reach: PooledVec<Cost>,
    /// For each move, its dearest need, if they can all be met.
    dearest: PooledVec<Option<u32>>,
}

impl Relaxed<'_> {
    /// Costs only ever fall, so it goes on from the last result until nothing improves.
    fn spread(&mut self) {
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for gains in self.gains.chunk_by(|left, right| left.0 == right.0) {
                let at = gains[0].0 as usize;
                let needs = self.problem.moves[at].needs.iter();
                let (before, need) =
                    needs.map(|need| (self.reach[*need as usize], *need)).max().unwrap_or((0, FROM_START));
                if before == UNREACHED {
                    continue;
                }
                self.dearest[at] = Some(need);
                let after = before.saturating_add(self.costs[at]).min(UNREACHED - 1);
                for (_, test) in gains {
                    has_improved |= after < self.reach[*test as usize];
                    self.reach[*test as usize] = self.reach[*test as usize].min(after);
                }
            }
        }
    }

    /// The moves that lead into the tests from which `goal` now comes free.
    fn cut(&self, goal: u32, is_near: &mut [bool], cut: &mut Vec<u32>) {
        is_near.fill(false);
        is_near[goal as usize] = true;
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            cut.clear();
            for (at, test) in self.gains.iter().rev() {
                if !is_near[*test as usize] {
                    continue;
                }
                let Some(need) = self.dearest[*at as usize] else { continue };
                match is_near.get_mut(need as usize) {
                    Some(true) => {}
                    Some(near) if self.costs[*at as usize] == 0 => (*near, has_grown) = (true, true),
                    _ => cut.extend((cut.last() != Some(at)).then_some(*at)),
                }
            }
        }
    }
}

impl Landmarks {
    pub(super) fn of(problem: &Problem) -> Self {
        let (mut scratch, mut gains) = (problem.start.clone(), PooledVec::new());
        for (at, of) in (0..).zip(&problem.moves) {
            problem.each_gain(of, &mut scratch, |test| gains.push((at, test)));
        }
        let mut relaxed = Relaxed {
            problem,
            gains,
            costs: problem.moves.iter().map(|of| of.cost).collect(),
            reach: problem
                .tests
                .iter()
                .map(|test| if problem.holds(*test, &problem.start) { 0 } else { UNREACHED })
                .collect(),
            dearest: problem.moves.iter().map(|_| None).collect(),
        };
        relaxed.spread();
        let is_reached = |test: &u32| relaxed.reach[*test as usize] != UNREACHED;
        let mut landmarks = Self {
            costs: PooledVec::new(),
            of_move: problem.moves.iter().map(|of| of.needs.iter().all(is_reached).then_some(0)).collect(),
            out_of_reach: (0..problem.goal.len()).filter(|at| !is_reached(&problem.goal[*at])).collect(),
        };
        let (mut is_near, mut cut) = (PooledVec::from_iter(problem.tests.iter().map(|_| false)), PooledVec::new());
        while landmarks.costs.len() < u64::BITS as usize {
            let goals = problem.goal.iter().map(|test| (relaxed.reach[*test as usize], *test));
            let Some((1.., goal)) = goals.filter(|(reach, _)| *reach != UNREACHED).max() else { break };
            relaxed.cut(goal, &mut is_near, cut.edit());
            let Some(cost @ 1..) = cut.iter().map(|at| relaxed.costs[*at as usize]).min() else { break };
            for at in &cut {
                relaxed.costs[*at as usize] -= cost;
                for mask in landmarks.of_move[*at as usize].iter_mut() {
                    *mask |= 1 << landmarks.costs.len();
                }
            }
            landmarks.costs.push(cost);
            relaxed.spread();
        }
        landmarks
    }

    pub(super) fn cost_of(&self, mut mask: u64) -> Cost {
        let mut cost: Cost = 0;
        while mask != 0 {
            cost = cost.saturating_add(self.costs.get(mask.trailing_zeros() as usize).copied().unwrap_or(0));
            mask &= mask - 1;
        }
        cost
    }
}
