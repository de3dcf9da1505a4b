//! The JSON protocol, and the forms of a query and an answer that the command line shares with it.

mod answer;
mod dispatch;
mod keys;
mod query;

pub use answer::{Answer, seconds};
pub use dispatch::{Request, elapsed, happening};
pub use query::{OwnedEvent, OwnedQuery};

/// Reads one line of JSON. The error gives the column, since the caller knows the line.
pub fn parse<'a, T: serde::Deserialize<'a>>(line: &'a str) -> Result<T, String> {
    serde_json::from_str(line).map_err(|error| error.to_string().replace(" at line 1 column ", " at column "))
}

pub fn error(message: impl std::fmt::Display) -> serde_json::Value {
    serde_json::json!({ "error": { "message": message.to_string() } })
}
