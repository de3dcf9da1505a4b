//! What a rule or a line does besides speaking.

use std::sync::Arc;

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::{Argument, CustomId, Effect, Owner, Passing, Template};
use serde::{Deserialize, Serialize};

use crate::mind::MindEffects;

/// Something under `do`, for the game to carry out.
#[derive(Serialize, Deserialize)]
pub struct Action {
    pub name: Name,
    pub args: Box<[(Name, Argument)]>,
    /// Words with facts to fill in, which then give the name and the arguments in place of those above.
    pub command: Option<Template>,
}

/// To whom a follow-up is put.
#[derive(Serialize, Deserialize)]
pub enum Ask {
    One(Compiled<Owner>),
    Anyone,
    Everyone,
}

/// When a follow-up is asked: so long after the line ends, or so long after it starts.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Due {
    AfterEnd(Nanos),
    FromStart(Nanos),
}

/// An entry of `then`: a query that is asked because a line played.
#[derive(Serialize, Deserialize)]
pub struct FollowUp {
    pub ask: Ask,
    pub on: Name,
    pub due: Due,
    pub facts: Passing,
}

/// What a rule or a line does besides speaking.
#[derive(Default, Serialize, Deserialize)]
pub struct Effects {
    pub actions: Box<[Action]>,
    /// Lists that are written alike share it.
    pub remember: Arc<[Compiled<Effect>]>,
    pub then: Box<[FollowUp]>,
    pub script: Option<CustomId>,
    pub mind_effects: Option<Box<MindEffects>>,
}

impl Effects {
    /// Whether they read no fact but the ones that they count up.
    pub(crate) fn are_fixed(&self) -> bool {
        let is_constant =
            |argument: &Argument| matches!(argument, Argument::Value(value) if value.constant().is_some());
        let is_fixed = |effect: &Compiled<Effect>| {
            effect.fact.is_plain() && effect.change.value().is_none_or(|value| value.constant().is_some())
        };
        // One that is for one character may name them by a fact, or be for oneself and keep `to`.
        let is_for_anyone = |then: &FollowUp| !matches!(then.ask, Ask::One(_));
        self.script.is_none()
            && self.actions.iter().all(|action| action.command.is_none())
            && self.actions.iter().flat_map(|action| &action.args).all(|(_, argument)| is_constant(argument))
            && self.remember.iter().all(is_fixed)
            && self.then.iter().all(|then| then.facts.is_empty() && is_for_anyone(then))
    }
}
