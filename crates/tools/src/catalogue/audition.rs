//! Asks the prover whether one character could ever play a rule or say a line.

use quipwright_content::Reads;
use quipwright_lang::facts::Name;
use quipwright_lang::solve::{Claim, solve};
use quipwright_lang::{Builtin, Condition};
use quipwright_program::{Program, Rule};

use super::fixed::FixedFacts;
use super::people::People;
use crate::prover::reach::ground::{Scope, Start};
use crate::prover::reach::{Prover, Reach};
use crate::rules::conditions_of;

/// Narrows sets of speakers. Whoever it cannot rule out stays in.
pub(super) struct Audition<'a> {
    program: &'a Program,
    prover: Prover<'a>,
    fixed: FixedFacts<'a>,
}

impl<'a> Audition<'a> {
    pub(super) fn new(start: &'a Start) -> Self {
        Self { program: start.program(), prover: Prover::new(start), fixed: FixedFacts::of(start.program()) }
    }

    /// Whether any of the conditions tells one speaker from another for good.
    fn tells_speakers_apart<'c>(&self, conditions: impl Iterator<Item = &'c Condition>) -> bool {
        let mut reads = Reads::new(&self.program.vocabulary);
        for condition in conditions {
            reads.condition(condition);
        }
        let is_who = |fact: &Name| self.program.vocabulary.builtin(fact) == Some(Builtin::Who);
        reads.facts.keys().any(|fact| is_who(fact) || self.fixed.includes(fact))
    }

    /// Those of the declared characters that `passes`, and all who are not declared. If that is nobody, the rule is for the
    /// game to force, or has a fault for `check` to report, and all stay in.
    fn narrow(program: &Program, speakers: &People, mut passes: impl FnMut(&Name) -> bool) -> People {
        if speakers.only().is_some() {
            return speakers.clone();
        }
        let kept = speakers.filtered(|name| {
            let name = Name::from(name);
            program.vocabulary.character_index(&name).is_none() || passes(&name)
        });
        if kept.is_empty() { speakers.clone() } else { kept }
    }

    /// Leaves out those for whom the rule never matches, and those who always have a better rule of their own.
    pub(super) fn winners(&mut self, rule: &'a Rule, speakers: &People) -> People {
        if speakers.only().is_some() || !rule.is_dialogue() {
            return speakers.clone();
        }
        let (program, is_choosy) = (self.program, self.tells_speakers_apart(conditions_of(rule, self.program)));
        let rivals = self.prover.answering(&rule.on).filter(|rival| !rival.who.is_empty() && rival.who != rule.who);
        let rivals: Vec<_> =
            rivals.filter(|rival| rival.when.len() <= rule.when.len() || rival.priority > rule.priority).collect();
        if !is_choosy && rivals.is_empty() {
            return speakers.clone();
        }
        Self::narrow(program, speakers, |name| {
            let kind = program.vocabulary.character_index(name).and_then(|at| program.characters[at].kind.as_ref());
            let is_in_doubt = is_choosy || rivals.iter().any(|rival| rival.is_for(Some(name), kind));
            !is_in_doubt
                || !matches!(
                    self.prover.reach_while(rule, &self.fixed.conditions(name)),
                    Reach::Contradiction(_) | Reach::Shadowed(_)
                )
        })
    }

    /// Leaves out those who, when they are the one asked, never meet all of the conditions.
    pub(super) fn meeting(&mut self, conditions: &[Condition], speakers: &People) -> People {
        if !self.tells_speakers_apart(conditions.iter()) {
            return speakers.clone();
        }
        let ground = self.prover.ground(None, Scope::Any);
        Self::narrow(self.program, speakers, |name| {
            // Other facts can change between one condition and the next, so each is tried by itself.
            conditions.iter().all(|condition| {
                let claims: Vec<Claim<'_>> =
                    self.fixed.conditions(name).into_iter().chain([condition.clone()]).map(Claim::from).collect();
                !self.prover.budget.spend(|left| solve(&Vec::from_iter(&claims), &ground, left)).is_impossible()
            })
        })
    }
}
