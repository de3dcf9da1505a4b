//! Reads `recordings`, which gives lines the lengths of their sound files, and keeps the words that were recorded.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::{LineRef, Recording};

use super::{Reader, translations, values};
use crate::forms::{Form, keys};
use crate::map::RecordingSite;
use crate::yaml::Node;

pub(super) fn read_recordings(reader: &mut Reader, sections: &[Node<'_>]) {
    if sections.is_empty() {
        return;
    }
    let mut by_key = NameMap::<Vec<LineRef>>::default();
    for at in reader.contents.all_lines() {
        if let Some(key) = reader.contents.line(at).audio() {
            by_key.entry(Name::from(key.as_str())).or_default().push(at);
        }
    }
    for section in sections {
        for (key, list) in values::read_pairs(reader, Some(*section), keys::RECORDINGS.quoted) {
            let Some(locale) = translations::read_locale(reader, key) else { continue };
            let (languages, locale_key) = (&reader.contents.languages, locale.key().to_owned());
            let is_source = languages.first_of(&locale.lineage[..1]) == Some(None);
            let language = if is_source { None } else { translations::find_or_add_language(reader, locale, key) };
            for site in list
                .items()
                .filter(|item| !item.is_null())
                .filter_map(|item| read_site(reader, item))
                .collect::<Vec<_>>()
            {
                // One whose line has gone is only kept, since the line may come back.
                let (lines, take) = lines_and_take(&site.audio, &by_key).unwrap_or_default();
                for at in lines {
                    let (language, who) =
                        (language.map(|at| at as u16), site.who.as_deref().map(|who| reader.intern(who)));
                    let line = &mut reader.contents.decks[at.deck].lines[at.line as usize];
                    line.options_mut().recordings.push(Recording {
                        language,
                        who,
                        take: take.into(),
                        length: site.length,
                    });
                }
                if let Some(map) = &mut reader.map {
                    map.recordings.entry(locale_key.clone()).or_default().push(site);
                }
            }
        }
    }
}

/// Splits a key such as `sold_out+female`. A line's own `audio` can have a `+` too.
fn lines_and_take<'a>(key: &'a str, by_key: &'a NameMap<Vec<LineRef>>) -> Option<(&'a [LineRef], &'a str)> {
    let mut ends = [key.len()].into_iter().chain(key.rmatch_indices('+').map(|(at, _)| at));
    ends.find_map(|end| Some((&by_key.get(&Name::from(&key[..end]))?[..], &key[end..])))
}

fn read_site(reader: &mut Reader, node: Node<'_>) -> Option<RecordingSite> {
    let fields = reader.read_form(node, "a recording", Form::Recording)?;
    let report = &mut reader.report;
    fields.require(keys::RECORDING_AUDIO, "a recording needs `audio`, the key of its line", report)?;
    let length = fields.duration(keys::RECORDING_LENGTH, report);
    let mut text = |key| fields.verbatim(key)?.expect_text(key.quoted, report).map(Box::from);
    Some(RecordingSite {
        place: node.place(),
        audio: text(keys::RECORDING_AUDIO)?,
        who: text(keys::RECORDING_WHO),
        words: text(keys::RECORDING_WORDS).unwrap_or_default(),
        checksum: text(keys::RECORDING_CHECKSUM),
        length,
    })
}
