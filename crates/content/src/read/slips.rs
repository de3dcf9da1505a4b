//! Warnings for rules about minds that load, but would do nothing.

use quipwright_lang::facts::{Name, NameMap, Purpose, Recall, Value, did_you_mean};
use quipwright_lang::{Expr, FactRef};
use quipwright_program::mind::Topic;

use super::{Deferred, Reader};
use crate::packs;
use crate::source::Place;

impl Reader {
    fn warn(&mut self, code: &'static str, at: &Deferred, message: String, hint: Option<String>) {
        if !self.is_in_pack(at.place) && !self.is_incomplete {
            self.report.rule = at.rule;
            self.report.warning(code, at.place, message).hint(hint);
        }
    }

    /// The game may raise any event, so only a near miss of an inner one, or of one of its kind that rules raise, is reported.
    pub(super) fn check_inner_slip(&mut self, event: &Deferred) {
        if !event.name.as_str().contains('.') || self.is_raised(&event.name) || !self.report.wants_warnings() {
            return;
        }
        let stem = event.name.folded().rsplit_once('.').map(|(stem, _)| stem);
        let is_inner = |name: &Name| ["felt.", "met.", "unmet."].iter().any(|kind| name.folded().starts_with(kind));
        let is_sibling = |name: &Name| {
            name.folded().rsplit_once('.').map(|(stem, _)| stem) == stem
                && strsim::osa_distance(name.folded(), event.name.folded()) == 1
        };
        let inner = self.raised.keys().filter(|name| is_inner(name) || is_sibling(name)).map(Name::as_str);
        if let Some(hint) =
            did_you_mean(event.name.as_str(), inner).filter(|_| !event.name.folded().starts_with("felt."))
        {
            self.warn("unknown-event", event, format!("nothing raises `{}`", event.name), Some(hint));
        }
    }

    /// A name with a dot that is nearly one of a mind's, such as `off.norm`.
    pub(super) fn check_fact_slip(&mut self, name: &Name, place: Place) {
        if self.contents.minds.is_none()
            || !name.as_str().contains('.')
            || name.is_world_fact() && !name.folded().starts_with("world.off")
            || !self.report.wants_warnings()
        {
            return;
        }
        let stem = |name: &Name| name.folded().split('.').next().map(str::to_owned);
        let known =
            self.contents.vocabulary.facts.iter().map(|(known, _)| known).filter(|known| stem(known) == stem(name));
        let of_minds = known.filter(|known| self.declared.get(*known).is_none_or(|(_, place)| self.is_in_pack(*place)));
        let of_minds = of_minds.filter(|known| {
            strsim::osa_distance(known.folded(), name.folded()) <= 2
                && known.folded().len() > name.folded().rfind('.').unwrap_or(0) + 2
        });
        if let Some(hint) = did_you_mean(name.as_str(), of_minds.map(Name::as_str)) {
            self.warn(
                "unknown-fact",
                &self.deferred(name, place),
                format!("`{name}` is not a declared fact"),
                Some(hint),
            );
        }
    }

    /// Any hint, if nothing knows of the fact.
    fn unread(&self, fact: &Deferred) -> Option<Option<String>> {
        let (vocabulary, name) = (&self.contents.vocabulary, &fact.name);
        let is_known = self.contents.facts_read.contains_key(name)
            || vocabulary.builtin(name).is_some()
            || vocabulary.declaration(name).is_some()
            || self.contents.scripts.sources().any(|script| script.contains(name.as_str()));
        (!is_known && !self.is_strict(fact.place) && self.report.wants_warnings())
            .then(|| did_you_mean(name.as_str(), vocabulary.facts.iter().map(|(known, _)| known.as_str())))
    }

    pub(super) fn note_call(&mut self, fact: &FactRef, place: Place) {
        let Some(minds) = &self.contents.minds else { return };
        let purpose = self.contents.vocabulary.declaration(&fact.name).map(|fact| fact.purpose);
        if let (Some(Purpose::Memory(Recall::Count)), Some(Expr::Constant(Value::Text(event)))) =
            (purpose, fact.args.first())
            && self.contents.vocabulary.character_index(event).is_none()
        {
            self.sent.push(self.deferred(event, place));
        } else if matches!(purpose, Some(Purpose::History(_)))
            || (fact.name == minds.terms.threat && self.has_quality())
        {
            for (list, at) in [0, 3].into_iter().enumerate() {
                let word = fact
                    .args
                    .get(at)
                    .and_then(|arg| arg.constant()?.as_name())
                    .filter(|word| **word != minds.terms.anyone);
                let word = word.map(|word| self.deferred(word, place));
                self.named_actions[list].extend(word);
            }
        }
    }

    /// The game may raise an action with an outcome of its own, so an outcome has to be a near miss.
    pub(super) fn check_named_actions(&mut self) {
        let Some(minds) = self.contents.minds.as_ref().filter(|_| self.report.errors() == 0) else { return };
        let actions = || minds.agency.actions.iter();
        let known: [NameMap<()>; 2] = [
            actions()
                .flat_map(|action| action.outcomes.iter().map(|outcome| &outcome.event).chain([&action.event]))
                .flat_map(Topic::names)
                .map(|name| (name.clone(), ()))
                .collect(),
            actions()
                .flat_map(|action| &action.outcomes)
                .filter_map(|outcome| outcome.event.name.as_str().rsplit('.').next())
                .map(|name| (name.into(), ()))
                .collect(),
        ];
        for ((words, known), what) in
            std::mem::take(&mut self.named_actions).into_iter().zip(known).zip(["action", "outcome"])
        {
            for word in
                words.iter().filter(|word| !known.contains_key(&word.name)).take(quipwright_lang::limits::DIAGNOSTICS)
            {
                let hint = did_you_mean(word.name.as_str(), known.keys().map(Name::as_str));
                if hint.is_some() || what == "action" {
                    self.warn("unknown-action", word, format!("there is no {what} called `{}`", word.name), hint);
                }
            }
        }
    }

    pub(super) fn check_mind_slips(&mut self) {
        for fact in std::mem::take(&mut self.appraised) {
            if let Some(hint) = self.unread(&fact) {
                self.warn(
                    "unknown-fact",
                    &fact,
                    format!("no rule reads `{}`, so appraising it does nothing", fact.name),
                    hint,
                );
            }
        }
        // A memory keeps such a fact even if no rule reads it, so only a near miss is reported.
        for fact in std::mem::take(&mut self.meant) {
            if let Some(hint @ Some(_)) = self.unread(&fact) {
                self.warn("unknown-fact", &fact, format!("no rule reads `{}`", fact.name), hint);
            }
        }
        for event in std::mem::take(&mut self.sent) {
            let Some(minds) = self.contents.minds.as_ref().filter(|_| self.report.wants_warnings()) else { return };
            let topic = Topic::new(event.name.clone(), &self.contents.vocabulary.names);
            let is_expected = self.raised.contains_key(&Name::from(format!("met.{}", topic.kind).as_str()));
            let is_known = is_expected || topic.is_in(&minds.reacted_to) || topic.is_in(&minds.spoken_about);
            let pack =
                || packs::listing(&event.name).map(|pack| format!("to have the pack answer it, add `use: {pack}`"));
            if let Some(hint) = did_you_mean(event.name.as_str(), minds.reacted_to.keys().map(Name::as_str))
                .or_else(pack)
                .filter(|_| !is_known)
            {
                self.warn("unknown-event", &event, format!("no rule is `on` `{}`", event.name), Some(hint));
            }
        }
    }
}
