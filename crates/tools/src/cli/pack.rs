//! `quip pack`

use quipwright_content::packs::PACKS;
use serde_json::json;

use super::console::{Console, Failure};

#[derive(clap::Args)]
pub(super) struct Pack {
    /// Which one
    #[arg(value_parser = PACKS.map(|(name, _)| name))]
    name: String,
}

impl Pack {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let mut wanted = PACKS.iter().filter(|(name, _)| *name == self.name);
        Ok(wanted
            .try_for_each(|(name, text)| console.result(&json!({ "pack": name, "text": text }), text.trim_end()))?)
    }
}
