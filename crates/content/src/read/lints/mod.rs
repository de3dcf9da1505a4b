//! What `quip check` says of names and copies, beyond what a load does. These take a search, or
//! need the source map, so a game does not pay for them.

mod borrowed_syntax;
mod copies;
mod missing_on;
mod names;
mod neighbours;
mod translations;
mod unread;

use quipwright_lang::facts::NameMap;

use super::Reader;
use super::outline::Outline;

impl Reader {
    pub(super) fn lint(&mut self, outline: &Outline<'_>) {
        // With a gap, a name may well be declared or read in the part that is missing.
        let Some(map) = self.map.take_if(|_| self.report.errors() == 0) else { return };
        self.report.keep_all_warnings();
        let tallies = names::tally(&map.uses);
        let mut mistyped = NameMap::default();
        self.lint_dots(&map.uses, &tallies, &mut mistyped);
        mistyped.extend(self.lint_facts(&map.uses, &tallies, &mistyped));
        self.lint_calls(&map.calls, &tallies, &mistyped);
        self.lint_events(&map.uses, &tallies);
        self.lint_speakers(&map, &tallies);
        self.lint_missing_on(&map);
        self.lint_unread(&map.uses, &tallies, &mistyped);
        self.lint_copies(&outline.rules, &map);
        self.lint_translations(&map);
        self.map = Some(map);
    }
}
