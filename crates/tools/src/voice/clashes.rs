//! Finds lines that a writer has given the same `audio`, so that one would be heard in the other's place.

use quipwright_content::map::SourceMap;
use quipwright_content::report::Report;
use quipwright_lang::facts::{Name, NameMap};

use crate::catalogue::{Catalogue, Entry};
use crate::prover::reach::ground::Start;

/// Lines of different speakers can share a key, since each speaker has a folder. So can lines with the same words, or none.
pub(crate) fn report_clashes(start: &Start, map: &SourceMap, report: &mut Report) {
    let program = start.program();
    if program.all_lines().all(|at| program.line(at).options().audio.is_none()) {
        return;
    }
    let (catalogue, mut firsts) = (Catalogue::new(start, map), NameMap::<Vec<&Entry<'_>>>::default());
    for (entry, words) in catalogue.with_words().filter(|(entry, _)| entry.is_voiced) {
        let Some(key) = entry.line.and_then(|at| program.line(at).audio()) else { continue };
        let earlier = firsts.entry(Name::from(key.as_str())).or_default();
        let shared_speaker = |other: &Entry<'_>| entry.speakers.iter().find(|who| other.speakers.contains(who));
        match earlier.iter().find_map(|other| Some((other, shared_speaker(other)?))) {
            Some((other, _)) if other.words == Some(words) => {}
            Some((other, who)) => {
                report.rule = entry.setting.rule.map(|rule| rule.number);
                report
                    .warning("audio-clash", entry.place, format!("`{who}` has another line whose recording is `{key}`"))
                    .first_at(other.place)
                    .advise(
                        "give one of them another `audio`; if one sound is meant for both, add `allow: audio-clash`",
                    );
            }
            None => earlier.push(entry),
        }
    }
}
