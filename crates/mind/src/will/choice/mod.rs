//! Choosing among a goal's plans by a way other than the tree. A way is formulas in a pack. `measures` works out what those
//! read of each `candidate`, `scoring` calls them, and the `chooser` draws and keeps the record.

pub(crate) mod candidate;
pub(crate) mod chooser;
mod fact_cache;
mod influence;
pub mod intents;
pub(crate) mod learning;
mod measures;
pub(crate) mod network;
pub(crate) mod offers;
pub(crate) mod quality;
pub(crate) mod reassess;
pub(crate) mod reinforce;
mod scoring;
mod tally;
pub(crate) mod waiting;

pub use intents::Intent;
