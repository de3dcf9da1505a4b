//! A running world with no minds in it: the cast and its facts, dialogue, and time.
//!
//! [`State`](state::State) joins the parts that change, such as the `cast` and the `conversations`. `eval` reads it and
//! plans changes, `dialogue` and `tick` commit them, and [`Engine`] holds it all. What is built on top plugs into `extension`.

pub mod agenda;
pub mod attachment;
pub mod blackboard;
mod budget;
pub mod cast;
pub mod changes;
mod control;
pub mod conversations;
mod decks;
mod departures;
pub mod dialogue;
mod engine;
pub mod eval;
mod expiries;
pub mod extension;
mod facts;
pub mod happening;
pub mod hypothetical;
pub mod json;
pub mod notes;
pub mod query;
mod removed;
pub mod response;
pub mod state;
pub mod tick;
pub mod tracer;
pub mod typos;
pub mod write;

pub use engine::Engine;
