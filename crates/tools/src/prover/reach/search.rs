//! Searches for a state in which a rule matches and no rival beats it.

use std::collections::HashSet;

use foldhash::fast::RandomState;
use quipwright_core::hypothetical;
use quipwright_lang::Vocabulary;
use quipwright_lang::facts::Name;
use quipwright_lang::solve::{Claim, Doubt, Ground, Setting, Solution, solve};
use quipwright_program::Rule;
use quipwright_runtime::world::Rival;

use super::claims::{beats, could_beat, is_set, soft_constraints, unavailability};
use super::ground::Scope;
use super::{MAX_LISTED, Prover, Witness, solver_mismatch};

/// A number of tests of a fact that is enough for nearly every search.
const QUICK_BUDGET: usize = 5_000;

/// A rival, with the claim that it does not beat the rule.
type AvoidedRival<'b> = (Rival, Claim<'b>);

/// How a search for a state in which a rule wins has ended.
pub(super) enum SearchOutcome<'b> {
    Won(Box<Witness>),
    /// With the rivals that could not all be avoided.
    Lost(Vec<AvoidedRival<'b>>),
    Undecided(String),
}

fn describe_doubt(doubt: Doubt) -> String {
    match doubt {
        Doubt::Script => "a script decides, and no values were found that let it through",
        Doubt::Arithmetic => "arithmetic or a pattern decides, and no values were found that let it through",
        Doubt::Budget => "the search ran out of its budget",
    }
    .to_owned()
}

/// A rule with no variables, as a rival.
fn unbound(rule: &Rule) -> Rival {
    Rival { rule: rule.number, bound: Vec::new() }
}

/// Runs `work` on at most `most` of the budget, and gives back what it does not use.
fn with_budget_cap<T>(most: usize, budget: &mut usize, work: impl FnOnce(&mut usize) -> T) -> T {
    let mut share = most.min(*budget);
    *budget -= share;
    let result = work(&mut share);
    *budget += share;
    result
}

/// Simplifies the claim that a rival does not win, by dropping the rival's terms that hold whenever the rule's own do.
/// Such a term cannot be made to fail, and trying every value for it multiplies the work.
fn drop_implied<'b>(
    avoidance: &mut Claim<'b>,
    own: &[&Claim<'b>],
    vocabulary: &'b Vocabulary,
    ground: &dyn Ground,
    budget: &mut usize,
) {
    let Claim::Not(beats) = avoidance else { return };
    // Scripts all print alike.
    let text_of = |term: &Claim<'_>| match term {
        Claim::Holds(condition) if !vocabulary.is_scripted(condition) => Some(condition.to_string()),
        _ => None,
    };
    let own_terms = own.iter().take(*budget).flat_map(|claim| Claim::clone(claim).into_terms(vocabulary));
    let shared: HashSet<_, RandomState> = own_terms.filter_map(|term| text_of(&term)).collect();
    *budget = budget.saturating_sub(shared.len());
    let mut terms = std::mem::replace(&mut **beats, Claim::TRUE).into_terms(vocabulary);
    terms.retain(|term| {
        let can_fail =
            |budget: &mut usize| !solve(&[own, &[&term.clone().negated()]].concat(), ground, budget).is_impossible();
        text_of(term).is_none_or(|text| !shared.contains(&text)) && with_budget_cap(QUICK_BUDGET, budget, can_fail)
    });
    **beats = Claim::All(terms);
}

impl<'b> Prover<'b> {
    /// Tries for the most useful witness first, and then relaxes. Only the last search, which rules nothing out, can
    /// prove a loss.
    pub(super) fn search_dialogue(
        &mut self,
        rule: &'b Rule,
        claims: &[&Claim<'b>],
        budget: &mut usize,
    ) -> SearchOutcome<'b> {
        let (rolls, soft) =
            (self.rolls_at(&rule.on).iter().map(is_set).collect::<Vec<_>>(), soft_constraints(rule, self.program()));
        let all: Vec<_> = claims.iter().copied().chain(&rolls).chain(&soft).collect();
        let mut attempts = vec![
            (all.len(), Scope::Query),
            (claims.len() + rolls.len(), Scope::Query),
            (claims.len(), Scope::Query),
            (all.len(), Scope::Any),
        ];
        attempts.dedup();
        attempts.retain(|attempt| *attempt != (claims.len(), Scope::Any));
        for (count, scope) in attempts {
            let outcome = with_budget_cap(*budget / 4, budget, |budget| {
                self.search(Some(rule), &rule.on, &all[..count], scope, budget)
            });
            if matches!(outcome, SearchOutcome::Won(_)) {
                return outcome;
            }
        }
        self.search(Some(rule), &rule.on, claims, Scope::Any, budget)
    }

    fn avoiding(&self, rival: Rival, own: Option<&'b Rule>) -> AvoidedRival<'b> {
        let claim = beats(&self.program().rules[rival.rule], &rival.bound, own, self.program()).negated();
        (rival, claim)
    }

    /// Finds a state in which the claims hold and none of the rivals wins. The error is how the search ends if there is
    /// none.
    fn avoid_all(
        &self,
        claims: &[&Claim<'b>],
        rivals: &mut Vec<AvoidedRival<'b>>,
        own: Option<&'b Rule>,
        scope: Scope,
        budget: &mut usize,
    ) -> Result<Setting, SearchOutcome<'b>> {
        let ground = self.ground(own, scope);
        let attempt = |rivals: &[AvoidedRival<'b>], budget: &mut usize| {
            let all: Vec<_> = claims.iter().copied().chain(rivals.iter().map(|(_, claim)| claim)).collect();
            solve(&all, &ground, budget)
        };
        let mut solution = with_budget_cap(QUICK_BUDGET, budget, |budget| attempt(rivals, budget));
        if matches!(solution, Solution::Undecided(_)) {
            for (_, claim) in rivals.iter_mut() {
                drop_implied(claim, claims, &self.program().vocabulary, &ground, budget);
            }
            solution = attempt(rivals, budget);
        }
        match solution {
            Solution::Found(setting) => Ok(setting),
            Solution::Undecided(doubt) => Err(SearchOutcome::Undecided(describe_doubt(doubt))),
            Solution::Impossible(used) => {
                let needed = rivals.drain(..).zip(claims.len()..).filter(|(_, at)| used.binary_search(at).is_ok());
                Err(SearchOutcome::Lost(needed.map(|(rival, _)| rival).collect()))
            }
        }
    }

    /// Alternates between the solver and the matcher until `own` wins or cannot. With no `own`, it looks for a query
    /// that no rule answers.
    pub(super) fn search(
        &mut self,
        own: Option<&'b Rule>,
        events: &[Name],
        claims: &[&Claim<'b>],
        scope: Scope,
        budget: &mut usize,
    ) -> SearchOutcome<'b> {
        const RIVALS_IN_A_ROUND: usize = 16;
        // Each round starts afresh, so where many rivals share the ground it is cheaper to take them all on at once.
        const ROUNDS_ONE_BY_ONE: usize = 8;
        let (program, mut rivals, mut rounds) = (self.program(), Vec::new(), 0);
        let why_unavailable = |rival: &Rival| {
            if scope == Scope::Any { unavailability(&program.rules[rival.rule], own?, program) } else { None }
        };
        loop {
            let setting = match self.avoid_all(claims, &mut rivals, own, scope, budget) {
                Ok(setting) => setting,
                Err(end) => return end,
            };
            let mut witness = Witness::of(&setting, &self.ground(own, scope));
            let missing = own.map(|own| hypothetical::out_of_earshot(&self.world.engine, &setting, own));
            witness.needs.extend(missing.iter().flatten().map(|who| format!("`{who}` is in earshot")));
            let mut later = (!witness.needs.is_empty())
                .then(|| hypothetical::supposing(&self.world.engine, &setting, &witness.newcomers));
            let engine = later.as_mut().unwrap_or(&mut self.world.engine);
            let Some(found) = hypothetical::rivals(engine, &setting, own.map(|own| own.number)) else {
                return SearchOutcome::Undecided(solver_mismatch());
            };
            *budget = budget.saturating_sub(found.len());
            let (avoidable, mut sure): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|rival| why_unavailable(rival).is_some());
            if sure.is_empty() {
                let need =
                    |rival: &Rival| Some(format!("`{}` is {}", program.rules[rival.rule].id, why_unavailable(rival)?));
                witness.needs.extend(avoidable.iter().take(MAX_LISTED - 1).filter_map(need));
                if avoidable.len() >= MAX_LISTED {
                    witness.needs.push("other rules are out".to_owned());
                }
                return SearchOutcome::Won(Box::new(witness));
            }
            sure.truncate(RIVALS_IN_A_ROUND);
            rounds += 1;
            if rounds == ROUNDS_ONE_BY_ONE {
                let is_rival = |rule: &&Rule| rule.variables.is_none() && own.is_none_or(|own| could_beat(rule, own));
                let others = self.answering(events).filter(is_rival).map(unbound);
                sure.extend(others.filter(|rival| why_unavailable(rival).is_none()).take(*budget));
            }
            let mut known: HashSet<_, RandomState> = rivals.iter().map(|(rival, _)| rival.clone()).collect();
            sure.retain(|rival| known.insert(rival.clone()));
            if sure.is_empty() {
                return SearchOutcome::Undecided(solver_mismatch());
            }
            rivals.extend(sure.into_iter().map(|rival| self.avoiding(rival, own)));
        }
    }

    /// Searches for a feeling or a norm. Those compete only within a group, so the rivals are known beforehand.
    pub(super) fn search_group(&self, own: &'b Rule, claims: &[&Claim<'b>], budget: &mut usize) -> SearchOutcome<'b> {
        const MAX_RIVALS: usize = 64;
        let is_norm = |rule: &Rule| rule.reaction.as_ref().is_some_and(|reaction| reaction.is_norm);
        let is_rival = |rule: &&&Rule| {
            let answers = |event: &Name| event.with_kinds().any(|name| rule.on.contains(name));
            could_beat(rule, own)
                && rule.variables.is_none()
                && is_norm(rule) == is_norm(own)
                && unavailability(rule, own, self.program()).is_none()
                && own.on.iter().all(answers)
        };
        let group = own.group().and_then(|group| self.groups.get(group)).into_iter().flatten();
        let rivals = group.filter(is_rival).take(MAX_RIVALS).map(|rule| self.avoiding(unbound(rule), Some(own)));
        match self.avoid_all(claims, &mut rivals.collect(), Some(own), Scope::Any, budget) {
            Ok(setting) => SearchOutcome::Won(Box::new(Witness::of(&setting, &self.ground(Some(own), Scope::Any)))),
            Err(end) => end,
        }
    }
}
