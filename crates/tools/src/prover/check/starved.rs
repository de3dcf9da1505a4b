//! Rules that wait for a state that no rule can bring about.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Change, keys_in};
use quipwright_program::Rule;

use super::supply::{Lack, Supply, effects_of, kept_by_rules};
use crate::prover::reach::claims::Demand;
use crate::prover::reach::ground::Start;
use crate::prover::reach::{Budget, Reach, listed};

pub(crate) enum Certainty {
    Proven,
    /// It rests on a counter that is not declared, which the game may set.
    Undeclared,
    /// Some script writes a fact whose name it works out.
    Scripted,
}

pub(crate) struct Starved {
    pub(crate) certainty: Certainty,
    pub(crate) why: String,
    pub(crate) cure: Option<String>,
}

pub(crate) struct Starvation<'b> {
    start: &'b Start,
    proven: Supply<'b>,
    /// With the undeclared facts that rules count taken to be theirs too, if there are any.
    suspected: Option<Supply<'b>>,
    is_scripted: bool,
}

impl<'b> Starvation<'b> {
    pub(crate) fn new(
        start: &'b Start,
        reaches: &[Reach<'_>],
        is_forced: &dyn Fn(&Rule) -> bool,
        budget: &mut Budget,
    ) -> Self {
        let (program, declared) = (start.program(), kept_by_rules(start.program()));
        let is_dead = |rule: &Rule| matches!(reaches.get(rule.number as usize), Some(Reach::Contradiction(_)));
        let effects =
            program.rules.iter().flat_map(|rule| effects_of(rule, program)).flat_map(|effects| &effects.remember);
        let counted = effects.filter(|effect| {
            matches!(effect.change, Change::Count(..)) && program.vocabulary.declaration(&effect.fact.name).is_none()
        });
        let counters: NameMap<()> = counted.map(|effect| (effect.fact.name.clone(), ())).collect();
        let all: Vec<Name> = declared.iter().chain(counters.keys()).cloned().collect();
        Self {
            start,
            proven: Supply::new(start, &declared, is_forced, is_dead, budget),
            suspected: (!counters.is_empty()).then(|| Supply::new(start, &all, is_forced, is_dead, budget)),
            is_scripted: program.scripts.sources().flat_map(keys_in).any(|key| key.is_written && key.literal.is_none()),
        }
    }

    /// Whether it is known not to be starved. An action or a goal is not known so, since it counts as able to play.
    pub(crate) fn is_fed(&self, rule: &Rule) -> bool {
        !rule.is_task() && self.suspected.as_ref().unwrap_or(&self.proven).is_live(rule)
    }

    pub(crate) fn of(&self, rule: &Rule, demands: &[Demand<'_>], budget: &mut usize) -> Option<Starved> {
        let vocabulary = &self.start.program().vocabulary;
        let is_an_unset_counter =
            |lack: &Lack| matches!(lack, Lack::Fact(fact) if vocabulary.declaration(fact).is_none());
        let (supply, lacks, certainty) = match self.proven.blame(rule, demands, budget) {
            Some(lacks) => {
                (&self.proven, lacks, if self.is_scripted { Certainty::Scripted } else { Certainty::Proven })
            }
            None => {
                let supply = self.suspected.as_ref().filter(|_| !self.is_scripted)?;
                let lacks = supply.blame(rule, demands, budget)?;
                // Only where the counter never gets going. The game may well set one that rules also count.
                (
                    supply,
                    Some(lacks).filter(|lacks| {
                        lacks.iter().any(|lack| is_an_unset_counter(lack) && supply.is_untouched(lack))
                    })?,
                    Certainty::Undeclared,
                )
            }
        };
        let clause = |lack: &Lack| match lack {
            Lack::Fact(fact) => format!("`{fact}` is only ever {}", supply.describe(fact, rule)),
            Lack::Play(other) => format!("`{other}` never plays"),
        };
        let cure = lacks.iter().find_map(|lack| {
            let Lack::Fact(fact) = lack else { return None };
            let counts = effects_of(rule, self.start.program()).flat_map(|effects| &effects.remember).any(|effect| effect.fact.name == *fact && matches!(effect.change, Change::Count(..)));
            Some(match counts && vocabulary.default_of(fact).is_none() {
                true => format!("an unset fact is not 0; declare `{fact}` with `default: 0`"),
                false => format!("no rule that can play gives it another value; if the game does, declare `{fact}` with `set_by: game`"),
            })
        });
        Some(Starved { certainty, why: listed(lacks.iter().map(clause), "and"), cure })
    }
}
