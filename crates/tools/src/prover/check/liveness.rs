//! Finds the rules that wait for a state that no rule can bring about.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Change, keys_in};
use quipwright_program::Rule;

use super::values::{Dependency, ReachableValues, facts_set_only_by_rules};
use crate::prover::reach::claims::Requirement;
use crate::prover::reach::ground::Start;
use crate::prover::reach::{Budget, Reach, join_list};
use crate::rules::effects_of;

/// How sure it is that a rule is blocked, and what could still unblock it.
pub(crate) enum Certainty {
    Proven,
    /// It rests on a counter that is not declared, which the game may set.
    Undeclared,
    /// Some script writes a fact whose name it works out.
    Scripted,
}

/// Why a rule or a line can never match, in words for a diagnostic.
pub(crate) struct Blocker {
    pub(crate) certainty: Certainty,
    pub(crate) reason: String,
    pub(crate) hint: Option<String>,
}

/// Which rules of a rulebook can come to match, given only what rules can set.
pub(crate) struct Liveness<'b> {
    start: &'b Start,
    /// What rules can give the facts that are declared to be set only by rules.
    proven: ReachableValues<'b>,
    /// The same, if only rules set the undeclared facts that they count. Absent if there are no such facts.
    suspected: Option<ReachableValues<'b>>,
    /// Some script writes a fact whose name it works out, and so could write any.
    is_scripted: bool,
}

impl<'b> Liveness<'b> {
    pub(crate) fn new(
        start: &'b Start,
        reaches: &[Reach<'_>],
        is_forced: &dyn Fn(&Rule) -> bool,
        budget: &mut Budget,
    ) -> Self {
        let (program, declared) = (start.program(), facts_set_only_by_rules(start.program()));
        let is_dead = |rule: &Rule| matches!(reaches.get(rule.number.index()), Some(Reach::Contradiction(_)));
        let effects =
            program.rules.iter().flat_map(|rule| effects_of(rule, program)).flat_map(|effects| effects.remember.iter());
        let counted = effects.filter(|effect| {
            matches!(effect.change, Change::Count(..)) && program.vocabulary.declaration(&effect.fact.name).is_none()
        });
        let counters: NameMap<()> = counted.map(|effect| (effect.fact.name.clone(), ())).collect();
        let all: Vec<Name> = declared.iter().chain(counters.keys()).cloned().collect();
        Self {
            start,
            proven: ReachableValues::new(start, &declared, is_forced, is_dead, budget),
            suspected: (!counters.is_empty()).then(|| ReachableValues::new(start, &all, is_forced, is_dead, budget)),
            is_scripted: program.scripts.sources().flat_map(keys_in).any(|key| key.is_written && key.literal.is_none()),
        }
    }

    /// Whether the rule is known not to be blocked. That is never known of an action or a goal, which the analysis just
    /// assumes to be able to play.
    pub(crate) fn is_known_live(&self, rule: &Rule) -> bool {
        !rule.is_task() && self.suspected.as_ref().unwrap_or(&self.proven).is_live(rule)
    }

    /// Why no state that rules can bring about meets these requirements, if none does.
    pub(crate) fn find_blocker(
        &self,
        rule: &Rule,
        requirements: &[Requirement<'_>],
        budget: &mut usize,
    ) -> Option<Blocker> {
        let vocabulary = &self.start.program().vocabulary;
        let (reachable, unmet, certainty) = match self.proven.blocking_dependencies(rule, requirements, budget) {
            Some(unmet) if self.is_scripted => (&self.proven, unmet, Certainty::Scripted),
            Some(unmet) => (&self.proven, unmet, Certainty::Proven),
            None if self.is_scripted => return None,
            None => {
                let reachable = self.suspected.as_ref()?;
                let unmet = reachable.blocking_dependencies(rule, requirements, budget)?;
                // Only where the counter never gets going. The game may well set one that rules also count.
                if !unmet.iter().any(|dependency| reachable.is_unset_counter(dependency)) {
                    return None;
                }
                (reachable, unmet, Certainty::Undeclared)
            }
        };
        let clause = |dependency: &Dependency| match dependency {
            Dependency::Fact(fact) => format!("`{fact}` is only ever {}", reachable.describe(fact, rule)),
            Dependency::Play(other) => format!("`{other}` never plays"),
        };
        let hint = unmet.iter().find_map(|dependency| {
            let Dependency::Fact(fact) = dependency else { return None };
            let mut effects = effects_of(rule, self.start.program()).flat_map(|effects| effects.remember.iter());
            let counts = effects.any(|effect| effect.fact.name == *fact && matches!(effect.change, Change::Count(..)));
            if counts && vocabulary.default_of(fact).is_none() {
                return Some(format!("an unset fact is not 0; declare `{fact}` with `default: 0`"));
            }
            Some(format!(
                "no rule that can play gives it another value; if the game does, declare `{fact}` with `set_by: game`"
            ))
        });
        Some(Blocker { certainty, reason: join_list(unmet.iter().map(clause), "and"), hint })
    }
}
