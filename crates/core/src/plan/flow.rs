//! Follows labels, `if`s and jumps inside a rule. None of those changes anything, so this can look ahead.

use quipwright_lang::limits;
use quipwright_program::{Jump, Rule, Step, Target};

use crate::eval::EvalContext;

pub(crate) const SILENT_LOOP: &str = "it goes round a loop that has no line in it";

/// The position of the first step from `position` on that says, offers, calls or ends. It may be past the last.
/// `passed` counts the steps that have been passed over, so that a loop of them fails.
#[inline]
pub(crate) fn next_stop(
    context: &EvalContext<'_>,
    rule: &Rule,
    mut position: usize,
    passed: &mut usize,
) -> Result<usize, String> {
    loop {
        *passed += 1;
        if *passed > limits::SILENT_STEPS + rule.steps.len() {
            return Err(SILENT_LOOP.to_owned());
        }
        position = match rule.steps.get(position) {
            Some(Step::Label(_)) => position + 1,
            Some(Step::Gather(next) | Step::Goto(Jump { to: Target::Label(next), .. })) => *next,
            Some(Step::If(fork)) if context.checked(fork.condition.holds(context))? => position + 1,
            Some(Step::If(fork)) => fork.otherwise,
            _ => return Ok(position),
        };
        context.state.budget.spend(1)?;
    }
}
