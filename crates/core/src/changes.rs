//! The planned effects of a line or a rule, before any of them is applied.

use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::pool::{AnyPooledVec, PooledVec};
use quipwright_program::{LineRef, Picks, RngKey};

use crate::blackboard::Play;
use crate::speech_state::FollowUps;
use crate::write::Writes;

/// The planned effects of a rule or a line. None of them has been applied yet.
#[derive(Default)]
pub struct Changes {
    pub writes: Writes,
    pub(crate) plays: PooledVec<Play>,
    /// The extension's effects.
    pub custom: AnyPooledVec,
    /// The events that saying it amounts to.
    pub acts: PooledVec<Act>,
}

/// An event that a character brings about.
#[derive(Clone)]
pub struct Act {
    pub on: Name,
    pub from: Option<Name>,
    pub to: Option<Name>,
    pub facts: Writes,
}

impl Act {
    /// A choice is planned for the one who offers it, but is the other's words.
    pub(crate) fn swap_parts(&mut self) {
        std::mem::swap(&mut self.from, &mut self.to);
    }
}

/// Whose effects are meant: the rule's own, a line's, or both.
#[derive(Clone, Copy)]
pub struct Scope {
    pub is_rule: bool,
    pub line: Option<LineRef>,
}

/// One line, planned.
#[derive(Default)]
pub struct Turn {
    pub speaker: Option<Name>,
    pub(crate) next_step: usize,
    pub picks: Picks,
    pub(crate) changes: Changes,
    /// It has facts filled in.
    pub(crate) varies: bool,
    /// `None` if it has no words and takes no time.
    pub(crate) duration: Option<Nanos>,
    /// It has an action that the game has said to wait for.
    pub(crate) awaits_game: bool,
    /// Each one's `due` is a delay: from now, from the line's end, and from the speech's end.
    pub(crate) at_times: FollowUps,
    pub(crate) after_line: FollowUps,
    pub(crate) after_speech: FollowUps,
    /// What is left for later draws.
    pub(crate) rng: RngKey,
}
