//! Events, plans and wishes.

use std::borrow::Borrow;

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_mind::event;
use quipwright_mind::state::Mind;
use quipwright_mind::will::choice::intents;
use quipwright_mind::will::{deliberate, steps};

use super::{Decision, Event, Intent, NameArg, Plan, World};

impl World {
    /// Each event that would meet an open expectation: its name, its kind, who is to do it, and by when.
    #[doc(hidden)]
    pub fn expected_by(&self, who: &Name) -> impl Iterator<Item = (&Name, &Name, &Name, Nanos)> {
        let mind = Mind::find(&self.engine.state.cast, Some(who));
        let members = mind.into_iter().flat_map(|mind| mind.expectations.iter());
        members.map(|member| (&member.event, member.event.kind(), &member.of, member.until))
    }

    /// Has everyone who perceives an event take it in. Their feelings change at once, and what
    /// they say and do about it comes from the next [`tick`](Self::tick).
    pub fn event<'e>(&mut self, event: impl Borrow<Event<'e>>) -> Result<(), Error> {
        event::event(&mut self.engine, event.borrow())
    }

    /// What a character wishes for now, the most first: each goal that an influence is `on`, with each set of arguments
    /// for which any counts. With `None`, it is everyone's in turn. Nothing changes.
    pub fn intents<'a>(&self, who: impl Into<NameArg<'a>>) -> Result<Vec<Intent>, Error> {
        intents::intents(&self.engine, who.into())
    }

    /// The plan that a character would make now for a goal such as `get_drink(greta)`, with its
    /// whole budget at once. Nothing changes. To have it carried out, set `commanded.get_drink(greta)`.
    pub fn plan<'a>(&mut self, who: impl Into<NameArg<'a>>, goal: &str) -> Result<Plan, Error> {
        deliberate::plan(&mut self.engine, who.into(), goal)
    }

    /// How a character chose its plans for its latest four goals, the oldest first.
    pub fn explain_decisions<'a>(&self, who: impl Into<NameArg<'a>>) -> Result<Vec<Decision>, Error> {
        deliberate::explain_decisions(&self.engine, who.into())
    }

    /// Says how a step went that the game was given: `done`, `failed`, or the name of one of the
    /// action's outcomes. With `done`, any outcome is drawn from the seed.
    pub fn report<'a>(&mut self, who: impl Into<NameArg<'a>>, action: &str, outcome: &str) -> Result<(), Error> {
        steps::report(&mut self.engine, who.into(), action, outcome)
    }
}
