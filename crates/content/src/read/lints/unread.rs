//! Facts that are written, and that nothing reads.

use quipwright_lang::facts::{Name, NameMap, SetBy};
use quipwright_lang::keys_in;

use super::names::Tallies;
use crate::map::{FACT_SUFFIXES, Role, Space, Use};
use crate::read::Reader;

impl Reader {
    fn is_read_unseen(&self, fact: &Name) -> bool {
        let (vocabulary, minds) = (&self.contents.vocabulary, self.contents.minds.as_ref());
        let stem = FACT_SUFFIXES.iter().find_map(|suffix| fact.folded().strip_suffix(suffix));
        self.contents.facts_read.contains_key(fact)
            || self.is_the_engines(fact)
            || vocabulary.declaration(fact).is_some_and(|own| own.set_by != SetBy::Rules || own.is_hidden)
            || stem.is_some_and(|stem| vocabulary.declaration(&stem.into()).is_some())
            || minds.is_some_and(|minds| minds.agency.resources.by_name.contains_key(fact))
    }

    /// Those that look `mistyped` have been reported as such.
    pub(super) fn lint_unread(&mut self, uses: &[Use], tallies: &Tallies<'_>, mistyped: &NameMap<()>) {
        // A script that works out its keys may read any fact.
        if self.contents.scripts.sources().flat_map(keys_in).any(|key| !key.is_written && key.literal.is_none()) {
            return;
        }
        let mut reported = mistyped.clone();
        for Use { name, place, rule, .. } in uses.iter().filter(|used| used.role == Role::Written) {
            let tally = &tallies[&(Space::Words, name)];
            // A memory's detail is asked for by its name.
            let is_read = tally.reads + tally.others > 0
                || (self.contents.minds.is_some() && tallies.contains_key(&(Space::Events, name)));
            let is_allowed = || {
                self.report.allows("unread-fact", *place)
                    || (tally.is_declared && self.report.allows("unread-fact", tally.place))
            };
            if is_read
                || self.is_in_pack(*place)
                || self.is_read_unseen(name)
                || is_allowed()
                || reported.insert(name.clone(), ()).is_some()
            {
                continue;
            }
            self.report.rule = *rule;
            self.report
                .warning("unread-fact", *place, format!("`{name}` is set, but nothing reads it"))
                .advise("if the game reads it, declare it with `allow: unread-fact`");
        }
    }
}
