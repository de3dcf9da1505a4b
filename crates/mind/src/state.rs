//! What the minds keep, in the room that the engine has for an extension on each character and on the world.

use quipwright_core::cast::{Cast, Member};
use quipwright_core::eval::EvalContext;
use quipwright_core::state::State;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, ValueRef};

use crate::emotion::episodes::Episodes;
use crate::expectation::store::Expectations;
use crate::journal::Journal;
use crate::memory::Memories;
use crate::memory::history::History;
use crate::trigger_candidates::TriggerCandidates;
use crate::will::labels::{Form, Label, Labels};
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
    pub(crate) labels: Labels,
    pub history: History,
    /// The writes that would undo what rules have just done to resources and threats. It is empty between calls.
    pub(crate) resource_undo_log: Vec<Write>,
    /// Some part of some mind may have been switched off, so the switches have to be read.
    pub has_switches: bool,
}

impl SharedState {
    /// `None` where the rules have no minds.
    pub fn of(state: &State) -> Option<&Self> {
        state.attachment.get()
    }

    pub(crate) fn has_resource_changes(state: &State) -> bool {
        Self::of(state).is_some_and(|shared| !shared.resource_undo_log.is_empty())
    }

    /// The label that `write` gives for these parts. It is called only if that label is not kept yet.
    pub(crate) fn label(
        context: &EvalContext<'_>,
        form: Form,
        (subject, parts): (&Name, &[ValueRef<'_>]),
        write: impl FnOnce() -> String,
    ) -> Label {
        let write = || Label::new(&write(), context.program);
        match Self::of(context.state) {
            Some(shared) => shared.labels.get(form, subject, parts, write),
            None => write(),
        }
    }

    pub fn of_mut(state: &mut State) -> &mut Self {
        state.attachment.get_or_default()
    }
}
