//! The warnings that `quip check` and editors give, beyond those of a load. They take a search or need the source
//! map, so a game does not pay for them.

mod borrowed_syntax;
mod copies;
mod missing_on;
mod names;
mod near_misses;
mod translations;
mod unread;

pub(super) use borrowed_syntax::arrow_hint;
use names::Tallies;
pub(super) use names::tally;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::Contents;
pub(super) use translations::check_plurals;

use super::outline::Section;
use super::state::{FileSet, RaisedEvents, Tasks};
use crate::map::SourceMap;
use crate::report::Report;

/// All that a lint can look at. The rules were read with no errors.
pub(super) struct LintInput<'a> {
    pub contents: &'a Contents,
    pub files: &'a FileSet,
    pub events: &'a RaisedEvents,
    pub tasks: &'a Tasks,
    pub map: &'a SourceMap,
    pub tallies: Tallies<'a>,
}

impl LintInput<'_> {
    pub(super) fn run_all(&self, rules: &Section<'_>, report: &mut Report) {
        report.keep_all_warnings();
        // A fact that has been reported as mistyped is not reported again.
        let mut mistyped = NameMap::default();
        borrowed_syntax::lint_dots(self, report, &mut mistyped);
        mistyped.extend(names::lint_facts(self, report, &mistyped));
        borrowed_syntax::lint_calls(self, report, &mistyped);
        names::lint_events(self, report);
        names::lint_speakers(self, report);
        missing_on::lint_missing_on(self, report);
        unread::lint_unread(self, report, &mistyped);
        copies::lint_copies(self, report, rules);
        translations::lint_translations(self, report);
    }

    /// Whether the fact comes with events that the engine raises, or is one that the engine keeps.
    fn is_engine_fact(&self, fact: &Name) -> bool {
        self.tasks.argument_names.contains_key(fact)
            || self.contents.minds.as_ref().is_some_and(|minds| minds.terms.includes(fact))
    }
}
