//! `quip lines export`: writes a sheet for a translator.

use std::path::PathBuf;

use quipwright_lang::Locale;
use serde_json::json;

use super::inspection::Project;
use crate::cli::Rules;
use crate::cli::console::{Console, Failure, counted};
use crate::cli::output::{Writer, has_extension};
use crate::sheets::{Column, Table, to_delimited, to_po, to_workbook, to_xliff};

/// The file format of a sheet.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Xlsx,
    Csv,
    Tsv,
    Po,
    Xliff,
}

impl Format {
    const ALL: [Self; 5] = [Self::Xlsx, Self::Csv, Self::Tsv, Self::Po, Self::Xliff];

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Xlsx => &["xlsx"],
            Self::Csv => &["csv"],
            Self::Tsv => &["tsv"],
            Self::Po => &["po", "pot"],
            Self::Xliff => &["xlf", "xliff"],
        }
    }

    fn write(self, table: &Table<'_>) -> Result<Vec<u8>, Failure> {
        let delimited = |delimiter| to_delimited(table, delimiter).map_err(|error| error.to_string());
        let sheet = match self {
            Self::Xlsx => to_workbook(table),
            Self::Csv => delimited(b','),
            Self::Tsv => delimited(b'\t'),
            Self::Po => Ok(to_po(table).into_bytes()),
            Self::Xliff => Ok(to_xliff(table).into_bytes()),
        };
        sheet.map_err(Failure::Failed)
    }
}

/// The arguments of `quip lines export`.
#[derive(clap::Args)]
pub(in crate::cli) struct Export {
    #[command(flatten)]
    rules: Rules,
    /// The file to write: .xlsx, .csv, .tsv, .po or .xlf. Without it, the sheet goes to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The one that FILE ends in, or else CSV
    #[arg(long)]
    format: Option<Format>,
    /// Write FILE though it exists
    #[arg(long)]
    force: bool,
}

fn print_json(table: &Table<'_>, console: &mut Console) -> Result<(), Failure> {
    for (entry, words) in table.catalogue.with_words() {
        let text = |column| Some(table.cell(entry, column)).filter(|cell| !cell.is_empty());
        console.json(&json!({
            "id": entry.id, "speakers": Vec::from_iter(entry.speakers.iter()), "context": entry.context, "note": entry.note,
            "source": words, "translation": entry.translation.map(|site| &site.text), "stale": entry.stale_source().is_some(),
            "listeners": Vec::from_iter(entry.setting.listeners.iter()), "before": text(Column::Before),
            "scene": text(Column::Scene), "character": text(Column::Character), "limit": entry.max_length, "facts": text(Column::Facts),
        }))?;
    }
    Ok(())
}

impl Export {
    pub(super) fn run(self, locale: Option<&Locale>, console: &mut Console) -> Result<(), Failure> {
        let is_named = |format: &Format| self.out.as_ref().is_some_and(|out| has_extension(out, format.extensions()));
        let format = self.format.or(Format::ALL.into_iter().find(is_named)).unwrap_or(Format::Csv);
        let extensions = match self.format {
            // XLIFF is XML, and some translators' tools want it called so.
            Some(Format::Xliff) => [format.extensions(), &["xml"]].concat(),
            Some(_) => format.extensions().to_vec(),
            None => Format::ALL.map(Format::extensions).concat(),
        };
        if format == Format::Xlsx && self.out.is_none() {
            return Err(Failure::WrongCall("a workbook is a file, so add `--out FILE.xlsx`".to_owned()));
        }
        let writer = Writer::beside(&self.rules, self.force)?;
        let output = self.out.as_deref().map(|out| writer.file(out, &extensions)).transpose()?;
        let project = Project::load(&self.rules, console)?;
        let catalogue = project.catalogue(locale);
        let table = Table::new(&catalogue, locale);
        project.warn_of_untagged_lines("a translation", console);
        let Some((out, output)) = self.out.as_ref().zip(output) else {
            if console.is_json {
                return print_json(&table, console);
            }
            return console.text(String::from_utf8_lossy(&format.write(&table)?).trim_end_matches('\n'));
        };
        // Without the mark, Excel reads UTF-8 as an older encoding.
        let mark = if matches!(format, Format::Csv | Format::Tsv) { "\u{feff}" } else { "" };
        output.write([mark.as_bytes(), &format.write(&table)?].concat())?;
        let entries = || catalogue.with_words().map(|(entry, _)| entry);
        let (lines, out) = (entries().count(), out.display().to_string());
        let stale = entries().filter(|entry| entry.stale_source().is_some()).count();
        let missing = entries().filter(|entry| entry.translation.is_none()).count();
        console.result(
            &json!({ "lines": lines, "missing": missing, "stale": stale, "out": out }),
            format_args!("wrote {out}: {}, {missing} to translate, {stale} stale", counted(lines, "line")),
        )
    }
}
