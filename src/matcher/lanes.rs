//! Which facts have lanes, and how a value becomes a code.
//!
//! A fact's values fall into classes. Class 0 is "unset". Numbers come next, then "any other
//! value", then the texts that conditions name. Where a fact is tested for order, the stretches
//! between its numbers are classes too. Codes keep the order of the classes, and are spread out so
//! that a code's high byte is its row in a column.

use super::{Code, Test};
use crate::facts::{Declaration, FactType, Name, Value, ValueRef};
use crate::lang::{Condition, Expr, Vocabulary};

pub(crate) type LaneId = u16;

const NO_LANE: LaneId = LaneId::MAX;
pub(super) const UNSET: Code = 0;
const USUAL_ROWS: usize = 32;
const MOST_CLASSES: usize = 250 << 8;

#[derive(Default)]
pub(super) struct Scale {
    numbers: Vec<f64>,
    /// The numbers of the names.
    texts: Vec<u32>,
    is_ordered: bool,
}

impl Scale {
    fn add(&mut self, constant: &Value, vocabulary: &Vocabulary) {
        self.numbers.extend(constant.as_number().map(|number| number + 0.0));
        self.texts.extend(constant.by_ref().text().and_then(|text| vocabulary.names.id(text)));
    }

    pub(super) fn other(&self) -> usize {
        if self.is_ordered { 2 * self.numbers.len() + 2 } else { self.numbers.len() + 1 }
    }

    pub(super) fn classes(&self) -> usize {
        self.other() + 1 + self.texts.len()
    }

    /// With many classes, `1 << shift` neighbours share a row. "Unset" keeps its own.
    pub(super) fn shift(&self) -> u32 {
        (self.classes() - 1).div_ceil(USUAL_ROWS - 1).next_power_of_two().trailing_zeros().min(8)
    }

    pub(super) fn code(&self, class: usize) -> Code {
        let Some(set) = class.checked_sub(1) else { return UNSET };
        let shift = self.shift();
        (((set >> shift) + 1) << 8 | set & ((1 << shift) - 1)) as Code
    }

    pub(super) fn class_of_number(&self, number: f64) -> usize {
        let below = self.numbers.partition_point(|cut| *cut < number);
        let is_cut = self.numbers.get(below) == Some(&number);
        match (self.is_ordered, is_cut) {
            (true, _) => 1 + 2 * below + usize::from(is_cut),
            (false, true) => 1 + below,
            (false, false) => self.other(),
        }
    }

    pub(super) fn class_of_text(&self, id: u32) -> usize {
        self.other() + self.texts.binary_search(&id).map_or(0, |position| position + 1)
    }

    fn of_number(&self, number: f64) -> Code {
        self.code(self.class_of_number(number))
    }

    fn of_text(&self, id: u32) -> Code {
        self.code(self.class_of_text(id))
    }
}

/// A lane and a value in eight bytes, so that a code is found with no branch on the value's type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digest {
    shortcut: u32,
    key: u32,
}

impl Digest {
    /// For a fact or a value that has to go the long way.
    pub(crate) const NONE: Self = Self { shortcut: u32::MAX, key: 0 };

    #[inline]
    pub(crate) fn of_flag(lane: LaneId, flag: bool) -> Self {
        Self { shortcut: u32::from(lane) * 3, key: flag.into() }
    }

    #[inline]
    pub(crate) fn of_number(lane: LaneId, number: f64) -> Self {
        let whole = number as u32;
        Self { shortcut: u32::from(lane) * 3 + 1, key: if f64::from(whole) == number { whole } else { u32::MAX } }
    }

    #[inline]
    pub(crate) fn of_text(lane: LaneId, name_id: u32) -> Self {
        Self { shortcut: u32::from(lane) * 3 + 2, key: name_id }
    }
}

/// Where the ready codes are for a run of flags, of whole numbers or of names.
#[derive(Clone, Copy)]
struct Shortcut {
    first: u32,
    at: u32,
    count: u16,
    lane: LaneId,
}

/// In place of the ready code for a value that the fact cannot hold.
const MISFIT: Code = Code::MAX;

pub(crate) struct Lanes {
    by_name: Vec<LaneId>,
    scales: Vec<Scale>,
    /// Three for each lane.
    shortcuts: Vec<Shortcut>,
    ready: Vec<Code>,
    /// Each lane's code while nothing is set: that of its default.
    pub(super) resting: Vec<Code>,
    /// Lanes below this are the speaker's, and the rest are the world's.
    pub(super) speaker_lanes: usize,
}

impl Lanes {
    #[inline]
    pub(crate) fn of(&self, name_id: Option<u32>) -> Option<LaneId> {
        self.by_name.get(name_id? as usize).copied().filter(|lane| *lane != NO_LANE)
    }

    pub(super) fn scale(&self, lane: LaneId) -> &Scale {
        &self.scales[usize::from(lane)]
    }

    /// The lane and the code, if the code is ready. Then the value also fits the fact's type.
    #[inline(always)]
    pub(crate) fn ready(&self, digest: Digest) -> Option<(LaneId, Code)> {
        let shortcut = self.shortcuts.get(digest.shortcut as usize)?;
        let offset = digest.key.wrapping_sub(shortcut.first);
        let code = (offset < u32::from(shortcut.count)).then(|| self.ready[(shortcut.at + offset) as usize])?;
        (code != MISFIT).then_some((shortcut.lane, code))
    }

    #[inline]
    pub(crate) fn code_of_number(&self, lane: LaneId, number: f64) -> Code {
        self.ready(Digest::of_number(lane, number)).map_or_else(|| self.scale(lane).of_number(number), |(_, code)| code)
    }

    #[inline]
    pub(crate) fn code_of_text(&self, lane: LaneId, name_id: Option<u32>) -> Code {
        let id = name_id.unwrap_or(u32::MAX);
        self.ready(Digest::of_text(lane, id)).map_or_else(|| self.scale(lane).of_text(id), |(_, code)| code)
    }

    /// `None` is the unset fact, which reads as its default.
    #[inline]
    pub(crate) fn code(&self, lane: LaneId, value: Option<ValueRef<'_>>, vocabulary: &Vocabulary) -> Code {
        match value {
            None => self.resting[usize::from(lane)],
            Some(ValueRef::Flag(flag)) => self.code_of_number(lane, f64::from(flag)),
            Some(ValueRef::Number(number)) => self.code_of_number(lane, number),
            Some(ValueRef::Text(text)) => self.code_of_text(lane, vocabulary.names.id(text)),
        }
    }

    fn add_shortcuts<'a>(&mut self, lane: LaneId, scale: &Scale, fact: &'a Declaration, names: &'a [Name]) {
        const SPARE: u32 = 128;
        let mut add = |first: u32, count: u32, value: &dyn Fn(u32) -> ValueRef<'a>| {
            let code = |key| match fact.accept(value(key)).map(ValueRef::number) {
                Some(Some(number)) => scale.of_number(number),
                Some(None) => scale.of_text(key),
                None => MISFIT,
            };
            let count = count.min(u16::MAX.into());
            self.shortcuts.push(Shortcut { first, at: self.ready.len() as u32, count: count as u16, lane });
            self.ready.extend((first..first + count).map(code));
        };
        add(0, 2, &|flag| ValueRef::Flag(flag == 1));
        let highest = scale.numbers.last().map_or(0, |number| *number as u32);
        add(0, if scale.is_ordered { SPARE } else { highest.min(SPARE) + 2 }, &|whole| ValueRef::Number(whole.into()));
        let first = scale.texts.first().copied().unwrap_or(0);
        let width = scale.texts.last().map_or(0, |last| last - first + 1);
        add(first, width.min(4 * scale.texts.len() as u32 + SPARE), &|id| ValueRef::Text(&names[id as usize]));
    }

    /// A guess, with no data to go on: a fact is at rest half the time, and else anywhere.
    pub(super) fn chance(&self, test: Test, accepted_classes: usize) -> f32 {
        let at_rest = f32::from(test.accepts(self.resting[usize::from(test.lane)]));
        let set_classes = self.scale(test.lane).classes() - 1;
        let accepted = accepted_classes - usize::from(test.accepts(UNSET));
        0.5 * at_rest + 0.5 * accepted as f32 / set_classes as f32
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let scales = self.scales.iter().map(|scale| size_of_val(&scale.numbers[..]) + size_of_val(&scale.texts[..]));
        scales.sum::<usize>()
            + size_of_val(&self.by_name[..])
            + size_of_val(&self.scales[..])
            + size_of_val(&self.shortcuts[..])
            + size_of_val(&self.ready[..])
            + size_of_val(&self.resting[..])
    }
}

/// Collects the constants that each fact is compared with.
pub(crate) struct Survey<'a> {
    vocabulary: &'a Vocabulary,
    /// By the number of the name, with how often it is tested.
    facts: Vec<(usize, Scale)>,
    conditions_seen: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(vocabulary: &'a Vocabulary) -> Self {
        let facts = vocabulary.names.all().iter().map(|_| Default::default()).collect();
        Self { vocabulary, facts, conditions_seen: vec![false; vocabulary.conditions.len()] }
    }

    pub(crate) fn add(&mut self, condition: &Condition) {
        if let Condition::Named(_, index) = condition
            && !std::mem::replace(&mut self.conditions_seen[*index as usize], true)
        {
            self.add(&self.vocabulary.conditions[*index as usize].condition);
        }
        condition.parts().iter().for_each(|part| self.add(part));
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
        against.iter().filter_map(Expr::constant).for_each(|value| scale.add(value, self.vocabulary));
    }

    pub(crate) fn finish(self) -> Lanes {
        let names = self.vocabulary.names.all();
        let mut tested: Vec<(&Name, usize, Scale)> = Vec::new();
        for (name, (uses, mut scale)) in names.iter().zip(self.facts).filter(|(_, (uses, _))| *uses > 0) {
            // So that each option has a ready code, though no condition names it.
            if let FactType::OneOf(options) = self.vocabulary.type_of(name) {
                options.iter().for_each(|option| scale.add(option, self.vocabulary));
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

        let mut lanes = Lanes {
            by_name: vec![NO_LANE; names.len()],
            speaker_lanes: tested.partition_point(|(name, ..)| !name.is_world_fact()),
            scales: Vec::new(),
            shortcuts: Vec::new(),
            ready: Vec::new(),
            resting: Vec::new(),
        };
        for (lane, (name, _, scale)) in (0..NO_LANE).zip(tested) {
            if let Some(id) = self.vocabulary.names.id(name) {
                lanes.by_name[id as usize] = lane;
            }
            lanes.add_shortcuts(lane, &scale, self.vocabulary.declaration_or_any(Some(name)), names);
            lanes.scales.push(scale);
            let default = self.vocabulary.default_of(name);
            lanes.resting.push(default.map_or(UNSET, |value| lanes.code(lane, Some(value), self.vocabulary)));
        }
        lanes
    }
}
