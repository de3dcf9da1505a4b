//! A goal that a character has adopted, its plan, and what has come of the choices behind that plan.

use std::ops::Range;

use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::facts::{Args, Name, Nanos, Value, ValueRef};
use quipwright_lang::key_of;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::{Action, Agency};
use quipwright_program::mind::planner::Search;
use quipwright_program::mind::{GoalId, Minds};
use quipwright_program::{Program, Rule};
use smallvec::SmallVec;

/// A goal or an action, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Task {
    pub goal: GoalId,
    pub args: SmallVec<[Name; 3]>,
}

impl Task {
    /// With no arguments.
    pub(super) fn bare(goal: GoalId) -> Self {
        Self { goal, args: SmallVec::new() }
    }

    /// The rule that has its variables and its `when`.
    pub(super) fn rule<'p>(&self, program: &'p Program) -> &'p Rule {
        &program.rules[program.minds().agency.goals[self.goal].rule]
    }

    /// Reads facts with its arguments bound, as things would be after `writes`.
    pub(crate) fn read<T: Default>(
        &self,
        context: &EvalContext<'_>,
        writes: &[Write],
        read: impl FnOnce(&EvalContext<'_>) -> T,
    ) -> T {
        self.read_as(context.speaker, context, writes, read)
    }

    /// As [`Self::read`], where someone else does it.
    pub(crate) fn read_as<T: Default>(
        &self,
        actor: Option<&Name>,
        context: &EvalContext<'_>,
        writes: &[Write],
        read: impl FnOnce(&EvalContext<'_>) -> T,
    ) -> T {
        context
            .rebind(actor, writes, &bindings::pairs(self.rule(context.program), &self.args))
            .forwarding(context, read)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Value> {
        self.args.iter().cloned().map(Value::Text)
    }

    pub(super) fn refs(&self) -> SmallVec<[ValueRef<'_>; 3]> {
        self.args.iter().map(ValueRef::Text).collect()
    }

    /// As a message shows it.
    pub(super) fn describe(&self, minds: &Minds) -> String {
        let name = &minds.agency.goals[self.goal].name;
        if self.args.is_empty() { name.as_str().to_owned() } else { key_of(name, &self.values().collect::<Args>()) }
    }
}

/// A goal that a character has adopted, with its current plan and its progress.
#[derive(Clone)]
pub struct Intention {
    pub task: Task,
    pub is_suspended: bool,
    pub steps: PooledVec<Task>,
    /// The choices that led to these steps, after those of earlier plans for it.
    pub picks: PooledVec<Pick>,
    /// The first step is with the game: until this time, or with `Nanos::MAX` until the game reports.
    pub running: Option<Nanos>,
    pub steps_done: u32,
    pub odds: f64,
    pub plans_made: u32,
    /// The work that the plan in the making has been allowed so far, and when it gets more.
    pub granted: usize,
    pub next_grant: Nanos,
    /// From the suggestion that it comes of: when its first step may start, and facts that go with its steps.
    pub not_before: Nanos,
    pub facts: Writes,
    /// Only saves doing that work again, so it is not saved.
    pub(super) searches: PooledVec<Search>,
}

impl Intention {
    pub fn new(task: Task) -> Self {
        let (steps, picks, searches) = Default::default();
        Self {
            task,
            is_suspended: false,
            steps,
            picks,
            running: None,
            steps_done: 0,
            odds: 1.0,
            plans_made: 0,
            granted: 0,
            next_grant: 0,
            not_before: 0,
            facts: Writes::new(),
            searches,
        }
    }

    pub(super) fn is_under_way(&self) -> bool {
        !self.is_suspended && !self.steps.is_empty()
    }

    /// The action that is with the game.
    pub(super) fn running_action<'a>(&self, agency: &'a Agency) -> Option<&'a Action> {
        self.running.and(agency.action(self.steps.first()?.goal))
    }

    /// Whether it has begun a step that nothing may interrupt.
    pub(super) fn is_committed(&self, agency: &Agency) -> bool {
        self.running_action(agency).is_some_and(|action| !action.is_interruptible)
    }

    /// The arguments of its goal and of its steps.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.steps.iter().chain([&self.task]).flat_map(|task| &task.args)
    }

    /// The suggestion's facts go with the action that was suggested, or with each step of a goal.
    pub(super) fn facts_for(&self, step: &Task, minds: &Minds) -> &[Write] {
        let is_on_the_way = minds.agency.is_action(self.task.goal) && step.goal != self.task.goal;
        if is_on_the_way { &[] } else { &self.facts }
    }

    pub(crate) fn adopt(&mut self, steps: PooledVec<Task>, mut picks: PooledVec<Pick>) {
        self.steps = steps;
        self.picks.retain(|pick| pick.progress != Progress::Open);
        self.picks.append(&mut picks);
        self.shrink();
    }

    /// Gives back the memory that it does not need.
    pub fn shrink(&mut self) {
        self.steps.shrink();
        self.picks.shrink();
        self.facts.shrink();
        for pick in self.picks.iter_mut() {
            pick.offered.shrink();
        }
    }

    /// The first step has worked.
    pub(crate) fn take_step(&mut self) -> Task {
        let step = self.steps.edit().remove(0);
        let is_over = |pick: &&mut Pick| pick.progress == Progress::Open && pick.steps.start >= self.steps.len();
        for pick in self.picks.iter_mut().filter(is_over) {
            pick.progress = Progress::Done;
        }
        step
    }

    /// The first step cannot be done. That is the failure of the last real choice that led to it.
    pub(crate) fn drop_plan(&mut self) {
        let left = std::mem::take(&mut self.steps).len();
        let led_to_it =
            |pick: &&mut Pick| pick.progress == Progress::Open && pick.steps.start < left && left <= pick.steps.end;
        if let Some(pick) = self.picks.iter_mut().rfind(led_to_it) {
            pick.progress = Progress::Failed;
        }
    }

    /// The choices of an activity that is over, if a learner made any and a step was taken.
    pub(crate) fn take_learned_picks(&mut self, is_achieved: bool) -> Option<PooledVec<Pick>> {
        let is_under_way =
            |pick: &&mut Pick| is_achieved && pick.progress == Progress::Open && pick.steps.end > self.steps.len();
        for pick in self.picks.iter_mut().filter(is_under_way) {
            pick.progress = Progress::Done;
        }
        let was_tried = self.picks.iter().any(|pick| pick.progress != Progress::Open);
        self.picks.retain(|pick| pick.context.is_some());
        (was_tried && !self.picks.is_empty()).then(|| std::mem::take(&mut self.picks))
    }
}

/// What has come of a choice. Saves hold these by name.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Open,
    Done,
    Failed,
}

/// One choice that was made while planning, kept so that it can be learned from and is not retried after it fails.
#[derive(Clone)]
pub struct Pick {
    /// The goal, the goal with its arguments, and the label of the option that was taken for it.
    pub goal: Name,
    pub task: Name,
    pub option: Name,
    /// Present if a learner chose it.
    pub context: Option<Name>,
    /// For a learner, all that it could have taken.
    pub offered: PooledVec<Name>,
    pub paths: f64,
    /// In a course, the steps that it led to. In an intention, how many are left when it has ended and when it begins.
    pub steps: Range<usize>,
    pub progress: Progress,
}

/// How a step of a plan went.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StepResult {
    Failed,
    /// It worked. If the action has outcomes, one is yet to be chosen.
    Done,
    /// It worked, with the outcome at this position.
    Outcome(usize),
}

/// Why an intention is over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Achieved,
    Failed,
    /// It has failed for want of a plan.
    OutOfReach,
    /// The goal is no longer wanted.
    Dropped,
}
