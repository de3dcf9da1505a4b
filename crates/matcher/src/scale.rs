//! How the values of one fact are cut into classes.

use quipwright_lang::Vocabulary;
use quipwright_lang::facts::{NameId, Value};
use serde::{Deserialize, Serialize};

use crate::test::UNSET;
use crate::{ClassCode, Test};

pub(super) const USUAL_ROWS: usize = 32;
/// A test of a text mostly accepts one class, so each is worth a row of its own.
const MOST_ROWS: usize = 250;

pub(super) const MOST_CLASSES: usize = 250 << 8;

/// The constants that one fact is tested against, in order. They cut its values into classes, each with a code.
#[derive(Default, Serialize, Deserialize)]
pub struct Scale {
    pub(super) numbers: Vec<f64>,
    pub(super) texts: Vec<NameId>,
    pub(super) is_ordered: bool,
}

impl Scale {
    pub(super) fn add(&mut self, constant: &Value, vocabulary: &Vocabulary) {
        self.numbers.extend(constant.as_number().map(|number| number + 0.0));
        self.texts.extend(constant.by_ref().text().and_then(|text| vocabulary.names.id(text)));
    }

    /// Call it once all constants have been added.
    pub(super) fn put_in_order(&mut self) {
        self.numbers.sort_unstable_by(f64::total_cmp);
        self.numbers.dedup();
        self.numbers.shrink_to_fit();
        self.texts.sort_unstable();
        self.texts.dedup();
        self.texts.shrink_to_fit();
    }

    pub fn is_sound(&self, names: usize) -> bool {
        self.classes() <= MOST_CLASSES && self.texts.is_sorted() && self.texts.iter().all(|id| id.index() < names)
    }

    /// In a column.
    pub(super) fn rows(&self) -> usize {
        usize::from(self.code(self.classes() - 1) >> 8) + 1
    }

    pub(super) fn other(&self) -> usize {
        if self.is_ordered { 2 * self.numbers.len() + 2 } else { self.numbers.len() + 1 }
    }

    pub(super) fn classes(&self) -> usize {
        self.other() + 1 + self.texts.len()
    }

    /// With many classes, `1 << shift` neighbours share a row. "Unset" keeps its own.
    pub(super) fn shift(&self) -> u32 {
        (self.classes() - 1)
            .div_ceil(if self.is_ordered { USUAL_ROWS } else { MOST_ROWS } - 1)
            .next_power_of_two()
            .trailing_zeros()
            .min(8)
    }

    pub(super) fn code(&self, class: usize) -> ClassCode {
        let Some(set) = class.checked_sub(1) else { return UNSET };
        let shift = self.shift();
        (((set >> shift) + 1) << 8 | set & ((1 << shift) - 1)) as ClassCode
    }

    /// The classes at the two ends of a test that does not wrap round.
    pub(super) fn ends_of(&self, test: Test) -> [u16; 2] {
        let shift = self.shift();
        [test.low, test.low + test.span]
            .map(|code| if code == UNSET { 0 } else { (((code >> 8) - 1) << shift | code & 0xff) + 1 })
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

    pub(super) fn class_of_text(&self, id: NameId) -> usize {
        self.other() + self.texts.binary_search(&id).map_or(0, |position| position + 1)
    }

    pub(super) fn of_number(&self, number: f64) -> ClassCode {
        self.code(self.class_of_number(number))
    }

    pub(super) fn of_text(&self, id: NameId) -> ClassCode {
        self.code(self.class_of_text(id))
    }
}
