//! A branch of a decision as a character keeps it. It is put into words only when somebody asks.

use std::fmt;

use quipwright_lang::facts::Name;
use quipwright_lang::pool::PooledVec;

use super::decision::Branch;

/// A few words of a decision.
#[derive(Clone, PartialEq)]
pub(crate) enum Phrase {
    /// Fixed words between two names, any of which may be absent.
    Joined(Option<Name>, &'static str, Option<Name>),
    /// A name in backquotes, or a number, between fixed words.
    Quoted(&'static str, Name, &'static str),
    Counted(&'static str, usize, &'static str),
    Text(Box<str>),
}

impl Phrase {
    pub(super) fn words(words: &'static str) -> Self {
        Self::Joined(None, words, None)
    }
}

impl Default for Phrase {
    fn default() -> Self {
        Self::words("")
    }
}

impl From<Name> for Phrase {
    fn from(name: Name) -> Self {
        Self::Joined(Some(name), "", None)
    }
}

impl From<&'static str> for Phrase {
    fn from(words: &'static str) -> Self {
        Self::words(words)
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined(before, words, after) => {
                let [before, after] = [before, after].map(|name| name.as_ref().map_or("", Name::as_str));
                write!(f, "{before}{words}{after}")
            }
            Self::Quoted(before, name, after) => write!(f, "{before}`{name}`{after}"),
            Self::Counted(before, count, after) => write!(f, "{before}{count}{after}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// Why a task was out of reach.
#[derive(Clone, PartialEq)]
pub(crate) struct Reason {
    /// One from a save has it among its words.
    pub(super) task: Option<Name>,
    pub(super) because: Phrase,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.task {
            Some(task) => write!(f, "{task}: {}", self.because),
            None => self.because.fmt(f),
        }
    }
}

/// Its fields are those of a [`Branch`].
#[derive(Clone, Default)]
pub(crate) struct BranchRecord {
    pub(super) depth: usize,
    pub(super) label: Phrase,
    pub(super) probability: Option<f64>,
    pub(super) utility: Option<f64>,
    pub(super) misfit: Option<f64>,
    pub(super) score: Option<f64>,
    pub(super) is_chosen: bool,
    pub(super) is_drawn: bool,
    pub(super) parts: PooledVec<(Phrase, f64)>,
    pub(super) note: Option<Phrase>,
}

impl From<Branch> for BranchRecord {
    fn from(
        Branch { depth, label, probability, utility, misfit, score, is_chosen, is_drawn, parts, note }: Branch,
    ) -> Self {
        let (label, note) = (label.into(), note.map(Phrase::from));
        let parts = parts.into_iter().map(|(part, number)| (part.into(), number)).collect();
        Self { depth, label, probability, utility, misfit, score, is_chosen, is_drawn, parts, note }
    }
}

impl BranchRecord {
    pub(super) fn to_branch(&self) -> Branch {
        let Self { depth, probability, utility, misfit, score, is_chosen, is_drawn, .. } = *self;
        let (label, note) = (self.label.to_string(), self.note.as_ref().map(Phrase::to_string));
        let parts = self.parts.iter().map(|(part, number)| (part.to_string(), *number)).collect();
        Branch { depth, label, probability, utility, misfit, score, is_chosen, is_drawn, parts, note }
    }
}
