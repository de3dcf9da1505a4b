//! The ways of choosing among a goal's plans other than the tree. Each of `influence`, `fit`, `learning` and `quality`
//! gives every `candidate` a merit. The `chooser` turns merits into chances, and draws.

pub(crate) mod candidate;
pub(crate) mod chooser;
mod fact_cache;
mod fit;
mod influence;
pub mod intents;
pub(crate) mod learning;
pub(crate) mod network;
pub(crate) mod offers;
pub(crate) mod quality;
pub(crate) mod reassess;
pub(crate) mod reinforce;
mod tally;
pub(crate) mod waiting;

pub use intents::Intent;
