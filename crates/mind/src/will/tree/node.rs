//! The nodes of a decision tree, and what is carried down it as it is built.

use std::cell::Cell;

use quipwright_core::write::Writes;
use quipwright_lang::facts::Name;
use quipwright_lang::pool::{Poolable, PooledVec};

use crate::will::branch_record::{BranchRecord, Phrase};
use crate::will::intention::Task;
use crate::will::labels::Label;
use crate::will::values::RatedValue;

/// Moves that one character makes round after round, and that others may answer.
pub(super) struct Game {
    pub(super) mover: Name,
    pub(super) moves: PooledVec<Task>,
}

/// What is still to be played below a node.
#[derive(Clone, Copy)]
pub(super) enum Ahead<'n> {
    /// The courses that share their first `at` steps, and then any rounds `beyond` those.
    Courses {
        among: &'n [usize],
        at: usize,
        beyond: Option<(&'n Game, usize)>,
    },
    Rounds(&'n Game, usize),
    Nothing,
}

/// What has happened on the way to a node.
#[derive(Clone, Default)]
pub(super) struct PathState {
    pub(super) writes: Writes,
    /// Those that others would know of.
    pub(super) public: Writes,
    /// The steps' own worth: their costs, and the feelings foreseen and remembered.
    pub(super) worth: f64,
    /// The futures that may still be told apart from here. With none, only the likeliest is followed.
    pub(super) room: usize,
}

impl PathState {
    pub(super) fn share_among<T: Poolable>(&mut self, ways: &mut PooledVec<(T, f64)>, has_merged_futures: &Cell<bool>) {
        if self.room == 0 && ways.len() > 1 {
            has_merged_futures.set(true);
            ways.sort_by(|left, right| right.1.total_cmp(&left.1));
            ways.edit().truncate(1);
            for (_, chance) in ways.iter_mut() {
                *chance = 1.0;
            }
        }
        self.room /= ways.len().max(1);
    }
}

/// A node of the decision tree.
pub(super) enum Node {
    Leaf {
        path: PathState,
        is_reached: bool,
        course: Option<usize>,
    },
    /// If it `is_hoped`, the ways that have any chance are equally good to the one who picks, and the best for the one
    /// who waits is expected.
    Chance {
        ways: PooledVec<(Phrase, f64, Node)>,
        is_hoped: bool,
    },
    Decision(PooledVec<TreeOption>),
    /// One node, which starts the rounds that a writer is not shown.
    Beyond(PooledVec<Node>),
}

/// One option at a decision node.
pub(super) struct TreeOption {
    pub(super) label: Label,
    pub(super) ratings: PooledVec<RatedValue>,
    /// The first of the courses that go this way, if it is a step of any.
    pub(super) course: Option<usize>,
    pub(super) node: Node,
}

/// The expected utility of a node, and the best course through it.
#[derive(Default)]
pub(in crate::will) struct NodeValue {
    pub(in crate::will) utility: f64,
    /// Of reaching the goal.
    pub(in crate::will) odds: f64,
    pub(in crate::will) course: Option<usize>,
    /// At a decision, the score of each option with its first course, or else its position.
    pub(in crate::will) scores: PooledVec<(usize, f64)>,
    pub(in crate::will) branches: PooledVec<BranchRecord>,
}

impl Node {
    /// Takes the writes out of each leaf in turn, and lists its own worth and whether it reaches the goal.
    pub(super) fn take_leaves(&mut self, outcomes: &mut PooledVec<Writes>, leaves: &mut PooledVec<(f64, bool)>) {
        match self {
            Self::Leaf { path, is_reached, .. } => {
                outcomes.push(path.writes.take());
                leaves.push((path.worth, *is_reached));
            }
            Self::Beyond(nodes) => nodes[0].take_leaves(outcomes, leaves),
            Self::Chance { ways, .. } => {
                for (.., node) in ways.iter_mut() {
                    node.take_leaves(outcomes, leaves);
                }
            }
            Self::Decision(choices) => {
                for choice in choices.iter_mut() {
                    choice.node.take_leaves(outcomes, leaves);
                }
            }
        }
    }
}
