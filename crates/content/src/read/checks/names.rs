//! Checks the uses of names that had to wait until everything was read.

use quipwright_lang::facts::{Name, NameMap, did_you_mean};
use quipwright_lang::{limits, quote};
use quipwright_program::{Contents, Per};

use crate::packs;
use crate::read::state::{Check, DeferredChecks, FactUses, FileSet, NameUse, RaisedEvents};
use crate::report::{Finding, Report};

/// Checks uses of names against rules that have been read to the end.
pub struct NameChecker<'a> {
    pub contents: &'a Contents,
    pub files: &'a FileSet,
    pub events: &'a RaisedEvents,
    pub fact_uses: &'a FactUses,
    pub report: &'a mut Report,
}

impl NameChecker<'_> {
    pub fn check_all(mut self, deferred: &DeferredChecks) {
        for word in deferred.waiting_for(Check::BareWord) {
            self.check_bare_word(word);
        }
        for fact in deferred.waiting_for(Check::ShadowedFact) {
            self.check_shadowed_fact(fact);
        }
        for id in deferred.waiting_for(Check::PlayedRule) {
            self.check_played_rule(id);
        }
        for id in deferred.waiting_for(Check::CountedPerSpeaker) {
            self.check_counted_per_speaker(id);
        }
        for event in deferred.waiting_for(Check::AnsweredEvent) {
            self.check_answered_event(event);
        }
        for fact in deferred.waiting_for(Check::AppraisedFact) {
            if self.is_unread(fact) {
                let message = format!("no rule reads `{}`, so appraising it does nothing", fact.name);
                self.warn("unknown-fact", fact, message, self.suggest_fact(&fact.name));
            }
        }
        // A memory keeps such a fact even if no rule reads it, so only a near miss is reported.
        for fact in deferred.waiting_for(Check::MeantFact) {
            if self.is_unread(fact)
                && let Some(hint) = self.suggest_fact(&fact.name)
            {
                self.warn("unknown-fact", fact, format!("no rule reads `{}`", fact.name), Some(hint));
            }
        }
        for event in deferred.waiting_for(Check::SentEvent) {
            self.check_sent_event(event);
        }
        self.check_actions_and_outcomes(deferred);
    }

    fn error(&mut self, code: &'static str, at: &NameUse, message: String) -> &mut Finding {
        self.report.rule = at.rule;
        self.report.error(code, at.place, message)
    }

    fn allowable_error(&mut self, code: &'static str, at: &NameUse, message: String) -> &mut Finding {
        self.report.rule = at.rule;
        self.report.allowable_error(code, at.place, message)
    }

    /// Says nothing of a pack, or when a file could not be read.
    fn warn(&mut self, code: &'static str, at: &NameUse, message: String, hint: Option<String>) {
        if !self.files.is_in_pack(at.place) && !self.files.is_incomplete() {
            self.report.rule = at.rule;
            self.report.warning(code, at.place, message).hint(hint);
        }
    }

    fn check_bare_word(&mut self, word: &NameUse) {
        let (vocabulary, name) = (&self.contents.vocabulary, &word.name);
        let used = self.fact_uses.of(name, vocabulary);
        let is_fact = used.is_read
            || used.is_written
            || vocabulary.declaration(name).is_some()
            || vocabulary.builtin(name).is_some()
            || name.is_world_fact();
        // The name of a hidden fact is also a topic, as in `belief.source(stole, bob)`.
        let is_topic = self.contents.minds.as_ref().is_some_and(|minds| minds.is_hidden(name));
        if is_fact && !is_topic && !self.files.is_in_pack(word.place) {
            self.error("bare-word", word, format!("`{name}` is the name of a fact, but here it would be read as text"))
                .hint(format!("for the fact, write `${name}`; for the text, write `{}`", quote(name.as_str())));
        }
    }

    /// `$to` in place of `?to` would have no value while a plan is being made.
    fn check_shadowed_fact(&mut self, fact: &NameUse) {
        let (vocabulary, name) = (&self.contents.vocabulary, &fact.name);
        let is_stored = self.fact_uses.of(name, vocabulary).is_written || vocabulary.declaration(name).is_some();
        let is_target = self.contents.minds.as_ref().is_some_and(|minds| *name == minds.terms.to);
        if (is_target || !is_stored) && !self.files.is_incomplete() {
            let otherwise = if is_target { "" } else { "; if there is such a fact as well, declare it" };
            self.error("bare-word", fact, format!("`{name}` is a variable here, but would be read as a fact"))
                .hint(format!("write `?{name}`{otherwise}"));
        }
    }

    fn check_played_rule(&mut self, id: &NameUse) {
        if self.contents.rule_by_id.get(&id.name).is_some() || self.files.is_incomplete() {
            return;
        }
        let ids = self.contents.rules.iter().map(|rule| rule.id.as_str());
        let near = if self.report.wants_hints() { did_you_mean(id.name.as_str(), ids) } else { None };
        self.allowable_error("unknown-rule", id, format!("no rule has the id `{}`", id.name)).hint(near);
    }

    fn check_counted_per_speaker(&mut self, id: &NameUse) {
        let Some(rule) = self.contents.rule_by_id.get(&id.name) else { return };
        let per = &self.contents.rules[*rule].per;
        if !matches!(per, Per::Speaker | Per::Earshot) {
            let message = format!("`{}` has `per: {per}`, so this holds whoever has played it", id.name);
            let hint = "to know who it was, have that rule `remember` a fact, and test that";
            self.warn("played-by-anyone", id, message, Some(hint.to_owned()));
        }
    }

    fn check_answered_event(&mut self, event: &NameUse) {
        if !self.files.is_strict(event.place) {
            return self.check_for_mistyped_event(event);
        }
        if self.events.can_be_raised(&event.name, self.contents) {
            return;
        }
        let hint = self.report.suggest_name(&event.name, self.events.names().map(Name::as_str));
        self.allowable_error("unknown-event", event, format!("nothing raises `{}`", event.name))
            .hint(hint.unwrap_or_else(|| "if the game raises it, list it under `events`".to_owned()));
    }

    /// The game may raise any event, so this reports only a near miss: of an event that happens inside a mind, or of
    /// one of the same kind that rules raise.
    fn check_for_mistyped_event(&mut self, event: &NameUse) {
        let text = event.name.folded();
        let Some((kind, _)) = text.rsplit_once('.') else { return };
        // An unknown emotion after `felt.` was reported when it was read.
        if text.starts_with("felt.")
            || self.events.can_be_raised(&event.name, self.contents)
            || !self.report.wants_warnings()
        {
            return;
        }
        let is_inner = |name: &Name| ["felt.", "met.", "unmet."].iter().any(|kind| name.folded().starts_with(kind));
        let is_sibling = |name: &Name| {
            name.folded().rsplit_once('.').is_some_and(|(own, _)| own == kind)
                && strsim::osa_distance(name.folded(), text) == 1
        };
        let candidates = self.events.names().filter(|name| is_inner(name) || is_sibling(name)).map(Name::as_str);
        if let Some(hint) = did_you_mean(event.name.as_str(), candidates) {
            self.warn("unknown-event", event, format!("nothing raises `{}`", event.name), Some(hint));
        }
    }

    /// Whether nothing reads or declares the fact. In a strict file, that has been reported already.
    fn is_unread(&self, fact: &NameUse) -> bool {
        let (vocabulary, name) = (&self.contents.vocabulary, &fact.name);
        let is_known = self.contents.facts_read.contains_key(name)
            || vocabulary.builtin(name).is_some()
            || vocabulary.declaration(name).is_some()
            || self.contents.scripts.sources().any(|script| script.contains(name.as_str()));
        !is_known && !self.files.is_strict(fact.place) && self.report.wants_warnings()
    }

    fn suggest_fact(&self, name: &Name) -> Option<String> {
        did_you_mean(name.as_str(), self.contents.vocabulary.facts.iter().map(|(known, _)| known.as_str()))
    }

    fn check_sent_event(&mut self, event: &NameUse) {
        let Some(minds) = &self.contents.minds else { return };
        let topic = &event.name;
        let is_answered = self.events.is_expected(topic.kind().as_str())
            || topic.has_kind_in(&minds.reacted_to)
            || topic.has_kind_in(&minds.spoken_about);
        if is_answered || !self.report.wants_warnings() {
            return;
        }
        let pack = || packs::listing(&event.name).map(|pack| format!("to have the pack answer it, add `use: {pack}`"));
        if let Some(hint) = did_you_mean(event.name.as_str(), minds.reacted_to.keys().map(Name::as_str)).or_else(pack) {
            self.warn("unknown-event", event, format!("no rule is `on` `{}`", event.name), Some(hint));
        }
    }

    fn check_actions_and_outcomes(&mut self, deferred: &DeferredChecks) {
        let Some(minds) = &self.contents.minds else { return };
        if self.report.errors() > 0 {
            return;
        }
        let actions: NameMap<()> = (minds.agency.actions.iter())
            .flat_map(|action| action.outcomes.iter().map(|outcome| &outcome.event).chain([&action.event]))
            .flat_map(Name::with_kinds)
            .map(|name| (name.clone(), ()))
            .collect();
        for (word, hint) in unknown_among(deferred.waiting_for(Check::ActionName), &actions) {
            self.warn("unknown-action", word, format!("there is no action called `{}`", word.name), hint);
        }
        let outcomes = minds.agency.actions.iter().flat_map(|action| &action.outcomes);
        let outcomes = outcomes.filter_map(|outcome| Some((outcome.event.outcome()?.clone(), ()))).collect();
        for (word, hint) in unknown_among(deferred.waiting_for(Check::OutcomeName), &outcomes) {
            // The game may report an outcome of its own, so only a near miss is reported.
            if hint.is_some() {
                self.warn("unknown-action", word, format!("there is no outcome called `{}`", word.name), hint);
            }
        }
    }
}

/// The uses whose names are not `known`, each with a hint if it is a near miss.
fn unknown_among<'u>(uses: &'u [NameUse], known: &NameMap<()>) -> impl Iterator<Item = (&'u NameUse, Option<String>)> {
    let unknown = uses.iter().filter(|used| !known.contains_key(&used.name)).take(limits::DIAGNOSTICS);
    unknown.map(|used| (used, did_you_mean(used.name.as_str(), known.keys().map(Name::as_str))))
}
