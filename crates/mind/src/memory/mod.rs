//! Episodic memory: the events that mattered to a character, and what it felt.

pub(crate) mod history;
pub(crate) mod remember;

use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, decimal_sum, to_seconds};
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::Recall;

use crate::journal::Cause;

/// One remembered event, with what was felt about it.
#[derive(Clone)]
pub struct EpisodicMemory {
    pub cause: Cause,
    /// The event's own facts, `to` among them.
    pub details: Details,
    pub emotion: Option<Name>,
    /// All that was felt: above zero if pleasant.
    pub feeling: f64,
    pub importance: f64,
}

/// Facts by name. Most events have only `to`, so the first takes no memory of its own.
#[derive(Clone, Default)]
pub struct Details {
    first: Option<(Name, Value)>,
    rest: PooledVec<(Name, Value)>,
}

impl Details {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(Name, Value)> {
        self.first.iter().chain(&self.rest)
    }
}

impl FromIterator<(Name, Value)> for Details {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(details: I) -> Self {
        let mut details = details.into_iter();
        let (first, mut rest) = (details.next(), PooledVec::from_iter(details));
        rest.shrink();
        Self { first, rest }
    }
}

/// What an event has done to a character so far.
#[derive(Default)]
pub(super) struct Impression {
    pub(super) feeling: f64,
    pub(super) strongest: Option<(f64, Name)>,
    pub(super) is_informative: bool,
}

impl Impression {
    pub(super) fn add(&mut self, emotion: &Name, is_pleasant: bool, intensity: f64) {
        self.feeling = decimal_sum(self.feeling, if is_pleasant { intensity } else { -intensity });
        if self.strongest.as_ref().is_none_or(|(most, _)| intensity > *most) {
            self.strongest = Some((intensity, emotion.clone()));
        }
    }
}

impl EpisodicMemory {
    /// Whether this is its event, or a kind that its event is of.
    pub(super) fn is_of(&self, name: &Name) -> bool {
        self.cause.event.as_ref().is_some_and(|event| event.with_kinds().any(|kind| kind == name))
    }

    /// Whether this is its event or that event's kind, its doer, or one of its details.
    fn involves(&self, thing: ValueRef<'_>) -> bool {
        thing.text().is_some_and(|name| self.is_of(name))
            || self.is_from(thing)
            || self.details.iter().any(|(_, value)| value.by_ref().is_same_key(thing))
    }

    pub(super) fn is_from(&self, doer: ValueRef<'_>) -> bool {
        self.cause.from.as_ref().is_some_and(|from| ValueRef::Text(from).is_same_key(doer))
    }
}

/// A character's episodic memories, the oldest first.
#[derive(Clone, Default)]
pub struct Memories(Vec<EpisodicMemory>);

impl FromIterator<EpisodicMemory> for Memories {
    fn from_iter<I: IntoIterator<Item = EpisodicMemory>>(memories: I) -> Self {
        Self(Vec::from_iter(memories))
    }
}

impl Memories {
    /// Answers from the memories that involve all of `about`: from the latest, or from their sum.
    pub(crate) fn recall(&self, question: Recall, about: &[ValueRef<'_>], now: Nanos) -> Option<ValueRef<'_>> {
        let (detail, about) =
            if question == Recall::Detail { (about.first()?.text(), &about[1..]) } else { (None, about) };
        let fitting = || self.0.iter().filter(|memory| about.iter().all(|thing| memory.involves(*thing)));
        let latest = fitting().next_back()?;
        Some(match question {
            Recall::Count => ValueRef::Number(fitting().count() as f64),
            Recall::Feeling => ValueRef::Number(fitting().map(|memory| memory.feeling).fold(0.0, decimal_sum)),
            Recall::Emotion => ValueRef::Text(latest.emotion.as_ref()?),
            Recall::Age => ValueRef::Number(to_seconds(now.saturating_sub(latest.cause.time))),
            Recall::Turns => return None,
            Recall::Doer => ValueRef::Text(latest.cause.from.as_ref()?),
            Recall::Detail => latest.details.iter().rfind(|(name, _)| Some(name) == detail)?.1.by_ref(),
        })
    }

    pub fn as_slice(&self) -> &[EpisodicMemory] {
        &self.0
    }

    /// Forgets the least important until no more than `size` are left, which may mean this one.
    pub(super) fn add(&mut self, memory: EpisodicMemory, size: usize) {
        let memories = &mut self.0;
        reserve_one(memories);
        memories.push(memory);
        while memories.len() > size {
            let least = (0..memories.len())
                .min_by(|left, right| memories[*left].importance.total_cmp(&memories[*right].importance));
            memories.remove(least.unwrap_or(0));
        }
    }
}

/// Makes room for one more. Thousands of characters have these lists, so they grow by a little and not by double.
pub(super) fn reserve_one<T>(list: &mut Vec<T>) {
    if list.len() == list.capacity() {
        list.reserve_exact(1 + list.len() / 8);
    }
}
