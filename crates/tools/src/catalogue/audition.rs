//! Asks the prover whether one character could ever play a rule or say a line.

use std::collections::HashMap;

use quipwright_content::Reads;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::solve::{Claim, solve};
use quipwright_lang::{Builtin, Condition};
use quipwright_program::{Program, Rule, RuleId};

use super::fixed::FixedFacts;
use super::people::People;
use crate::prover::reach::ground::{Scope, Start};
use crate::prover::reach::{Prover, Reach};

/// Narrows sets of speakers. Whoever it cannot rule out stays in.
pub(super) struct Audition<'a> {
    program: &'a Program,
    prover: Prover<'a>,
    fixed: FixedFacts<'a>,
    /// By rule, the facts that its `when` reads.
    reads: Vec<NameMap<()>>,
}

fn facts_read_by<'c>(conditions: impl IntoIterator<Item = &'c Condition>, program: &Program) -> NameMap<()> {
    let mut reads = Reads::new(&program.vocabulary);
    for condition in conditions {
        reads.condition(condition);
    }
    reads.facts.into_keys().map(|fact| (fact, ())).collect()
}

/// Those of the declared characters that `passes`, and all who are not declared. If that is nobody, the rule is for the
/// game to force, or has a fault for `check` to report, and all stay in.
fn narrow(program: &Program, speakers: &People, mut passes: impl FnMut(&Name) -> bool) -> People {
    let kept = speakers.filtered(|name| {
        let name = Name::from(name);
        program.vocabulary.character_index(&name).is_none() || passes(&name)
    });
    if kept.is_empty() { speakers.clone() } else { kept }
}

impl<'a> Audition<'a> {
    pub(super) fn new(start: &'a Start) -> Self {
        let program = start.program();
        let reads = |rule: &Rule| facts_read_by(rule.when.iter().map(|term| term.condition.source()), program);
        Self {
            program,
            prover: Prover::new(start),
            fixed: FixedFacts::of(program),
            reads: program.rules.iter().map(reads).collect(),
        }
    }

    fn who(&self) -> &'a Name {
        self.program.vocabulary.builtin_name(Builtin::Who)
    }

    /// Whether the fact tells one speaker from another for good.
    fn is_personal(&self, fact: &Name) -> bool {
        fact == self.who() || self.fixed.includes(fact)
    }

    /// What a proof about these facts can know of a character. Those who are alike in it need only one proof between them.
    fn profile(&self, name: &Name, facts: &NameMap<()>) -> Vec<String> {
        let of = |fact: &Name| match self.fixed.value(name.as_str(), fact) {
            _ if fact == self.who() => name.to_string(),
            value => value.map(ToString::to_string).unwrap_or_default(),
        };
        facts.keys().map(of).collect()
    }

    /// Leaves out those for whom the rule never matches, and those who always have a better rule of their own.
    pub(super) fn winners(&mut self, rule: &'a Rule, speakers: &People) -> People {
        if speakers.only().is_some() || !rule.is_dialogue() {
            return speakers.clone();
        }
        let (program, own) = (self.program, &self.reads[rule.number.index()]);
        // One that needs some other fact does not always match when this one does.
        let could_shadow = |rival: &&Rule| {
            let mut facts = self.reads[rival.number.index()].keys();
            let is_for_some =
                (!rival.who.is_empty() && rival.who != rule.who) || facts.clone().any(|fact| self.is_personal(fact));
            is_for_some
                && rival.number != rule.number
                && facts.all(|fact| own.contains_key(fact) || self.is_personal(fact))
        };
        let rivals: Vec<_> = self.prover.answering(&rule.on).filter(could_shadow).collect();
        let read = rivals.iter().chain([&rule]).flat_map(|rule| self.reads[rule.number.index()].keys());
        let personal: NameMap<()> = read.filter(|fact| self.is_personal(fact)).map(|fact| (fact.clone(), ())).collect();
        if personal.is_empty() && rivals.is_empty() {
            return speakers.clone();
        }
        let mut verdicts = HashMap::<(Vec<RuleId>, Vec<String>), bool>::new();
        narrow(program, speakers, |name| {
            let kind = program.vocabulary.character_index(name).and_then(|at| program.characters[at].kind.as_ref());
            let theirs =
                rivals.iter().filter(|rival| rival.is_for(Some(name), kind)).map(|rival| rival.number).collect();
            *verdicts.entry((theirs, self.profile(name, &personal))).or_insert_with(|| {
                let reach = self.prover.reach_while(rule, &self.fixed.conditions(name));
                match reach {
                    Reach::Contradiction(_) => false,
                    // The verdict stands for others too, so it has to rest on rivals that they share.
                    Reach::Shadowed(by) => !by.iter().all(|own| rivals.iter().any(|rival| rival.number == own.number)),
                    _ => true,
                }
            })
        })
    }

    /// Leaves out those who, when they are the one asked, never meet all of the conditions.
    pub(super) fn meeting(&mut self, conditions: &[Condition], speakers: &People) -> People {
        let mut personal = facts_read_by(conditions, self.program);
        personal.retain(|fact, ()| self.is_personal(fact));
        if personal.is_empty() || speakers.only().is_some() {
            return speakers.clone();
        }
        let (ground, mut verdicts) = (self.prover.ground(None, Scope::Any), HashMap::new());
        narrow(self.program, speakers, |name| {
            *verdicts.entry(self.profile(name, &personal)).or_insert_with(|| {
                // Other facts can change between one condition and the next, so each is tried by itself.
                conditions.iter().all(|condition| {
                    let claims: Vec<Claim<'_>> =
                        self.fixed.conditions(name).into_iter().chain([condition.clone()]).map(Claim::from).collect();
                    !self.prover.budget.spend(|left| solve(&Vec::from_iter(&claims), &ground, left)).is_impossible()
                })
            })
        })
    }
}
