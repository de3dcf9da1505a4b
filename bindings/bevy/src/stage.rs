//! The running world, and which entity is who.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use bevy_asset::{AssetEvent, Assets};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use quipwright::{Error, Name, Rulebook, UnderWay};
use tracing::{error, warn};

use crate::functions::{ECS, Functions};
use crate::{ActiveRules, Character, Rules, Settings};

/// The running world. It is inserted once the rules have loaded, so wait for it with `resource_exists::<Stage>`.
///
/// Remove it to start a new game with the entities that there are.
#[derive(Resource)]
pub struct Stage {
    world: SharedWorld,
    pub(crate) cast: Cast,
    /// Those who may have begun to offer choices.
    pub(crate) may_offer: Vec<Entity>,
}

/// It is behind a lock so that a system which only reads Bevy's world can call it, and lend that to the game's functions.
struct SharedWorld(Mutex<quipwright::World>);

impl SharedWorld {
    fn get(&mut self) -> &mut quipwright::World {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(crate) struct Cast {
    characters: EntityHashMap<Character>,
    /// The newest is last. Two have one name when a level is spawned before the old one is despawned.
    entities: HashMap<Name, Vec<Entity>>,
    /// Kept to the end of the frame, since a blow and its victim's despawning are often sent together.
    departed: EntityHashMap<Character>,
    /// The temporary ones among them, in order.
    to_forget: Vec<Name>,
}

impl Cast {
    pub(crate) fn name_if_here(&self, entity: Entity) -> Option<&str> {
        self.characters.get(&entity).map(Character::name)
    }

    pub(crate) fn name(&self, entity: Entity) -> Option<&str> {
        self.name_if_here(entity).or_else(|| self.departed.get(&entity).map(Character::name))
    }
}

impl Stage {
    /// The whole engine, for facts, earshot, reports, explanations and saving. Its characters go by [`Character::name`].
    pub fn world(&mut self) -> &mut quipwright::World {
        self.world.get()
    }

    /// The whole engine, for a call in which the rules may ask the game's functions. Those read `ecs`, and cannot call this.
    pub fn with_functions<T>(&self, ecs: &World, call: impl FnOnce(&mut quipwright::World) -> T) -> T {
        assert!(!ECS.is_set(), "a function cannot call the world that is asking it");
        ECS.set(ecs, || call(&mut self.world.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// The lines, choices and steps of plans that are in progress, to draw again after a load or a change of language.
    pub fn under_way(&mut self) -> UnderWay {
        self.world().under_way()
    }

    /// The entity that is this character, in any letter case.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.cast.entities.get(&Name::from(name))?.last().copied()
    }

    /// As [`quipwright::World::load`]. Then each entity that the save does not know joins the cast.
    pub fn load(&mut self, save: &str) -> Result<Vec<String>, Error> {
        let dropped = self.world().load(save)?;
        self.cast.to_forget.clear();
        self.recast();
        Ok(dropped)
    }

    fn new<'a>(rulebook: &Rulebook, seed: u64, characters: impl Iterator<Item = (Entity, &'a Character)>) -> Self {
        let world = SharedWorld(Mutex::new(quipwright::World::new(rulebook, seed)));
        let mut stage = Self { world, cast: Cast::default(), may_offer: Vec::new() };
        by_name(characters).for_each(|(entity, character)| stage.enter(entity, character));
        stage
    }

    fn recast(&mut self) {
        let world = self.world.get();
        for (entity, character) in by_name(self.cast.characters.iter().map(|(entity, it)| (*entity, it))) {
            if !world.has_character(&character.name) {
                join(world, character);
            }
            self.may_offer.push(entity);
        }
    }

    pub(crate) fn enter(&mut self, entity: Entity, character: &Character) {
        let (world, cast, name) = (self.world.get(), &mut self.cast, &Name::from(character.name()));
        if let Some(at) = cast.to_forget.iter().position(|departed| departed == name) {
            _ = world.remove(&cast.to_forget.remove(at));
        }
        join(world, character);
        cast.characters.insert(entity, character.clone());
        cast.entities.entry(name.clone()).or_default().push(entity);
        self.may_offer.push(entity);
    }

    pub(crate) fn leave(&mut self, entity: Entity) {
        let cast = &mut self.cast;
        let Some(character) = cast.characters.remove(&entity) else { return };
        let name = Name::from(character.name());
        let namesakes = cast.entities.entry(name.clone()).or_default();
        namesakes.retain(|other| *other != entity);
        if namesakes.is_empty() {
            cast.entities.remove(&name);
            // This fails only if the game has removed it already.
            _ = self.world.get().set_present(&name, false);
            cast.to_forget.extend(character.is_temporary.then_some(name));
        }
        cast.departed.insert(entity, character);
    }

    pub(crate) fn forget_departed(&mut self) {
        self.cast.departed.clear();
        self.cast.to_forget.drain(..).for_each(|name| _ = self.world.get().remove(&name));
    }
}

/// The order of the cast reaches results, and that of a query or a map is not settled.
fn by_name<'a>(
    characters: impl Iterator<Item = (Entity, &'a Character)>,
) -> impl Iterator<Item = (Entity, &'a Character)> {
    let mut characters: Vec<_> = characters.collect();
    characters.sort_by_key(|(entity, character)| (character.name(), entity.index_u32()));
    characters.into_iter()
}

fn join(world: &mut quipwright::World, Character { name, kind, .. }: &Character) {
    let was_known = world.has_character(name);
    // One that joined by being given a fact gets its kind here. Any other that is known is refused, and left as it is.
    let spawned = world.spawn(name, kind.as_deref());
    if let Err(error) = if was_known { world.set_present(name, true) } else { spawned } {
        error!("the entity `{name}` is not a character: {error}");
    }
}

pub(crate) fn follow_rules(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<Rules>>,
    (active, assets): (Option<Res<ActiveRules>>, Res<Assets<Rules>>),
    (stage, settings, functions): (Option<ResMut<Stage>>, Res<Settings>, Res<Functions>),
    characters: Query<(Entity, &Character)>,
) {
    let Some(active) = active else { return events.clear() };
    let edits = events.read().filter(|event| event.is_added(&active.0) || event.is_modified(&active.0));
    let is_new = edits.count() > 0 || active.is_changed();
    let rulebook = match assets.get(&active.0).map(Rules::rulebook) {
        Some(Ok(rulebook)) if is_new || stage.is_none() => rulebook,
        Some(Err(errors)) if is_new => return error!("the rules did not load, so any earlier ones stay:\n{errors}"),
        _ => return,
    };
    rulebook.warnings().iter().for_each(|warning| warn!("{warning}"));
    if let Some(mut stage) = stage {
        stage.world().reload(rulebook).iter().for_each(|dropped| warn!("the new rules drop {dropped}"));
        functions.give_to(stage.world());
        stage.recast();
    } else {
        let mut stage = Stage::new(rulebook, settings.0.seed, characters.iter());
        functions.give_to(stage.world());
        commands.insert_resource(stage);
    }
}
