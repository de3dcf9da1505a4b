//! `quip lines audio`: compares the lines with a folder of recordings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use quipwright_content::files;
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

use super::require_no_errors;
use crate::cli::Rules;
use crate::cli::console::{Console, Failure, counted, existing};
use crate::sheets::{catalogue, file_name};

const SOUNDS: [&str; 10] = ["wav", "ogg", "oga", "opus", "mp3", "flac", "m4a", "aac", "aiff", "wem"];

/// The arguments of `quip lines audio`.
#[derive(clap::Args)]
pub(in crate::cli) struct Audio {
    #[command(flatten)]
    rules: Rules,
    /// The folder of recordings: SPEAKER/KEY.ogg, or KEY.ogg for all speakers, in any sound format
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

fn is_sound(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOUNDS.iter().any(|sound| extension.eq_ignore_ascii_case(sound)))
}

/// A recording's key: its path with no extension, with `/` between folders, and with its accents composed, since macOS
/// decomposes them.
fn key_of(path: &Path) -> String {
    let stem = if is_sound(path) { path.with_extension("") } else { path.to_owned() };
    stem.to_string_lossy().replace('\\', "/").nfc().collect()
}

/// Records that a line uses this recording, and returns whether the recording exists.
fn mark_used(recordings: &mut BTreeMap<String, bool>, key: &str) -> bool {
    let Some(is_used) = recordings.get_mut(key) else { return false };
    *is_used = true;
    true
}

impl Audio {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let (inspection, rulebook) = require_no_errors(self.rules.loader()?.inspect(), console)?;
        // For each recording, whether some line uses it.
        let mut recordings = BTreeMap::new();
        for (path, listed) in files::list_folder(existing(&self.folder)?, &mut |_| true) {
            listed.map_err(|cause| Failure::WrongCall(format!("{}: {cause}", path.display())))?;
            let is_recording = is_sound(&path) && path.metadata().is_ok_and(|file| file.len() > 0);
            if is_recording && let Ok(relative) = path.strip_prefix(&self.folder) {
                recordings.insert(key_of(relative), false);
            }
        }
        let (mut wanted, mut missing, mut varying) = (0, 0, 0);
        for entry in catalogue(&inspection, &rulebook.program, None) {
            let Some(key) = entry.audio.as_deref().map(|key| key_of(Path::new(key))) else { continue };
            varying += usize::from(entry.varies && !entry.speakers.is_empty());
            // A choice needs no recording, but may have one.
            let is_shared = mark_used(&mut recordings, &key);
            for speaker in entry.speakers.iter() {
                let own = format!("{}/{key}", file_name(speaker));
                let is_there = mark_used(&mut recordings, &own) || is_shared;
                wanted += usize::from(!entry.varies);
                if !is_there && !entry.varies {
                    missing += 1;
                    let result = json!({ "missing": own, "who": speaker, "line": entry.id, "say": entry.words });
                    console.result(&result, format_args!("missing {own}  {}", entry.words.unwrap_or("(no words)")))?;
                }
            }
        }
        let unused: Vec<_> = recordings.iter().filter(|(_, is_used)| !**is_used).map(|(key, _)| key).collect();
        for key in &unused {
            console.result(&json!({ "unused": key }), format_args!("unused  {key}"))?;
        }
        console.flush()?;
        let (wanted, unused, varying) = (counted(wanted, "recording"), unused.len(), counted(varying, "line"));
        console.remark(format_args!(
            "{missing} of {wanted} missing, {unused} unused; {varying} left out for varying in play"
        ));
        if missing > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}
