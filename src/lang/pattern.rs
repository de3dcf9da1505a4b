//! Tests of a value's shape: wildcards, regular expressions and bits.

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
pub(crate) struct Pattern {
    source: Source,
    /// Absent for bits.
    regex: Option<Regex>,
}

impl Pattern {
    /// `*` stands for any text, and `?` for one letter.
    pub(crate) fn wildcard(text: &str) -> Result<Self, String> {
        Source::Wildcard(text.to_owned()).try_into()
    }

    pub(crate) fn regex(text: &str) -> Result<Self, String> {
        Source::Regex(text.to_owned()).try_into()
    }

    /// It matches a number that has any of these bits.
    pub(crate) fn bits(text: &str) -> Result<Self, String> {
        let bits = text.parse().map_err(|_| format!("`{text}` is not a whole number from 0 to {}", u32::MAX))?;
        Source::Bits(bits).try_into()
    }

    /// Text has to match as a whole, in any letter case. A number is matched as it is written.
    pub(crate) fn matches(&self, value: ValueRef<'_>) -> bool {
        match (&self.source, &self.regex, value) {
            (Source::Bits(bits), ..) => value.number().is_some_and(|number| number as i64 & i64::from(*bits) != 0),
            (_, Some(regex), ValueRef::Text(text)) => regex.is_match(text.folded()) || regex.is_match(text.as_str()),
            (_, regex, _) => regex.as_ref().is_some_and(|regex| regex.is_match(&value.to_value().to_string())),
        }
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

fn compile(expression: &str) -> Result<Regex, regex_lite::Error> {
    RegexBuilder::new(expression).case_insensitive(true).size_limit(limits::PATTERN_BYTES).build()
}

impl TryFrom<Source> for Pattern {
    type Error = String;

    fn try_from(source: Source) -> Result<Self, String> {
        let (text, expression) = match &source {
            Source::Bits(_) => return Ok(Self { source, regex: None }),
            Source::Regex(text) => (text, text.clone()),
            Source::Wildcard(text) => (text, regex_lite::escape(&fold(text)).replace(r"\*", ".*").replace(r"\?", ".")),
        };
        // It is tried alone first, so that a stray bracket cannot pair up with the ones put round it.
        let whole = compile(&expression).and_then(|_| compile(&format!("^(?s:{expression})$")));
        let regex = whole.map_err(|cause| format!("`{text}` is not a pattern that can be used: {cause}"))?;
        Ok(Self { source, regex: Some(regex) })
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
