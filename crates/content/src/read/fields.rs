//! Reads the simple values of a form's keys. Each method reports a value that is not of its type.

use std::ops::RangeInclusive;

use quipwright_lang::facts::{Nanos, parse_number};
use quipwright_lang::{Score, limits};

use crate::forms::{Key, ValueShape};
use crate::report::Report;

/// What an amount of emotion, or a share of one, can be.
pub(super) const UTILITIES: RangeInclusive<f64> = -limits::UTILITY..=limits::UTILITY;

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
            matches!(key.holds, ValueShape::OneOf(words) if words.iter().eq(options.iter().map(|(word, _)| word))),
            "`{key}` is declared with other words"
        );
        self.get(key)?.expect_one_of(key.quoted, options, report)
    }

    /// Two numbers, such as `-10..10`, of which the first is no greater.
    pub(super) fn range(&self, key: Key, report: &mut Report) -> Option<(f64, f64)> {
        let node = self.get(key)?;
        let text = node.expect_text(key.quoted, report)?;
        let range = parse_range(text);
        if range.is_none() {
            let message = format!("`{key}` should be two numbers such as `-10..10`, the lower first, not `{text}`");
            report.error("bad-value", node, message);
        }
        range
    }

    /// As [`Self::range`], of whole numbers.
    pub(super) fn whole_range(&self, key: Key, report: &mut Report) -> Option<(i64, i64)> {
        const LARGEST: f64 = 1e15;
        let node = self.get(key)?;
        let text = node.expect_text(key.quoted, report)?;
        let is_whole = |end: f64| end.fract() == 0.0 && end.abs() <= LARGEST;
        if let Some((low, high)) = parse_range(text)
            && is_whole(low)
            && is_whole(high)
        {
            return Some((low as i64, high as i64));
        }
        let message = format!("`{key}` should be a range of whole numbers such as `0..100`, not `{text}`");
        report.error("bad-value", node, message);
        None
    }

    /// It is never zero.
    pub(super) fn half_life(&self, key: Key, report: &mut Report) -> Option<Nanos> {
        let half_life = self.duration(key, report)?;
        if half_life == 0 {
            report.error("bad-value", self.get(key)?.place(), format!("`{key}` has to be above zero"));
        }
        Some(half_life.max(1))
    }

    /// A number within the limit on amounts of emotion.
    pub(super) fn utility(&self, key: Key, report: &mut Report) -> Option<f64> {
        self.number(key, UTILITIES, report)
    }

    pub(super) fn score(&self, key: Key, report: &mut Report) -> Option<Score> {
        self.number(key, -limits::SCORE..=limits::SCORE, report).map(Score::from_number)
    }
}

fn parse_range(text: &str) -> Option<(f64, f64)> {
    let (low, high) = text.split_once("..")?;
    parse_number(low.trim()).zip(parse_number(high.trim())).filter(|(low, high)| low <= high)
}
