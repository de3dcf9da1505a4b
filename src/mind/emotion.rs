//! Emotions and moods, as they are declared.

use serde::{Deserialize, Serialize};

use super::Topic;
use crate::facts::{Name, Nanos};
use crate::lang::Owner;

pub(crate) type EmotionId = u32;

#[derive(Serialize, Deserialize)]
pub(crate) struct Emotion {
    /// Also the name of the fact that holds it.
    pub(crate) name: Name,
    pub(crate) is_pleasant: bool,
    pub(crate) opposite: Option<EmotionId>,
    /// The top of its range, for one episode and for their sum.
    pub(crate) most: f64,
    pub(crate) half_life: Nanos,
    /// A fact that takes an age in seconds and gives the share that is left, in place of the half-life.
    pub(crate) fade: Option<Name>,
    /// Whom or what it is about, unless the rule says.
    pub(crate) toward: Option<Owner>,
    /// How far each point of it moves the attitude toward that one.
    pub(crate) attitude: f64,
    /// For each mood: how far each point of this moves it, and how far each point of it moves this.
    pub(crate) feeds: Vec<f64>,
    pub(crate) biases: Vec<f64>,
    /// The facts that hold its threshold, and the emotion that it is felt as.
    pub(crate) threshold: Name,
    pub(crate) felt_as: Name,
    /// The event that feeling it raises.
    pub(crate) felt: Topic,
}

/// A fact that fades, and that emotions move.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mood {
    pub(crate) name: Name,
}
