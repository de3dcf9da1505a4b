//! A query with its names resolved and its values checked, which can outlive the call.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::key_of;
use quipwright_program::RngKey;

use crate::write::{FactOwner, Write, Writes};

/// A query that owns its names and facts, all of which have been checked against the rulebook.
#[derive(Clone)]
pub struct ResolvedQuery {
    pub on: Option<Name>,
    pub who: Option<Name>,
    pub from: Option<Name>,
    /// Of two for one fact, the later counts.
    pub facts: Writes,
    /// The random key for rolled facts and `chance`, which stay the same for the whole answer.
    pub rng: RngKey,
    /// The random key for dealing lines and for custom effects. It advances with each draw.
    pub draw_rng: RngKey,
    /// If false, no fact is rolled and every `chance` passes.
    pub uses_chance: bool,
}

impl ResolvedQuery {
    /// A speaker and nothing else: enough to read and write facts.
    #[inline]
    pub fn by(who: Option<Name>) -> Self {
        Self {
            on: None,
            who,
            from: None,
            facts: Writes::new(),
            rng: RngKey(0),
            draw_rng: RngKey(0),
            uses_chance: false,
        }
    }

    /// The facts that came with it, by key.
    pub fn given(&self) -> Vec<(String, Option<Value>)> {
        let counts =
            |(at, fact): &(usize, &Write)| !self.facts[at + 1..].iter().any(|later| later.is_to_same_fact(fact));
        let facts = self.facts.iter().enumerate().filter(counts).map(|(_, fact)| match &fact.whose {
            FactOwner::Character(owner) => (format!("{owner}->{}", key_of(&fact.name, &fact.args)), fact.value.clone()),
            _ => (key_of(&fact.name, &fact.args), fact.value.clone()),
        });
        facts.collect()
    }
}
