//! What makes an entity a character.

use bevy_ecs::lifecycle::{Discard, Insert};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use quipwright::Choice;

use crate::Stage;

/// The entity is this character. When it is despawned, the character's line stops and it is absent, but it keeps its
/// facts and its mind for the next entity of that name.
#[derive(Component, Reflect, Clone, Debug)]
#[component(immutable)]
#[reflect(Component)]
pub struct Character {
    pub(crate) name: String,
    pub(crate) kind: Option<String>,
    pub(crate) is_temporary: bool,
}

impl Character {
    /// The rules need not declare it.
    pub fn new(name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().into(), kind: None, is_temporary: false }
    }

    /// Rules with `who: KIND` speak for it. A character that is declared, or already has a kind, stays as it is.
    #[must_use]
    pub fn kind(self, kind: impl Into<String>) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }

    /// When it is despawned, all about it is forgotten. This is for those who never come back, and would pile up.
    #[must_use]
    pub fn temporary(self) -> Self {
        Self { is_temporary: true, ..self }
    }

    /// What the rules and [`Stage::world`] call it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// On a character for as long as it waits for the player to [`Choose`](crate::Choose).
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[component(immutable)]
#[reflect(opaque, Component, Debug, PartialEq, Clone)]
pub struct Offer(pub(crate) Vec<Choice>);

impl Offer {
    /// Those that are listed, in the order written.
    pub fn choices(&self) -> &[Choice] {
        &self.0
    }
}

pub(crate) fn enter(inserted: On<Insert<Character>>, characters: Query<&Character>, stage: Option<ResMut<Stage>>) {
    if let (Ok(character), Some(mut stage)) = (characters.get(inserted.entity), stage) {
        stage.enter(inserted.entity, character);
    }
}

pub(crate) fn leave(discarded: On<Discard<Character>>, stage: Option<ResMut<Stage>>) {
    if let Some(mut stage) = stage {
        stage.leave(discarded.entity);
    }
}
