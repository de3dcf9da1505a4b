//! One running game, and the bounds of a call on it.

pub mod events;

use std::collections::VecDeque;
use std::sync::Arc;

use events::{CastChange, Events};
use quipwright_lang::facts::Name;
use quipwright_lang::{Error, Score, limits};
use quipwright_matcher::Found;
use quipwright_program::{RngKey, RuleId};

use crate::attachment::Attachment;
use crate::commit;
use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::floor::Floor;
use crate::notes::{Note, Notes};
use crate::query::Query;
use crate::resolved_query::ResolvedQuery;
use crate::response::Response;
use crate::state::State;
use crate::tracer::Tracer;
use crate::write::Write;

/// A program, the state of one game that runs on it, and what a call needs along the way.
///
/// It only holds these. What is done with them is in `dialogue`, `facts`, `control` and `tick`, which a `World` calls.
#[derive(Clone)]
// What a match touches comes first, in neighbouring cache lines.
#[repr(C, align(64))]
pub struct Engine {
    pub program: LinkedProgram,
    pub found: Found,
    pub state: State,
    pub notes: Notes,
    /// The locale that the game asked for, and those that stand in for it.
    locales: Vec<String>,
    /// The latest responses. The memory of each serves again if the game has dropped its copy.
    recent: VecDeque<Response>,
    pub(crate) events: Option<&'static dyn Events>,
    pub trace: Option<Tracer>,
    /// The rules that a `goto` or a `call` has led to, if a tool is collecting them. One may have no line to show for it.
    pub jumps: Option<Vec<RuleId>>,
    /// What the extension keeps that is no part of the world's state, such as a log for tools.
    pub attachment: Attachment,
}

impl Engine {
    /// A new game, in which the declared characters have their starting facts.
    pub fn new(program: LinkedProgram, events: Option<&'static dyn Events>, mut seed: RngKey) -> Self {
        let mut state = State::new(&program, seed.advance());
        for character in 0..program.characters.len() {
            commit::give_starting_facts(&program, &mut state, character);
        }
        let mut engine = Self::in_state(program, events, state);
        engine.start_extension();
        engine
    }

    fn in_state(program: LinkedProgram, events: Option<&'static dyn Events>, state: State) -> Self {
        let (found, notes, locales, attachment) = Default::default();
        Self {
            program,
            found,
            state,
            notes,
            locales,
            recent: VecDeque::new(),
            events,
            trace: None,
            jumps: None,
            attachment,
        }
    }

    /// The `jumps` since the last call. It goes on collecting them.
    pub fn take_jumps(&mut self) -> Vec<RuleId> {
        self.jumps.replace(Vec::new()).unwrap_or_default()
    }

    /// An engine for the same program, in another state.
    pub fn with_state(&self, state: State) -> Self {
        Self::in_state(self.program.clone(), self.events, state)
    }

    pub fn start_extension(&mut self) {
        if let Some(events) = self.events {
            events.start(self);
        }
    }

    pub(crate) fn report_cast_change(&mut self, who: &Name, change: CastChange) {
        if let Some(events) = self.events {
            events.cast_changed(self, who, change);
        }
    }

    /// Goes on as another engine, which may be of another program. The player's language stays, and no typo is
    /// reported a second time.
    pub fn replace(&mut self, Self { program, mut state, events, .. }: Self) {
        state.typos = std::mem::take(&mut self.state.typos);
        state.language = program.languages.nearest_to(&self.locales).flatten();
        (self.program, self.state, self.events, self.recent) = (program, state, events, VecDeque::new());
    }

    /// Takes the locale that the game has asked for, and those that stand in for it. Returns whether there are words in any.
    pub(crate) fn set_locales(&mut self, locales: Vec<String>) -> bool {
        let language = self.program.languages.nearest_to(&locales);
        (self.state.language, self.locales) = (language.flatten(), locales);
        language.is_some()
    }

    /// Checks a game's query, and turns its text into names.
    pub fn resolve(&self, query: &Query<'_>) -> Result<ResolvedQuery, Error> {
        ResolvedQuery::new(query, &self.program, &self.state)
    }

    /// Reads the world as this query sees it.
    #[inline]
    pub fn context<'a>(&'a self, query: &'a ResolvedQuery) -> EvalContext<'a> {
        EvalContext::new(&self.program, &self.state, query)
    }

    #[inline]
    pub fn write(&mut self, write: &Write) {
        commit::write(&self.program, &mut self.state, write);
    }

    /// A response to write over. It has the memory of one that was kept, if the game has let go of any.
    #[inline]
    pub(crate) fn spare_response(&mut self) -> Response {
        const MOST_TRIES: usize = 4;
        let is_free = |response: &mut Response| Arc::strong_count(&response.0) == 1;
        // The newest is the likeliest to be in the cache, and the oldest to have been let go of.
        if let Some(newest) = self.recent.pop_back_if(is_free) {
            return newest;
        }
        for _ in 0..self.recent.len().min(MOST_TRIES) {
            if let Some(oldest) = self.recent.pop_front_if(is_free) {
                return oldest;
            }
            self.recent.rotate_left(1);
        }
        Response::blank(self.program.shared())
    }

    pub fn blank_response(&mut self, rule: RuleId, score: Score) -> Response {
        let mut response = self.spare_response();
        response.data_mut().reset(rule, score, self.state.now(), self.state.language);
        response
    }

    /// Call it for a response that is done with, or with a copy of one that is going to the game.
    #[inline]
    pub(crate) fn keep_response(&mut self, response: Response) {
        if self.recent.len() == limits::KEPT_RESPONSES {
            self.recent.pop_front();
        }
        self.recent.push_back(response);
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        let mut notes = self.notes.take();
        notes.extend(self.state.typos.take(&self.program, self.events.is_some()).into_iter().map(Note::typo));
        notes
    }

    /// Returns whether this began a call, which then has to be ended. A call inside another shares its budget.
    #[inline]
    pub fn begin_call(&self) -> bool {
        self.state.begin_call(&self.program)
    }

    #[inline]
    pub fn end_call(&self, is_outermost: bool) {
        let budget = &self.state.budget;
        if is_outermost && budget.is_overdrawn() {
            self.notes.fault(format_args!("some rules and characters were passed over: {}", budget.excess()));
        }
        budget.end_call(is_outermost);
    }

    #[inline]
    pub fn as_one_call<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let is_outermost = self.begin_call();
        let result = act(self);
        self.end_call(is_outermost);
        result
    }

    #[inline]
    pub fn floor(&self) -> Floor<'_> {
        Floor::new(&self.state.cast, &self.state.conversations)
    }
}
