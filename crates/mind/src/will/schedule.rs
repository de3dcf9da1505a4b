//! When each character next thinks its goals over. One whose facts do not change is left alone.

use quipwright_core::agenda::Agenda;
use quipwright_core::cast::{Cast, Member, Seniority};
use quipwright_core::state::State;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::pool::PooledVec;
use quipwright_program::Program;

use super::state::Will;
use crate::state::{Mind, SharedState};

/// When the latest review was, and who is next after it, if that round of reviews may yet go on.
pub fn round_in_progress(state: &State) -> Option<(Nanos, &Name)> {
    let (time, seniority) = SharedState::of(state)?.reviews.last?;
    if time != state.now() && state.agenda.next_character().is_none_or(|(next, _)| next != time) {
        return None;
    }
    let member = state.cast.members().find(|member| member.seniority() >= seniority)?;
    Some((time, member.name()?))
}

/// What a change in the world bears on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    /// What some action needs.
    ToNeeds,
    /// Whether there is a plan for some goal.
    ToPlans,
}

/// Changes a character's timer on the agenda and its `review_at` together, so that they always agree.
pub struct Scheduler<'a> {
    program: &'a Program,
    agenda: &'a mut Agenda,
    shared: &'a mut SharedState,
    cast: &'a mut Cast,
    now: Nanos,
}

impl<'a> Scheduler<'a> {
    pub fn new(state: &'a mut State, program: &'a Program) -> Self {
        let (now, State { agenda, attachment, cast, .. }) = (state.now(), state);
        Self { program, agenda, shared: attachment.get_or_default(), cast, now }
    }

    /// Goes on with a round of reviews from a save.
    pub fn resume_round(&mut self, time: Nanos, who: &Name) {
        self.shared.reviews.last = Some((time, self.cast.seniority(Some(who))));
    }

    /// For a character who is about to be removed.
    pub(crate) fn forget(&mut self, who: &Name) {
        // Those who are known to be due still are. Or else each removal would wake the whole cast anew.
        let awake = self.shared.reviews.awake;
        if Mind::find(self.cast, Some(who)).is_some() {
            self.set_review(who, None);
        }
        self.shared.reviews.awake = awake;
    }

    fn will(&mut self, who: &Name) -> &mut Will {
        &mut Mind::find_or_add(self.cast, Some(who)).will
    }

    pub fn set_review(&mut self, who: &Name, time: Option<Nanos>) {
        let old = std::mem::replace(&mut self.will(who).review_at, time);
        let seniority = self.cast.seniority(Some(who));
        self.agenda.reset_character(seniority, old, time);
        if time.is_none_or(|time| time > self.now) {
            self.shared.reviews.awake = Seniority::default();
        }
    }

    /// Brings a character's review forward to `time`, unless it is due sooner.
    pub(super) fn review_by(&mut self, who: &Name, time: Nanos) {
        if time != Nanos::MAX && self.will(who).review_at.is_none_or(|planned| time < planned) {
            self.set_review(who, Some(time));
        }
    }

    /// Makes a character's review due now, since something has changed for it.
    pub(crate) fn wake(&mut self, who: &Name) {
        let member = if self.program.has_goals() { self.cast.get(Some(who)) } else { return };
        if member.is_some_and(|member| !member.is_removed()) {
            self.will(who).pace.reset_back_off();
            self.review_by(who, self.now);
        }
    }

    pub fn wake_all(&mut self) {
        if self.program.has_goals() {
            let names: PooledVec<_> =
                self.cast.members_after(self.shared.reviews.awake).filter_map(Member::name).cloned().collect();
            for who in &names {
                self.wake(who);
            }
            self.shared.reviews.awake = self.cast.newest();
        }
    }

    /// Call it when a character may have got a shelved goal, or a running step that needs something.
    pub fn mark_watchful(&mut self, who: Option<&Name>) {
        self.shared.watchful.add(self.cast.seniority(who));
    }

    /// Wakes those whose running step or shelved goals a change may bear on. With `who`, it can concern nobody else.
    pub(crate) fn wake_watchful(&mut self, change: Change, who: Option<&Name>) {
        if let Some(who) = who {
            self.wake_if_watchful(change, who);
            return;
        }
        self.shared.watchful.add_newcomers(self.cast);
        let mut last = Seniority::default();
        while let Some(next) = self.shared.watchful.next_after(last) {
            let who = self.cast.by_seniority(next).and_then(Member::name).cloned();
            if !who.is_some_and(|who| self.wake_if_watchful(change, &who)) {
                self.shared.watchful.set(next, None);
            }
            last = next;
        }
    }

    /// Returns whether any change could concern the character.
    fn wake_if_watchful(&mut self, change: Change, who: &Name) -> bool {
        let Some(Mind { will, .. }) = Mind::find_mut(self.cast, Some(who)) else { return false };
        let (has_needs, has_shelf) = (will.relies_on_needs(&self.program.minds().agency), !will.shelf.tasks.is_empty());
        let is_concerned = if change == Change::ToNeeds { has_needs } else { has_shelf };
        will.shelf.is_due |= is_concerned && change == Change::ToPlans;
        if is_concerned {
            self.wake(who);
        }
        has_needs || has_shelf
    }

    /// Wakes a character that has come or gone, and all whom that could concern.
    pub(crate) fn wake_for_cast_change(&mut self, who: &Name) {
        if !self.program.has_goals() {
            return;
        }
        self.wake(who);
        if self.program.minds().agency.watches_cast {
            self.wake_all();
        } else if self.cast.is_removed(Some(who)) {
            for character in self.shared.involving(who, self.cast) {
                if let Some(other) = self.cast.by_seniority(character).and_then(Member::name).cloned() {
                    self.wake(&other);
                }
            }
        }
    }

    /// Takes the next review off the agenda, and gives its character.
    pub(super) fn take_next(&mut self) -> Option<Name> {
        let (time, first) = self.agenda.next_character()?;
        let next = match self.shared.reviews.last {
            Some((round, last)) if round == time => self.agenda.character_due_at(time, last).unwrap_or(first),
            _ => first,
        };
        self.shared.reviews.last = Some((time, next));
        let Some(who) = self.cast.by_seniority(next).and_then(Member::name).cloned() else {
            self.agenda.reset_character(next, Some(time), None);
            return None;
        };
        self.set_review(&who, None);
        Some(who)
    }
}
