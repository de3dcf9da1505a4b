//! Finds the facts that a condition or a value depends on.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameMap, fold};
use quipwright_lang::{Condition, Expr, FactRef, Formula, Owner, Scripts, Vocabulary};
use quipwright_program::Term;

use super::engine_facts::belief_about;

/// Visits each part of a condition that has no parts of its own, looking inside named conditions.
pub(super) fn each_leaf(condition: &Condition, vocabulary: &Vocabulary, visit: &mut dyn FnMut(&Condition)) {
    if let Condition::Named(_, index) = condition {
        each_leaf(&vocabulary.conditions[*index].condition, vocabulary, visit);
    } else if condition.parts().is_empty() {
        visit(condition);
    }
    for part in condition.parts() {
        each_leaf(part, vocabulary, visit);
    }
}

/// Whether testing the condition may call a function of the game's.
pub(super) fn asks_the_game(condition: &Condition, vocabulary: &Vocabulary) -> bool {
    if vocabulary.functions.is_empty() {
        return false;
    }
    let mut reads = Reads::new(vocabulary);
    reads.condition(condition);
    vocabulary.functions.iter().any(|fact| reads.facts.contains_key(fact))
}

/// Collects the facts that conditions and values read, looking inside formulas and named conditions too.
pub struct Reads<'a> {
    vocabulary: &'a Vocabulary,
    /// For each fact, whether it is ever read of someone other than the speaker, or of the world.
    pub facts: NameMap<bool>,
    /// A script on the way may read anything.
    pub(crate) is_scripted: bool,
    /// The ids of the rules that `played` asks about.
    pub(crate) played: NameMap<()>,
}

impl<'a> Reads<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, facts: NameMap::default(), is_scripted: false, played: NameMap::default() }
    }

    /// The fact itself, and all that it is worked out from.
    pub(crate) fn of_fact(name: &Name, vocabulary: &'a Vocabulary) -> Self {
        let mut reads = Self::new(vocabulary);
        reads.named(name, false);
        reads
    }

    /// A script is taken to read any fact that some script names.
    pub(crate) fn may_read(&self, name: &Name, scripts: &Scripts) -> bool {
        self.facts.contains_key(name)
            || (self.is_scripted && scripts.sources().any(|script| fold(script).contains(name.folded())))
    }

    pub fn condition(&mut self, condition: &Condition) {
        self.condition_of(condition, false);
    }

    pub(crate) fn conditions<'c>(&mut self, conditions: impl IntoIterator<Item = &'c Compiled<Condition>>) {
        for condition in conditions {
            self.condition(condition);
        }
    }

    pub(crate) fn terms(&mut self, terms: &[Term]) {
        self.conditions(terms.iter().map(|term| &*term.condition));
    }

    fn condition_of(&mut self, condition: &Condition, is_others: bool) {
        each_leaf(condition, self.vocabulary, &mut |leaf| {
            if let Condition::Played(_, rule) = leaf {
                self.played.insert(rule.clone(), ());
            }
            self.is_scripted |= matches!(leaf, Condition::Script(_));
            leaf.each_fact(&mut |fact| self.fact(fact, is_others));
        });
    }

    pub(crate) fn value(&mut self, value: &Expr) {
        value.each_fact(&mut |fact| self.fact(fact, false));
    }

    fn fact(&mut self, fact: &FactRef, is_others: bool) {
        self.named(&fact.name, is_others || !matches!(fact.owner, Owner::Speaker));
    }

    pub(crate) fn named(&mut self, name: &Name, is_others: bool) {
        if name.is_variable() || self.facts.get(name).is_some_and(|was_others| *was_others || !is_others) {
            return;
        }
        self.facts.insert(name.clone(), is_others);
        let Some(declaration) = self.vocabulary.declaration(name) else { return };
        if let Some(drain) = &declaration.drain {
            self.named(drain, is_others);
        }
        if let Some(belief) = belief_about(name, self.vocabulary) {
            self.named(&belief, false);
        }
        // What is known of a belief changes when this does.
        if name.folded().starts_with("belief.") {
            self.named(&self.vocabulary.names.resolve("belief.since"), is_others);
        }
        let Some(derivation) = self.vocabulary.derivation(name) else { return };
        for (when, formula) in derivation.cases.iter() {
            self.condition_of(when, is_others);
            match formula {
                Formula::Value(value) => value.each_fact(&mut |fact| self.fact(fact, is_others)),
                Formula::Script(_) => self.is_scripted = true,
            }
        }
        for shift in &derivation.shifts {
            self.condition_of(&shift.during, is_others);
            if let Some(value) = shift.effect.change.value() {
                value.each_fact(&mut |fact| self.fact(fact, is_others));
            }
        }
    }
}
