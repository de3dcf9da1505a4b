//! Episodic memory: the events that mattered to a character, and what it felt.

use quipwright_lang::facts::{Name, Nanos, Recall, Value, ValueRef, decimal_sum, to_seconds};
use quipwright_program::mind::Part;

use super::agent::Agent;
use super::journal::Cause;
use super::{Mind, reserve_one};
use crate::world::query::resolved::ResolvedQuery;
use crate::world::state::FactOwner;

/// One remembered event, with what was felt about it.
#[derive(Clone)]
pub(crate) struct EpisodicMemory {
    pub(crate) cause: Cause,
    /// The event's own facts, `to` among them.
    pub(crate) details: Box<[(Name, Value)]>,
    pub(crate) emotion: Option<Name>,
    /// All that was felt: above zero if pleasant.
    pub(crate) feeling: f64,
    pub(crate) importance: f64,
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
        let rest = self.cause.event.as_ref().and_then(|event| event.folded().strip_prefix(name.folded()));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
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

impl Mind {
    /// Answers from the memories that involve all of `about`: from the latest, or from their sum.
    pub(crate) fn recollect(&self, question: Recall, about: &[ValueRef<'_>], now: Nanos) -> Option<ValueRef<'_>> {
        let (detail, about) =
            if question == Recall::Detail { (about.first()?.text(), &about[1..]) } else { (None, about) };
        let fitting = || self.memories.iter().filter(|memory| about.iter().all(|thing| memory.involves(*thing)));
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
}

impl Agent<'_> {
    /// Keeps the event if it was felt or was news. Any other is held for a moment, in case it upsets a plan.
    pub(super) fn remember_event(&mut self, query: &ResolvedQuery) {
        let Impression { feeling, strongest, is_informative } = std::mem::take(&mut self.impression);
        let has_plans =
            self.state.mind_of(self.program, self.who.as_ref()).is_some_and(|mind| !mind.will.intentions.is_empty());
        let matters = strongest.is_some() || is_informative;
        if self.is_off(Part::Memory) || !(matters || has_plans) {
            return;
        }
        let terms = &self.minds.terms;
        let own = query.facts.iter().filter(|fact| {
            fact.args.is_empty()
                && !matches!(fact.whose, FactOwner::Character(_))
                && ![&terms.part, &terms.has_more_targets].contains(&&fact.name)
        });
        let details = own.filter_map(|fact| Some((fact.name.clone(), fact.value.clone()?))).collect();
        let (intensity, emotion) = strongest.unzip();
        let memory = EpisodicMemory { cause: self.cause.clone(), details, emotion, feeling, importance: 0.0 };
        if matters {
            self.keep(memory, [intensity.unwrap_or(0.0), f64::from(is_informative), 0.0]);
        } else {
            self.mind().will.latest = Some(memory);
        }
    }

    /// `grounds` are how strongly it was felt, whether it was news, and whether it upset a plan.
    pub(super) fn keep(&mut self, memory: EpisodicMemory, grounds: [f64; 3]) {
        let terms = &self.minds.terms;
        let (importance, size) = self.read_facts(&ResolvedQuery::by(self.who.clone()), |now| {
            (
                now.formula_number(&terms.importance, &grounds).unwrap_or(0.0),
                now.number(&terms.memory_size, &[]).unwrap_or(0.0) as usize,
            )
        });
        let memories = &mut self.mind().memories;
        reserve_one(memories);
        memories.push(EpisodicMemory { importance, ..memory });
        while memories.len() > size {
            let least = (0..memories.len())
                .min_by(|left, right| memories[*left].importance.total_cmp(&memories[*right].importance));
            memories.remove(least.unwrap_or(0));
        }
    }
}
