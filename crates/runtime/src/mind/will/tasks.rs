//! Reads facts from the point of view of one task: with its arguments bound, and after the steps before it.

use quipwright_lang::Expr;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_program::Rule;
use quipwright_program::mind::Minds;
use smallvec::SmallVec;

use super::intention::Task;
use crate::engine::eval::EvalContext;
use crate::engine::eval::bindings::{Binding, Pairs};
use crate::engine::write::Write;
use crate::mind::plan_effects::within_bounds;

impl<'a> EvalContext<'a> {
    pub(super) fn rule_of(&self, task: &Task, minds: &Minds) -> &'a Rule {
        &self.program.rules[minds.agency.goals[task.goal as usize].rule as usize]
    }

    /// Reads facts as `actor`, with the task's arguments bound, as things would be after `writes`.
    pub(super) fn with_task<T: Default>(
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
    pub(super) fn facts_of_task(&self, task: &Task, doer: Option<&Name>, minds: &Minds) -> (Vec<Write>, Option<Name>) {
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
    pub(super) fn fitting(&self, rule: &Rule) -> SmallVec<[Binding; 1]> {
        match &rule.variables {
            _ if !self.is_for_speaker(rule) => SmallVec::new(),
            Some(variables) => self.bindings(rule, variables).into(),
            None => {
                rule.when.iter().all(|term| term.condition.holds(self)).then(Binding::default).into_iter().collect()
            }
        }
    }

    /// An action or a goal, with each set of arguments that fits.
    pub(super) fn tasks_of(&self, goal: u32, minds: &Minds) -> impl Iterator<Item = Task> + use<> {
        let bindings = self.fitting(&self.program.rules[minds.agency.goals[goal as usize].rule as usize]);
        bindings.into_iter().map(move |binding| Task { goal, args: binding.characters })
    }

    /// Whether what an action needs holds for the speaker.
    pub(super) fn is_ready_for(&self, step: &Task, minds: &Minds) -> bool {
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
