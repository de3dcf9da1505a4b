//! A folder of sound files.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use lofty::config::ParseOptions;
use lofty::file::AudioFile;
use lofty::probe::Probe;
use quipwright_content::files;
use quipwright_lang::facts::Nanos;
use unicode_normalization::UnicodeNormalization;

use super::file_name;
use super::ledger::Slot;

const SOUNDS: [&str; 10] = ["wav", "ogg", "oga", "opus", "mp3", "flac", "m4a", "aac", "aiff", "wem"];

fn is_sound(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOUNDS.iter().any(|sound| extension.eq_ignore_ascii_case(sound)))
}

/// A path with no extension, with `/` between folders, and with its accents composed, since macOS decomposes them.
fn stem_of(path: &Path) -> String {
    let stem = if is_sound(path) { path.with_extension("") } else { path.to_owned() };
    stem.to_string_lossy().replace('\\', "/").nfc().collect()
}

/// Where a recording is inside the folder, less its extension.
pub(crate) fn stem_for(slot: &Slot) -> String {
    let key = stem_of(Path::new(&slot.key));
    slot.who.as_ref().map_or(key.clone(), |who| format!("{}/{key}", file_name(who)))
}

/// The recordings in a folder that are not empty, by their stems, each with whether some line uses it.
pub(crate) struct Sounds(BTreeMap<String, (PathBuf, bool)>);

impl Sounds {
    pub(crate) fn list(folder: &Path) -> Result<Self, String> {
        let mut sounds = BTreeMap::new();
        for (path, listed) in files::list_folder(folder, &mut |_| true) {
            listed.map_err(|cause| format!("{}: {cause}", path.display()))?;
            let is_recording = is_sound(&path) && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
            if is_recording && let Ok(relative) = path.strip_prefix(folder) {
                sounds.insert(stem_of(relative), (path.clone(), false));
            }
        }
        Ok(Self(sounds))
    }

    /// The slot's file, if it is there. It counts as used from then on.
    pub(crate) fn claim(&mut self, slot: &Slot) -> Option<PathBuf> {
        let (path, is_used) = self.0.get_mut(&stem_for(slot))?;
        *is_used = true;
        Some(path.clone())
    }

    pub(crate) fn unused(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, (_, is_used))| !is_used).map(|(stem, _)| stem.as_str())
    }
}

/// Stands for the bytes of a file.
pub(crate) fn checksum_of(bytes: &[u8]) -> String {
    format!("c{:08x}{:x}", adler2::adler32_slice(bytes), bytes.len())
}

/// How long a sound lasts, in whole milliseconds. `None` if its format is unknown, as Wwise's is.
pub(crate) fn length_of(bytes: &[u8]) -> Option<Nanos> {
    let probe = Probe::new(Cursor::new(bytes)).options(ParseOptions::new().read_tags(false));
    let milliseconds = probe.guess_file_type().ok()?.read().ok()?.properties().duration().as_millis();
    Nanos::try_from(milliseconds * 1_000_000).ok().filter(|length| *length > 0)
}
