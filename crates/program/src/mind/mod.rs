//! What a rulebook says about minds, once loaded. It holds mechanism alone: every emotion, trait,
//! norm and formula comes from YAML. A running mind is in `world::mind`.

pub mod agency;
mod derived_names;
mod emotion;
pub mod inference;
pub mod influences;
pub mod planner;
pub mod resources;
mod rule;
mod terms;

pub use agency::GoalId;
pub use derived_names::DerivedNames;
pub use emotion::{Emotion, EmotionId, Mood};
use quipwright_lang::facts::{Name, NameMap};
pub use rule::{Feel, Influence, Passing, Prospect, Reaction, Stirring};
use serde::{Deserialize, Serialize};
pub use terms::{Part, Terms};

/// What is worked out in a choice is kept within this, so that no sum or product of such numbers is infinite.
pub const VAST: f64 = 1e100;

/// Present in a rulebook that has minds.
#[derive(Serialize, Deserialize)]
pub struct Minds {
    pub terms: Terms,
    pub emotions: Vec<Emotion>,
    pub moods: Vec<Mood>,
    pub agency: agency::Agency,
    /// The events that some feeling or norm is `on`, and those that some dialogue rule is.
    pub reacted_to: NameMap<()>,
    pub spoken_about: NameMap<()>,
    /// Something could react to a spoken line, or be waiting for one.
    pub hears_speech: bool,
    /// A switch can be on without having been set.
    pub has_computed_switches: bool,
    #[serde(skip)]
    pub derived_names: DerivedNames,
}

impl Minds {
    pub fn emotion(&self, id: EmotionId) -> &Emotion {
        &self.emotions[id as usize]
    }

    pub fn mood_named(&self, name: &Name) -> Option<usize> {
        self.moods.iter().position(|mood| mood.name == *name)
    }
}
