//! Facts that are written, and that nothing reads.

use quipwright_lang::facts::{Name, NameMap, SetBy};
use quipwright_lang::keys_in;

use super::LintInput;
use crate::map::{FACT_SUFFIXES, Role, Space, Use};
use crate::report::Report;

/// Whether the engine or the game may read the fact, in a way that the source map does not show.
fn is_read_unseen(input: &LintInput<'_>, fact: &Name) -> bool {
    let (vocabulary, minds) = (&input.contents.vocabulary, input.contents.minds.as_ref());
    let stem = FACT_SUFFIXES.iter().find_map(|suffix| fact.folded().strip_suffix(suffix));
    input.contents.facts_read.contains_key(fact)
        || input.is_engine_fact(fact)
        || vocabulary.declaration(fact).is_some_and(|own| own.set_by != SetBy::Rules)
        || minds.is_some_and(|minds| minds.is_hidden(fact))
        || stem.is_some_and(|stem| vocabulary.declaration(&stem.into()).is_some())
        || minds.is_some_and(|minds| minds.agency.resources.by_name.contains_key(fact))
}

/// Those that look `mistyped` have been reported as such.
pub(super) fn lint_unread(input: &LintInput<'_>, report: &mut Report, mistyped: &NameMap<()>) {
    let LintInput { map, tallies, .. } = input;
    // A script that works out its keys may read any fact.
    if input.contents.scripts.sources().flat_map(keys_in).any(|key| !key.is_written && key.literal.is_none()) {
        return;
    }
    let mut reported = mistyped.clone();
    for Use { name, place, rule, .. } in map.uses.iter().filter(|used| used.role == Role::Written) {
        let tally = &tallies[&(Space::Words, name)];
        // A memory's detail is asked for by its name.
        let is_read = tally.reads + tally.others > 0
            || (input.contents.minds.is_some() && tallies.contains_key(&(Space::Events, name)));
        let is_allowed =
            || report.allows("unread-fact", *place) || (tally.is_declared && report.allows("unread-fact", tally.place));
        if is_read
            || input.files.is_in_pack(*place)
            || is_read_unseen(input, name)
            || is_allowed()
            || reported.insert(name.clone(), ()).is_some()
        {
            continue;
        }
        report.rule = *rule;
        let hint = "if the game reads it, declare it with `allow: unread-fact`";
        report.warning("unread-fact", *place, format!("`{name}` is set, but nothing reads it")).advise(hint);
    }
}
