//! A running world, the explanations of its answers, and the JSON protocol that drives it.

pub mod analysis;
mod json;
pub mod protocol;
pub mod world;
