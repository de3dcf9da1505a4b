//! Which facts have lanes, and how a value becomes a code.
//!
//! A fact's values fall into classes. Class 0 is "unset". Numbers come next, then "any other
//! value", then the texts that conditions name. Where a fact is tested for order, the stretches
//! between its numbers are classes too. Codes keep the order of the classes, and are spread out so
//! that a code's high byte is its row in a column.

use quipwright_lang::code::{Compiled, LoadedFacts};
use quipwright_lang::facts::{Custom, Name, NameId, Value, ValueRef};
use quipwright_lang::{FactRef, Owner, Vocabulary};

use super::fact_table::FactTable;
use super::{ClassCode, RatedTest, Ready, Test};
use crate::scale::Scale;
use crate::test::{LaneId, NO_LANE, UNSET};

/// How a lane comes by its code. Lanes are in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LaneKind {
    /// It is kept in each character's row.
    Speaker,
    World,
    Probed,
}

impl LaneKind {
    pub(super) fn of(fact: &FactRef, vocabulary: &Vocabulary) -> Self {
        let own = vocabulary.declaration_or_any(Some(&fact.name));
        let is_read_as_stored = own.roll.is_none() && matches!(own.custom, None | Some(Custom::Stored));
        let is_one_key =
            fact.args.is_empty() || (is_read_as_stored && fact.args.iter().all(|arg| arg.constant().is_some()));
        match fact.owner {
            Owner::Speaker if is_one_key && !own.is_computed() => Self::Speaker,
            Owner::World if is_one_key && !own.is_computed() => Self::World,
            _ => Self::Probed,
        }
    }
}

/// The lane of each tested fact, and how its values become codes. All of a rulebook's indexes share one.
#[derive(Default)]
pub struct Lanes {
    facts: Vec<Compiled<FactRef>>,
    /// The lanes that are kept up to date: of plain facts by the numbers of their names, and of those with arguments.
    by_name: Vec<LaneId>,
    by_key: FactTable<LaneId>,
    probed: FactTable<LaneId>,
    scales: Vec<Scale>,
    ready: Vec<Ready>,
    /// Each lane's code while nothing is set: that of its default.
    pub(super) resting: Vec<ClassCode>,
    /// Lanes below this are the speaker's.
    pub(super) speaker_lanes: usize,
    /// Lanes from this one on are probed.
    kept_lanes: usize,
}

impl Lanes {
    /// The facts are in order: the speaker's, the world's, and then those that are probed.
    pub fn new(facts: Vec<(FactRef, Scale)>, vocabulary: &Vocabulary) -> Self {
        let names = vocabulary.names.all();
        let mut lanes = Self { by_name: vec![NO_LANE; names.len()], ..Self::default() };
        for (lane, (fact, scale)) in (0..NO_LANE).zip(facts) {
            let (kind, name) = (LaneKind::of(&fact, vocabulary), fact.name.clone());
            match (kind, vocabulary.names.id(&name)) {
                (LaneKind::Probed, _) => lanes.probed.insert(fact.clone(), lane),
                (_, Some(id)) if fact.is_plain() => lanes.by_name[id.index()] = lane,
                _ => lanes.by_key.insert(fact.clone(), lane),
            }
            if kind == LaneKind::Speaker {
                lanes.speaker_lanes = usize::from(lane) + 1;
            }
            if kind != LaneKind::Probed {
                lanes.kept_lanes = usize::from(lane) + 1;
            }
            lanes.facts.push(fact.into());
            lanes.ready.push(Ready::new(&scale, vocabulary.declaration_or_any(Some(&name)), names));
            lanes.scales.push(scale);
            let default = vocabulary.default_of(&name);
            lanes.resting.push(default.map_or(UNSET, |value| lanes.code(lane, Some(value), vocabulary)));
        }
        lanes
    }

    #[inline]
    pub fn of(&self, name_id: Option<NameId>) -> Option<LaneId> {
        self.by_name.get(name_id?.index()).copied().filter(|lane| *lane != NO_LANE)
    }

    /// The lane that has to follow each write to this fact, if it has one.
    #[inline]
    pub fn of_key(&self, name: &Name, args: &[Value], vocabulary: &Vocabulary) -> Option<LaneId> {
        if args.is_empty() { self.of(vocabulary.names.id(name)) } else { self.by_key.get_by_key(name, args).copied() }
    }

    pub(super) fn of_fact(&self, fact: &FactRef, vocabulary: &Vocabulary) -> Option<LaneId> {
        let kept =
            if fact.is_plain() { self.of(vocabulary.names.id(&fact.name)) } else { self.by_key.get(fact).copied() };
        kept.or_else(|| self.probed.get(fact).copied())
    }

    #[inline]
    pub(super) fn is_probed(&self, lane: LaneId) -> bool {
        usize::from(lane) >= self.kept_lanes
    }

    /// The code of a probed lane, as these facts have it.
    pub fn probe(&self, lane: LaneId, facts: &impl LoadedFacts) -> ClassCode {
        // With no `from`, `from->gold` has no value even if `gold` has a default.
        let value = self.facts[usize::from(lane)].evaluate(facts);
        value.map_or(UNSET, |value| self.code(lane, Some(value), facts.vocabulary()))
    }

    /// As [`Self::new`] took them.
    pub fn facts(&self) -> Vec<(&FactRef, &Scale)> {
        self.facts.iter().map(Compiled::source).zip(&self.scales).collect()
    }

    pub(super) fn scale(&self, lane: LaneId) -> &Scale {
        &self.scales[usize::from(lane)]
    }

    #[inline(always)]
    pub fn ready(&self, lane: LaneId) -> &Ready {
        &self.ready[usize::from(lane)]
    }

    #[inline]
    pub fn code_of_number(&self, lane: LaneId, number: f64) -> ClassCode {
        self.ready(lane).of_number(number).unwrap_or_else(|| self.scale(lane).of_number(number))
    }

    #[inline]
    pub fn code_of_text(&self, lane: LaneId, name_id: Option<NameId>) -> ClassCode {
        let id = name_id.unwrap_or(NameId::UNKNOWN);
        self.ready(lane).of_name(id).unwrap_or_else(|| self.scale(lane).of_text(id))
    }

    /// `None` is the unset fact, which reads as its default.
    #[inline]
    pub fn code(&self, lane: LaneId, value: Option<ValueRef<'_>>, vocabulary: &Vocabulary) -> ClassCode {
        match value {
            None => self.resting[usize::from(lane)],
            Some(ValueRef::Flag(flag)) => {
                self.ready(lane).of_flag(flag).unwrap_or_else(|| self.scale(lane).of_number(flag.into()))
            }
            Some(ValueRef::Number(number)) => self.code_of_number(lane, number),
            Some(ValueRef::Text(text)) => self.code_of_text(lane, vocabulary.names.id(text)),
        }
    }

    /// Passes for the classes from `first` to `last`, and goes round the back if `last` is the lower. Its chance is a
    /// guess, with no data to go on: a fact is at rest half the time, and else anywhere.
    pub(super) fn test(&self, lane: LaneId, first: usize, last: usize) -> RatedTest {
        let (scale, classes) = (self.scale(lane), self.scale(lane).classes());
        let test = Test { lane, low: scale.code(first), span: scale.code(last).wrapping_sub(scale.code(first)) };
        let at_rest = f32::from(test.accepts(self.resting[usize::from(lane)]));
        let accepted = (last + classes - first) % classes + 1 - usize::from(test.accepts(UNSET));
        RatedTest { test, chance: 0.5 * at_rest + 0.5 * accepted as f32 / (classes - 1) as f32 }
    }

    pub fn heap_bytes(&self) -> usize {
        let scales = self.scales.iter().map(|scale| size_of_val(&scale.numbers[..]) + size_of_val(&scale.texts[..]));
        scales.sum::<usize>()
            + size_of_val(&self.by_name[..])
            + size_of_val(&self.scales[..])
            + self.ready.iter().map(Ready::bytes).sum::<usize>()
            + size_of_val(&self.resting[..])
    }
}
