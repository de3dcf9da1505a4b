//! Records in the contents how the rules use facts, events and one another.

use quipwright_lang::facts::{Name, SetBy, fold};
use quipwright_lang::keys_in;
use quipwright_program::Contents;

use crate::read::state::{Check, DeferredChecks, FactUses};

pub fn record_uses(contents: &mut Contents, fact_uses: &FactUses, deferred: &DeferredChecks) {
    record_events_heard(contents, deferred);
    record_written_rolls(contents, fact_uses);
    contents.facts_read.extend(fact_uses.all_read(&contents.vocabulary).map(|name| (name.clone(), ())));
    for id in deferred.waiting_for(Check::PlayedRule) {
        if let Some(&rule) = contents.rule_by_id.get(&id.name) {
            contents.rules[rule].is_watched = true;
        }
    }
}

/// Records the events that rules listen for, so that minds spend no time on any other.
fn record_events_heard(contents: &mut Contents, deferred: &DeferredChecks) {
    let Some(minds) = &mut contents.minds else { return };
    for rule in contents.rules.iter().filter(|rule| !rule.is_task() && rule.influence().is_none()) {
        let events = if rule.reaction.is_some() { &mut minds.reacted_to } else { &mut minds.spoken_about };
        events.extend(rule.on.iter().map(|event| (event.clone(), ())));
    }
    let speak = &minds.terms.speak;
    let mut expected =
        contents.rules.iter().filter_map(|rule| rule.reaction.as_ref()).flat_map(|reaction| &reaction.expect);
    minds.hears_speech = minds.reacted_to.contains_key(speak)
        || expected.any(|prospect| prospect.event.kind() == speak)
        || deferred.waiting_for(Check::BareWord).iter().any(|word| word.name == *speak);
    minds.has_computed_switches = minds.terms.switches.iter().flatten().any(|switch| {
        !contents.vocabulary.can_be_indexed(switch)
            || contents.vocabulary.default_of(switch).is_some_and(|value| value.is_true())
    });
}

/// A follow-up or a script can give a fact with a `roll` any value, so such a fact counts as one that the game sets.
fn record_written_rolls(contents: &mut Contents, fact_uses: &FactUses) {
    let Contents { vocabulary, scripts, .. } = contents;
    let is_written = |name: &Name| {
        let may_write = |script: &str| {
            keys_in(script)
                .any(|key| key.is_written && key.literal.is_none_or(|span| fold(&script[span]).contains(name.folded())))
        };
        fact_uses.of(name, vocabulary).is_written || scripts.sources().any(may_write)
    };
    let written = vocabulary.facts.iter().filter(|(name, fact)| fact.roll.is_some() && is_written(name));
    for name in written.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
        vocabulary.declaration_mut(&name).set_by = SetBy::Game;
    }
}
