//! Tests of a value's shape: wildcards, regular expressions and bits.

use std::borrow::Cow;
use std::fmt;

use regex_lite::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::quote;
use crate::facts::{Value, ValueRef, fold};
use crate::limits;

/// A pattern as it is written, which is also how a compiled pack holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Source {
    Wildcard(String),
    Regex(String),
    Bits(u32),
}

/// What stands after the fact in `mount like "horse*"`, `map matches "c[0-9]+"` or `flags & 4`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Source", into = "Source")]
pub struct Pattern {
    source: Source,
    /// The least of `SIZES` that it compiles within, or 0 for bits.
    size: usize,
    /// Only a small one is kept, so that a rulebook's memory follows the size of its files.
    regex: Option<Regex>,
}

const KEPT_BYTES: usize = 2 << 10;
const SIZES: [usize; 4] = [512, KEPT_BYTES, 8 << 10, limits::PATTERN_BYTES];
/// Matching takes memory for each group in each state.
const KEPT_GROUPS: usize = 4;

impl Pattern {
    /// `*` stands for any text, and `?` for one letter.
    pub fn wildcard(text: &str) -> Result<Self, String> {
        Source::Wildcard(text.to_owned()).try_into()
    }

    pub fn regex(text: &str) -> Result<Self, String> {
        Source::Regex(text.to_owned()).try_into()
    }

    /// It matches a number that has any of these bits.
    pub fn bits(text: &str) -> Result<Self, String> {
        let bits = text.parse().map_err(|_| format!("`{text}` is not a whole number from 0 to {}", u32::MAX))?;
        Source::Bits(bits).try_into()
    }

    /// Text has to match as a whole, in any letter case. A number is matched as it is written.
    pub fn matches(&self, value: ValueRef<'_>) -> bool {
        if let Source::Bits(bits) = self.source {
            return value.number().is_some_and(|number| number as i64 & i64::from(bits) != 0);
        }
        let fits = |regex: &Regex| match value {
            ValueRef::Text(text) => regex.is_match(text.folded()) || regex.is_match(&fold_each_letter(text.as_str())),
            _ => regex.is_match(&value.to_value().to_string()),
        };
        match &self.regex {
            Some(regex) => fits(regex),
            None => compile(&anchored(&self.source.expression()), self.size).is_ok_and(|regex| fits(&regex)),
        }
    }

    /// The most work that `matches` can take, in the units of a call's budget.
    pub(crate) fn work_for(&self, value: ValueRef<'_>) -> usize {
        const LETTERS_OF_A_NUMBER: usize = 16;
        const BYTES_OF_A_STATE: usize = 32;
        let letters = value.text().map_or(LETTERS_OF_A_NUMBER, |text| text.as_str().len());
        let compiling = if self.regex.is_none() { self.size } else { 0 };
        letters.saturating_mul(self.size / BYTES_OF_A_STATE).saturating_add(compiling)
    }

    /// A value that is likely to match, for `check` and `reach` to try.
    pub(crate) fn example(&self) -> Value {
        match &self.source {
            Source::Wildcard(text) => Value::Text(text.replace(['*', '?'], "x").as_str().into()),
            Source::Regex(text) => {
                let first_option = text.split('|').next().unwrap_or(text);
                Value::Text(first_option.replace(['^', '$', '(', ')', '*', '+', '?'], "").as_str().into())
            }
            Source::Bits(bits) => Value::Number(f64::from(*bits)),
        }
    }
}

fn compile(expression: &str, size: usize) -> Result<Regex, regex_lite::Error> {
    RegexBuilder::new(expression).case_insensitive(true).size_limit(size).build()
}

/// The regex engine ignores case in ASCII alone, so this folds the other letters. It keeps their count, so `ß` stays.
fn fold_each_letter(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let folded = |letter: char| fold(letter.encode_utf8(&mut [0; 4])).parse().unwrap_or(letter);
    text.chars().map(|letter| if letter.is_ascii() { letter } else { folded(letter) }).collect()
}

fn anchored(expression: &str) -> String {
    format!("^(?s:{expression})$")
}

impl Source {
    fn expression(&self) -> String {
        match self {
            Self::Wildcard(text) => regex_lite::escape(&fold(text)).replace(r"\*", ".*").replace(r"\?", "."),
            // A range that runs from a capital to a small letter, such as `Ø-ö`, cannot be folded, and needs not be.
            Self::Regex(text) => match fold_each_letter(text) {
                Cow::Owned(folded) if compile(&folded, limits::PATTERN_BYTES).is_ok() => folded,
                _ => text.clone(),
            },
            Self::Bits(_) => String::new(),
        }
    }
}

impl TryFrom<Source> for Pattern {
    type Error = String;

    fn try_from(source: Source) -> Result<Self, String> {
        let (Source::Regex(text) | Source::Wildcard(text)) = &source else {
            return Ok(Self { source, size: 0, regex: None });
        };
        let refusal = |cause| format!("`{text}` is not a pattern that can be used: {cause}");
        let expression = source.expression();
        // It is tried alone first, so that a stray bracket cannot pair up with the ones put round it.
        compile(&expression, limits::PATTERN_BYTES).map_err(refusal)?;
        let whole = anchored(&expression);
        let size = SIZES.into_iter().find(|size| compile(&whole, *size).is_ok()).unwrap_or(limits::PATTERN_BYTES);
        let regex = compile(&whole, size).map_err(refusal)?;
        let is_small = size <= KEPT_BYTES && regex.captures_len() <= KEPT_GROUPS;
        Ok(Self { source, size, regex: is_small.then_some(regex) })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl From<Pattern> for Source {
    fn from(pattern: Pattern) -> Self {
        pattern.source
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Wildcard(text) => write!(f, "like {}", quote(text)),
            Source::Regex(text) => write!(f, "matches {}", quote(text)),
            Source::Bits(bits) => write!(f, "& {bits}"),
        }
    }
}
