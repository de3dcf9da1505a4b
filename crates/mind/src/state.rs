//! What the minds keep, in the room that the engine has for an extension on each character and on the world.

use quipwright_core::cast::{Cast, Member, Seniority};
use quipwright_core::changes::Act;
use quipwright_core::eval::EvalContext;
use quipwright_core::mentions::{Mentions, Table};
use quipwright_core::state::State;
use quipwright_core::write::Writes;
use quipwright_lang::facts::{Name, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::Concern;

use crate::emotion::episodes::Episodes;
use crate::expectation::store::Expectations;
use crate::journal::Journal;
use crate::memory::Memories;
use crate::memory::history::History;
use crate::patterns::store::Matches;
use crate::shortlist::Shortlist;
use crate::trigger_candidates::TriggerCandidates;
use crate::will::intention::Intention;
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
    /// Of story patterns, by what it has perceived.
    pub matches: Matches,
    pub will: Will,
}

impl Mind {
    pub fn of(member: &Member) -> Option<&Self> {
        member.attachment.get::<Self>()
    }

    fn names_in_plans(member: &Member) -> impl Iterator<Item = &Name> {
        Self::of(member).into_iter().flat_map(|mind| &mind.will.intentions).flat_map(Intention::names)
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
    /// Those who may have a goal, or may expect or ignore something.
    pub(crate) attentive: Shortlist,
    /// Those who may have a shelved goal, or a running step that needs something.
    pub(crate) watchful: Shortlist,
    pub(crate) labels: Labels,
    /// The characters whose goals or steps have a name among their arguments.
    pub(crate) involvements: Mentions<Seniority>,
    pub history: History,
    /// Of story patterns, by all that has happened.
    pub matches: Matches,
    /// The writes that would undo what rules have just done to resources and threats. It is empty between calls.
    pub(crate) resource_undo_log: Writes,
    /// The events that scripts have raised, and that nobody has perceived yet. It is empty between calls too.
    pub(crate) raised: PooledVec<Act>,
    /// Some part of some mind may have been switched off, so the switches have to be read.
    pub has_switches: bool,
}

impl SharedState {
    /// `None` where the rules have no minds.
    pub fn of(state: &State) -> Option<&Self> {
        state.attachment.get()
    }

    /// Whether a resource has changed or an event has been raised, and that has yet to be taken in.
    pub(crate) fn has_aftermath(state: &State) -> bool {
        Self::of(state).is_some_and(|shared| !shared.resource_undo_log.is_empty() || !shared.raised.is_empty())
    }

    /// Has the triggers looked at again for those whom a change of this character's concerns.
    #[inline]
    pub(crate) fn recheck_triggers(state: &mut State, who: Option<&Name>, concern: Option<Concern>) {
        if let Some(concern) = concern {
            let character = state.cast.seniority(who);
            Self::of_mut(state).trigger_candidates.add(character, concern);
        }
    }

    pub(crate) fn mark_attentive(state: &mut State, who: Option<&Name>) {
        let character = state.cast.seniority(who);
        Self::of_mut(state).attentive.add(character);
    }

    /// The characters whose goals or steps have this name among their arguments, by seniority.
    pub(crate) fn involving(&self, name: &Name, cast: &Cast) -> PooledVec<Seniority> {
        let list_all = |table: &mut Table<Seniority>| {
            for member in cast.members() {
                table.list(member.seniority(), Mind::names_in_plans(member));
            }
        };
        let involves = |character| {
            cast.by_seniority(character).is_some_and(|member| Mind::names_in_plans(member).any(|own| own == name))
        };
        self.involvements.find(name, list_all, involves)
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
