//! Records each query with the state that it was asked in, so that a tool can explain it afterwards.

use quipwright_lang::limits;
use quipwright_program::{Rule, RuleId};

use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::resolved_query::ResolvedQuery;
use crate::state::State;

/// One query, with a snapshot of the state just before it was answered.
#[derive(Clone)]
pub struct TracedQuery {
    pub state: State,
    pub query: ResolvedQuery,
    /// It was put to the extension's rules, and not to dialogue.
    pub is_reaction: bool,
}

/// The queries that have been asked since tracing began, up to a limit on memory.
#[derive(Clone)]
pub struct Tracer {
    pub questions: Vec<TracedQuery>,
    /// Keeps only the latest that this rule could have answered.
    latest_for: Option<RuleId>,
    /// How many queries there was no room for.
    pub left_out: usize,
    /// It is called through a pointer, so that a game that never traces links no code to copy a state.
    snapshot: fn(&State) -> State,
}

impl Default for Tracer {
    fn default() -> Self {
        Self { questions: Vec::new(), latest_for: None, left_out: 0, snapshot: State::snapshot }
    }
}

/// Whether the rule was in the running, whoever it is for.
pub fn was_put_to(rule: &Rule, context: &EvalContext<'_>, is_reaction: bool) -> bool {
    rule.is_dialogue() != is_reaction && context.has_event_of(rule)
}

impl Tracer {
    pub fn of_latest_for(rule: RuleId) -> Self {
        Self { latest_for: Some(rule), ..Self::default() }
    }

    #[cold]
    pub fn add(&mut self, program: &LinkedProgram, state: &State, query: &ResolvedQuery, is_reaction: bool) {
        if let Some(rule) = self.latest_for.map(|rule| &program.rules[rule]) {
            let context = EvalContext::new(program, state, query);
            if !was_put_to(rule, &context, is_reaction) || !context.is_for_speaker(rule) {
                return;
            }
            self.questions.clear();
        }
        // Each is a copy of the whole world, so a crowd gets few.
        if self.questions.len() * state.cast.size() <= limits::TRACED_CHARACTERS {
            self.questions.push(TracedQuery { state: (self.snapshot)(state), query: query.clone(), is_reaction });
        } else {
            self.left_out += 1;
        }
    }
}
