//! Finds the facts that a condition or a value depends on.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameMap, fold};
use quipwright_lang::{Condition, Expr, FactRef, Formula, Owner, Scripts, Vocabulary};
use quipwright_program::Term;

/// Collects the facts that conditions and values read, looking inside formulas and named conditions too.
pub struct Reads<'a> {
    vocabulary: &'a Vocabulary,
    /// For each fact, whether it is ever read of someone other than the speaker, or of the world.
    pub facts: NameMap<bool>,
    /// A script on the way may read anything.
    pub(crate) is_scripted: bool,
    pub(crate) asks_what_played: bool,
}

impl<'a> Reads<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, facts: NameMap::default(), is_scripted: false, asks_what_played: false }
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
        self.conditions(terms.iter().map(|term| &term.condition));
    }

    fn condition_of(&mut self, condition: &Condition, is_others: bool) {
        self.asks_what_played |= matches!(condition, Condition::Played(..));
        match condition {
            Condition::Named(_, index) => self.condition_of(&self.vocabulary.conditions[*index].condition, is_others),
            Condition::Script(_) => self.is_scripted = true,
            _ if condition.parts().is_empty() => condition.each_fact(&mut |fact| self.fact(fact, is_others)),
            _ => {
                for part in condition.parts() {
                    self.condition_of(part, is_others);
                }
            }
        }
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
        if let Some(belief) = &declaration.believed {
            self.named(belief, false);
        }
        let Some(derivation) = self.vocabulary.derivation(name) else {
            return;
        };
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
