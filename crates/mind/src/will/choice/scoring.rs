//! Calls the formulas of a way of choosing, which give each option a score and then a chance.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::VAST;
use quipwright_program::mind::agency::Way;

use super::candidate::{Candidate, best_of};
use crate::will::branch_record::Phrase;

/// Runs formulas with some facts laid over the character's own, and over what its earlier steps would do.
pub(super) struct Scorer {
    staged: Writes,
}

impl Scorer {
    pub(super) fn new(now: &EvalContext<'_>, goal: &Name, writes: &[Write]) -> Self {
        let mut scorer = Self { staged: writes.into() };
        scorer.tell(now, &now.program.minds().terms.pursuit, &[], Value::Text(goal.clone()));
        scorer
    }

    /// For all later formulas.
    fn tell(&mut self, now: &EvalContext<'_>, fact: &Name, args: &[ValueRef<'_>], value: Value) {
        self.staged.push(Write::lasting(now.speaker, fact, args, Some(value)));
    }

    fn read<T: Default>(
        &mut self,
        now: &EvalContext<'_>,
        option: &[Write],
        read: impl FnOnce(&EvalContext<'_>) -> T,
    ) -> T {
        let shared = self.staged.len();
        self.staged.extend(option.iter().cloned());
        let result = now.after(&self.staged).forwarding(now, read);
        self.staged.edit().truncate(shared);
        result
    }

    fn number(&mut self, now: &EvalContext<'_>, option: &[Write], formula: &Name) -> f64 {
        self.read(now, option, |told| told.formula_number(formula, &[])).unwrap_or(0.0).clamp(-VAST, VAST)
    }

    pub(super) fn score(&mut self, now: &EvalContext<'_>, way: &Way, candidate: &mut Candidate) {
        let score = self.number(now, &candidate.facts, &way.score);
        candidate.branch.score = Some(score);
        candidate.tell(now, &now.program.minds().terms.option_score, Some(Value::Number(score)));
    }

    /// The weight in a draw of each of the `open` candidates. `context` is a learner's.
    pub(super) fn weights(
        &mut self,
        now: &EvalContext<'_>,
        way: &Way,
        (candidates, open): (&mut [Candidate], &[usize]),
        context: Option<&Name>,
    ) -> PooledVec<f64> {
        let scores: PooledVec<_> = open.iter().map(|at| candidates[*at].score()).collect();
        let floor = self.read(now, &[], |told| told.number(&way.floor, &[])).unwrap_or(f64::MIN);
        let Some(chance) = way.chance.as_ref().filter(|_| !open.is_empty()) else { return best_of(&scores, floor) };
        let shared = self.staged.len();
        self.tell_of_scores(now, &scores);
        if let Some(formula) = &way.group {
            self.sort_into_groups(now, formula, (candidates, open), context);
        }
        let weight = |(at, score): (&usize, &f64)| {
            if *score > floor { self.number(now, &candidates[*at].facts, chance).max(0.0) } else { 0.0 }
        };
        let weights: PooledVec<_> = open.iter().zip(&scores).map(weight).collect();
        self.staged.edit().truncate(shared);
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (at, weight) in open.iter().zip(&weights) {
            candidates[*at].branch.probability = Some(weight / total);
        }
        weights
    }

    fn tell_of_scores(&mut self, now: &EvalContext<'_>, scores: &[f64]) {
        let (terms, count) = (&now.program.minds().terms, scores.len() as f64);
        let mean = scores.iter().sum::<f64>() / count;
        let variance = scores.iter().map(|score| (score - mean) * (score - mean)).sum::<f64>() / count;
        for (fact, number) in [
            (&terms.options_count, count),
            (&terms.options_best, scores.iter().copied().fold(f64::MIN, f64::max)),
            (&terms.options_mean, mean),
            (&terms.options_deviation, variance.sqrt()),
        ] {
            self.tell(now, fact, &[], Value::Number(number));
        }
    }

    fn sort_into_groups(
        &mut self,
        now: &EvalContext<'_>,
        formula: &Name,
        (candidates, open): (&mut [Candidate], &[usize]),
        context: Option<&Name>,
    ) {
        let (terms, mut sizes) = (&now.program.minds().terms, PooledVec::<(Value, f64)>::new());
        for at in open {
            let candidate = &mut candidates[*at];
            let group = self.read(now, &candidate.facts, |told| told.read(formula, &[]).map(ValueRef::to_value));
            candidate.tell(now, &terms.option_group, group.clone());
            let Some(group) = group else { continue };
            let link = if context.is_some() { " in " } else { "" };
            candidate.branch.note =
                group.as_name().map(|word| Phrase::Joined(Some(word.clone()), link, context.cloned()));
            match sizes.iter_mut().find(|(known, _)| *known == group) {
                Some((_, size)) => *size += 1.0,
                None => sizes.push((group, 1.0)),
            }
        }
        for (group, size) in sizes {
            self.tell(now, &terms.options_in_group, &[group.by_ref()], Value::Number(size));
        }
    }
}
