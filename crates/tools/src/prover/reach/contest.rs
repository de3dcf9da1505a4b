//! Searches for a state in which a rule matches and no rival beats it.

use std::collections::HashSet;

use quipwright_lang::Vocabulary;
use quipwright_lang::facts::Name;
use quipwright_lang::solve::{Claim, Doubt, Ground, Setting, Solution, solve};
use quipwright_program::Rule;
use quipwright_program::mind::Topic;
use quipwright_runtime::world::Rival;

use super::claims::{beats, could_beat, is_set, lapse_of, wishes};
use super::ground::Scope;
use super::{MOST_LISTED, Prover, Witness, disagreement};

/// Tests of a fact that settle nearly every search.
const QUICK_TRY: usize = 5_000;

/// A rival, with the claim that it does not beat the rule.
type Avoided<'b> = (Rival, Claim<'b>);

pub(super) enum Contest<'b> {
    Won(Witness),
    /// With the rivals that could not all be avoided.
    Lost(Vec<Avoided<'b>>),
    Undecided(String),
}

fn doubted(doubt: Doubt) -> String {
    match doubt {
        Doubt::Script => "a script decides, and no values were found that let it through",
        Doubt::Arithmetic => "arithmetic or a pattern decides, and no values were found that let it through",
        Doubt::Budget => "the search ran out of its budget",
    }
    .to_owned()
}

fn with_at_most<T>(most: usize, budget: &mut usize, work: impl FnOnce(&mut usize) -> T) -> T {
    let mut share = most.min(*budget);
    *budget -= share;
    let result = work(&mut share);
    *budget += share;
    result
}

/// A rival's term that holds whenever the rule's own do is no way out, and trying every value for it multiplies the work.
fn drop_implied<'b>(
    avoidance: &mut Claim<'b>,
    own: &[&Claim<'b>],
    vocabulary: &'b Vocabulary,
    ground: &dyn Ground,
    budget: &mut usize,
) {
    let Claim::Not(beats) = avoidance else { return };
    // Scripts all print alike.
    let text_of = |term: &Claim<'_>| {
        if let Claim::Holds(condition) = term
            && !vocabulary.is_scripted(condition)
        {
            Some(condition.to_string())
        } else {
            None
        }
    };
    let own_terms = own.iter().take(*budget).flat_map(|claim| Claim::clone(claim).into_terms(vocabulary));
    let shared: HashSet<_, foldhash::fast::RandomState> = own_terms.filter_map(|term| text_of(&term)).collect();
    *budget = budget.saturating_sub(shared.len());
    let mut terms = std::mem::replace(&mut **beats, Claim::TRUE).into_terms(vocabulary);
    terms.retain(|term| {
        let can_fail =
            |budget: &mut usize| !solve(&[own, &[&term.clone().negated()]].concat(), ground, budget).is_impossible();
        text_of(term).is_none_or(|text| !shared.contains(&text)) && with_at_most(QUICK_TRY, budget, can_fail)
    });
    **beats = Claim::All(terms);
}

impl<'b> Prover<'b> {
    /// The handiest answer is looked for first. Only the last search, which rules nothing out, can prove a loss.
    pub(super) fn contest_as_dialogue(
        &mut self,
        rule: &'b Rule,
        claims: &[&Claim<'b>],
        budget: &mut usize,
    ) -> Contest<'b> {
        let (rolls, wishes) =
            (self.rolls_at(&rule.on).iter().map(is_set).collect::<Vec<_>>(), wishes(rule, self.program()));
        let all: Vec<_> = claims.iter().copied().chain(&rolls).chain(&wishes).collect();
        let mut attempts = vec![
            (all.len(), Scope::Query),
            (claims.len() + rolls.len(), Scope::Query),
            (claims.len(), Scope::Query),
            (all.len(), Scope::Any),
        ];
        attempts.dedup();
        attempts.retain(|attempt| *attempt != (claims.len(), Scope::Any));
        for (count, scope) in attempts {
            let contest = with_at_most(*budget / 4, budget, |budget| {
                self.contest(Some(rule), &rule.on, &all[..count], scope, budget)
            });
            if matches!(contest, Contest::Won(_)) {
                return contest;
            }
        }
        self.contest(Some(rule), &rule.on, claims, Scope::Any, budget)
    }

    fn avoiding(&self, rival: Rival, own: Option<&'b Rule>) -> Avoided<'b> {
        let claim = beats(&self.program().rules[rival.rule as usize], &rival.bound, own, self.program()).negated();
        (rival, claim)
    }

    /// The error is how the contest ends.
    fn avoid_all(
        &self,
        claims: &[&Claim<'b>],
        rivals: &mut Vec<Avoided<'b>>,
        own: Option<&'b Rule>,
        scope: Scope,
        budget: &mut usize,
    ) -> Result<Setting, Contest<'b>> {
        let ground = self.ground(own, scope);
        let attempt = |rivals: &[Avoided<'b>], budget: &mut usize| {
            solve(
                &claims.iter().copied().chain(rivals.iter().map(|(_, claim)| claim)).collect::<Vec<_>>(),
                &ground,
                budget,
            )
        };
        let mut solution = with_at_most(QUICK_TRY, budget, |budget| attempt(rivals, budget));
        if matches!(solution, Solution::Undecided(_)) {
            rivals
                .iter_mut()
                .for_each(|(_, claim)| drop_implied(claim, claims, &self.program().vocabulary, &ground, budget));
            solution = attempt(rivals, budget);
        }
        match solution {
            Solution::Found(setting) => Ok(setting),
            Solution::Undecided(doubt) => Err(Contest::Undecided(doubted(doubt))),
            Solution::Impossible(used) => {
                let needed = rivals.drain(..).zip(claims.len()..).filter(|(_, at)| used.binary_search(at).is_ok());
                Err(Contest::Lost(needed.map(|(rival, _)| rival).collect()))
            }
        }
    }

    /// With no `own`, it looks for silence.
    pub(super) fn contest(
        &mut self,
        own: Option<&'b Rule>,
        events: &[Name],
        claims: &[&Claim<'b>],
        scope: Scope,
        budget: &mut usize,
    ) -> Contest<'b> {
        const RIVALS_IN_A_ROUND: usize = 16;
        // Each round starts afresh, so where many rivals share the ground it is cheaper to take them all on at once.
        const ROUNDS_ONE_BY_ONE: usize = 8;
        let (program, mut rivals, mut rounds) = (self.program(), Vec::new(), 0);
        let lapse = |rival: &Rival| {
            lapse_of(&program.rules[rival.rule as usize], own.filter(|_| scope == Scope::Any)?, program)
        };
        loop {
            let setting = match self.avoid_all(claims, &mut rivals, own, scope, budget) {
                Ok(setting) => setting,
                Err(end) => return end,
            };
            let mut witness = Witness::of(&setting, &self.ground(own, scope));
            let mut later = (!witness.needs.is_empty()).then(|| self.world.supposing(&setting, &witness.newcomers));
            let Some(found) = later.as_mut().unwrap_or(&mut self.world).rivals(&setting, own.map(|own| own.number))
            else {
                return Contest::Undecided(disagreement());
            };
            *budget = budget.saturating_sub(found.len());
            let (lapsing, mut sure): (Vec<_>, Vec<_>) = found.into_iter().partition(|rival| lapse(rival).is_some());
            if sure.is_empty() {
                let need =
                    |rival: &Rival| Some(format!("`{}` is {}", program.rules[rival.rule as usize].id, lapse(rival)?));
                witness.needs.extend(lapsing.iter().take(MOST_LISTED - 1).filter_map(need));
                witness.needs.extend((lapsing.len() >= MOST_LISTED).then(|| "other rules are out".to_owned()));
                return Contest::Won(witness);
            }
            sure.truncate(RIVALS_IN_A_ROUND);
            rounds += 1;
            if rounds == ROUNDS_ONE_BY_ONE {
                let others = self
                    .answering(events)
                    .filter(|rule| rule.variables.is_none() && own.is_none_or(|own| could_beat(rule, own)));
                sure.extend(
                    others
                        .map(|rule| Rival { rule: rule.number, bound: Vec::new() })
                        .filter(|rival| lapse(rival).is_none())
                        .take(*budget),
                );
            }
            let mut known: HashSet<_, foldhash::fast::RandomState> =
                rivals.iter().map(|(rival, _)| rival.clone()).collect();
            sure.retain(|rival| known.insert(rival.clone()));
            if sure.is_empty() {
                return Contest::Undecided(disagreement());
            }
            rivals.extend(sure.into_iter().map(|rival| self.avoiding(rival, own)));
        }
    }

    /// Feelings and norms compete only within a group, and there it is known beforehand with whom.
    pub(super) fn contest_in_group(&self, own: &'b Rule, claims: &[&Claim<'b>], budget: &mut usize) -> Contest<'b> {
        const MOST_RIVALS: usize = 64;
        let (program, is_norm) =
            (self.program(), |rule: &Rule| rule.reaction.as_ref().is_some_and(|reaction| reaction.is_norm));
        let is_rival = |rule: &&&Rule| {
            let answers = |event: &Name| {
                Topic::new(event.clone(), &program.vocabulary.names).names().any(|name| rule.on.contains(name))
            };
            could_beat(rule, own)
                && rule.variables.is_none()
                && is_norm(rule) == is_norm(own)
                && lapse_of(rule, own, program).is_none()
                && own.on.iter().all(answers)
        };
        let group =
            own.reaction.as_ref().and_then(|reaction| self.groups.get(reaction.group.as_ref()?)).into_iter().flatten();
        let rivals = group
            .filter(is_rival)
            .take(MOST_RIVALS)
            .map(|rule| self.avoiding(Rival { rule: rule.number, bound: Vec::new() }, Some(own)));
        match self.avoid_all(claims, &mut rivals.collect(), Some(own), Scope::Any, budget) {
            Ok(setting) => Contest::Won(Witness::of(&setting, &self.ground(Some(own), Scope::Any))),
            Err(end) => end,
        }
    }
}
