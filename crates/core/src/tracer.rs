//! Records each query with the state that it was asked in and what was decided, so that a tool can explain it afterwards.

use quipwright_lang::limits;
use quipwright_program::{Rule, RuleId};

use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::floor::AnswerMode;
use crate::resolved_query::ResolvedQuery;
use crate::response::Silence;
use crate::state::State;

/// What the engine made of a query.
#[derive(Clone, PartialEq)]
pub enum Ruling {
    /// It only asked how good an answer the character had, as for `ask: anyone`.
    Ranked,
    Won(RuleId),
    /// The game named the rule, so nothing competed.
    Forced(RuleId),
    Silent(Silence),
    /// These of the extension's rules applied.
    Applied(Vec<RuleId>),
}

/// One query, with a snapshot of the state just before it was answered.
#[derive(Clone)]
pub struct TracedQuery {
    pub state: State,
    pub query: ResolvedQuery,
    /// There is none if it was put to the extension's rules, and not to dialogue.
    pub mode: Option<AnswerMode>,
    pub ruling: Ruling,
}

/// The queries that have been asked since tracing began, up to a limit on memory.
#[derive(Clone)]
pub struct Tracer {
    pub questions: Vec<TracedQuery>,
    /// Keeps only each character's latest that this rule could have answered.
    latest_for: Option<RuleId>,
    /// Whether the last query to be asked is among the `questions`.
    has_kept_last: bool,
    /// How many queries there was no room for.
    pub left_out: usize,
    /// It is called through a pointer, so that a game that never traces links no code to copy a state.
    snapshot: fn(&State) -> State,
}

impl Default for Tracer {
    fn default() -> Self {
        Self { questions: Vec::new(), latest_for: None, has_kept_last: false, left_out: 0, snapshot: State::snapshot }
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

    pub fn follows_one_rule(&self) -> bool {
        self.latest_for.is_some()
    }

    /// Gives the ruling on the last query. It has to come before any effects, which can ask others.
    #[cold]
    pub fn decide(&mut self, ruling: Ruling) {
        if let Some(last) = self.questions.last_mut().filter(|_| self.has_kept_last) {
            last.ruling = ruling;
        }
    }

    #[cold]
    pub fn add(&mut self, program: &LinkedProgram, state: &State, query: &ResolvedQuery, mode: Option<AnswerMode>) {
        // Each is a copy of the whole world, so a crowd gets few.
        let room = limits::TRACED_CHARACTERS / state.cast.size().max(1) + 1;
        self.has_kept_last = false;
        if let Some(rule) = self.latest_for.map(|rule| &program.rules[rule]) {
            let context = EvalContext::new(program, state, query);
            if !was_put_to(rule, &context, mode.is_none()) || !context.is_for_speaker(rule) {
                return;
            }
            let older = self.questions.iter().position(|older| older.query.who == query.who);
            if let Some(older) = older.or((self.questions.len() == room).then_some(0)) {
                self.questions.remove(older);
            }
        }
        if self.questions.len() < room {
            let (state, query) = ((self.snapshot)(state), query.clone());
            self.questions.push(TracedQuery { state, query, mode, ruling: Ruling::Ranked });
            self.has_kept_last = true;
        } else {
            self.left_out += 1;
        }
    }
}
