//! `quip lines script`: writes the pages that each actor records from.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use quipwright_lang::Locale;
use quipwright_lang::facts::{did_you_mean, fold, with_hint};
use serde_json::json;

use super::require_no_errors;
use crate::cli::Rules;
use crate::cli::console::{Console, Failure, counted};
use crate::cli::output::Writer;
use crate::sheets::{Entry, catalogue, file_name};

/// The arguments of `quip lines script`.
#[derive(clap::Args)]
pub(in crate::cli) struct Script {
    #[command(flatten)]
    rules: Rules,
    /// Only this speaker's
    #[arg(long, value_name = "NAME")]
    who: Option<String>,
    /// Write a file for each speaker into this folder, and not to standard output
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the files in DIR that differ
    #[arg(long)]
    force: bool,
}

/// What an actor should know before recording a line.
fn caution(entry: &Entry<'_>, is_translated: bool) -> Option<&'static str> {
    let cautions = [
        (is_translated && entry.words.is_some() && entry.translation.is_none(), "not translated yet"),
        (entry.stale_source().is_some(), "the translation is stale"),
        (entry.varies, "its words vary in play"),
    ];
    cautions.into_iter().find_map(|(applies, caution)| applies.then_some(caution))
}

fn words<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    entry.translation.map(|site| &*site.text).or(entry.words)
}

fn page(speaker: &str, entries: &[&Entry<'_>], is_translated: bool) -> String {
    let (mut page, mut context) = (format!("== {speaker}: {}\n", counted(entries.len(), "line")), "");
    for entry in entries {
        if std::mem::replace(&mut context, &entry.context) != entry.context {
            page += &format!("\n{context}\n");
        }
        let words = words(entry).unwrap_or("(no words)").replace('\n', "\n      ");
        page += &format!("  {}  {words}\n", entry.audio.as_deref().unwrap_or_default());
        for note in entry.note.into_iter().chain(caution(entry, is_translated)) {
            page += &format!("      ({note})\n");
        }
    }
    page
}

impl Script {
    pub(super) fn run(self, locale: Option<&Locale>, console: &mut Console) -> Result<(), Failure> {
        let (inspection, rulebook) = require_no_errors(self.rules.loader()?.inspect(), console)?;
        let entries = catalogue(&inspection, &rulebook.program, locale);
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for entry in &entries {
            for speaker in entry.speakers.iter() {
                parts.entry(speaker.as_str()).or_default().push(entry);
            }
        }
        if let Some(who) = &self.who {
            let hint = did_you_mean(who, parts.keys().copied());
            parts.retain(|speaker, _| fold(speaker) == fold(who));
            if parts.is_empty() {
                return Err(Failure::WrongCall(with_hint(format!("`{who}` has no lines"), hint)));
            }
        }
        let is_translated = locale.is_some_and(|locale| locale.key() != rulebook.program.languages.source.key());
        let mut taken = HashSet::new();
        let pages = parts.iter().map(|(speaker, entries)| {
            // `guard 1` and `guard_1` would otherwise share a file.
            let mut stem = file_name(speaker);
            while !taken.insert(fold(&stem).into_owned()) {
                stem.push('_');
            }
            (format!("{stem}.txt"), page(speaker, entries, is_translated))
        });
        match &self.out {
            Some(out) => {
                Writer::beside(&self.rules, self.force)?.write_folder(out, &pages.collect::<Vec<_>>())?;
                console.result(
                    &json!({ "scripts": parts.len(), "out": out.display().to_string() }),
                    format_args!("wrote {} to {}", counted(parts.len(), "script"), out.display()),
                )?;
            }
            None if console.is_json => {
                for (speaker, entries) in &parts {
                    for entry in entries {
                        console.json(&json!({
                            "who": speaker, "line": entry.id, "audio": entry.audio, "say": words(entry),
                            "context": entry.context, "note": entry.note, "caution": caution(entry, is_translated),
                        }))?;
                    }
                }
            }
            None => console.text(pages.map(|(_, page)| page).collect::<Vec<_>>().join("\n").trim_end())?,
        }
        Ok(())
    }
}
