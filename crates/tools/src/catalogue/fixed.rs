//! The facts that a declared character starts with and keeps for the whole game.

use quipwright_lang::facts::{Name, NameMap, SetBy, Value, fold};
use quipwright_lang::{Builtin, Comparison, Condition, Expr, FactRef};
use quipwright_program::Program;

use super::people::PLAYER;
use crate::rules::effects_of;

/// The one fact that the tools know by name. Translators are offered it, and a character is taken to keep it.
pub(crate) const GENDER: &str = "gender";

pub(crate) fn is_player(name: &Name, program: &Program) -> bool {
    let kind = program.vocabulary.character_index(name).and_then(|at| program.characters[at].kind.as_ref());
    [Some(name), kind].into_iter().flatten().any(|own| own.folded() == PLAYER)
}

/// Knows which starting facts nothing changes. A wrong guess would leave a line unrecorded, so any doubt counts as a change.
pub(crate) struct FixedFacts<'a> {
    program: &'a Program,
    /// Those that some character starts with, and that no rule or script gives a value.
    unwritten: NameMap<()>,
}

impl<'a> FixedFacts<'a> {
    pub(crate) fn of(program: &'a Program) -> Self {
        let starting = program.characters.iter().flat_map(|character| &character.facts);
        let mut unwritten: NameMap<()> = starting.map(|(fact, _)| (fact.name.clone(), ())).collect();
        for effects in program.rules.iter().flat_map(|rule| effects_of(rule, program)) {
            let passed = effects.then.iter().flat_map(|then| &then.facts).map(|(fact, _)| &fact.name);
            for fact in effects.remember.iter().map(|effect| &effect.fact.name).chain(passed) {
                unwritten.remove(fact);
            }
        }
        for script in program.scripts.sources().map(fold) {
            unwritten.retain(|fact, ()| !script.contains(fact.folded()));
        }
        unwritten.retain(|fact, ()| {
            let declaration = program.vocabulary.declaration(fact);
            fact.folded() == GENDER || declaration.is_some_and(|own| own.set_by == SetBy::Rules && !own.is_computed())
        });
        Self { program, unwritten }
    }

    /// Whether it is fixed for anyone.
    pub(super) fn includes(&self, fact: &Name) -> bool {
        self.unwritten.contains_key(fact)
    }

    fn of_character(&self, who: &Name) -> impl Iterator<Item = &'a (FactRef, Value)> {
        let program = self.program;
        let facts = program.vocabulary.character_index(who).into_iter().flat_map(|at| &program.characters[at].facts);
        // Many games let the player choose a gender.
        let is_chosen = move |fact: &Name| {
            is_player(who, program) && program.vocabulary.declaration(fact).is_none_or(|own| own.set_by != SetBy::Rules)
        };
        facts.filter(move |(fact, _)| fact.is_plain() && self.includes(&fact.name) && !is_chosen(&fact.name))
    }

    pub(crate) fn value(&self, who: &str, fact: &Name) -> Option<&'a Value> {
        self.of_character(&who.into()).find(|(own, _)| own.name == *fact).map(|(_, value)| value)
    }

    /// What holds whenever this character is the one asked.
    pub(super) fn conditions(&self, who: &Name) -> Vec<Condition> {
        let name =
            (FactRef::plain(self.program.vocabulary.builtin_name(Builtin::Who).clone()), Value::Text(who.clone()));
        let facts = self.of_character(who).cloned().chain([name]);
        facts.map(|(fact, value)| Condition::Compare(fact, Comparison::Equal, Expr::Constant(value))).collect()
    }
}
