//! What has been recorded in one language, and with which words. It is the section `recordings` of the rules.

use std::collections::BTreeMap;
use std::fmt::Write;

use quipwright_content::map::{RecordingSite, SourceMap};
use quipwright_content::yaml::scalar;
use quipwright_lang::Locale;
use quipwright_lang::facts::{Nanos, fold};
use quipwright_program::Program;
use unicode_normalization::UnicodeNormalization;

use super::Take;
use crate::catalogue::Entry;

pub(crate) const HEADER: &str = "# `quip lines audio --keep` writes this file anew, so comments in it do not last.";

/// One sound file that would do for a take.
pub(crate) struct Slot {
    /// Absent for a file that serves every speaker.
    pub(crate) who: Option<String>,
    pub(crate) key: String,
    /// What it should say.
    pub(crate) words: String,
}

impl Slot {
    /// The files that would do for one of a speaker's `takes` of a line, the best first. The line's plain key stands in for
    /// a take if there is no other, or if the writer has named one recording for them all.
    pub(crate) fn all_for(
        take: &Take,
        takes: &[Take],
        speaker: &str,
        entry: &Entry<'_>,
        program: &Program,
    ) -> Vec<Self> {
        let mut keys = vec![(take.key.clone(), take.words.clone())];
        if let Some(line) = entry.line.map(|at| program.line(at))
            && let Some(plain) = line.audio().filter(|plain| *plain != take.key)
            && (takes.len() == 1 || line.options().audio.is_some())
        {
            keys.push((plain, takes.iter().map(|take| take.words.as_str()).collect::<Vec<_>>().join(" / ")));
        }
        let slot = |who: Option<&str>, (key, words): &(String, String)| Self {
            who: who.map(str::to_owned),
            key: key.clone(),
            words: words.clone(),
        };
        // A game cannot look for the file under a name such as `narrator`, which is no character's.
        let is_stand_in =
            entry.speakers.only().is_some() && program.vocabulary.character_index(&speaker.into()).is_none();
        let owners = if is_stand_in { [None, Some(speaker)] } else { [Some(speaker), None] };
        owners.into_iter().flat_map(|who| keys.iter().map(move |key| slot(who, key))).collect()
    }
}

/// What is kept of one sound file.
#[derive(Clone, PartialEq)]
pub(crate) struct Kept {
    pub(crate) who: Option<String>,
    pub(crate) key: String,
    pub(crate) words: String,
    pub(crate) length: Option<Nanos>,
    pub(crate) checksum: Option<String>,
}

impl Kept {
    pub(crate) fn says(&self, words: &str) -> bool {
        self.words.nfc().eq(words.nfc())
    }
}

/// The recordings of one language, by speaker and key in any letter case.
#[derive(Default, PartialEq)]
pub(crate) struct Ledger(BTreeMap<(String, String), Kept>);

fn name_of(who: Option<&str>, key: &str) -> (String, String) {
    (fold(who.unwrap_or_default()).into_owned(), fold(key).into_owned())
}

impl Ledger {
    pub(crate) fn sites<'a>(map: &'a SourceMap, locale: &Locale) -> &'a [RecordingSite] {
        map.recordings.get(locale.key()).map_or(&[], |sites| sites)
    }

    pub(crate) fn of<'a>(sites: impl IntoIterator<Item = &'a RecordingSite>) -> Self {
        let mut ledger = Self::default();
        for site in sites {
            let (who, checksum) = (site.who.as_deref().map(str::to_owned), site.checksum.as_deref().map(str::to_owned));
            ledger.keep(Kept {
                who,
                key: site.audio.to_string(),
                words: site.words.to_string(),
                length: site.length,
                checksum,
            });
        }
        ledger
    }

    pub(crate) fn get(&self, slot: &Slot) -> Option<&Kept> {
        self.find(slot.who.as_deref(), &slot.key)
    }

    pub(crate) fn find(&self, who: Option<&str>, key: &str) -> Option<&Kept> {
        self.0.get(&name_of(who, key))
    }

    pub(crate) fn keep(&mut self, kept: Kept) {
        self.0.insert(name_of(kept.who.as_deref(), &kept.key), kept);
    }

    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = Kept>) {
        for kept in more {
            self.keep(kept);
        }
    }

    pub(crate) fn to_yaml(&self, locale: &Locale) -> String {
        let mut text = format!("{HEADER}\nrecordings:\n  {}:\n", locale.tag);
        for kept in self.0.values() {
            _ = writeln!(text, "    - audio: {}", scalar(&kept.key, false));
            let length = kept.length.map(|length| format!("{}ms", length / 1_000_000));
            for (key, value) in [
                ("who", &kept.who),
                ("words", &Some(kept.words.clone())),
                ("length", &length),
                ("checksum", &kept.checksum),
            ] {
                if let Some(value) = value {
                    _ = writeln!(text, "      {key}: {}", scalar(value, false));
                }
            }
        }
        text
    }
}
