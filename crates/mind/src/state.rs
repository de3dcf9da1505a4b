//! What the minds keep, in the room that the engine has for an extension on each character and on the world.

use std::sync::LazyLock;

use quipwright_core::cast::{Cast, Member};
use quipwright_core::state::State;
use quipwright_core::write::Write;
use quipwright_lang::facts::Name;

use crate::emotion::episodes::Episodes;
use crate::expectation::store::Expectations;
use crate::journal::Journal;
use crate::memory::Memories;
use crate::memory::history::History;
use crate::trigger_candidates::TriggerCandidates;
use crate::will::state::{ReviewRound, Will};

/// What a character holds besides facts: one part for each system of mind. It has none until it first feels, expects or
/// chooses something.
#[derive(Clone, Default)]
pub struct Mind {
    pub episodes: Episodes,
    pub expectations: Expectations,
    pub journal: Journal,
    pub memories: Memories,
    pub will: Will,
}

impl Mind {
    pub fn of(member: &Member) -> Option<&Self> {
        member.attachment.get::<Self>()
    }

    pub fn find<'a>(cast: &'a Cast, who: Option<&Name>) -> Option<&'a Self> {
        Self::of(cast.get(who)?)
    }

    pub(crate) fn find_mut<'a>(cast: &'a mut Cast, who: Option<&Name>) -> Option<&'a mut Self> {
        let id = cast.id_of(who)?;
        cast.member_mut(id).attachment.get_mut()
    }

    /// Adds the character, and gives it a mind, if need be.
    pub fn find_or_add<'a>(cast: &'a mut Cast, who: Option<&Name>) -> &'a mut Self {
        cast.get_or_add(who).attachment.get_or_default()
    }
}

/// What the minds keep for the world as a whole.
#[derive(Clone, Default)]
pub struct SharedState {
    pub(crate) reviews: ReviewRound,
    pub(crate) trigger_candidates: TriggerCandidates,
    pub history: History,
    /// The writes that would undo what rules have just done to resources and threats. It is empty between calls.
    pub(crate) resource_undo_log: Vec<Write>,
    /// Some part of some mind may have been switched off, so the switches have to be read.
    pub has_switches: bool,
}

impl SharedState {
    pub fn of(state: &State) -> &Self {
        static EMPTY: LazyLock<SharedState> = LazyLock::new(SharedState::default);
        state.attachment.get::<Self>().unwrap_or_else(|| &EMPTY)
    }

    pub fn of_mut(state: &mut State) -> &mut Self {
        state.attachment.get_or_default()
    }
}
