//! `quip lines script`: writes the pages that each actor records from.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use quipwright_lang::Locale;
use quipwright_lang::facts::{did_you_mean, fold, with_hint};
use serde_json::json;

use super::inspection::Project;
use crate::catalogue::Catalogue;
use crate::cli::Rules;
use crate::cli::console::{Console, Failure, counted};
use crate::cli::output::{Writer, has_extension};
use crate::voice::ledger::Ledger;
use crate::voice::script::{self, Scripter};
use crate::voice::{Takes, file_name, page, text, workbook};

/// How a script is laid out.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Html,
    Xlsx,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Html => "html",
            Self::Xlsx => "xlsx",
        }
    }

    fn write(self, scripts: &[script::Script<'_>], locale: &Locale) -> Result<Vec<u8>, Failure> {
        match self {
            Self::Text => Ok(scripts.iter().map(text::to_text).collect::<Vec<_>>().join("\n").into_bytes()),
            Self::Html => Ok(page::to_page(scripts, &locale.tag).into_bytes()),
            Self::Xlsx => workbook::to_workbook(scripts, locale).map_err(Failure::Failed),
        }
    }
}

/// The arguments of `quip lines script`.
#[derive(clap::Args)]
pub(in crate::cli) struct Script {
    #[command(flatten)]
    rules: Rules,
    /// Only this speaker's
    #[arg(long, value_name = "NAME")]
    who: Option<String>,
    /// Only what has not been recorded, or has been reworded since
    #[arg(long)]
    pickups: bool,
    /// One .html or .xlsx file for all speakers, or a folder for a file each. Without it, standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The one that PATH ends in, or else text
    #[arg(long)]
    format: Option<Format>,
    /// Replace files that exist and differ
    #[arg(long)]
    force: bool,
}

fn print_json(scripts: &[script::Script<'_>], console: &mut Console) -> Result<(), Failure> {
    for script in scripts {
        for (scene, own) in script.takes() {
            console.json(&json!({
                "who": script.who, "line": own.entry.id, "audio": own.take.key,
                "say": Some(&own.take.words).filter(|words| !words.is_empty()),
                "context": own.entry.context, "note": own.entry.note, "caution": own.caution,
                "scene": scene.title, "cue": own.cue, "tags": own.tags, "directions": own.take.directions,
            }))?;
        }
    }
    Ok(())
}

/// Says what was assumed, where a wrong guess would leave a line out of someone's script.
pub(super) fn remark_on_inner_events(catalogue: &Catalogue<'_>, console: &Console) {
    if !catalogue.inner_events.is_empty() {
        let events = catalogue.inner_events.iter().map(|event| format!("`{event}`")).collect::<Vec<_>>().join(", ");
        console.remark(format_args!(
            "note: these events are taken to come from follow-ups alone, so list under `events` any that the game raises too: {events}"
        ));
    }
}

impl Script {
    fn require_speaker(&self, catalogue: &Catalogue<'_>) -> Result<(), Failure> {
        let Some(who) = &self.who else { return Ok(()) };
        let voiced = catalogue.entries.iter().filter(|entry| entry.is_voiced);
        let speakers: BTreeSet<_> = voiced.flat_map(|entry| entry.speakers.iter()).collect();
        if speakers.iter().any(|speaker| fold(speaker) == fold(who)) {
            return Ok(());
        }
        Err(Failure::WrongCall(with_hint(format!("`{who}` has no lines"), did_you_mean(who, speakers))))
    }

    fn write(&self, out: &Path, scripts: &[script::Script<'_>], locale: &Locale) -> Result<(), Failure> {
        let writer = Writer::beside(&self.rules, self.force)?;
        let named = [Format::Html, Format::Xlsx].into_iter().find(|format| has_extension(out, &[format.extension()]));
        let format = self.format.or(named).unwrap_or(Format::Text);
        if named.is_some() {
            return writer.file(out, &[format.extension()])?.write(format.write(scripts, locale)?);
        }
        let (mut taken, mut files) = (HashSet::new(), Vec::new());
        for script in scripts {
            // `guard 1` and `guard_1` would otherwise share a file.
            let mut stem = file_name(script.who);
            while !taken.insert(fold(&stem).into_owned()) {
                stem.push('_');
            }
            files.push((format!("{stem}.{}", format.extension()), format.write(std::slice::from_ref(script), locale)?));
        }
        writer.write_folder(out, &files)
    }

    pub(super) fn run(self, locale: Option<&Locale>, console: &mut Console) -> Result<(), Failure> {
        if self.format == Some(Format::Xlsx) && self.out.is_none() {
            return Err(Failure::WrongCall("a workbook is a file, so add `--out FILE.xlsx`".to_owned()));
        }
        let project = Project::load(&self.rules, console)?;
        let catalogue = project.catalogue(locale);
        self.require_speaker(&catalogue)?;
        let source = &catalogue.program.languages.source;
        let locale = locale.unwrap_or(source);
        let scripter = Scripter {
            catalogue: &catalogue,
            takes: Takes::new(catalogue.program, locale),
            ledger: Ledger::of(Ledger::sites(catalogue.map, locale)),
            is_translation: locale.lineage.last() != source.lineage.last(),
            is_for_pickups: self.pickups,
        };
        let scripts = scripter.scripts(|speaker| self.who.as_ref().is_none_or(|who| fold(who) == fold(speaker)));
        project.warn_of_untagged_lines("a recording", console);
        remark_on_inner_events(&catalogue, console);
        match &self.out {
            _ if scripts.is_empty() && self.pickups => {
                console.remark("there is nothing left to record");
                Ok(())
            }
            Some(out) => {
                self.write(out, &scripts, locale)?;
                console.result(
                    &json!({ "scripts": scripts.len(), "out": out.display().to_string() }),
                    format_args!("wrote {} to {}", counted(scripts.len(), "script"), out.display()),
                )
            }
            None if console.is_json => print_json(&scripts, console),
            None => console.text(
                String::from_utf8_lossy(&self.format.unwrap_or(Format::Text).write(&scripts, locale)?).trim_end(),
            ),
        }
    }
}
