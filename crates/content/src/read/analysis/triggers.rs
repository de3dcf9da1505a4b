//! Finds the terms that can rule a trigger out for a character, until a fact is written or has had time to fade.

use quipwright_lang::facts::{Custom, Name};
use quipwright_lang::{Among, Builtin, Condition, FactRef, Vocabulary};
use quipwright_program::Contents;
use quipwright_program::mind::{Concern, Guarding, Purpose, Trigger};

use crate::read::dependencies::{Reads, each_leaf};

/// What can change the answer of a test, from the least to the most that can.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ChangesWith {
    Writes,
    /// Writes, and once at most between them as a fact fades.
    Fading,
    Anything,
}

pub fn analyse_triggers(contents: &mut Contents) {
    let Some(minds) = &contents.minds else { return };
    let (mut triggers, mut guarding) = (Vec::new(), Guarding::default());
    for rule in contents.rules.iter().filter(|rule| rule.reaction.is_some() && rule.on.contains(&minds.terms.aftermath))
    {
        let mut trigger = Trigger { rule: rule.number, guards: Vec::new(), reads_what_fades: false };
        for (position, term) in rule.when.iter().enumerate() {
            let mut cause = ChangesWith::Writes;
            each_leaf(&term.condition, &contents.vocabulary, &mut |test| {
                cause = cause.max(changes_with(test, contents))
            });
            // A belief can come or go with no write to what the term reads.
            let mut ranges = rule.variables.iter().flat_map(|variables| &variables.among);
            let ranges_over_beliefs = term.needs > 0 && ranges.any(|among| matches!(among, Among::ArgumentsOf(_)));
            if cause != ChangesWith::Anything && !ranges_over_beliefs {
                trigger.guards.push(position);
                trigger.reads_what_fades |= cause == ChangesWith::Fading;
                add_reads(&mut guarding, &term.condition, contents);
                if term.needs > 0 {
                    guarding.cast = Concern::Everyone;
                }
            }
        }
        triggers.push(trigger);
    }
    if let Some(minds) = &mut contents.minds {
        (minds.triggers, minds.guarding) = (triggers, guarding);
    }
}

fn add_reads(guarding: &mut Guarding, guard: &Condition, contents: &Contents) {
    let mut reads = Reads::new(&contents.vocabulary);
    reads.condition(guard);
    for (fact, is_others) in reads.facts {
        let concern = if is_others { Concern::Everyone } else { Concern::Owner };
        let purpose = contents.purposes.of(&fact);
        if let Purpose::Emotion(_) = purpose {
            guarding.emotions = guarding.emotions.max(Some(concern));
        }
        let ranges_over_cast = contents.vocabulary.derivation(&fact).is_some_and(|formula| formula.any.is_some());
        if (is_others && !fact.is_world_fact()) || ranges_over_cast || matches!(purpose, Purpose::Role(_)) {
            guarding.cast = Concern::Everyone;
        }
        let known = guarding.facts.entry(fact).or_default();
        *known = concern.max(*known);
    }
}

fn changes_with(test: &Condition, contents: &Contents) -> ChangesWith {
    let mut reads = Reads::new(&contents.vocabulary);
    reads.condition(test);
    let unsteady: Vec<_> = reads.facts.keys().filter(|fact| !is_steady(fact, &contents.vocabulary)).collect();
    match (&unsteady[..], test.test()) {
        _ if reads.is_scripted || !reads.played.is_empty() => ChangesWith::Anything,
        ([], _) => ChangesWith::Writes,
        ([only], Some((fact, _))) if **only == fact.name && flips_once(test, fact, contents) => ChangesWith::Fading,
        _ => ChangesWith::Anything,
    }
}

/// Whether it stays as it is between writes, provided that the facts which it is worked out from do.
fn is_steady(fact: &Name, vocabulary: &Vocabulary) -> bool {
    let own = vocabulary.declaration_or_any(Some(fact));
    matches!(vocabulary.builtin(fact), None | Some(Builtin::Who))
        && own.roll.is_none()
        && own.half_life.is_none()
        && own.drain.is_none()
        && !matches!(own.custom, Some(Custom::Computed | Custom::Deadline))
}

/// Whether the fact moves only one way as it fades, and the test is of which side of a number it is on.
fn flips_once(test: &Condition, fact: &FactRef, contents: &Contents) -> bool {
    let own = contents.vocabulary.declaration_or_any(Some(&fact.name));
    let is_emotion = match (contents.purposes.of(&fact.name), &contents.minds) {
        (Purpose::Emotion(emotion), Some(minds)) => minds.emotions[emotion].fade.is_none(),
        _ => false,
    };
    let moves_one_way = own.derivation.is_none() && (is_emotion || own.half_life.is_some() || own.drain.is_some());
    let is_one_sided = match test {
        Condition::Compare(_, comparison, against) => comparison.needs_order() && against.constant().is_some(),
        Condition::Has(_) => true,
        // An emotion never goes below 0.
        Condition::IsTrue(_) => is_emotion,
        _ => false,
    };
    moves_one_way && is_one_sided
}
