//! The influences that count for one option.

use quipwright_lang::Score;
use quipwright_lang::pool::PooledVec;
use quipwright_program::{Program, RuleId};

use crate::will::branch_record::Phrase;

/// Each rule with what it adds, in the order written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tally(pub(super) PooledVec<(RuleId, Score)>);

impl Tally {
    #[inline]
    pub(super) fn add(&mut self, rule: RuleId, weight: Score) {
        match self.0.last_mut() {
            _ if weight.0 == 0 => {}
            Some((last, sum)) if *last == rule => *sum = *sum + weight,
            _ => self.0.push((rule, weight)),
        }
    }

    pub(super) fn sum(&self) -> Score {
        self.0.iter().fold(Score(0), |sum, (_, weight)| sum + *weight)
    }

    /// The weightiest first, with the rest of a long list as one.
    pub(super) fn parts(&self, program: &Program) -> PooledVec<(Phrase, f64)> {
        const MOST: usize = 16;
        let mut rules = self.0.clone();
        rules.sort_unstable_by_key(|(rule, weight)| (std::cmp::Reverse(weight.0.abs()), *rule));
        let (named, rest) = rules.split_at(MOST.min(rules.len()));
        let named = named.iter().map(|(rule, weight)| (program.rules[*rule].id.clone().into(), weight.to_number()));
        let sum = rest.iter().fold(Score(0), |sum, (_, weight)| sum + *weight);
        named.chain(rest.first().map(|_| (Phrase::Counted("", rest.len(), " more"), sum.to_number()))).collect()
    }

    /// Adds the rules that counted in a choice, and those without which other options would have been the best.
    pub(super) fn audit(options: &[&Self], start: Score, [counted, decisive]: &mut [Vec<RuleId>; 2]) {
        let mut rules: Vec<RuleId> = options.iter().flat_map(|tally| &tally.0).map(|(rule, _)| *rule).collect();
        rules.sort_unstable();
        rules.dedup();
        let sums: Vec<_> = options.iter().map(|tally| (tally.sum() + start).0).collect();
        let winners = |without: Option<RuleId>| {
            let own = |tally: &Self| {
                tally.0.binary_search_by_key(&without, |(rule, _)| Some(*rule)).map_or(0, |at| tally.0[at].1.0)
            };
            let sums: Vec<_> = options.iter().zip(&sums).map(|(tally, sum)| sum.saturating_sub(own(tally))).collect();
            let best = sums.iter().copied().fold(1, i64::max);
            sums.into_iter().map(|sum| sum == best).collect::<Vec<_>>()
        };
        let with_all = winners(None);
        decisive.extend(rules.iter().filter(|rule| winners(Some(**rule)) != with_all));
        counted.append(&mut rules);
    }
}
