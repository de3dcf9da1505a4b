//! When each character next thinks its goals over. One whose facts do not change is left alone.

use std::collections::BTreeMap;

use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::Program;

use super::intention::Intention;
use super::state::Will;
use crate::engine::cast::{Cast, Member, Seniority};

/// When a review is due, and where its character comes among those who are due together.
type Due = (Nanos, Seniority);

/// The queue of goal reviews. It has at most one entry for each character, at its `Will`'s `review_at`.
#[derive(Clone, Default)]
pub(crate) struct Reviews {
    due: BTreeMap<Due, Name>,
    /// The latest. Those after it go before those who are woken again, or a crowd would start over after each one.
    last: Option<Due>,
    /// This many of the cast, from the first, are known to be due already.
    awake: usize,
}

impl Reviews {
    pub(crate) fn next(&self) -> Option<Nanos> {
        self.due.first_key_value().map(|((time, _), _)| *time)
    }

    fn pop(&mut self) -> Option<Name> {
        let (first, _) = self.due.first_key_value()?;
        let in_this_round = self.last.and_then(|last| self.due.range(last..).next());
        let next = *in_this_round.map(|(due, _)| due).filter(|(time, _)| *time == first.0).unwrap_or(first);
        self.last = Some(next);
        self.due.remove(&next)
    }

    /// Somebody may no longer be due, or may have another place in the cast.
    pub(crate) fn recount(&mut self) {
        self.awake = 0;
    }

    /// Where the round of reviews has got to, if it may yet go on.
    pub(crate) fn last<'a>(&self, cast: &'a Cast, now: Nanos) -> Option<(Nanos, &'a Name)> {
        let (time, seniority) = self.last?;
        let may_go_on = time == now || self.next() == Some(time);
        let member = cast.members().iter().find(|member| member.seniority() >= seniority)?;
        may_go_on.then_some((time, member.name()?))
    }

    /// Goes on with a round of reviews from a save.
    pub(crate) fn resume(&mut self, time: Nanos, seniority: Seniority) {
        self.last = Some((time, seniority));
    }
}

/// Changes the queue of reviews and each character's `review_at` together, so that they always agree.
pub(crate) struct Scheduler<'a> {
    program: &'a Program,
    reviews: &'a mut Reviews,
    cast: &'a mut Cast,
    now: Nanos,
}

impl<'a> Scheduler<'a> {
    #[inline]
    pub(crate) fn new(program: &'a Program, reviews: &'a mut Reviews, cast: &'a mut Cast, now: Nanos) -> Self {
        Self { program, reviews, cast, now }
    }

    fn will(&mut self, who: &Name) -> &mut Will {
        &mut self.cast.mind_mut(self.program, Some(who)).will
    }

    pub(crate) fn set_review(&mut self, who: &Name, time: Option<Nanos>) {
        let old = std::mem::replace(&mut self.will(who).review_at, time);
        let seniority = self.cast.seniority(self.program, Some(who));
        if let Some(old) = old {
            self.reviews.due.remove(&(old, seniority));
        }
        if let Some(time) = time {
            self.reviews.due.insert((time, seniority), who.clone());
        }
        if time.is_none_or(|time| time > self.now) {
            self.reviews.recount();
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
        let member = if self.program.has_goals() { self.cast.get(self.program, Some(who)) } else { return };
        if member.is_some_and(|member| !member.is_removed()) {
            self.will(who).pace.reset_back_off();
            self.review_by(who, self.now);
        }
    }

    pub(crate) fn wake_all(&mut self) {
        if self.program.has_goals() {
            self.wake_where(self.reviews.awake, |_| true);
            self.reviews.awake = self.cast.members().len();
        }
    }

    fn wake_where(&mut self, first: usize, should_wake: impl Fn(&Member) -> bool) {
        let members = self.cast.members()[first..].iter().filter(|member| should_wake(member));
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
        if self.program.minds.as_ref().is_some_and(|minds| minds.agency.watches_cast) {
            self.wake_all();
        } else if self.cast.is_removed(self.program, Some(who)) {
            let involves = |own: &Intention| own.steps.iter().chain([&own.task]).any(|task| task.args.contains(who));
            self.wake_where(0, |member| member.mind().is_some_and(|mind| mind.will.intentions.iter().any(involves)));
        }
    }

    /// Wakes those whose goals may depend on a fact that has changed.
    #[inline]
    pub(crate) fn wake_for_fact(&mut self, fact: &Name, owner: Option<&Name>) {
        match (self.program.minds.as_ref().and_then(|minds| minds.agency.watched.get(fact)), owner) {
            (Some(true), _) => self.wake_all(),
            (Some(false), Some(who)) => self.wake(who),
            _ => {}
        }
    }

    /// Takes the next review off the queue, and gives its character in the cast's own spelling.
    pub(super) fn take_next(&mut self) -> Option<Name> {
        let who = self.reviews.pop()?;
        self.set_review(&who, None);
        self.cast.get(self.program, Some(&who))?.name().cloned()
    }
}
