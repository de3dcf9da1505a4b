//! The commands that drive a world, the one function that executes them, and the JSON protocol.
//!
//! A [`Command`] has two spellings. JSON is read here, for `World::dispatch`. The text of scenes, `quip play` and the
//! studio is read by the tools. Either way it goes to [`Command::execute`], which gives a [`Reply`].
//!
//! Nothing here keeps an object in a `serde_json::Value`, whose order of keys depends on a feature that the game chooses.

mod command;
mod execute;
mod fields;
mod json;
mod query;
mod reply;

pub use command::{Command, Elapsed};
pub use json::parse;
pub use query::{OwnedEvent, OwnedQuery};
pub use quipwright_core::json::seconds;
pub use reply::{Answer, Reply};
