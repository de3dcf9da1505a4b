//! Turns conditions into tests on lanes.

use smallvec::{SmallVec, smallvec};

use super::{LaneId, Lanes, RatedTest, Test};
use crate::facts::Value;
use crate::lang::{Comparison, Condition, Expr, Vocabulary};

/// Classes of one lane, as the sorted places where membership flips.
#[derive(Clone)]
struct ClassSet {
    lane: LaneId,
    flips: SmallVec<[u32; 4]>,
}

impl ClassSet {
    fn range(lane: LaneId, from: usize, until: usize) -> Self {
        Self { lane, flips: if from < until { smallvec![from as u32, until as u32] } else { smallvec![] } }
    }

    fn complement(mut self, classes: usize) -> Self {
        if self.flips.last() == Some(&(classes as u32)) {
            self.flips.pop();
        } else {
            self.flips.push(classes as u32);
        }
        if self.flips.first() == Some(&0) {
            self.flips.remove(0);
        } else {
            self.flips.insert(0, 0);
        }
        self
    }

    /// The classes that are in at least `needed` of the sets, which have to share a lane.
    fn shared(sets: &[Self], needed: usize) -> Option<Self> {
        let lane = sets.first()?.lane;
        let mut edges: SmallVec<[(u32, isize); 8]> = SmallVec::new();
        for set in sets {
            if set.lane != lane {
                return None;
            }
            edges.extend(set.flips.iter().copied().zip([1, -1].into_iter().cycle()));
        }
        edges.sort_unstable();
        let (mut flips, mut inside) = (SmallVec::new(), 0);
        for same_place in edges.chunk_by(|left, right| left.0 == right.0) {
            inside += same_place.iter().map(|edge| edge.1).sum::<isize>();
            if (inside >= needed as isize) != (flips.len() % 2 == 1) {
                flips.push(same_place[0].0);
            }
        }
        Some(Self { lane, flips })
    }
}

#[derive(Clone, Default)]
pub(super) struct Lowered {
    /// All of these pass whenever the condition holds.
    pub(super) tests: SmallVec<[RatedTest; 2]>,
    /// The tests can pass though the condition does not hold.
    pub(super) is_loose: bool,
    pub(super) is_impossible: bool,
}

pub(super) struct Lowering<'a> {
    lanes: &'a Lanes,
    vocabulary: &'a Vocabulary,
    /// For each named condition: as written, and negated.
    named: Vec<[Option<Lowered>; 2]>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(lanes: &'a Lanes, vocabulary: &'a Vocabulary) -> Self {
        Self { lanes, vocabulary, named: vec![[None, None]; vocabulary.conditions.len()] }
    }

    pub(super) fn lower(&mut self, condition: &Condition, is_negated: bool, into: &mut Lowered) {
        // Beyond this many a pattern is better left to the caller than copied for each use.
        const MOST_TESTS: usize = 64;
        match (condition, is_negated) {
            (Condition::Always(holds), _) => into.is_impossible |= *holds == is_negated,
            (Condition::Not(inner), _) => self.lower(inner, !is_negated, into),
            (Condition::Named(_, index), _) => {
                let (index, way) = (*index as usize, usize::from(is_negated));
                let named = self.named[index][way].take().unwrap_or_else(|| {
                    let mut named = Lowered::default();
                    self.lower(&self.vocabulary.conditions[index].condition, is_negated, &mut named);
                    named
                });
                into.tests.extend_from_slice(&named.tests);
                into.is_loose |= named.is_loose;
                into.is_impossible |= named.is_impossible;
                self.named[index][way] = Some(named);
            }
            _ if let Some(set) = self.class_set(condition) => {
                let classes = self.classes(set.lane);
                self.exclude(&if is_negated { set } else { set.complement(classes) }, into);
            }
            (Condition::All(parts), false) | (Condition::Any(parts), true) => {
                parts.iter().for_each(|part| self.lower(part, is_negated, into));
            }
            _ => into.is_loose = true,
        }
        if into.tests.len() > MOST_TESTS {
            into.tests.truncate(MOST_TESTS);
            into.is_loose = true;
        }
    }

    fn classes(&self, lane: LaneId) -> usize {
        self.lanes.scale(lane).classes()
    }

    /// One "anything but" test for each gap. Gaps at both ends are one gap, round the back.
    fn exclude(&self, gaps: &ClassSet, into: &mut Lowered) {
        let classes = self.classes(gaps.lane) as u32;
        let mut add = |from: u32, until: u32, excluded: u32| {
            let scale = self.lanes.scale(gaps.lane);
            let low = scale.code(until as usize);
            let last = scale.code((from + classes - 1) as usize % classes as usize);
            let test = Test { lane: gaps.lane, low, span: last.wrapping_sub(low) };
            into.tests.push(RatedTest { test, chance: self.lanes.chance(test, (classes - excluded) as usize) });
        };
        let inner = match gaps.flips[..] {
            [0, until] if until == classes => return into.is_impossible = true,
            [0, until, ref inner @ .., from, last] if last == classes => {
                add(from, until, until + classes - from);
                inner
            }
            [0, until] => {
                add(classes, until, until);
                &[]
            }
            ref all => all,
        };
        for [from, until] in inner.as_chunks().0 {
            add(*from, *until, until - from);
        }
    }

    /// The classes for which the condition holds, if it is about one lane and constants alone.
    fn class_set(&self, condition: &Condition) -> Option<ClassSet> {
        let sets =
            |parts: &[Condition]| parts.iter().map(|part| self.class_set(part)).collect::<Option<SmallVec<[_; 2]>>>();
        match condition {
            Condition::Named(_, index) => self.class_set(&self.vocabulary.conditions[*index as usize].condition),
            Condition::Not(inner) => self
                .class_set(inner)
                .map(|set| (self.classes(set.lane), set))
                .map(|(classes, set)| set.complement(classes)),
            Condition::All(parts) => ClassSet::shared(&sets(parts)?, parts.len()),
            Condition::Any(parts) => ClassSet::shared(&sets(parts)?, 1),
            _ => self.test_set(condition),
        }
    }

    fn test_set(&self, condition: &Condition) -> Option<ClassSet> {
        let (fact, _) = condition.test().filter(|(fact, _)| fact.is_plain())?;
        let lane = self.lanes.of(self.vocabulary.names.id(&fact.name))?;
        let scale = self.lanes.scale(lane);
        let (classes, numbers_end) = (scale.classes(), scale.other());
        let first_set = 1;
        let class = |value: &Expr| match value.constant()? {
            Value::Text(text) => Some(scale.class_of_text(self.vocabulary.names.id(text)?)),
            other => other.as_number().map(|number| scale.class_of_number(number)),
        };
        let range = |from, until| ClassSet::range(lane, from, until);
        Some(match condition {
            Condition::Compare(_, comparison, value) => {
                let class = class(value)?;
                match comparison {
                    Comparison::Equal => range(class, class + 1),
                    Comparison::NotEqual => range(class, class + 1).complement(classes),
                    Comparison::Less => range(first_set, class),
                    Comparison::AtMost => range(first_set, class + 1),
                    Comparison::Greater => range(class + 1, numbers_end),
                    Comparison::AtLeast => range(class, numbers_end),
                }
            }
            Condition::Within(_, ends) => range(class(&ends[0])?, class(&ends[1])? + 1),
            Condition::OneOf(_, options) => {
                let each = options.iter().map(|option| class(option).map(|class| range(class, class + 1)));
                ClassSet::shared(&each.collect::<Option<Vec<_>>>()?, 1)?
            }
            // With a default, the lane cannot tell "unset" from "set to the default".
            Condition::Has(_) if self.vocabulary.default_of(&fact.name).is_none() => range(first_set, classes),
            Condition::IsTrue(_) => {
                let zero = scale.class_of_number(0.0);
                ClassSet::shared(&[range(first_set, zero), range(zero + 1, classes)], 1)?
            }
            _ => return None,
        })
    }
}
