//! When each character next thinks its goals over. One whose facts do not change is left alone.

use quipwright_core::agenda::{Agenda, Timer};
use quipwright_core::cast::{Cast, Member, Seniority};
use quipwright_core::state::State;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::Program;

use super::intention::Intention;
use super::state::{ReviewRound, Will};
use crate::state::{Mind, SharedState};

/// When the latest review was, and who is next after it, if that round of reviews may yet go on.
pub fn round_in_progress(state: &State) -> Option<(Nanos, &Name)> {
    let (time, seniority) = SharedState::of(state)?.reviews.last?;
    let next = state.agenda.iter().find(|(_, timer)| matches!(timer, Timer::Character(_)));
    if time != state.now() && next.is_none_or(|(next, _)| *next != time) {
        return None;
    }
    let member = state.cast.members().find(|member| member.seniority() >= seniority)?;
    Some((time, member.name()?))
}

/// Changes a character's timer on the agenda and its `review_at` together, so that they always agree.
pub struct Scheduler<'a> {
    program: &'a Program,
    agenda: &'a mut Agenda,
    reviews: &'a mut ReviewRound,
    cast: &'a mut Cast,
    now: Nanos,
}

impl<'a> Scheduler<'a> {
    pub fn new(state: &'a mut State, program: &'a Program) -> Self {
        let (now, State { agenda, attachment, cast, .. }) = (state.now(), state);
        Self { program, agenda, reviews: &mut attachment.get_or_default::<SharedState>().reviews, cast, now }
    }

    /// Goes on with a round of reviews from a save.
    pub fn resume_round(&mut self, time: Nanos, who: &Name) {
        self.reviews.last = Some((time, self.cast.seniority(Some(who))));
    }

    /// For a character who is about to be removed.
    pub(crate) fn forget(&mut self, who: &Name) {
        if Mind::find(self.cast, Some(who)).is_some() {
            self.set_review(who, None);
        }
        self.reviews.awake = Seniority::default();
    }

    fn will(&mut self, who: &Name) -> &mut Will {
        &mut Mind::find_or_add(self.cast, Some(who)).will
    }

    pub fn set_review(&mut self, who: &Name, time: Option<Nanos>) {
        let old = std::mem::replace(&mut self.will(who).review_at, time);
        let seniority = self.cast.seniority(Some(who));
        self.agenda.reset(Timer::Character(seniority), old, time);
        if time.is_none_or(|time| time > self.now) {
            self.reviews.awake = Seniority::default();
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
            self.wake_where(self.reviews.awake, |_| true);
            self.reviews.awake = self.cast.newest();
        }
    }

    fn wake_where(&mut self, after: Seniority, should_wake: impl Fn(&Member) -> bool) {
        let members = self.cast.members_after(after).filter(|member| should_wake(member));
        for who in members.filter_map(Member::name).cloned().collect::<Vec<_>>() {
            self.wake(&who);
        }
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
            let involves = |own: &Intention| own.steps.iter().chain([&own.task]).any(|task| task.args.contains(who));
            self.wake_where(Seniority::default(), |member| {
                Mind::of(member).is_some_and(|mind| mind.will.intentions.iter().any(involves))
            });
        }
    }

    /// Takes the next review off the agenda, and gives its character.
    pub(super) fn take_next(&mut self) -> Option<Name> {
        let &(time, Timer::Character(first)) = self.agenda.first()? else { return None };
        let next = match self.reviews.last {
            Some((round, last)) if round == time => self.agenda.character_due_at(time, last).unwrap_or(first),
            _ => first,
        };
        self.reviews.last = Some((time, next));
        self.agenda.reset(Timer::Character(next), Some(time), None);
        let who = self.cast.by_seniority(next)?.name()?.clone();
        self.set_review(&who, None);
        Some(who)
    }
}
