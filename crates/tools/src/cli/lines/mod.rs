//! `quip lines`: the commands for translation and recording.

mod audio;
mod export;
mod import;
mod inspection;
mod script;
mod status;

use quipwright_lang::Locale;
use serde_json::json;

use super::console::{Console, Failure, counted};
use super::{Rules, folder};
use crate::sheets::{TagError, tag};

/// The subcommands of `quip lines`.
#[derive(clap::Subcommand)]
pub(super) enum Lines {
    /// Write a lasting id into every line that has none, and change nothing else
    Tag(Tag),
    /// Write every line to a sheet for a translator
    Export(export::Export),
    /// Take a translator's sheet in
    Import(import::Import),
    /// Count the words that are done, stale and missing in each language
    Status(status::Status),
    /// Write a recording script for each speaker
    Script(script::Script),
    /// List the lines that have no recording, or have been reworded since
    Audio(audio::Audio),
}

/// The arguments of `quip lines tag`.
#[derive(clap::Args)]
pub(super) struct Tag {
    #[command(flatten)]
    rules: Rules,
    /// Write nothing, and exit with status 1 if a line needs an id
    #[arg(long)]
    check: bool,
}

impl Lines {
    pub(super) fn run(self, locale: Option<Locale>, console: &mut Console) -> Result<(), Failure> {
        match self {
            Self::Tag(tag) => tag.run(console),
            Self::Export(export) => export.run(locale.as_ref(), console),
            Self::Import(import) => import.run(locale, console),
            Self::Status(status) => status.run(locale.as_ref(), console),
            Self::Script(script) => script.run(locale.as_ref(), console),
            Self::Audio(audio) => audio.run(locale.as_ref(), console),
        }
    }
}

impl Tag {
    fn run(self, console: &mut Console) -> Result<(), Failure> {
        let tagged = tag(&self.rules.loader()?).map_err(|refusal| match refusal {
            TagError::Other(cause) => Failure::Failed(format!("{cause}, so nothing was written")),
            TagError::Faults(faults) => {
                console.warn_of(&faults);
                Failure::Failed("nothing was written; mend that first".to_owned())
            }
        })?;
        console.warn_of(&tagged.warnings);
        if !self.check {
            folder::replace_all(&tagged.files)?;
        }
        let (lines, files) = (tagged.lines + tagged.copies, tagged.files.len());
        let copies = match tagged.copies {
            0 => String::new(),
            copies => format!(", of which {copies} had the id of another"),
        };
        let names: Vec<_> = tagged.files.iter().map(|(name, _)| name).collect();
        let verb = if self.check { "would tag" } else { "tagged" };
        console.result(
            &json!({ "lines": lines, "copies": tagged.copies, "files": names }),
            format_args!("{verb} {} in {}{copies}", counted(lines, "line"), counted(files, "file")),
        )?;
        if self.check && lines > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}
