//! Keeps each question with the state that it met, so that a tool can explain it afterwards.

use quipwright_lang::limits;
use quipwright_program::{Program, Rule};

use super::asked::ResolvedQuery;
use super::situation::EvalContext;
use super::state::State;

#[derive(Clone)]
pub struct Traced {
    pub(crate) state: State,
    pub(crate) asked: ResolvedQuery,
    /// It was put to feelings and norms, and not to dialogue.
    pub(crate) is_reaction: bool,
}

#[derive(Clone, Default)]
pub struct Tracer {
    pub questions: Vec<Traced>,
    /// Keeps only the latest that this rule could have answered.
    pub latest_for: Option<u32>,
    /// The questions that there was no room for.
    pub left_out: usize,
}

/// Whether the rule was in the running, whoever it is for.
pub(crate) fn was_put_to(rule: &Rule, situation: &EvalContext<'_>, is_reaction: bool) -> bool {
    rule.reaction.is_some() == is_reaction && situation.has_event_of(rule)
}

impl Tracer {
    #[cold]
    pub(super) fn add(&mut self, program: &Program, state: &State, asked: &ResolvedQuery, is_reaction: bool) {
        if let Some(rule) = self.latest_for.map(|rule| &program.rules[rule as usize]) {
            let situation = EvalContext::new(program, state, asked);
            if !was_put_to(rule, &situation, is_reaction) || !situation.suits(rule) {
                return;
            }
            self.questions.clear();
        }
        // Each is a copy of the whole world, so a crowd gets few.
        if self.questions.len() * state.cast.members.len() <= limits::TRACED_CHARACTERS {
            self.questions.push(Traced { state: state.snapshot(), asked: asked.clone(), is_reaction });
        } else {
            self.left_out += 1;
        }
    }
}
