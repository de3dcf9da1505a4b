//! Finds the terms that can rule a trigger out for a character until one of its facts is written.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Condition, FactKind, FactRef, Owner, Vocabulary};
use quipwright_program::Contents;
use quipwright_program::mind::Trigger;

use crate::read::dependencies::each_leaf;

pub fn analyse_triggers(contents: &mut Contents) {
    let Some(minds) = &mut contents.minds else { return };
    for rule in contents.rules.iter().filter(|rule| rule.reaction.is_some()) {
        if !rule.on.contains(&minds.terms.aftermath) {
            continue;
        }
        let mut guards = Vec::new();
        for (position, term) in rule.when.iter().enumerate() {
            if let Some(facts) = stored_facts_read(&term.condition, &contents.vocabulary) {
                guards.push(position);
                minds.guarding_facts.extend(facts.into_iter().map(|fact| (fact, ())));
            }
        }
        minds.triggers.push(Trigger { rule: rule.number, guards });
    }
}

/// The facts that a condition reads, if nothing but a write to one of them can change its answer.
fn stored_facts_read(condition: &Condition, vocabulary: &Vocabulary) -> Option<Vec<Name>> {
    let (mut facts, mut are_all_stored) = (Vec::new(), true);
    each_leaf(condition, vocabulary, &mut |leaf| {
        are_all_stored &= !matches!(leaf, Condition::Played(..) | Condition::Script(_));
        leaf.each_fact(&mut |fact| {
            are_all_stored &= is_stored_at_hand(fact, vocabulary);
            facts.push(fact.name.clone());
        });
    });
    are_all_stored.then_some(facts)
}

/// Whether it is one plainly stored fact of the speaker or of the world. A number is no fixed argument, since it
/// comes to mean a character when one of that name arrives.
fn is_stored_at_hand(fact: &FactRef, vocabulary: &Vocabulary) -> bool {
    matches!(fact.owner, Owner::Speaker | Owner::World)
        && matches!(vocabulary.kind_of(&fact.name), FactKind::Stored(_) | FactKind::Undeclared)
        && fact.args.iter().all(|arg| matches!(arg.constant(), Some(Value::Text(_))))
}
