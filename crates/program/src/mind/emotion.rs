//! Emotions and moods, as they are declared.

use quipwright_lang::Owner;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos};
use serde::{Deserialize, Serialize};

quipwright_lang::id_type! {
    /// A declared emotion.
    EmotionId for Emotion
}

/// An emotion as it is declared: how strong it gets, how it fades, and what it moves.
#[derive(Serialize, Deserialize)]
pub struct Emotion {
    /// Also the name of the fact that holds it.
    pub name: Name,
    pub is_pleasant: bool,
    pub opposite: Option<EmotionId>,
    /// The top of its range, for one episode and for their sum.
    pub most: f64,
    pub half_life: Nanos,
    /// A fact that takes an age in seconds and gives the share that is left, in place of the half-life.
    pub fade: Option<Name>,
    /// Whom or what it is about, unless the rule says.
    pub toward: Option<Compiled<Owner>>,
    /// How far each point of it moves the attitude toward that one.
    pub attitude: f64,
    /// For each mood: how far each point of this moves it, and how far each point of it moves this.
    pub feeds: Vec<f64>,
    pub biases: Vec<f64>,
    /// The facts that hold its threshold, and the emotion that it is felt as.
    pub threshold: Name,
    pub felt_as: Name,
    /// The event that feeling it raises.
    pub felt: Name,
}

/// A fact that fades, and that emotions move.
#[derive(Serialize, Deserialize)]
pub struct Mood {
    pub name: Name,
}
