//! Finds a state of things in which some claims all hold, or proves that there is none.
//!
//! It evaluates the claims as a running world would. At the first thing that is not settled yet, it
//! tries one value from each class that the claims could tell apart. When a claim fails, it goes
//! straight back to the latest choice that the failure depended on.

mod claim;
mod states;
mod trial;

pub use claim::Claim;
use smallvec::SmallVec;
use states::Classes;
pub use trial::Trial;
use trial::{Log, Truth};

use super::{CustomId, Vocabulary, key_of};
use crate::facts::{Name, Value};

/// Something that can be one way or another. An `owner` of `None` is the speaker, or the world.
#[derive(Clone, PartialEq)]
pub enum Unknown {
    Fact {
        owner: Option<Name>,
        name: Name,
        args: SmallVec<[Value; 1]>,
    },
    Played {
        owner: Option<Name>,
        rule: Name,
    },
    /// Whether the game has added a character of this name.
    Spawned(Name),
    /// The kind of a speaker who is not declared.
    Kind,
    /// Whether a term holds that is not looked into.
    Opaque(Doubt, String),
}

/// An unknown that is no fact is a flag, or for a kind, a name or none.
#[derive(Clone, PartialEq)]
pub struct State {
    /// What it reads as, which may be a default or come of a formula.
    pub value: Option<Value>,
    pub is_set: bool,
}

impl State {
    pub fn set_to(value: Value) -> Self {
        Self { value: Some(value), is_set: true }
    }

    /// The value that was set.
    pub fn given(&self) -> Option<&Value> {
        if self.is_set { self.value.as_ref() } else { None }
    }

    pub fn is_true(&self) -> bool {
        self.value.as_ref().is_some_and(|value| value.by_ref().is_true())
    }
}

/// All that matters, in the order settled. Whatever is not in it can be anything.
#[derive(Default)]
pub struct Setting(pub Vec<(Unknown, State)>);

impl Setting {
    /// What one of the speaker's own facts names, such as `who`.
    pub fn named_by(&self, fact: &Name) -> Option<&Name> {
        let is_it = |unknown: &Unknown| matches!(unknown, Unknown::Fact { owner: None, name, args } if name == fact && args.is_empty());
        self.0.iter().find(|(unknown, _)| is_it(unknown))?.1.value.as_ref()?.as_name()
    }

    /// Each fact that has a value, under the key that a game would name it by.
    pub fn values(&self) -> impl Iterator<Item = (String, &Value)> {
        self.0.iter().filter_map(|(unknown, state)| match unknown {
            Unknown::Fact { owner, name, args } => Some((owned_key(owner.as_ref(), name, args), state.value.as_ref()?)),
            _ => None,
        })
    }
}

pub fn owned_key(owner: Option<&Name>, name: &Name, args: &[Value]) -> String {
    owner.map_or(String::new(), |owner| format!("{owner}->")) + key_of(name, args).as_str()
}

/// Why there is neither a setting nor a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Script,
    Arithmetic,
    Budget,
}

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

/// What is known beyond the declarations.
pub trait Ground {
    fn vocabulary(&self) -> &Vocabulary;

    fn kind_of(&self, _character: usize) -> Option<&Name> {
        None
    }

    fn could_be_kind(&self, name: &Name) -> bool {
        self.vocabulary().character_index(name).is_none()
    }

    /// Whether a fact may read as nothing, or as out of its range, as a belief about it may.
    fn is_unbounded(&self, _fact: &Name) -> bool {
        false
    }

    /// Values of a fact that have to be told apart, though no claim names them.
    fn landmarks(&self, _fact: &Name) -> Vec<Value> {
        Vec::new()
    }

    /// Strikes out states, or puts the welcome ones first.
    fn arrange(&self, _unknown: &Unknown, _setting: &Setting, _states: &mut Vec<State>) {}

    /// Values that are worth giving to the facts that a script reads.
    fn constants_in(&self, _script: CustomId) -> Vec<Value> {
        Vec::new()
    }

    fn run_script(&self, _script: CustomId, _facts: &Trial<'_>) -> Option<Value> {
        Some(Value::Flag(true))
    }
}

impl Ground for Vocabulary {
    fn vocabulary(&self) -> &Vocabulary {
        self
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
