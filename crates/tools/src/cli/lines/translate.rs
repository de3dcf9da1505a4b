//! `quip lines export` and `quip lines import`: sheets on their way to a translator, and back.

use std::path::PathBuf;

use quipwright_content::files;
use quipwright_lang::Locale;
use serde_json::json;

use super::require_no_errors;
use crate::cli::console::{Console, Failure, counted, existing};
use crate::cli::output::Writer;
use crate::cli::{Rules, folder};
use crate::sheets::{Terms, catalogue, has_lasting_comments, merge, to_csv, to_xliff};

/// The file format of a sheet.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Csv,
    Xliff,
}

/// The arguments of `quip lines export`.
#[derive(clap::Args)]
pub(in crate::cli) struct Export {
    #[command(flatten)]
    rules: Rules,
    /// The file to write. Without it, the sheet goes to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// CSV, unless FILE ends in .xlf or .xliff
    #[arg(long)]
    format: Option<Format>,
    /// Write FILE though it exists
    #[arg(long)]
    force: bool,
}

/// The arguments of `quip lines import`.
#[derive(clap::Args)]
pub(in crate::cli) struct Import {
    #[command(flatten)]
    rules: Rules,
    /// A CSV or XLIFF file
    sheet: PathBuf,
    /// Write the file of translations anew though it has comments, which are lost
    #[arg(long)]
    force: bool,
    /// Take each changed cell, even if someone else has changed that translation too, or it looks damaged
    #[arg(long)]
    trust_sheet: bool,
}

impl Export {
    pub(super) fn run(self, locale: Option<&Locale>, console: &mut Console) -> Result<(), Failure> {
        let extension = self.out.as_ref().and_then(|out| Some(out.extension()?.to_str()?.to_ascii_lowercase()));
        let is_xliff = matches!(extension.as_deref(), Some("xlf" | "xliff"));
        let format = self.format.unwrap_or(if is_xliff { Format::Xliff } else { Format::Csv });
        let extensions: &[&str] = match self.format {
            Some(Format::Csv) => &["csv"],
            // XLIFF is XML, and some translators' tools want it called so.
            Some(Format::Xliff) => &["xlf", "xliff", "xml"],
            None => &["csv", "xlf", "xliff"],
        };
        let writer = Writer::beside(&self.rules, self.force)?;
        let output = self.out.as_deref().map(|out| writer.file(out, extensions)).transpose()?;
        let (inspection, rulebook) = require_no_errors(self.rules.loader()?.inspect(), console)?;
        let mut entries = catalogue(&inspection, &rulebook.program, locale);
        entries.retain(|entry| entry.words.is_some());
        let sheet = match format {
            Format::Csv => to_csv(&entries, locale).map_err(|error| Failure::Failed(error.to_string()))?,
            Format::Xliff => to_xliff(&entries, &rulebook.program.languages.source, locale).into_bytes(),
        };
        let stale = entries.iter().filter(|entry| entry.stale_source().is_some()).count();
        let missing = entries.iter().filter(|entry| entry.translation.is_none()).count();
        let summary = format!("{}, {missing} to translate, {stale} stale", counted(entries.len(), "line"));
        let own_sites = inspection.map.lines.iter().filter(|site| !inspection.is_in_pack(site.whole));
        let untagged = own_sites.filter(|site| site.id.is_none() && site.text.is_some()).count();
        if untagged > 0 {
            let lines = counted(untagged, "line");
            console.remark(format_args!("warning: {lines} would lose a translation if reworded; run `quip lines tag`"));
        }
        match self.out.as_ref().zip(output) {
            Some((out, output)) => {
                // Without the mark, Excel reads UTF-8 as an older encoding.
                let mark = if format == Format::Csv { "\u{feff}" } else { "" };
                output.write([mark.as_bytes(), &sheet].concat())?;
                let out = out.display().to_string();
                let result = json!({ "lines": entries.len(), "missing": missing, "stale": stale, "out": out });
                console.result(&result, format_args!("wrote {out}: {summary}"))?;
            }
            None if console.is_json => {
                for entry in &entries {
                    console.json(&json!({
                        "id": entry.id, "speakers": *entry.speakers, "context": entry.context, "note": entry.note,
                        "source": entry.words, "translation": entry.translation.map(|site| &site.text),
                        "stale": entry.stale_source().is_some(),
                    }))?;
                }
            }
            None => console.text(String::from_utf8_lossy(&sheet).trim_end_matches('\n'))?,
        }
        Ok(())
    }
}

impl Import {
    pub(super) fn run(self, locale: Option<Locale>, console: &mut Console) -> Result<(), Failure> {
        let (loader, home) = (self.rules.loader()?, self.rules.paths().last().unwrap_or(&self.rules.path));
        if !home.is_dir() {
            return Err(Failure::WrongCall(format!(
                "translations are files beside the rules, so `{}` has to be a folder; move it into one",
                home.display()
            )));
        }
        let (inspection, rulebook) = require_no_errors(loader.inspect(), console)?;
        let terms = Terms { locale, folder: home, is_trusted: self.trust_sheet };
        let (merged, diagnostics) = merge(files::read(existing(&self.sheet)?), terms, &inspection, &rulebook.program);
        console.warn_of(&diagnostics);
        let merged = merged.ok_or_else(|| Failure::Failed("nothing was changed".to_owned()))?;
        let name = merged.path.display().to_string();
        let file = [(name.clone(), merged.text.into_bytes())];
        if merged.changed > 0 {
            let mut sites = inspection.map.translations.values().flatten();
            if merged.path.exists() && !sites.any(|site| inspection.sources[site.place.file as usize].name == name) {
                return Err(Failure::Failed(format!("`{name}` exists, and holds something else; nothing was changed")));
            }
            let old = inspection.sources.iter().find(|source| source.name == name);
            if !self.force && old.is_some_and(|source| has_lasting_comments(&source.text)) {
                return Err(Failure::WrongCall(format!(
                    "`{name}` has comments, which writing it anew would lose; move them elsewhere, or add --force"
                )));
            }
            let (mut after, _) = require_no_errors(loader.edited(&file).inspect(), console).map_err(|_| {
                Failure::Failed("the rules would not load with this sheet, so nothing was changed".to_owned())
            })?;
            let mut warnings = after.take_diagnostics();
            warnings.retain(|found| found.code() == "missing-plural" && found.file() == name);
            console.warn_of(&warnings);
            folder::replace_all(&file)?;
        }
        let (changed, stale, missing) = (merged.changed, merged.stale, merged.missing);
        console.result(
            &json!({ "locale": merged.locale, "changed": changed, "missing": missing, "stale": stale, "file": name }),
            format_args!("{name}: {} changed, {missing} to translate, {stale} stale", counted(changed, "line")),
        )
    }
}
