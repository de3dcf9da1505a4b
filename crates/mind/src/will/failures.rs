//! What an attempt at planning could not do, to tell the writer.

use quipwright_core::eval::EvalContext;
use quipwright_lang::limits;
use quipwright_lang::pool::{Poolable, PooledVec};

use super::branch_record::{Phrase, Reason};
use super::intention::Task;
use super::tasks;

/// The most reasons that a decision gives for what was out of reach.
const MOST_REASONS: usize = 16;

/// What was out of reach, and which limit was passed.
pub(super) struct PlanningFailures<'a> {
    now: &'a EvalContext<'a>,
    out_of_reach: PooledVec<Reason>,
    overflow: Option<String>,
}

impl<'a> PlanningFailures<'a> {
    pub(super) fn new(now: &'a EvalContext<'a>) -> Self {
        Self { now, out_of_reach: PooledVec::new(), overflow: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.out_of_reach.is_empty()
    }

    pub(super) fn has_room(&self) -> bool {
        self.out_of_reach.len() < MOST_REASONS
    }

    /// Notes why there is no way to a task, and returns no ways.
    pub(super) fn give_up<T: Poolable>(&mut self, task: &Task, because: impl Into<Phrase>) -> PooledVec<T> {
        let reason = Reason { task: Some(tasks::label(self.now, task).name), because: because.into() };
        if self.has_room() && !self.out_of_reach.contains(&reason) {
            self.out_of_reach.push(reason);
        }
        PooledVec::new()
    }

    /// Notes why some options are left unweighed, unless there is a cause already.
    pub(super) fn overflow(&mut self, cause: impl FnOnce() -> String) {
        self.overflow.get_or_insert_with(cause);
    }

    pub(super) fn keep_within_limit<T: Poolable>(&mut self, task: &Task, options: &mut PooledVec<T>) {
        if options.len() > limits::CANDIDATES {
            options.edit().truncate(limits::CANDIDATES);
            let label = task.describe(self.now.program.minds());
            self.overflow = Some(format!("{label} has over {} options; narrow their `args`", limits::CANDIDATES));
        }
    }

    /// The reasons, and the cause of any overflow.
    pub(super) fn into_parts(self) -> (PooledVec<Reason>, Option<String>) {
        (self.out_of_reach, self.overflow)
    }
}
