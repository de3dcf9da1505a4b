//! `quip build`

use std::path::PathBuf;

use super::console::{Console, Failure, counted};
use super::{Rules, folder};

#[derive(clap::Args)]
pub(super) struct Build {
    #[command(flatten)]
    rules: Rules,
    /// The pack to write, which has to end in .quip
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Build {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let file = self.out.display().to_string();
        // So that a slip cannot write over a rule file.
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("quip")) {
            return Err(Failure::WrongCall(format!("`{file}` should end in `.quip`")));
        }
        let rulebook = self.rules.load(console)?;
        let pack = rulebook.compile()?;
        folder::replace_all(&[(&self.out, &pack)])?;
        let (rules, bytes) = (rulebook.rule_ids().len(), pack.len());
        let summary = format_args!("wrote {file}, with {}", counted(rules, "rule"));
        Ok(console.result(&serde_json::json!({ "file": file, "rules": rules, "bytes": bytes }), summary)?)
    }
}
