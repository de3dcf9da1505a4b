//! Turns conditions into tests on lanes.

use quipwright_lang::facts::Value;
use quipwright_lang::{Comparison, Condition, Expr, Vocabulary};
use smallvec::{SmallVec, smallvec};

use super::{LaneId, Lanes, Rank, RatedTest};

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

/// Beyond these, a condition is better left to the caller than copied for each use.
const MOST_TESTS: usize = 64;
pub(super) const MOST_WAYS: usize = 32;

/// Tests that all have to pass, and what that adds to a rank.
#[derive(Clone, Default)]
pub(super) struct Way {
    pub(super) tests: SmallVec<[RatedTest; 2]>,
    pub(super) gain: Rank,
}

/// A condition as the index can test it: alternatives, each a list of ranges of codes.
#[derive(Clone)]
pub(super) struct Lowered {
    /// One of these passes whenever the condition holds.
    pub(super) ways: SmallVec<[Way; 1]>,
    /// One can pass though the condition does not hold.
    pub(super) is_loose: bool,
}

impl Lowered {
    pub(super) fn always(holds: bool) -> Self {
        Self { ways: holds.then(Way::default).into_iter().collect(), is_loose: false }
    }

    fn unknown() -> Self {
        Self { is_loose: true, ..Self::always(true) }
    }

    /// Requires `other` too. Returns false, and changes nothing, if that would take too many ways or tests.
    pub(super) fn and(&mut self, other: &Self, most_ways: usize) -> bool {
        let longest = |of: &Self| of.ways.iter().map(|way| way.tests.len()).max().unwrap_or(0);
        if self.ways.len() * other.ways.len() > most_ways || longest(self) + longest(other) > MOST_TESTS {
            return false;
        }
        let join = |own: &mut Way, more: &Way| {
            own.tests.extend_from_slice(&more.tests);
            own.gain += more.gain;
        };
        if let [more] = &other.ways[..] {
            for own in self.ways.iter_mut() {
                join(own, more);
            }
        } else {
            for own in std::mem::take(&mut self.ways) {
                self.ways.extend(other.ways.iter().map(|more| {
                    let mut own = own.clone();
                    join(&mut own, more);
                    own
                }));
            }
        }
        self.is_loose |= other.is_loose;
        true
    }

    pub(super) fn or(mut self, other: Self) -> Self {
        self.ways.extend(other.ways);
        self.is_loose |= other.is_loose;
        let is_useless = self.is_loose && self.ways.iter().any(|way| way.tests.is_empty());
        if is_useless || self.ways.len() > MOST_WAYS { Self::unknown() } else { self }
    }
}

/// Turns conditions into [`Lowered`] ones, and does so only once for each named condition.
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

    pub(super) fn lower(&mut self, condition: &Condition, is_negated: bool) -> Lowered {
        match (condition, is_negated) {
            (Condition::Always(holds), _) => Lowered::always(*holds != is_negated),
            (Condition::Not(inner), _) => self.lower(inner, !is_negated),
            (Condition::AsWritten(_, meant), _) => self.lower(meant, is_negated),
            (Condition::Named(_, index), _) => {
                let (index, sense) = (index.index(), usize::from(is_negated));
                let named = self.named[index][sense].take();
                let named =
                    named.unwrap_or_else(|| self.lower(&self.vocabulary.conditions[index].condition, is_negated));
                self.named[index][sense].insert(named).clone()
            }
            _ if let Some(set) = self.class_set(condition) => {
                let classes = self.classes(set.lane);
                self.exclude(&if is_negated { set } else { set.complement(classes) })
            }
            (Condition::All(parts), false) | (Condition::Any(parts), true) => {
                let mut all = Lowered::always(true);
                for part in parts.iter() {
                    all.is_loose |= !all.and(&self.lower(part, is_negated), MOST_WAYS);
                }
                all
            }
            (Condition::Any(parts), false) | (Condition::All(parts), true) => {
                parts.iter().fold(Lowered::always(false), |any, part| any.or(self.lower(part, is_negated)))
            }
            _ => Lowered::unknown(),
        }
    }

    fn classes(&self, lane: LaneId) -> usize {
        self.lanes.scale(lane).classes()
    }

    /// One "anything but" test for each gap. Gaps at both ends are one gap, round the back.
    fn exclude(&self, gaps: &ClassSet) -> Lowered {
        let classes = self.classes(gaps.lane);
        let all_but = |from: u32, until: u32| {
            self.lanes.test(gaps.lane, until as usize % classes, (from as usize + classes - 1) % classes)
        };
        let (outer, inner) = match gaps.flips[..] {
            [0, until] if until as usize == classes => return Lowered::always(false),
            [0, until, ref inner @ .., from, last] if last as usize == classes => (Some(all_but(from, until)), inner),
            ref all => (None, all),
        };
        let tests = outer.into_iter().chain(inner.as_chunks().0.iter().map(|[from, until]| all_but(*from, *until)));
        let way = Way { tests: tests.take(MOST_TESTS / 2).collect(), gain: 0 };
        // A node may leave out its tests of a probed lane.
        Lowered { is_loose: way.tests.len() == MOST_TESTS / 2 || self.lanes.is_probed(gaps.lane), ways: smallvec![way] }
    }

    /// The classes for which the condition holds, if it is about one lane and constants alone.
    fn class_set(&self, condition: &Condition) -> Option<ClassSet> {
        let sets =
            |parts: &[Condition]| parts.iter().map(|part| self.class_set(part)).collect::<Option<SmallVec<[_; 2]>>>();
        match condition {
            Condition::Named(_, index) => self.class_set(&self.vocabulary.conditions[*index].condition),
            Condition::Not(inner) => self
                .class_set(inner)
                .map(|set| (self.classes(set.lane), set))
                .map(|(classes, set)| set.complement(classes)),
            Condition::AsWritten(_, meant) => self.class_set(meant),
            Condition::All(parts) => ClassSet::shared(&sets(parts)?, parts.len()),
            Condition::Any(parts) => ClassSet::shared(&sets(parts)?, 1),
            _ => self.test_set(condition),
        }
    }

    fn test_set(&self, condition: &Condition) -> Option<ClassSet> {
        let (fact, _) = condition.test()?;
        let lane = self.lanes.of_fact(fact, self.vocabulary)?;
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
