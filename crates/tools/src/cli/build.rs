//! `quip build`: compiles rules into one file.

use std::path::PathBuf;

use quipwright_content::{files, is_compiled};

use super::Rules;
use super::console::{Console, Failure, counted};
use super::output::Writer;

/// The arguments of `quip build`.
#[derive(clap::Args)]
pub(super) struct Build {
    #[command(flatten)]
    rules: Rules,
    /// The pack to write, which has to end in .quip
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write FILE though it exists and is not an earlier pack
    #[arg(long)]
    force: bool,
}

impl Build {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let file = self.out.display().to_string();
        // A compiled file is made from the rules, so nothing is lost by replacing an earlier one.
        let is_earlier_pack = self.out.is_file() && files::read(&self.out).1.is_ok_and(|bytes| is_compiled(&bytes));
        let output = Writer::beside(&self.rules, self.force || is_earlier_pack)?.file(&self.out, &["quip", "bytes"])?;
        let rulebook = self.rules.load(console)?;
        let pack = rulebook.compile()?;
        output.write(&pack)?;
        let (rules, bytes) = (rulebook.rule_ids().len(), pack.len());
        let summary = format_args!("wrote {file}, with {}", counted(rules, "rule"));
        console.result(&serde_json::json!({ "file": file, "rules": rules, "bytes": bytes }), summary)
    }
}
