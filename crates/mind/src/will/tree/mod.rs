//! Chooses among courses of action, on a tree of decisions, chances and leaves.
//!
//! `grow` builds a character's tree from its courses, and `turns` adds the moves that others make, in each round of a game.
//! To predict a move, it has the other build and `weigh` a tree of its own.

mod grow;
mod node;
mod turns;
mod weigh;

use std::cell::{Cell, RefCell};

use hashbrown::HashMap;
use quipwright_core::eval::EvalContext;
use quipwright_lang::facts::Name;
use quipwright_lang::limits;
use quipwright_lang::pool::{Pooled, PooledVec};
use quipwright_program::RngKey;
use quipwright_program::mind::Minds;
use quipwright_program::mind::agency::Action;

use super::course::Course;
use super::intention::Task;
use super::tasks;
pub(super) use node::NodeValue;
use node::{Ahead, Game};

/// The feeling that each step would bring, by its outcome.
pub(super) type PredictedFeelings = Pooled<HashMap<(Task, Option<usize>), f64, foldhash::fast::RandomState>>;

/// What the trees of one decision share, those that are imagined for others among them.
#[derive(Default)]
pub(super) struct TreeRecord {
    pub(super) nodes_left: Cell<usize>,
    /// Set once only the likeliest of some outcomes has been followed.
    pub(super) has_merged_futures: Cell<bool>,
    /// How many rounds it has looked ahead, if there was no room for all of its horizon.
    pub(super) shortened_horizon: Cell<Option<usize>>,
    /// The likeliest move of each other character.
    pub(super) predictions: RefCell<PooledVec<(Name, Name)>>,
}

/// Builds and evaluates the decision tree for one character.
#[derive(Clone, Copy)]
pub(super) struct TreeEvaluator<'a, 's> {
    pub(super) minds: &'a Minds,
    pub(super) me: &'s Name,
    pub(super) now: &'s EvalContext<'s>,
    /// Someone who is only imagined has no goal and no courses.
    pub(super) goal: Option<&'s Task>,
    pub(super) courses: &'s [Course],
    /// From 2 up, others deliberate in turn.
    pub(super) depth: usize,
    pub(super) feelings: &'s PredictedFeelings,
    pub(super) record: &'s TreeRecord,
    pub(super) rng: RngKey,
}

impl<'a> TreeEvaluator<'a, '_> {
    /// With a horizon, it looks one round further each time, and keeps the furthest look that there was room for.
    pub(super) fn decide(&self) -> NodeValue {
        let Some((game, rounds)) = self.goal.and_then(|goal| self.game_of(goal)) else { return self.look(None) };
        let (mut verdict, mut room) = (self.look(Some((&game, 0))), limits::HORIZON_NODES);
        for beyond in 1..rounds {
            let record = TreeRecord { nodes_left: Cell::new(room), ..TreeRecord::default() };
            let further = TreeEvaluator { record: &record, ..*self }.look(Some((&game, beyond)));
            room = record.nodes_left.get();
            if room == 0 {
                self.record.shortened_horizon.set(Some(beyond));
                break;
            }
            verdict = further;
            self.record.has_merged_futures.set(record.has_merged_futures.get());
            self.record.predictions.replace(record.predictions.take());
        }
        verdict
    }

    /// `beyond` is a game, and how many of its rounds follow the courses.
    fn look(&self, beyond: Option<(&Game, usize)>) -> NodeValue {
        let among = PooledVec::from_iter(0..self.courses.len());
        let steps = self.courses.iter().flat_map(|course| &course.steps).chain(self.goal);
        self.weigh_tree(steps, |start| self.grow(Ahead::Courses { among: &among, at: 0, beyond }, start))
    }

    /// The game that a goal with a `horizon` is, and its rounds. Its moves include those whose gates fail just now.
    fn game_of(&self, task: &Task) -> Option<(Game, usize)> {
        let goal = &self.minds.agency.goals[task.goal];
        let rounds = task.read(self.now, &[], |bound| Some(tasks::quantity(bound, goal.horizon.as_ref()?)))?;
        let calls = goal.methods.iter().flat_map(|plan| &plan.steps);
        let moves = calls.flat_map(|call| tasks::all_tasks_of_call(self.now, call, task)).collect();
        Some((Game { mover: self.me.clone(), moves }, (rounds as usize).clamp(1, limits::PLAN_STEPS)))
    }

    fn action(&self, step: &Task) -> &'a Action {
        &self.minds.agency.actions[step.goal]
    }
}
