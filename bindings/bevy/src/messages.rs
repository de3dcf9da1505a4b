//! What a game sends, and what it hears back.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use quipwright::{LineEnd, Response, Silence, ValueArg};

use crate::stage::Cast;

/// The value of a fact in a message: a `bool`, a number, text, or the entity of a character.
#[derive(Clone, Debug)]
pub struct FactValue(Given);

#[derive(Clone, Debug)]
enum Given {
    Flag(bool),
    Number(f64),
    /// The engine reads this as the short decimal that it stands for.
    Float(f32),
    Text(String),
    Character(Entity),
}

macro_rules! fact_values {
    ($($source:ty => $kind:ident,)*) => {$(
        impl From<$source> for FactValue {
            fn from(value: $source) -> Self {
                Self(Given::$kind(value.into()))
            }
        }
    )*};
}

fact_values! {
    bool => Flag,
    i32 => Number,
    u32 => Number,
    f64 => Number,
    f32 => Float,
    &str => Text,
    String => Text,
    Entity => Character,
}

impl FactValue {
    /// An entity that is no character leaves the fact unset.
    pub(crate) fn to_arg<'a>(&'a self, cast: &'a Cast) -> ValueArg<'a> {
        match &self.0 {
            Given::Flag(flag) => (*flag).into(),
            Given::Number(number) => (*number).into(),
            Given::Float(number) => (*number).into(),
            Given::Text(text) => text.into(),
            Given::Character(entity) => cast.name(*entity).map_or(None::<&quipwright::Value>.into(), Into::into),
        }
    }
}

/// Asks a character what it says and does. The reply is a [`Line`] or an [`Unanswered`].
#[derive(Message, Clone, Debug)]
pub struct Ask {
    pub(crate) who: Entity,
    pub(crate) on: String,
    pub(crate) from: Option<Entity>,
    pub(crate) facts: Vec<(String, FactValue)>,
}

impl Ask {
    /// `on` is the event.
    pub fn new(who: Entity, on: impl Into<String>) -> Self {
        Self { who, on: on.into(), from: None, facts: Vec::new() }
    }

    /// Who prompted it.
    #[must_use]
    pub fn from(self, from: Entity) -> Self {
        Self { from: Some(from), ..self }
    }

    /// A fact for this question alone.
    #[must_use]
    pub fn fact(mut self, fact: impl Into<String>, value: impl Into<FactValue>) -> Self {
        self.facts.push((fact.into(), value.into()));
        self
    }
}

/// Tells minds what has happened, as [`quipwright::Event`] does. What they do about it comes as [`Line`]s.
#[derive(Message, Clone, Debug)]
pub struct Occurrence {
    pub(crate) on: String,
    pub(crate) from: Option<Entity>,
    pub(crate) to: Vec<Entity>,
    pub(crate) witnesses: Option<Vec<Entity>>,
    pub(crate) facts: Vec<(String, FactValue)>,
}

impl Occurrence {
    /// `on` is the event.
    pub fn new(on: impl Into<String>) -> Self {
        Self { on: on.into(), from: None, to: Vec::new(), witnesses: None, facts: Vec::new() }
    }

    /// Who did it.
    #[must_use]
    pub fn from(self, doer: Entity) -> Self {
        Self { from: Some(doer), ..self }
    }

    /// Adds someone that it was done to.
    #[must_use]
    pub fn to(mut self, target: Entity) -> Self {
        self.to.push(target);
        self
    }

    /// Who else notices. Without this, everyone in earshot does.
    #[must_use]
    pub fn witnesses(self, witnesses: impl IntoIterator<Item = Entity>) -> Self {
        Self { witnesses: Some(witnesses.into_iter().collect()), ..self }
    }

    /// A fact about it.
    #[must_use]
    pub fn fact(mut self, fact: impl Into<String>, value: impl Into<FactValue>) -> Self {
        self.facts.push((fact.into(), value.into()));
        self
    }
}

/// Takes one of the choices in a character's [`Offer`](crate::Offer). The player's own words come as a [`Line`].
#[derive(Message, Clone, Debug)]
pub struct Choose {
    pub(crate) who: Entity,
    pub(crate) id: String,
}

impl Choose {
    /// `who` is the one who offers.
    pub fn new(who: Entity, id: impl Into<String>) -> Self {
        Self { who, id: id.into() }
    }
}

/// A character says or does something. It dereferences to its [`Response`].
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// None if the character has no entity. It may have been despawned by the time that this is read.
    pub speaker: Option<Entity>,
    /// The words, the actions and the rest.
    pub response: Response,
}

impl Deref for Line {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}

/// A line that took time has been heard out, or cut off. It dereferences to its [`LineEnd`].
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct LineEnded {
    /// As for a [`Line`].
    pub speaker: Option<Entity>,
    /// Which line it was, and why it ended.
    pub end: LineEnd,
}

impl Deref for LineEnded {
    type Target = LineEnd;

    fn deref(&self) -> &LineEnd {
        &self.end
    }
}

/// Nothing more will come of an answer.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ConversationEnded {
    /// The [`Response::conversation`] of each of its lines.
    pub conversation: u64,
}

/// An [`Ask`] got no line.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Unanswered {
    /// Who was asked.
    pub who: Entity,
    /// The event.
    pub on: String,
    /// It is `Absent` too for an entity that is no character, and before the rules have loaded.
    pub silence: Silence,
}
