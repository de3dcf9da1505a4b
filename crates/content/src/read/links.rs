//! Checks that need the whole rulebook.

use quipwright_lang::facts::{Name, SetBy, did_you_mean, fold};
use quipwright_lang::{keys_in, quote};
use quipwright_program::Contents;

use super::{Deferred, Reader};
use crate::report::Finding;

impl Reader {
    pub(super) fn check_links(&mut self) {
        for word in std::mem::take(&mut self.bare_words) {
            self.check_bare_word(&word);
        }
        for fact in std::mem::take(&mut self.namesakes) {
            self.check_namesake(&fact);
        }
        for id in std::mem::take(&mut self.played) {
            self.check_played(&id);
        }
        for event in std::mem::take(&mut self.answered) {
            if !self.is_strict(event.place) {
                self.check_inner_slip(&event);
            } else if !self.is_raised(&event.name) {
                let mut raised: Vec<_> =
                    self.raised.keys().filter(|_| self.report.wants_hints()).map(Name::as_str).collect();
                raised.sort_unstable();
                let hint = did_you_mean(event.name.as_str(), raised);
                self.objection("unknown-event", &event, format!("nothing raises `{}`", event.name))
                    .hint(hint.unwrap_or_else(|| "if the game raises it, list it under `events`".to_owned()));
            }
        }
        self.note_loaded_dice();
        let vocabulary = &self.contents.vocabulary;
        let read = vocabulary.names.all().iter().zip(&self.fact_uses).filter(|(_, [is_read, _])| *is_read);
        self.contents.facts_read.extend(read.map(|(name, _)| (name.clone(), ())));
    }

    /// A follow-up or a script can give a rolled fact any value, as the game can.
    fn note_loaded_dice(&mut self) {
        let Contents { vocabulary, scripts, .. } = &mut self.contents;
        let has_written = |name: &Name| {
            let is_it = |script: &str| {
                keys_in(script).any(|key| {
                    key.is_written && key.literal.is_none_or(|span| fold(&script[span]).contains(name.folded()))
                })
            };
            vocabulary
                .names
                .id(name)
                .and_then(|id| self.fact_uses.get(id as usize))
                .is_some_and(|[_, is_written]| *is_written)
                || scripts.sources().any(is_it)
        };
        let loaded: Vec<_> = vocabulary
            .facts
            .iter()
            .filter(|(name, fact)| fact.roll.is_some() && has_written(name))
            .map(|(name, _)| name.clone())
            .collect();
        loaded.iter().for_each(|name| vocabulary.declaration_mut(name).set_by = SetBy::Game);
    }

    /// With minds, the game may raise any event of a kind that it lists, and any may meet an expectation of its kind.
    pub(super) fn is_raised(&self, event: &Name) -> bool {
        let met = event.folded().strip_prefix("met.").and_then(|rest| rest.split('.').next());
        if met.is_some_and(|kind| self.raised.contains_key(&Name::from(format!("met.{kind}").as_str()))) {
            return true;
        }
        let by_kind =
            || quipwright_program::mind::Topic::new(event.clone(), &self.contents.vocabulary.names).is_in(&self.listed);
        self.raised.contains_key(event) || (self.contents.minds.is_some() && by_kind())
    }

    fn objection(&mut self, code: &'static str, at: &Deferred, message: String) -> &mut Finding {
        self.report.rule = at.rule;
        self.report.objection(code, at.place, message)
    }

    fn check_bare_word(&mut self, word: &Deferred) {
        let (vocabulary, name) = (&self.contents.vocabulary, &word.name);
        let uses = vocabulary.names.id(name).and_then(|id| self.fact_uses.get(id as usize));
        let is_fact = uses.is_some_and(|uses| uses.contains(&true))
            || vocabulary.declaration(name).is_some()
            || vocabulary.builtin(name).is_some()
            || name.is_world_fact();
        if is_fact && !self.is_in_pack(word.place) {
            self.report.rule = word.rule;
            self.report
                .error(
                    "bare-word",
                    word.place,
                    format!("`{name}` is the name of a fact, but here it would be read as text"),
                )
                .hint(format!("for the fact, write `${name}`; for the text, write `{}`", quote(name.as_str())));
        }
    }

    /// `$to` for `?to` would have no value while a plan is being made.
    fn check_namesake(&mut self, fact: &Deferred) {
        let (vocabulary, name) = (&self.contents.vocabulary, &fact.name);
        let uses = vocabulary.names.id(name).and_then(|id| self.fact_uses.get(id as usize));
        let is_stored = uses.is_some_and(|[_, is_written]| *is_written) || vocabulary.declaration(name).is_some();
        let is_target = self.contents.minds.as_ref().is_some_and(|minds| *name == minds.terms.to);
        if (is_target || !is_stored) && !self.is_incomplete {
            self.report.rule = fact.rule;
            let otherwise = if is_target { "" } else { "; if there is such a fact as well, declare it" };
            self.report
                .error("bare-word", fact.place, format!("`{name}` is a variable here, but would be read as a fact"))
                .hint(format!("write `?{name}`{otherwise}"));
        }
    }

    fn check_played(&mut self, id: &Deferred) {
        let rules = &mut self.contents.rules;
        match self.contents.rule_by_id.get(&id.name) {
            Some(rule) => rules[*rule as usize].is_watched = true,
            None if self.is_incomplete => {}
            None => {
                let ids = rules.iter().map(|rule| rule.id.as_str());
                let near = self.report.wants_hints().then(|| did_you_mean(id.name.as_str(), ids)).flatten();
                self.objection("unknown-rule", id, format!("no rule has the id `{}`", id.name)).hint(near);
            }
        }
    }
}
