//! The warnings that `quip check` and editors give, beyond those of a load. They take a search or need the source
//! map, so a game does not pay for them.

mod borrowed_syntax;
mod copies;
mod flow;
mod input;
mod lengths;
mod missing_on;
mod names;
mod near_misses;
mod tally;
mod translations;
mod unread;

pub(super) use borrowed_syntax::arrow_hint;
pub(super) use input::LintInput;
use quipwright_lang::facts::NameMap;
pub(super) use tally::tally;

use super::outline::Section;
use crate::report::Report;

pub(super) fn run_all(input: &LintInput<'_>, rules: &Section<'_>, report: &mut Report) {
    report.keep_all_warnings();
    // A fact that has been reported as mistyped is not reported again.
    let mut mistyped = NameMap::default();
    borrowed_syntax::lint_dots(input, report, &mut mistyped);
    mistyped.extend(names::lint_facts(input, report, &mistyped));
    borrowed_syntax::lint_calls(input, report, &mistyped);
    names::lint_events(input, report);
    names::lint_speakers(input, report);
    missing_on::lint_missing_on(input, report);
    flow::lint_flow(input, report);
    unread::lint_unread(input, report, &mistyped);
    copies::lint_copies(input, report, rules);
    lengths::lint_lengths(input, report);
    translations::lint_translations(input, report);
}
