//! Files in, a [`Rulebook`] or diagnostics out. Nothing below this layer knows YAML.

mod compiled;
mod diagnostic;
mod expansion;
mod fact_handle;
pub(crate) mod files;
#[cfg(feature = "cli")]
pub(crate) mod lines;
mod loader;
#[cfg(feature = "yaml")]
pub(crate) mod map;
#[cfg(feature = "yaml")]
pub(crate) mod packs;
#[cfg(feature = "yaml")]
mod read;
pub(crate) mod report;
#[cfg(feature = "yaml")]
mod rule_files;
mod rulebook;
pub(crate) mod source;
#[cfg(feature = "cli")]
pub(crate) mod talker;
#[cfg(feature = "yaml")]
pub(crate) mod yaml;

pub(crate) use compiled::is_compiled;
pub(crate) use diagnostic::Excerpt;
pub use diagnostic::{Diagnostic, LoadError, Severity};
pub use fact_handle::Fact;
pub use loader::Loader;
#[cfg(feature = "cli")]
pub(crate) use read::{Reads, forms};
#[cfg(feature = "cli")]
pub(crate) use rule_files::Inspection;
pub use rulebook::Rulebook;
