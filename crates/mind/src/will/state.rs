//! What is stored of a character's goals between reviews.

use quipwright_core::cast::Seniority;
use quipwright_lang::facts::{Name, Nanos, SECOND, Value, same_keys};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::GoalId;
use quipwright_program::mind::agency::Agency;

use super::branch_record::{BranchRecord, Phrase, Reason};
use super::decision::Decision;
use super::intention::{Intention, Task};
use crate::memory::EpisodicMemory;

/// A character's intentions, and the state of its reviews of them.
#[derive(Clone, Default)]
pub struct Will {
    /// The oldest first.
    pub intentions: Vec<Intention>,
    /// Its entry in the queue of reviews, which the `Scheduler` keeps in step.
    pub review_at: Option<Nanos>,
    pub pace: ReviewPace,
    /// That of the last event that it perceived. Its next step waits for a line there to end.
    pub conversation: u64,
    /// That event, if it has not been remembered.
    pub latest: Option<EpisodicMemory>,
    pub decisions: DecisionLog,
    pub shelf: Shelf,
}

impl Will {
    /// Whether it has a step under way that would stop if what that needs stopped holding.
    pub(crate) fn relies_on_needs(&self, agency: &Agency) -> bool {
        let mut running = self.intentions.iter().filter_map(|intention| intention.running_action(agency));
        running.any(|action| action.relies_on_needs())
    }
}

/// The goals that have failed for want of a plan, and wait for the world to change.
#[derive(Clone, Default)]
pub struct Shelf {
    /// The oldest first.
    pub tasks: Vec<Task>,
    /// Something has changed since they were last tried.
    pub is_due: bool,
    pub not_before: Nanos,
}

impl Shelf {
    pub(super) fn add(&mut self, task: Task) {
        self.tasks.drain(..(self.tasks.len() + 1).saturating_sub(limits::INTENTIONS));
        self.tasks.push(task);
    }

    pub(crate) fn remove(&mut self, goal: GoalId, args: &[Value]) {
        self.tasks.retain(|task| task.goal != goal || !same_keys(args, &task.refs()));
        self.is_due &= !self.tasks.is_empty();
    }
}

/// Counts a character's reviews, to back off while nothing changes and to stop a cycle.
#[derive(Clone, Default)]
pub struct ReviewPace {
    /// Reviews since anything changed.
    quiet: u8,
    /// When the current second of counting began, and the reviews in it.
    second: Nanos,
    count: usize,
}

impl ReviewPace {
    pub fn from_parts(quiet: u8, second: Nanos, count: usize) -> Self {
        Self { quiet, second, count }
    }

    pub fn parts(&self) -> (u8, Nanos, usize) {
        (self.quiet, self.second, self.count)
    }

    /// The reviews so far in this second, which begins now if the last is over.
    pub(super) fn count_at(&mut self, now: Nanos) -> usize {
        if now - self.second.min(now) >= SECOND {
            (self.second, self.count) = (now, 0);
        }
        self.count
    }

    pub(super) fn count_review(&mut self) {
        self.count += 1;
    }

    pub(super) fn next_second(&self) -> Nanos {
        self.second + SECOND
    }

    /// Notes a review, and returns how often to double the pause before the next.
    pub(super) fn back_off(&mut self) -> u8 {
        self.quiet = self.quiet.saturating_add(1);
        self.quiet - 1
    }

    pub(super) fn reset_back_off(&mut self) {
        self.quiet = 0;
    }
}

/// A [`Decision`] as a character keeps it, under the label of its goal.
#[derive(Clone)]
pub(crate) struct KeptDecision {
    pub(crate) goal: Name,
    pub(crate) time: f64,
    pub(crate) tree: PooledVec<BranchRecord>,
    pub(crate) out_of_reach: PooledVec<Reason>,
}

/// The latest decision for each of a character's latest few goals, the oldest first.
#[derive(Clone, Default)]
pub struct DecisionLog(Vec<KeptDecision>);

impl DecisionLog {
    pub fn restored(decisions: Vec<Decision>) -> Self {
        let keep = |Decision { goal, time, tree, out_of_reach }| KeptDecision {
            goal: goal.as_str().into(),
            time,
            tree: tree.into_iter().map(BranchRecord::from).collect(),
            out_of_reach: out_of_reach.into_iter().map(|text| Reason { task: None, because: text.into() }).collect(),
        };
        let mut log = Self::default();
        for decision in decisions {
            log.add(keep(decision));
        }
        log
    }

    pub fn to_vec(&self) -> Vec<Decision> {
        let show = |KeptDecision { goal, time, tree, out_of_reach }: &KeptDecision| Decision {
            goal: goal.to_string(),
            time: *time,
            tree: tree.iter().map(BranchRecord::to_branch).collect(),
            out_of_reach: out_of_reach.iter().map(Reason::to_string).collect(),
        };
        self.0.iter().map(show).collect()
    }

    pub(super) fn goals(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().map(|decision| &decision.goal)
    }

    pub(crate) fn add(&mut self, mut decision: KeptDecision) {
        const KEPT: usize = 4;
        decision.tree.shrink();
        decision.out_of_reach.shrink();
        for branch in decision.tree.iter_mut() {
            branch.parts.shrink();
        }
        self.0.retain(|old| old.goal != decision.goal);
        self.0.drain(..(self.0.len() + 1).saturating_sub(KEPT));
        self.0.reserve_exact(1);
        self.0.push(decision);
    }

    pub(super) fn add_out_of_reach(&mut self, goal: &Name, because: Phrase) {
        if let Some(decision) = self.0.iter_mut().find(|decision| decision.goal == *goal) {
            decision.out_of_reach.push(Reason { task: Some(goal.clone()), because });
        }
    }
}

/// How far the characters whose reviews are due at one moment have got.
#[derive(Clone, Default)]
pub(crate) struct ReviewRound {
    /// The latest review. Those after it go before those who are woken again, or a crowd would start over after each one.
    pub(super) last: Option<(Nanos, Seniority)>,
    /// This character, and all who came earlier, are known to be due already.
    pub(super) awake: Seniority,
}
