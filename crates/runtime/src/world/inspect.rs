//! What writers' tools can see of a running world.

use std::collections::BTreeMap;

use quipwright_core::eval::EvalContext;
pub use quipwright_core::floor::AnswerMode;
use quipwright_core::resolved_query::ResolvedQuery;
pub use quipwright_core::tracer::Ruling;
use quipwright_core::tracer::{TracedQuery, was_put_to};
pub use quipwright_core::write::OwnerRef;
use quipwright_core::write::by_ref;
use quipwright_lang::facts::{Name, Stored, Value};
use quipwright_lang::{Error, Facts, key_of};
use quipwright_program::{LineRef, Rule};

use super::{NameArg, World};
use crate::analysis::{Explanation, Verdict};

/// A traced query, with a world in the state that it was asked in.
pub struct Moment {
    pub world: World,
    pub asked: ResolvedQuery,
    /// There is none if it was put to feelings and norms.
    pub mode: Option<AnswerMode>,
    pub ruling: Ruling,
}

impl Moment {
    pub fn explain(&self) -> Explanation {
        self.world.explain_asked(&self.asked, self.mode.unwrap_or(AnswerMode::Peek))
    }

    pub fn verdict_on(&self, rule: &Rule, line: Option<LineRef>) -> Verdict {
        self.world.verdict_on(rule.number, line, &self.asked, self.mode.unwrap_or(AnswerMode::Peek))
    }

    pub fn was_put_to(&self, rule: &Rule) -> bool {
        !matches!(self.ruling, Ruling::Forced(_))
            && was_put_to(rule, &self.world.engine.context(&self.asked), self.mode.is_none())
    }
}

impl World {
    /// Ends the `trace`, and gives its queries.
    #[doc(hidden)]
    pub fn take_moments(&mut self) -> Vec<Moment> {
        let traced = self.engine.trace.take().into_iter().flat_map(|trace| trace.questions);
        traced
            .map(|TracedQuery { state, query, mode, ruling }| Moment {
                world: Self::of(self.engine.with_state(state), &self.rulebook),
                asked: query,
                mode,
                ruling,
            })
            .collect()
    }

    /// Every fact that is set for a character, and each emotion that it feels, sorted by key.
    #[doc(hidden)]
    pub fn facts_of(&self, who: &str) -> Result<Vec<(String, Value)>, Error> {
        let (program, state) = (&self.engine.program, &self.engine.state);
        let query = ResolvedQuery::by(NameArg::from(who).to_speaker(program, &self.engine.state.cast)?);
        let context = EvalContext::new(program, state, &query);
        let stored = state.cast.facts_of(query.who.as_ref());
        let keys = stored.map(|stored| (&stored.name, stored.args.to_vec()));
        #[cfg(feature = "minds")]
        let keys =
            keys.chain(quipwright_mind::emotion::emotions_felt(&context).flat_map(|(emotion, toward)| {
                [(emotion, Vec::new()), (emotion, toward.cloned().into_iter().collect())]
            }));
        let fact = |(name, args): (&Name, Vec<Value>)| {
            let location = context.location(name, &by_ref(&args));
            context.given(&location)?;
            Some((key_of(name, &args), context.value(&location)?.to_value()))
        };
        let facts: BTreeMap<_, _> = keys.filter_map(fact).collect();
        Ok(facts.into_iter().collect())
    }

    /// Everyone who has not been removed, each with its kind.
    #[doc(hidden)]
    pub fn cast(&self) -> impl Iterator<Item = (&Name, Option<&Name>)> {
        let members = self.engine.state.cast.members().filter(|member| !member.is_removed());
        members.filter_map(|member| Some((member.name()?, member.kind())))
    }

    /// What is set for the world, or for a character. They come in no order, and as they were written, before any fading.
    #[doc(hidden)]
    pub fn stored(&self, owner: OwnerRef<'_>) -> impl Iterator<Item = &Stored> {
        let blackboard = self.engine.state.blackboard_of(owner);
        blackboard
            .into_iter()
            .flat_map(|blackboard| blackboard.facts().iter())
            .filter(|fact| !fact.has_faded(self.engine.state.now()))
    }
}
