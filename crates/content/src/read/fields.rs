//! Reads the simple values of a form's keys. Each method reports a value that is not of its type.

use std::ops::RangeInclusive;

use quipwright_lang::facts::Nanos;

use crate::forms::{Holds, Key};
use crate::report::Report;

/// The values of one form of the rule format, whose keys were checked.
pub(super) type Fields<'t> = crate::yaml::Fields<'t, Key>;

impl Fields<'_> {
    /// False if it is absent.
    pub(super) fn flag(&self, key: Key, report: &mut Report) -> bool {
        self.get(key).and_then(|node| node.expect_flag(key.quoted, report)) == Some(true)
    }

    pub(super) fn number(&self, key: Key, within: RangeInclusive<f64>, report: &mut Report) -> Option<f64> {
        self.get(key)?.expect_number(key.quoted, within, report)
    }

    pub(super) fn duration(&self, key: Key, report: &mut Report) -> Option<Nanos> {
        self.get(key)?.expect_duration(key.quoted, report)
    }

    pub(super) fn chance(&self, key: Key, report: &mut Report) -> Option<f64> {
        self.get(key)?.expect_chance(key.quoted, report)
    }

    /// `options` gives the meaning of each word that the key is declared to hold.
    pub(super) fn one_of<T: Copy>(&self, key: Key, options: &[(&str, T)], report: &mut Report) -> Option<T> {
        debug_assert!(
            matches!(key.holds, Holds::OneOf(words) if words.iter().eq(options.iter().map(|(word, _)| word))),
            "`{key}` is declared with other words"
        );
        self.get(key)?.expect_one_of(key.quoted, options, report)
    }
}
