//! Puts questions about one of a character's goals to the pack `plans`, such as whether to drop it.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Value};
use quipwright_program::mind::agency::GoalKind;

use super::intention::Intention;
use super::values;
use super::values::HeldRole;

/// The facts that the formulas are told, such as `pursuit.kind`.
pub(super) struct PursuitFacts([Write; 7]);

impl PursuitFacts {
    pub(super) fn of(intention: &Intention, held: &[HeldRole<'_>], now: &EvalContext<'_>) -> Self {
        let (minds, task) = (now.program.minds(), &intention.task);
        let (terms, goal) = (&minds.terms, &minds.agency.goals[task.goal]);
        let kind = match kind_of(intention, now) {
            GoalKind::Command => &terms.command,
            GoalKind::Need => &terms.need,
            _ => &terms.story,
        };
        let facts = [
            (&terms.pursuit, Value::Text(goal.name.clone())),
            (&terms.pursuit_kind, Value::Text(kind.clone())),
            (&terms.pursuit_is_action, Value::Flag(minds.agency.is_action(task.goal))),
            (&terms.pursuit_is_suggested, Value::Flag(goal.is_suggested)),
            (&terms.pursuit_is_under_way, Value::Flag(intention.is_under_way())),
            (&terms.pursuit_lacks_role, Value::Flag(values::lacks_role_for(task, held, minds))),
            (&terms.pursuit_plans, Value::Number(intention.plans_made.into())),
        ];
        Self(facts.map(|(name, value)| Write::lasting(now.speaker, name, &[], Some(value))))
    }

    pub(super) fn holds(&self, formula: &Name, now: &EvalContext<'_>) -> bool {
        now.after(&self.0).forwarding(now, |told| told.flag(formula, &[]))
    }

    pub(super) fn number(&self, formula: &Name, now: &EvalContext<'_>) -> f64 {
        now.after(&self.0).forwarding(now, |told| told.formula_number(formula, &[])).unwrap_or(0.0)
    }
}

/// Any goal that is commanded is a command.
pub(super) fn kind_of(Intention { task, .. }: &Intention, now: &EvalContext<'_>) -> GoalKind {
    let goal = &now.program.minds().agency.goals[task.goal];
    if now.flag(&goal.commanded, &task.refs()) { GoalKind::Command } else { goal.kind }
}

/// Whether a formula such as `mind.gives_up` holds of an intention.
pub(super) fn holds_of(intention: &Intention, formula: &Name, now: &EvalContext<'_>) -> bool {
    PursuitFacts::of(intention, &values::roles(now, now.program.minds()), now).holds(formula, now)
}
