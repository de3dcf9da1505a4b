//! Which facts have lanes, and how a value becomes a code.
//!
//! A fact's values fall into classes. Class 0 is "unset". Numbers come next, then "any other
//! value", then the texts that conditions name. Where a fact is tested for order, the stretches
//! between its numbers are classes too. Codes keep the order of the classes, and are spread out so
//! that a code's high byte is its row in a column.

use quipwright_lang::facts::{FactType, Name, ValueRef};
use quipwright_lang::{Condition, Expr, Vocabulary};

use super::{ClassCode, RatedTest, Ready, Scalar, Test};
use crate::scale::{MOST_CLASSES, Scale};
use crate::test::{LaneId, NO_LANE, UNSET};

/// The lane of each tested fact, and how its values become codes. All of a rulebook's indexes share one.
pub struct Lanes {
    by_name: Vec<LaneId>,
    scales: Vec<Scale>,
    ready: Vec<Ready>,
    /// Each lane's code while nothing is set: that of its default.
    pub(super) resting: Vec<ClassCode>,
    /// Lanes below this are the speaker's, and the rest are the world's.
    pub(super) speaker_lanes: usize,
}

impl Lanes {
    /// The speaker's facts come first.
    pub fn new(facts: impl Iterator<Item = (Name, Scale)>, vocabulary: &Vocabulary) -> Self {
        let names = vocabulary.names.all();
        let (scales, ready, resting) = Default::default();
        let mut lanes = Self { by_name: vec![NO_LANE; names.len()], scales, ready, resting, speaker_lanes: 0 };
        for (lane, (name, scale)) in (0..NO_LANE).zip(facts) {
            if let Some(id) = vocabulary.names.id(&name) {
                lanes.by_name[id as usize] = lane;
            }
            lanes.speaker_lanes = if name.is_world_fact() { lanes.speaker_lanes } else { usize::from(lane) + 1 };
            lanes.ready.push(Ready::new(&scale, vocabulary.declaration_or_any(Some(&name)), names));
            lanes.scales.push(scale);
            let default = vocabulary.default_of(&name);
            lanes.resting.push(default.map_or(UNSET, |value| lanes.code(lane, Some(value), vocabulary)));
        }
        lanes
    }

    #[inline]
    pub fn of(&self, name_id: Option<u32>) -> Option<LaneId> {
        self.by_name.get(name_id? as usize).copied().filter(|lane| *lane != NO_LANE)
    }

    /// As [`Self::new`] took them.
    pub fn facts<'a>(&'a self, vocabulary: &'a Vocabulary) -> Vec<(&'a Name, &'a Scale)> {
        let mut named: Vec<_> =
            self.by_name.iter().zip(vocabulary.names.all()).filter(|(lane, _)| **lane != NO_LANE).collect();
        named.sort_by_key(|(lane, _)| **lane);
        named.into_iter().map(|(_, name)| name).zip(&self.scales).collect()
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
        self.ready(lane).of_scalar(Scalar::of_number(number)).unwrap_or_else(|| self.scale(lane).of_number(number))
    }

    #[inline]
    pub fn code_of_text(&self, lane: LaneId, name_id: Option<u32>) -> ClassCode {
        let id = name_id.unwrap_or(u32::MAX);
        self.ready(lane).of_name(id).unwrap_or_else(|| self.scale(lane).of_text(id))
    }

    /// `None` is the unset fact, which reads as its default.
    #[inline]
    pub fn code(&self, lane: LaneId, value: Option<ValueRef<'_>>, vocabulary: &Vocabulary) -> ClassCode {
        match value {
            None => self.resting[usize::from(lane)],
            Some(ValueRef::Flag(flag)) => self
                .ready(lane)
                .of_scalar(Scalar::of_flag(flag))
                .unwrap_or_else(|| self.scale(lane).of_number(flag.into())),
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

/// Collects the constants that each fact is compared with.
pub struct Survey<'a> {
    vocabulary: &'a Vocabulary,
    /// By the number of the name, with how often it is tested.
    facts: Vec<(usize, Scale)>,
    conditions_seen: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        let facts = vocabulary.names.all().iter().map(|_| Default::default()).collect();
        Self { vocabulary, facts, conditions_seen: vec![false; vocabulary.conditions.len()] }
    }

    pub fn add(&mut self, condition: &Condition) {
        if let Condition::Named(_, index) = condition
            && !std::mem::replace(&mut self.conditions_seen[index.index()], true)
        {
            self.add(&self.vocabulary.conditions[*index].condition);
        }
        for part in condition.parts().iter() {
            self.add(part);
        }
        let Some((fact, against)) = condition.test().filter(|(fact, _)| fact.is_plain()) else { return };
        let Some(id) = self.vocabulary.names.id(&fact.name) else { return };
        let (uses, scale) = &mut self.facts[id as usize];
        *uses += 1;
        match condition {
            Condition::IsTrue(_) => scale.numbers.push(0.0),
            Condition::Within(..) => scale.is_ordered = true,
            Condition::Compare(_, comparison, _) => scale.is_ordered |= comparison.needs_order(),
            _ => {}
        }
        for value in against.iter().filter_map(Expr::constant) {
            scale.add(value, self.vocabulary);
        }
    }

    pub fn finish(self) -> Lanes {
        let names = self.vocabulary.names.all();
        let mut tested: Vec<(&Name, usize, Scale)> = Vec::new();
        for (name, (uses, mut scale)) in names.iter().zip(self.facts).filter(|(_, (uses, _))| *uses > 0) {
            // So that each option has a ready code, though no condition names it.
            if let FactType::OneOf(options) = self.vocabulary.type_of(name) {
                for option in options.iter() {
                    scale.add(option, self.vocabulary);
                }
            }
            scale.numbers.sort_unstable_by(f64::total_cmp);
            scale.numbers.dedup();
            scale.numbers.shrink_to_fit();
            scale.texts.sort_unstable();
            scale.texts.dedup();
            scale.texts.shrink_to_fit();
            // A fact that does not fit in 16 bits gets no lane, and the caller tests it.
            if scale.classes() <= MOST_CLASSES && self.vocabulary.can_be_indexed(name) {
                tested.push((name, uses, scale));
            }
        }
        tested.sort_by_key(|(_, uses, _)| std::cmp::Reverse(*uses));
        tested.truncate(usize::from(NO_LANE));
        tested.sort_by_key(|(name, ..)| name.is_world_fact());

        Lanes::new(tested.into_iter().map(|(name, _, scale)| (name.clone(), scale)), self.vocabulary)
    }
}
