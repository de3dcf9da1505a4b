//! Quipwright for Bevy: rules are an asset, characters are entities, and questions and lines are messages.
//!
//! Add [`QuipwrightPlugin`], and insert [`ActiveRules`]. `docs/bevy.md` has a quick start.

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod character;
mod frame;
mod functions;
mod messages;
mod rules;
mod stage;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems};
use bevy_ecs::prelude::*;
pub use quipwright;

pub use character::{Character, Offer};
pub use functions::AddRulesFunction;
pub use messages::{Ask, Choose, ConversationEnded, FactValue, Line, LineEnded, Occurrence, Unanswered};
pub use rules::{ActiveRules, Rules};
pub use stage::Stage;

/// Runs one Quipwright world. Add it after Bevy's `AssetPlugin` and `TimePlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug)]
pub struct QuipwrightPlugin {
    seed: u64,
    most_steps: usize,
}

impl QuipwrightPlugin {
    /// The same messages at the same times, with the same seed, give the same lines.
    pub fn new(seed: u64) -> Self {
        Self { seed, most_steps: usize::MAX }
    }

    /// Caps the work of a frame, as [`quipwright::World::tick_at_most`] does.
    #[must_use]
    pub fn most_steps(self, most_steps: usize) -> Self {
        Self { most_steps, ..self }
    }
}

#[derive(Resource)]
struct Settings(QuipwrightPlugin);

/// The plugin's systems, in `PostUpdate`. Read [`Line`]s after them to hear an answer in the frame that asked for it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuipwrightSystems;

impl Plugin for QuipwrightPlugin {
    fn build(&self, app: &mut App) {
        let on_stage = (frame::tick, frame::show_offers, frame::choose, frame::raise, frame::ask, frame::end).chain();
        let systems = (
            stage::follow_rules,
            on_stage.run_if(resource_exists::<Stage>),
            frame::turn_away.run_if(not(resource_exists::<Stage>)),
        );
        app.insert_resource(Settings(*self))
            .init_resource::<functions::Functions>()
            .register_type::<Character>()
            .register_type::<Offer>()
            .init_asset::<Rules>()
            .register_asset_loader(rules::RulesLoader)
            .add_message::<Ask>()
            .add_message::<Occurrence>()
            .add_message::<Choose>()
            .add_message::<Line>()
            .add_message::<LineEnded>()
            .add_message::<ConversationEnded>()
            .add_message::<Unanswered>()
            .add_observer(character::enter)
            .add_observer(character::leave)
            .add_systems(PostUpdate, systems.chain().in_set(QuipwrightSystems).after(AssetEventSystems));
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Page;
