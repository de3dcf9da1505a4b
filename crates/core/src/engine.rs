//! One running game, and the bounds of a call on it.

use std::sync::Arc;

use quipwright_matcher::Found;
use quipwright_program::Program;

use crate::attachment::Attachment;
use crate::dialogue::floor::Floor;
use crate::notes::{Note, Notes};
use crate::response::Response;
use crate::state::State;
use crate::tracer::Tracer;

/// A program, the state of one game that runs on it, and what a call needs along the way.
///
/// A game holds it inside a `World`, which documents the methods that the two share.
#[derive(Clone)]
// What a match touches comes first, in neighbouring cache lines.
#[repr(C, align(64))]
pub struct Engine {
    pub program: Arc<Program>,
    pub found: Found,
    pub state: State,
    pub notes: Notes,
    /// The locale that the game asked for, and those that stand in for it.
    pub locales: Vec<String>,
    /// The last response. Its memory serves again if the game has dropped its copy.
    pub spare: Option<Response>,
    pub trace: Option<Tracer>,
    /// What the extension keeps that is no part of the world's state, such as a log for tools.
    pub attachment: Attachment,
}

impl Engine {
    pub fn new(program: Arc<Program>, state: State) -> Self {
        let (found, notes, locales, attachment) = Default::default();
        Self { program, found, state, notes, locales, spare: None, trace: None, attachment }
    }

    /// Goes on from another state, which may be of another program. The player's language stays, and no typo is
    /// reported a second time.
    pub fn replace(&mut self, program: Arc<Program>, mut state: State) {
        state.typos = std::mem::take(&mut self.state.typos);
        state.language = program.languages.first_of(&self.locales).flatten();
        (self.program, self.state, self.spare) = (program, state, None);
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        let mut notes = self.notes.take();
        notes.extend(self.state.typos.take(&self.program, self.state.extension.is_some()).into_iter().map(Note::typo));
        notes
    }

    /// Returns whether this began a call, which then has to be ended. A call inside another shares its budget.
    #[inline]
    pub fn begin_call(&self) -> bool {
        self.state.budget.begin_call(self.state.size(&self.program), self.state.now)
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
