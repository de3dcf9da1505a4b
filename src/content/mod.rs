//! Files in, a [`Rulebook`] or diagnostics out. Nothing below this layer knows YAML.

mod diagnostic;
pub(crate) mod files;
pub(crate) mod packs;
mod read;
pub(crate) mod report;
mod rulebook;
pub(crate) mod source;
#[cfg(feature = "cli")]
pub(crate) mod talker;
pub(crate) mod yaml;

pub use diagnostic::{Diagnostic, LoadError, Severity};
pub use rulebook::{Loader, Rulebook};
