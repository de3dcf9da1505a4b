//! `quip new`: writes a small working project.

use std::path::PathBuf;

use super::console::{Console, Failure};
use super::folder;

const STARTER: [(&str, &str); 2] = [
    ("rules.yaml", include_str!("starter/rules.yaml")),
    ("rules.scene.yaml", include_str!("starter/rules.scene.yaml")),
];

/// The arguments of `quip new`.
#[derive(clap::Args)]
pub(super) struct New {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        folder::require_vacant(&self.folder, "choose another")?;
        folder::write_all(&self.folder, &STARTER.map(|(name, text)| (name.to_owned(), text.to_owned())))?;
        let name = self.folder.display().to_string();
        let advice = format_args!(
            "made {name}. Try:\n  quip ask {name} greet --who keeper --from player\n  quip test {name}\n  quip play {name}"
        );
        console.result(&serde_json::json!({ "folder": name }), advice)
    }
}
