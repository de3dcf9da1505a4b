//! Files in, a [`Rulebook`] or diagnostics out. Nothing below this layer knows YAML.

mod diagnostic;
pub(crate) mod files;
#[cfg(feature = "cli")]
pub(crate) mod lines;
pub(crate) mod map;
pub(crate) mod packs;
mod read;
pub(crate) mod report;
mod rulebook;
pub(crate) mod source;
#[cfg(feature = "cli")]
pub(crate) mod talker;
pub(crate) mod yaml;

pub(crate) use diagnostic::Excerpt;
pub use diagnostic::{Diagnostic, LoadError, Severity};
pub(crate) use read::Reads;
#[cfg(feature = "cli")]
pub(crate) use read::forms;
pub(crate) use rulebook::Inspection;
pub use rulebook::{Loader, Rulebook};
