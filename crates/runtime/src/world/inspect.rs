//! What writers' tools can see of a running world.

use quipwright_lang::facts::{Name, Nanos, Stored, Value};
use quipwright_lang::key_of;
use quipwright_program::Rule;

use super::World;
use super::eval::EvalContext;
use super::query::resolved::ResolvedQuery;
use super::tracer::{TracedQuery, was_put_to};
use super::write::{FactOwner, Write};

/// A traced query, with a world in the state that it was asked in.
pub struct Moment {
    pub world: World,
    pub asked: ResolvedQuery,
    pub is_reaction: bool,
}

impl Moment {
    pub fn was_put_to(&self, rule: &Rule) -> bool {
        was_put_to(
            rule,
            &EvalContext::new(&self.world.rulebook.program, &self.world.state, &self.asked),
            self.is_reaction,
        )
    }
}

impl ResolvedQuery {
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

impl World {
    /// Ends the `trace`, and gives its first queries.
    #[doc(hidden)]
    pub fn take_moments(&mut self, count: usize) -> Vec<Moment> {
        let traced = self.trace.take().into_iter().flat_map(|trace| trace.questions).take(count);
        traced
            .map(|TracedQuery { state, query, is_reaction }| Moment {
                world: Self { state, ..Self::new(&self.rulebook, 0) },
                asked: query,
                is_reaction,
            })
            .collect()
    }

    /// Everyone who has not been removed, each with its kind.
    #[doc(hidden)]
    pub fn cast(&self) -> impl Iterator<Item = (&Name, Option<&Name>)> {
        let members = self.state.cast.members().iter().filter(|member| !member.is_removed());
        members.filter_map(|member| Some((member.name()?, member.kind())))
    }

    /// What is set for the world, or else for a character. They come in no order, and as they were written, before any fading.
    #[doc(hidden)]
    pub fn stored(&self, is_world: bool, who: Option<&Name>) -> impl Iterator<Item = &Stored> {
        let blackboard = self.state.blackboard_of(&self.rulebook.program, is_world, who);
        blackboard
            .into_iter()
            .flat_map(|blackboard| blackboard.facts().iter())
            .filter(|fact| !fact.has_faded(self.state.now))
    }

    /// Each event that would meet an open expectation: its name, its kind, who is to do it, and by when.
    #[doc(hidden)]
    pub fn expected_by(&self, who: &Name) -> impl Iterator<Item = (&Name, &Name, &Name, Nanos)> {
        let members = self
            .state
            .cast
            .mind_of(&self.rulebook.program, Some(who))
            .into_iter()
            .flat_map(|mind| mind.expectations.iter());
        members.map(|member| (&member.event.name, &member.event.kind, &member.of, member.until))
    }
}
