//! A running world with no minds in it: the cast and its facts, dialogue, and time.
//!
//! [`State`](state::State) joins the parts that change, such as the `cast` and the `conversations`. `eval` reads it and
//! plans changes, `commit` makes them, and `dialogue` and `tick` say when. [`Engine`] holds it all. What is built on top plugs
//! into [`eval::seams`] and [`engine::events`].

pub mod agenda;
pub mod attachment;
pub mod blackboard;
mod budget;
pub mod cast;
pub mod changes;
pub mod commit;
pub mod control;
pub mod conversation;
pub mod conversations;
mod decks;
pub mod departures;
pub mod dialogue;
pub mod engine;
pub mod eval;
pub mod facts;
pub mod floor;
pub mod functions;
pub mod happening;
pub mod hypothetical;
pub mod json;
pub mod mentions;
pub mod notes;
pub mod notices;
pub mod plan;
pub mod query;
mod removed;
pub mod resolved_query;
pub mod response;
pub mod sorted_list;
pub mod speech_state;
pub mod state;
pub mod tick;
pub mod tracer;
pub mod typos;
mod words;
pub mod write;

pub use engine::Engine;
