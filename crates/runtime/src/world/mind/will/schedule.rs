//! When each character next thinks its goals over. One whose facts do not change is left alone.

use std::collections::BTreeMap;

use quipwright_lang::facts::{Name, Nanos, Stored};
use quipwright_program::Program;

use super::Intention;
use crate::world::cast::{Member, Seniority};
use crate::world::eval::EvalContext;
use crate::world::mind::agent::Agent;
use crate::world::query::resolved::ResolvedQuery;
use crate::world::state::State;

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

    fn take_next(&mut self) -> Option<Name> {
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
}

impl State {
    pub(crate) fn set_review(&mut self, program: &Program, who: &Name, time: Option<Nanos>) {
        let old = std::mem::replace(&mut self.mind_mut(program, Some(who)).will.review_at, time);
        let seniority = self.cast.seniority(program, Some(who));
        if let Some(old) = old {
            self.reviews.due.remove(&(old, seniority));
        }
        self.reviews.due.extend(time.map(|time| ((time, seniority), who.clone())));
        if time.is_none_or(|time| time > self.now) {
            self.reviews.recount();
        }
    }

    pub(super) fn review_by(&mut self, program: &Program, who: &Name, time: Nanos) {
        if time != Nanos::MAX && self.mind_mut(program, Some(who)).will.review_at.is_none_or(|planned| time < planned) {
            self.set_review(program, who, Some(time));
        }
    }

    /// Something has changed for this character.
    pub(crate) fn wake(&mut self, program: &Program, who: &Name) {
        if program.has_goals() && self.cast.get(program, Some(who)).is_some_and(|member| !member.is_removed) {
            self.mind_mut(program, Some(who)).will.quiet = 0;
            self.review_by(program, who, self.now);
        }
    }

    pub(crate) fn wake_all(&mut self, program: &Program) {
        let members = if program.has_goals() { &self.cast.members[self.reviews.awake..] } else { return };
        let asleep: Vec<_> = members.iter().filter_map(|member| member.name.clone()).collect();
        asleep.iter().for_each(|who| self.wake(program, who));
        self.reviews.awake = self.cast.members.len();
    }

    /// Wakes a character that has come or gone, and all whom that could concern.
    pub(crate) fn wake_for_cast_change(&mut self, program: &Program, who: &Name) {
        let Some(minds) = program.minds.as_ref().filter(|_| program.has_goals()) else { return };
        self.wake(program, who);
        if minds.agency.watches_cast {
            return self.wake_all(program);
        }
        if self.cast.is_removed(program, Some(who)) {
            let involves = |own: &Intention| own.steps.iter().chain([&own.task]).any(|task| task.args.contains(who));
            let involved =
                self.cast.members.iter().filter(|member| {
                    member.mind.as_ref().is_some_and(|mind| mind.will.intentions.iter().any(involves))
                });
            let involved: Vec<_> = involved.filter_map(|member| member.name.clone()).collect();
            involved.iter().for_each(|other| self.wake(program, other));
        }
    }

    #[inline]
    pub(crate) fn note_change(&mut self, program: &Program, fact: &Name, whose: Option<&Name>) {
        match program.minds.as_ref().and_then(|minds| minds.agency.watched.get(fact)) {
            Some(true) => self.wake_all(program),
            Some(false) => whose.into_iter().for_each(|who| self.wake(program, who)),
            None => {}
        }
    }

    /// Where the round of reviews has got to, if it may yet go on.
    pub(crate) fn last_review(&self) -> Option<(Nanos, &Name)> {
        let (time, seniority) = self.reviews.last?;
        let may_go_on = time == self.now || self.reviews.next() == Some(time);
        let member = self.cast.members.iter().find(|member| member.seniority >= seniority)?;
        may_go_on.then_some((time, member.name.as_ref()?))
    }

    pub(crate) fn resume_reviews(&mut self, program: &Program, time: Nanos, who: &Name) {
        self.reviews.last = Some((time, self.cast.seniority(program, Some(who))));
    }

    /// Whether a fact that goals may depend on is changing for this character with no write to it.
    pub(super) fn has_something_fading(&self, program: &Program, who: &Name) -> bool {
        let Some(agency) = program.minds.as_ref().map(|minds| &minds.agency) else { return false };
        let fades = |fact: &Stored| {
            let is_fading = fact.since.is_some() && fact.expires != Nanos::MAX && !fact.has_faded(self.now);
            is_fading && agency.watched.contains_key(&fact.name)
        };
        let is_changing = |member: &Member| {
            let query = ResolvedQuery::by(member.name.clone());
            member.memory.facts.iter().any(fades) || EvalContext::new(program, self, &query).has_fading_emotion()
        };
        self.memory.facts.iter().any(fades)
            || self.cast.get(program, Some(who)).is_some_and(is_changing)
            || (agency.watches_cast && self.cast.members.iter().any(is_changing))
    }

    /// In the cast's own spelling.
    pub(crate) fn take_review(&mut self, program: &Program) -> Option<Name> {
        let who = self.reviews.take_next()?;
        self.set_review(program, &who, None);
        self.cast.get(program, Some(&who))?.name.clone()
    }
}

impl Agent<'_> {
    /// After an event, the character thinks again, and what it does next belongs to that conversation.
    pub(crate) fn review_after_event(&mut self) {
        let Some(me) = self.who.clone().filter(|_| {
            self.program.has_goals() && self.state.cast.position(self.program, self.who.as_ref()).is_some()
        }) else {
            return;
        };
        if self.minds.agency.heeds_events || !self.intentions().is_empty() {
            self.state.wake(self.program, &me);
        }
        if self.event_context.lasts > 0 {
            self.mind().will.conversation = self.event_context.conversation;
        }
    }
}
