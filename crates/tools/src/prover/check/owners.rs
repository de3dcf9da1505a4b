//! Steps that test a fact which only another speaker ever has. In a step, a bare name is that step's speaker's fact.

use quipwright_lang::facts::{Name, NameMap, SetBy, fold};
use quipwright_lang::{Builtin, Condition, Owner};
use quipwright_program::{Effects, Program, Rule, Say};

use crate::rules::{has_one_speaker, lines_of};

/// Who can have each fact that a rule sets or a character starts with.
pub(super) struct Owners<'b> {
    program: &'b Program,
    holders: NameMap<Holders>,
}

/// Who can have one fact.
enum Holders {
    Anyone,
    /// These characters, and those of these kinds.
    Only(Vec<Name>),
}

impl<'b> Owners<'b> {
    pub(super) fn of(program: &'b Program) -> Self {
        let mut owners = Self { program, holders: NameMap::default() };
        for (name, character) in program.vocabulary.characters.iter().zip(&program.characters) {
            for (fact, _) in &character.facts {
                owners.add(&fact.name, std::slice::from_ref(name));
            }
        }
        for rule in program.rules.iter() {
            // A jump keeps the speaker that it had.
            let who = if rule.is_jumped_to { &[][..] } else { &rule.who };
            for effects in [&rule.effects].into_iter().chain(rule.on_leaving.as_deref()) {
                owners.add_effects(effects, who);
            }
            for line in lines_of(rule, program) {
                owners.add_effects(&line.options().effects, if has_one_speaker(rule) { who } else { &[] });
            }
        }
        owners
    }

    /// Records that these characters or kinds can have a fact. An empty `who` means anyone.
    fn add(&mut self, fact: &Name, who: &[Name]) {
        match self.holders.entry(fact.clone()).or_insert(Holders::Only(Vec::new())) {
            Holders::Only(known) if !who.is_empty() => {
                let new: Vec<_> = who.iter().filter(|name| !known.contains(name)).cloned().collect();
                known.extend(new);
            }
            entry => *entry = Holders::Anyone,
        }
    }

    fn add_effects(&mut self, effects: &Effects, speakers: &[Name]) {
        for effect in effects.remember.iter() {
            let who = match &effect.fact.owner {
                Owner::Speaker => speakers,
                Owner::Character(name) => std::slice::from_ref(name),
                Owner::World | Owner::NamedBy(_) => &[],
            };
            self.add(&effect.fact.name, who);
        }
        for (fact, _) in effects.then.iter().flat_map(|then| &then.facts) {
            self.add(&fact.name, &[]);
        }
    }

    /// A fact in a step's condition that its speaker never has, and someone else in the rule who does have it.
    pub(super) fn find_wrong_owner(&self, when: &Condition, step: &Say, rule: &Rule) -> Option<(Name, Name)> {
        let mut tested = Vec::new();
        when.each_fact(&mut |fact| {
            if matches!(fact.owner, Owner::Speaker) {
                tested.push(fact.name.clone());
            }
        });
        tested.into_iter().find_map(|fact| Some((fact.clone(), self.other_owner(&fact, step, rule)?)))
    }

    fn other_owner(&self, fact: &Name, step: &Say, rule: &Rule) -> Option<Name> {
        let (Holders::Only(owners), program) = (self.holders.get(fact)?, self.program) else { return None };
        let declaration = program.vocabulary.declaration_or_any(Some(fact));
        let has_other_sources = declaration.set_by == SetBy::Game
            || declaration.is_computed()
            || declaration.is_mutual
            || (declaration.set_by == SetBy::Anyone && program.vocabulary.declaration(fact).is_some())
            || program.scripts.sources().any(|script| fold(script).contains(fact.folded()));
        let kind_of = |who: &Name| program.characters[program.vocabulary.character_index(who)?].kind.as_ref();
        let has_it = |who: &Name| owners.contains(who) || kind_of(who).is_some_and(|kind| owners.contains(kind));
        let lacks_it = match &*step.who {
            Owner::Character(speaker) => !has_it(speaker),
            // Whoever prompted the rule is not the one who was asked.
            Owner::NamedBy(from) if program.vocabulary.builtin(&from.name) == Some(Builtin::From) => {
                rule.who.len() == 1 && owners[..] == rule.who[..]
            }
            _ => false,
        };
        let speakers = rule.says().map(|step| &*step.who);
        let named = speakers.filter_map(|who| if let Owner::Character(name) = who { Some(name) } else { None });
        let mut others = named.chain(&rule.who).filter(|who| program.vocabulary.character_index(who).is_some());
        if lacks_it && !has_other_sources { others.find(|who| has_it(who)).cloned() } else { None }
    }
}
