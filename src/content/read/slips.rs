//! Warnings for rules about minds that load, but would do nothing.

use super::{Deferred, Reader};
use crate::content::source::Place;
use crate::facts::{Name, did_you_mean};
use crate::mind::Topic;

impl Reader {
    fn warn(&mut self, code: &'static str, at: &Deferred, message: String, hint: Option<String>) {
        if !self.is_in_pack(at.place) && !self.is_incomplete {
            self.report.rule = at.rule;
            self.report.warning(code, at.place, message).hint(hint);
        }
    }

    /// The game may raise any event, so only a near miss of an inner one is reported.
    pub(super) fn check_inner_slip(&mut self, event: &Deferred) {
        if !event.name.as_str().contains('.') || self.is_raised(&event.name) || !self.report.wants_warnings() {
            return;
        }
        let inner = self
            .raised
            .keys()
            .map(Name::as_str)
            .filter(|name| ["felt.", "met.", "unmet."].iter().any(|kind| name.starts_with(kind)));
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
        let of_minds = known.filter(|known| self.declared.get(known).is_none_or(|(_, place)| self.is_in_pack(*place)));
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

    pub(super) fn check_mind_slips(&mut self) {
        for fact in std::mem::take(&mut self.appraised) {
            let (vocabulary, name) = (&self.contents.vocabulary, &fact.name);
            let is_in_script = || self.contents.scripts.sources().any(|script| script.contains(name.as_str()));
            if !self.contents.facts_read.contains_key(name)
                && vocabulary.builtin(name).is_none()
                && vocabulary.declaration(name).is_none()
                && !self.is_strict(fact.place)
                && !is_in_script()
            {
                let hint = did_you_mean(name.as_str(), vocabulary.facts.iter().map(|(known, _)| known.as_str()));
                self.warn(
                    "unknown-fact",
                    &fact,
                    format!("no rule reads `{name}`, so appraising it does nothing"),
                    hint,
                );
            }
        }
        for event in std::mem::take(&mut self.sent) {
            let Some(minds) = self.contents.minds.as_ref().filter(|_| self.report.wants_warnings()) else { return };
            let topic = Topic::new(event.name.clone(), &self.contents.vocabulary.names);
            let is_expected = self.raised.contains_key(&Name::from(format!("met.{}", topic.kind).as_str()));
            let is_known = is_expected || topic.is_in(&minds.reacted_to) || topic.is_in(&minds.spoken_about);
            if let Some(hint) =
                did_you_mean(event.name.as_str(), minds.reacted_to.keys().map(Name::as_str)).filter(|_| !is_known)
            {
                self.warn("unknown-event", &event, format!("no rule is `on` `{}`", event.name), Some(hint));
            }
        }
    }
}
