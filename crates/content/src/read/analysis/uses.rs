//! Records in the contents how the rules use facts, events and one another.

use quipwright_lang::facts::{Declaration, Name, SetBy, Value, fold};
use quipwright_lang::{Comparison, Condition, keys_in};
use quipwright_program::Contents;
use quipwright_program::mind::Terms;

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
        for event in &rule.on {
            if rule.reaction.is_none() {
                minds.spoken_about.insert(event.clone(), ());
                continue;
            }
            let parts = [&minds.terms.doer, &minds.terms.target, &minds.terms.witness];
            for (holders, part) in minds.reacted_to.entry(event.clone()).or_default().iter_mut().zip(parts) {
                if rule.when.iter().all(|term| allows_part(&term.condition, part, &minds.terms)) {
                    holders.is_everyone |= rule.who.is_empty();
                    holders.named.extend(rule.who.iter().map(|who| (who.clone(), ())));
                }
            }
        }
    }
    let speak = &minds.terms.speak;
    let mut expected =
        contents.rules.iter().filter_map(|rule| rule.reaction.as_ref()).flat_map(|reaction| &reaction.expect);
    minds.hears_speech = minds.reacted_to.contains_key(speak)
        || expected.any(|prospect| prospect.event.kind() == speak)
        || deferred.waiting_for(Check::BareWord).iter().any(|word| word.name == *speak);
    let holds_unset = |flag: &Name| {
        contents.vocabulary.declaration(flag).is_some_and(Declaration::is_computed)
            || contents.vocabulary.default_of(flag).is_some_and(|value| value.is_true())
    };
    minds.has_computed_switches = minds.terms.switches.iter().flatten().any(holds_unset);
    minds.has_computed_attention = holds_unset(&minds.terms.expecting) || holds_unset(&minds.terms.ignores);
}

/// False if the term is about the character's part in the event, as `as` is, and rules this part out.
fn allows_part(term: &Condition, part: &Name, terms: &Terms) -> bool {
    let Some((fact, against)) = term.test() else { return true };
    if !fact.is_plain() || fact.name != terms.part || against.iter().any(|value| value.constant().is_none()) {
        return true;
    }
    let is_named = against.iter().any(|value| value.constant().and_then(Value::as_name) == Some(part));
    match term {
        Condition::OneOf(..) | Condition::Compare(_, Comparison::Equal, _) => is_named,
        Condition::Compare(_, Comparison::NotEqual, _) => !is_named,
        _ => true,
    }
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
