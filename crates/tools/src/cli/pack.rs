//! `quip pack`: prints one of the built-in libraries of rules.

use quipwright_content::packs::PACKS;
use serde_json::json;

use super::console::{Console, Failure};

/// The arguments of `quip pack`.
#[derive(clap::Args)]
pub(super) struct Pack {
    /// Which one
    #[arg(value_parser = PACKS.map(|(name, _)| name))]
    name: String,
}

impl Pack {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        if let Some((name, text)) = PACKS.iter().find(|(name, _)| *name == self.name) {
            console.result(&json!({ "pack": name, "text": text }), text.trim_end())?;
        }
        Ok(())
    }
}
