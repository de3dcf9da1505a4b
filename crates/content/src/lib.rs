//! Files in, a [`Rulebook`] or diagnostics out. The crates that this one depends on know nothing of YAML.
// Much of reporting is only for rule files.
#![cfg_attr(not(feature = "yaml"), allow(dead_code))]

mod compiled;
mod diagnostic;
#[cfg(feature = "yaml")]
pub mod encoding;
mod expansion;
pub mod files;
#[cfg(feature = "yaml")]
pub mod forms;
mod loader;
#[cfg(feature = "yaml")]
pub mod map;
#[cfg(feature = "yaml")]
pub mod packs;
#[cfg(feature = "yaml")]
mod read;
#[cfg(feature = "yaml")]
mod render;
pub mod report;
#[cfg(feature = "yaml")]
mod rule_files;
mod rulebook;
pub mod source;
#[cfg(feature = "yaml")]
pub mod wording;
#[cfg(feature = "yaml")]
pub mod yaml;
#[cfg(feature = "yaml")]
pub mod yarn;

pub use compiled::is_compiled;
pub use diagnostic::{Diagnostic, Excerpt, LoadError, Severity};
pub use loader::Loader;
pub use quipwright_program::Fact;
#[cfg(feature = "yaml")]
pub use read::Reads;
#[cfg(feature = "yaml")]
pub use rule_files::Inspection;
pub use rulebook::Rulebook;
