//! What every lint is given.

use quipwright_lang::facts::Name;
use quipwright_program::Contents;

use super::tally::Tallies;
use crate::map::SourceMap;
use crate::read::state::{FileSet, RaisedEvents, Tasks};

/// All that a lint can look at. The rules were read with no errors.
pub(crate) struct LintInput<'a> {
    pub contents: &'a Contents,
    pub files: &'a FileSet,
    pub events: &'a RaisedEvents,
    pub tasks: &'a Tasks,
    pub map: &'a SourceMap,
    pub tallies: Tallies<'a>,
}

impl LintInput<'_> {
    /// Whether the fact comes with events that the engine raises, or is one that the engine keeps.
    pub(super) fn is_engine_fact(&self, fact: &Name) -> bool {
        self.tasks.argument_names.contains_key(fact)
            || self.contents.minds.as_ref().is_some_and(|minds| minds.terms.includes(fact))
    }
}
