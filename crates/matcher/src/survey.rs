//! Settles which facts get lanes, from all the conditions that test them.

use quipwright_lang::facts::{FactType, Name};
use quipwright_lang::{Condition, Expr, FactRef, Vocabulary};

use super::fact_table::FactTable;
use super::lanes::LaneKind;
use super::scale::MOST_CLASSES;
use super::{Lanes, NO_LANE, Scale};

/// One fact, how often it is tested, and against what.
struct Tested {
    fact: FactRef,
    uses: usize,
    scale: Scale,
}

/// Collects the constants that each fact is compared with.
pub struct Survey<'a> {
    vocabulary: &'a Vocabulary,
    tested: Vec<Tested>,
    /// The places in `tested`: of plain facts by the numbers of their names, and of the others.
    plain_places: Vec<Option<u32>>,
    other_places: FactTable<u32>,
    conditions_seen: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self {
            vocabulary,
            tested: Vec::new(),
            plain_places: vec![None; vocabulary.names.all().len()],
            other_places: FactTable::default(),
            conditions_seen: vec![false; vocabulary.conditions.len()],
        }
    }

    fn entry(&mut self, fact: &FactRef) -> Option<&mut Tested> {
        let next = self.tested.len() as u32;
        let place = if fact.is_plain() {
            *self.plain_places[self.vocabulary.names.id(&fact.name)?.index()].get_or_insert(next)
        } else if let Some(place) = self.other_places.get(fact) {
            *place
        } else {
            self.other_places.insert(fact.clone(), next);
            next
        };
        if place == next {
            self.tested.push(Tested { fact: fact.clone(), uses: 0, scale: Scale::default() });
        }
        self.tested.get_mut(place as usize)
    }

    pub fn add(&mut self, condition: &Condition) {
        let vocabulary = self.vocabulary;
        if let Condition::Named(_, index) = condition
            && !std::mem::replace(&mut self.conditions_seen[index.index()], true)
        {
            self.add(&vocabulary.conditions[*index].condition);
        }
        for part in condition.parts() {
            self.add(part);
        }
        let Some((fact, against)) = condition.test() else { return };
        let Some(Tested { uses, scale, .. }) = self.entry(fact) else { return };
        *uses += 1;
        match condition {
            Condition::IsTrue(_) => scale.numbers.push(0.0),
            Condition::Within(..) => scale.is_ordered = true,
            Condition::Compare(_, comparison, _) => scale.is_ordered |= comparison.needs_order(),
            _ => {}
        }
        for value in against.iter().filter_map(Expr::constant) {
            scale.add(value, vocabulary);
        }
    }

    /// A fact gets no lane if reading it `can_fail`, since that has to be reported for a rule.
    pub fn finish(self, can_fail: impl Fn(&Name) -> bool) -> Lanes {
        let Self { vocabulary, mut tested, .. } = self;
        tested.retain_mut(|Tested { fact, scale, .. }| {
            // So that each option has a ready code, though no condition names it.
            if let FactType::OneOf(options) = vocabulary.type_of(&fact.name) {
                for option in options {
                    scale.add(option, vocabulary);
                }
            }
            scale.put_in_order();
            let mut can_be_read = true;
            fact.each_fact(&mut |part| can_be_read &= !part.name.is_variable() && !can_fail(&part.name));
            // Nor does one whose classes do not fit in 16 bits. The caller tests those.
            can_be_read && scale.classes() <= MOST_CLASSES
        });
        tested.sort_by_key(|tested| (std::cmp::Reverse(tested.uses), vocabulary.names.id(&tested.fact.name)));
        tested.truncate(usize::from(NO_LANE));
        tested.sort_by_key(|tested| LaneKind::of(&tested.fact, vocabulary));
        Lanes::new(tested.into_iter().map(|tested| (tested.fact, tested.scale)).collect(), vocabulary)
    }
}
