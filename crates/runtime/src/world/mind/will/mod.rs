//! What a character is trying to do.
//!
//! `intentions` keeps its goals, and `review` says which go ahead. `courses` finds ways to reach one, from
//! authored plans and by search. `tree` chooses among those, by what `values` says things are
//! worth and `profiles` says others will do; `choice` has the other ways of choosing. `steps` hands the chosen steps to the game.

pub(crate) mod choice;
mod courses;
mod decision;
mod deliberate;
mod effects;
mod ground;
mod inspect;
mod intentions;
mod joint_plans;
mod obstacles;
mod profiles;
mod review;
pub(crate) mod schedule;
mod steps;
mod substitutes;
mod tree;
mod values;

pub use choice::Intent;
use choice::picks::Pick;
pub use decision::{Branch, Decision, Plan};
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_lang::{Expr, key_of};
use quipwright_program::Rule;
use quipwright_program::mind::Minds;
use quipwright_program::mind::planner::Search;
use smallvec::SmallVec;

use super::effects::within_bounds;
use super::memories::EpisodicMemory;
use crate::world::eval::EvalContext;
use crate::world::eval::bindings::{Binding, Pairs};
use crate::world::state::Write;

/// A goal or an action, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Task {
    pub(crate) goal: u32,
    pub(crate) args: SmallVec<[Name; 2]>,
}

impl Task {
    fn values(&self) -> SmallVec<[Value; 1]> {
        self.args.iter().cloned().map(Value::Text).collect()
    }

    fn refs(&self) -> SmallVec<[ValueRef<'_>; 2]> {
        self.args.iter().map(ValueRef::Text).collect()
    }

    fn label(&self, minds: &Minds) -> String {
        let name = &minds.agency.goals[self.goal as usize].name;
        if self.args.is_empty() { name.as_str().to_owned() } else { key_of(name, &self.values()) }
    }
}

/// A goal that a character has adopted, with its current plan and its progress.
#[derive(Clone)]
pub(crate) struct Intention {
    pub(crate) task: Task,
    pub(crate) is_suspended: bool,
    pub(crate) steps: Vec<Task>,
    /// The choices that led to these steps, after those of earlier plans for it.
    pub(crate) picks: Vec<Pick>,
    /// The first step is with the game: until this time, or with `Nanos::MAX` until the game reports.
    pub(crate) running: Option<Nanos>,
    pub(crate) steps_done: u32,
    pub(crate) odds: f64,
    pub(crate) plans_made: u32,
    /// The work that the plan in the making has been allowed so far, and when it gets more.
    pub(crate) granted: usize,
    pub(crate) next_grant: Nanos,
    /// From the suggestion that it comes of: when its first step may start, and facts that go with its steps.
    pub(crate) not_before: Nanos,
    pub(crate) facts: Vec<Write>,
    /// Only saves doing that work again, so it is not saved.
    searches: Vec<Search>,
}

impl Intention {
    pub(crate) fn new(task: Task) -> Self {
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
            facts: Vec::new(),
            searches,
        }
    }

    /// The suggestion's facts go with the action that was suggested, or with each step of a goal.
    fn facts_for(&self, step: &Task, minds: &Minds) -> Vec<Write> {
        let is_on_the_way = minds.agency.is_action(self.task.goal) && step.goal != self.task.goal;
        if is_on_the_way { Vec::new() } else { self.facts.clone() }
    }
}

/// A character's intentions, and the state of its reviews of them.
#[derive(Clone, Default)]
pub(crate) struct Will {
    /// The oldest first.
    pub(crate) intentions: Vec<Intention>,
    pub(crate) review_at: Option<Nanos>,
    /// Reviews since anything changed.
    pub(crate) quiet: u8,
    /// When the current second of counting began, and the reviews in it.
    pub(crate) reviews: (Nanos, usize),
    /// That of the last event that it perceived. Its next step waits for a line there to end.
    pub(crate) conversation: u64,
    /// That event, if it has not been remembered.
    pub(crate) latest: Option<EpisodicMemory>,
    /// The latest for each of a few goals.
    pub(crate) decisions: Vec<Decision>,
}

impl<'a> EvalContext<'a> {
    fn rule_of(&self, task: &Task, minds: &Minds) -> &'a Rule {
        &self.program.rules[minds.agency.goals[task.goal as usize].rule as usize]
    }

    /// Reads facts as `actor`, with the task's arguments bound, as things would be after `writes`.
    fn with_task<T: Default>(
        &self,
        actor: &Name,
        rule: &Rule,
        args: &[Name],
        writes: &[Write],
        read: impl FnOnce(&EvalContext<'_>) -> T,
    ) -> T {
        let pairs: Pairs<'_> = rule.parameters().iter().zip(args.iter().map(ValueRef::Text)).collect();
        self.rebind(Some(actor), writes, &pairs).forwarding(self, read)
    }

    /// The facts that come with doing a task, which are its arguments, and its target: the one called `to`, or else
    /// the first that is another character. A part that is still open is left out.
    fn facts_of_task(&self, task: &Task, doer: Option<&Name>, minds: &Minds) -> (Vec<Write>, Option<Name>) {
        let named = |(parameter, arg): (&Name, &Name)| {
            Write::passed(
                &self.program.vocabulary.names.resolve(&parameter.as_str()[1..]),
                Some(Value::Text(arg.clone())),
            )
        };
        let given = self
            .rule_of(task, minds)
            .parameters()
            .iter()
            .zip(&task.args)
            .filter(|(_, arg)| **arg != minds.terms.anyone);
        let is_other = |(_, arg): &(&Name, &Name)| {
            Some(*arg) != doer && self.state.cast.position(self.program, Some(arg)).is_some()
        };
        let others = given.clone().filter(is_other);
        let target =
            others.clone().find(|(parameter, _)| parameter.folded() == "?to").or_else(|| others.clone().next());
        (given.map(named).collect(), target.map(|(_, arg)| arg.clone()))
    }

    /// Each set of arguments for which the speaker passes the `who` and the `when` of an action or a goal.
    fn fitting(&self, rule: &Rule) -> SmallVec<[Binding; 1]> {
        match &rule.variables {
            _ if !self.is_for_speaker(rule) => SmallVec::new(),
            Some(variables) => self.bindings(rule, variables).into(),
            None => {
                rule.when.iter().all(|term| term.condition.holds(self)).then(Binding::default).into_iter().collect()
            }
        }
    }

    /// An action or a goal, with each set of arguments that fits.
    fn tasks_of(&self, goal: u32, minds: &Minds) -> impl Iterator<Item = Task> + use<> {
        let bindings = self.fitting(&self.program.rules[minds.agency.goals[goal as usize].rule as usize]);
        bindings.into_iter().map(move |binding| Task { goal, args: binding.characters })
    }

    /// Whether what an action needs holds for the speaker.
    fn is_ready_for(&self, step: &Task, minds: &Minds) -> bool {
        let needs = &minds.agency.actions[step.goal as usize].needs.terms;
        self.speaker.is_some_and(|me| {
            self.with_task(me, self.rule_of(step, minds), &step.args, self.staged, |then| then.all_hold(needs))
        })
    }

    /// An amount that has no value counts as 0.
    pub(crate) fn quantity(&self, amount: &Expr) -> f64 {
        let number = amount.evaluate(self).and_then(ValueRef::number).unwrap_or(0.0);
        within_bounds(number, amount).unwrap_or_else(|cause| self.fail(cause))
    }
}
