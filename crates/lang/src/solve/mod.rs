//! Finds a state of things in which some claims all hold, or proves that there is none.
//!
//! It evaluates the claims as a running world would. At the first thing that is not settled yet, it
//! tries one value from each class that the claims could tell apart. When a claim fails, it goes
//! straight back to the latest choice that the failure depended on.

mod claim;
mod setting;
mod states;
mod trial;

pub use claim::Claim;
pub use setting::{Doubt, Setting, State, Unknown, owned_key};
use states::Classes;
pub use trial::{Ground, Trial};
use trial::{Log, Truth};

/// What a search for a state came to.
pub enum Solution {
    Found(Setting),
    /// With the positions of the claims that the proof used.
    Impossible(Vec<usize>),
    Undecided(Doubt),
}

impl Solution {
    pub fn is_impossible(&self) -> bool {
        matches!(self, Self::Impossible(_))
    }
}

/// The budget counts tests of one fact.
///
/// Arithmetic and scripts are first taken to go whichever way suits, so that a proof never rests on them. If a setting
/// does, they are tried for real, on likely values.
pub fn solve(claims: &[&Claim<'_>], ground: &dyn Ground, budget: &mut usize) -> Solution {
    let solution = search(claims, ground, false, budget);
    let Solution::Found(setting) = &solution else { return solution };
    let doubt = setting
        .0
        .iter()
        .find_map(|(unknown, _)| if let Unknown::Opaque(doubt, _) = unknown { Some(*doubt) } else { None });
    match doubt.map(|doubt| (doubt, search(claims, ground, true, budget))) {
        None => solution,
        Some((_, found @ Solution::Found(_))) => found,
        Some((doubt, _)) => Solution::Undecided(doubt),
    }
}

/// One unknown that has been given a state.
struct Choice {
    /// The claim that wanted it. Those before it hold whatever it is.
    claim: usize,
    untried: std::vec::IntoIter<State>,
    /// The earlier choices that the failures of its states depended on.
    blamed: Vec<usize>,
}

fn search(claims: &[&Claim<'_>], ground: &dyn Ground, is_concrete: bool, budget: &mut usize) -> Solution {
    let classes = Classes::of(claims, ground, is_concrete, budget);
    let (mut setting, mut choices, log, mut next) = (Setting::default(), Vec::<Choice>::new(), Log::default(), 0);
    let mut has_failed = vec![false; claims.len()];
    while let Some(claim) = claims.get(next) {
        if *budget == 0 {
            return Solution::Undecided(Doubt::Budget);
        }
        let truth = Trial::new(ground, &setting, &log, is_concrete).claim(claim);
        *budget = budget.saturating_sub(log.work.take());
        let mut blamed = match (truth, log.read.take()) {
            (Truth::Known(true), _) => {
                next += 1;
                continue;
            }
            (Truth::Known(false), read) => {
                has_failed[next] = true;
                read
            }
            (Truth::Wants(unknown), _) => {
                let mut states = classes.states(&unknown, &setting, &log.sums.take());
                ground.arrange(&unknown, &setting, &mut states);
                *budget = budget.saturating_sub(states.len());
                classes.thin_out(&unknown, &mut states);
                has_failed[next] |= states.is_empty();
                choices.push(Choice { claim: next, untried: states.into_iter(), blamed: Vec::new() });
                setting.0.push((unknown, State { value: None, is_set: false }));
                vec![choices.len() - 1]
            }
        };
        loop {
            let Some(latest) = blamed.iter().copied().max() else {
                return Solution::Impossible((0..claims.len()).filter(|claim| has_failed[*claim]).collect());
            };
            choices.truncate(latest + 1);
            setting.0.truncate(latest + 1);
            let choice = &mut choices[latest];
            choice.blamed.extend(blamed.iter().filter(|earlier| **earlier != latest));
            choice.blamed.sort_unstable();
            choice.blamed.dedup();
            if let Some(state) = choice.untried.next() {
                (setting.0[latest].1, next) = (state, choice.claim);
                break;
            }
            blamed = std::mem::take(&mut choice.blamed);
        }
    }
    Solution::Found(setting)
}
