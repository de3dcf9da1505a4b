//! When each character next thinks its goals over. One whose facts do not change is left alone.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::Intention;
use crate::dialogue::Book;
use crate::facts::{Name, Nanos};
use crate::world::mind::thinker::Thinker;
use crate::world::state::State;

#[derive(Clone, PartialEq, Eq)]
struct Due(Nanos, Name);

impl Ord for Due {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0, self.1.folded()).cmp(&(other.0, other.1.folded()))
    }
}

impl PartialOrd for Due {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Default)]
pub(in crate::world) struct Reviews {
    due: BTreeSet<Due>,
    /// This many of the cast, from the first, are known to be due already.
    awake: usize,
}

impl Reviews {
    pub(in crate::world) fn next(&self) -> Option<Nanos> {
        self.due.first().map(|due| due.0)
    }

    /// Somebody may no longer be due, or may have another place in the cast.
    pub(in crate::world) fn recount(&mut self) {
        self.awake = 0;
    }
}

impl Book {
    #[inline]
    pub(in crate::world) fn has_goals(&self) -> bool {
        self.minds.as_ref().is_some_and(|minds| !minds.agency.goals.is_empty())
    }
}

impl State {
    pub(in crate::world) fn set_review(&mut self, book: &Book, who: &Name, time: Option<Nanos>) {
        let old = std::mem::replace(&mut self.mind_mut(book, Some(who)).will.review_at, time);
        old.inspect(|old| _ = self.reviews.due.remove(&Due(*old, who.clone())));
        self.reviews.due.extend(time.map(|time| Due(time, who.clone())));
        if time.is_none_or(|time| time > self.now) {
            self.reviews.recount();
        }
    }

    pub(super) fn review_by(&mut self, book: &Book, who: &Name, time: Nanos) {
        if time != Nanos::MAX && self.mind_mut(book, Some(who)).will.review_at.is_none_or(|planned| time < planned) {
            self.set_review(book, who, Some(time));
        }
    }

    /// Something has changed for this character.
    pub(in crate::world) fn wake(&mut self, book: &Book, who: &Name) {
        if book.has_goals() && self.cast.get(book, Some(who)).is_some_and(|member| !member.is_removed) {
            self.mind_mut(book, Some(who)).will.quiet = 0;
            self.review_by(book, who, self.now);
        }
    }

    pub(in crate::world) fn wake_all(&mut self, book: &Book) {
        let members = if book.has_goals() { &self.cast.members[self.reviews.awake..] } else { return };
        let asleep: Vec<_> = members.iter().filter_map(|member| member.name.clone()).collect();
        asleep.iter().for_each(|who| self.wake(book, who));
        self.reviews.awake = self.cast.members.len();
    }

    /// Wakes a character that has come or gone, and all whom that could concern.
    pub(in crate::world) fn note_passage(&mut self, book: &Book, who: &Name) {
        let Some(minds) = book.minds.as_ref().filter(|_| book.has_goals()) else { return };
        self.wake(book, who);
        if minds.agency.watches_cast {
            return self.wake_all(book);
        }
        if self.cast.is_removed(book, Some(who)) {
            let involves = |own: &Intention| own.steps.iter().chain([&own.task]).any(|task| task.args.contains(who));
            let involved =
                self.cast.members.iter().filter(|member| {
                    member.mind.as_ref().is_some_and(|mind| mind.will.intentions.iter().any(involves))
                });
            let involved: Vec<_> = involved.filter_map(|member| member.name.clone()).collect();
            involved.iter().for_each(|other| self.wake(book, other));
        }
    }

    #[inline]
    pub(in crate::world) fn note_change(&mut self, book: &Book, fact: &Name, whose: Option<&Name>) {
        match book.minds.as_ref().and_then(|minds| minds.agency.watched.get(fact)) {
            Some(true) => self.wake_all(book),
            Some(false) => whose.into_iter().for_each(|who| self.wake(book, who)),
            None => {}
        }
    }

    /// In the cast's own spelling.
    pub(in crate::world) fn take_review(&mut self, book: &Book) -> Option<Name> {
        let Due(_, who) = self.reviews.due.pop_first()?;
        self.set_review(book, &who, None);
        self.cast.get(book, Some(&who))?.name.clone()
    }
}

impl Thinker<'_> {
    /// After an event, the character thinks again, and what it does next belongs to that conversation.
    pub(in crate::world::mind) fn attend_to_occasion(&mut self) {
        let Some(me) = self
            .who
            .clone()
            .filter(|_| self.book.has_goals() && self.state.cast.position(self.book, self.who.as_ref()).is_some())
        else {
            return;
        };
        if self.minds.agency.heeds_events || !self.intentions().is_empty() {
            self.state.wake(self.book, &me);
        }
        if self.occasion.lasts > 0 {
            self.mind().will.conversation = self.occasion.conversation;
        }
    }
}
