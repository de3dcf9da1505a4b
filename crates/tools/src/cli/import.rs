//! `quip import`: converts another system's rules into rule files.

use std::path::PathBuf;

use super::console::{Console, Failure, counted, existing};
use super::folder;
use super::output::Writer;
use crate::talker;

/// The subcommands of `quip import`, one for each system.
#[derive(clap::Subcommand)]
pub(super) enum Import {
    /// Convert Valve's talker scripts (response rules)
    Talker {
        /// The script that includes the others, such as scripts/talker/response_rules.txt
        root_script: PathBuf,
        /// The folder to write, which must be new or empty
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Write into DIR though it has files, replacing those of the same name
        #[arg(long)]
        force: bool,
        /// Read options as Half-Life 2 and Team Fortress 2 do: for the whole group, with `odds` turned round
        #[arg(long)]
        old_engine: bool,
    },
}

impl Import {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let Self::Talker { root_script, out, force, old_engine } = self;
        if !force {
            folder::require_vacant(&out, "choose another, or add --force")?;
        }
        let import = talker::import(existing(&root_script)?, old_engine).map_err(|error| {
            console.warn_of(error.diagnostics());
            Failure::Reported
        })?;
        Writer::new(&import.sources, force).write_folder(&out, &import.files)?;
        console.warn_of(&import.warnings);
        let (rules, files, warnings) = (import.rules, import.files.len(), import.warnings.len());
        let out = out.display().to_string();
        let result = serde_json::json!({ "rules": rules, "files": files, "warnings": warnings, "out": out });
        let (rules, files, warnings) = (counted(rules, "rule"), counted(files, "file"), counted(warnings, "warning"));
        console.result(&result, format_args!("wrote {rules} in {files} to {out}, with {warnings}"))
    }
}
