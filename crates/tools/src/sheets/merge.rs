//! Merges a translator's sheet into a file of translations: all of the sheet, or on any error, none.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use quipwright_content::files::Raw;
use quipwright_content::map::{Role, Space};
use quipwright_content::report::Report;
use quipwright_content::source::{Place, Source};
use quipwright_content::yaml::{Tree, double_quoted, scalar};
use quipwright_content::{Diagnostic, Inspection, wording};
use quipwright_lang::facts::{Name, NameMap, did_you_mean};
use quipwright_lang::{Locale, parse_words};
use quipwright_program::Program;
use unicode_normalization::UnicodeNormalization;

use super::damage::{CONVERTED, damage_in, lost_letters};
use super::reading::read_rows;
use super::{Row, version_of};
use crate::catalogue::{Catalogue, Entry};
use crate::xml::is_writable;

/// The new text of a file of translations, which is not written yet, with counts of lines for the summary.
pub(crate) struct Merged {
    pub(crate) locale: String,
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) changed: usize,
    pub(crate) stale: usize,
    pub(crate) missing: usize,
}

/// What the command line says of a sheet.
pub(crate) struct Terms<'a> {
    pub(crate) locale: Option<Locale>,
    /// The translations go under this.
    pub(crate) folder: &'a Path,
    /// Its cells are taken even if they are in conflict, or look damaged.
    pub(crate) is_trusted: bool,
}

/// Whether two texts differ only in ways that a round trip through a sheet can cause.
fn has_same_words(first: &str, second: &str) -> bool {
    let letters = |text: &'_ str| {
        let survives = |letter: &char| !letter.is_whitespace() && is_writable(*letter) && *letter != '\u{fffd}';
        text.nfc().filter(survives).collect::<String>()
    };
    letters(first) == letters(second)
}

/// The one locale that the command line and every row agree on.
fn locale_of(rows: &[Row], given: Option<Locale>, whole: Place, report: &mut Report) -> Option<Locale> {
    let mut locale = given;
    for (text, place) in rows.iter().filter_map(|row| Some((row.locale.as_ref()?, row.place))) {
        match (Locale::of_player(text), &locale) {
            (Ok(own), None) => locale = Some(own),
            (Ok(own), Some(known)) if own.key() == known.key() => {}
            (Ok(own), Some(known)) => {
                _ = report.error("bad-sheet", place, format!("this is for `{}`, and not for `{}`", own.tag, known.tag))
            }
            (Err(message), _) => _ = report.error("bad-sheet", place, message),
        }
        if report.errors() > 0 {
            return None;
        }
    }
    if locale.is_none() && report.errors() == 0 {
        report.error("bad-sheet", whole, "this does not say what language it is in").advise("add `--locale`");
    }
    locale
}

/// Checks the facts in a translation: a translator can break a `{…}`, or translate the name of a fact in it.
fn check_words(row: &Row, words: &str, known: &NameMap<()>, program: &Program, report: &mut Report) {
    let facts_in = |text| -> Result<_, String> {
        let mut facts = Vec::new();
        parse_words(text, &program.vocabulary)?.each_fact(&mut |fact| facts.push(fact.name.clone()));
        Ok(facts)
    };
    let (wanted, used) = match facts_in(&row.text) {
        Ok(used) => (facts_in(words).unwrap_or_default(), used),
        Err(cause) => {
            report.error("syntax", row.place, format!("in the translation of `{}`, {cause}", row.id));
            return;
        }
    };
    let is_known = |fact: &&Name| {
        wanted.contains(fact)
            || known.contains_key(*fact)
            || program.knows_fact(fact)
            || program.vocabulary.builtin(fact).is_some()
    };
    if let Some(fact) = used.iter().find(|fact| !is_known(fact)) {
        let hint = did_you_mean(fact.as_str(), wanted.iter().map(Name::as_str))
            .unwrap_or("names in braces are not translated".to_owned());
        let message = format!("the translation of `{}` has `{fact}`, which is no fact", row.id);
        report.error("unknown-fact", row.place, message).hint(hint);
    } else if let Some(fact) = wanted.iter().find(|fact| !used.contains(fact)) {
        report.warning("left-out", row.place, format!("the translation of `{}` leaves out `{fact}`", row.id));
    }
}

/// Gives the warnings that `quip check` would, at the row that the translator can find.
fn check_wording(row: &Row, entry: &Entry<'_>, locale: &Locale, program: &Program, report: &mut Report) {
    let Ok(words) = parse_words(&row.text, &program.vocabulary) else { return };
    wording::check_markup(&words, row.place, report);
    wording::check_plurals(&words, locale, row.place, report);
    if let Some(most) = entry.max_length {
        wording::check_length(&words, most, row.place, report);
    }
}

/// Whether only the rules' side has changed the translation since the sheet went out. One that has gone is put back.
fn is_left_as_sent(row: &Row, current: &str) -> bool {
    !current.is_empty()
        && row.version.as_ref().is_some_and(|sent| *sent == version_of(&row.text) && *sent != version_of(current))
}

/// Refuses a new translation that would undo someone else's work, or that a spreadsheet has spoilt.
fn check_change(row: &Row, words: &str, current: &str, report: &mut Report) {
    const OTHERWISE: &str = "or if it is right, add `--trust-sheet`";
    let converted = (row.is_converted && row.text != words).then_some(CONVERTED);
    if let Some(damage) = converted.or_else(|| damage_in(&row.text, words)).or_else(|| lost_letters(&row.text, current))
    {
        let message = format!("the translation of `{}` looks like {}: {}", row.id, damage.what, row.text);
        report.error("damaged-cell", row.place, message).hint(format!("{}; {OTHERWISE}", damage.cure));
    } else if !current.is_empty() && row.version.as_ref().is_some_and(|sent| *sent != version_of(current)) {
        let message = format!(
            "since this sheet went out, `{}` has become \"{current}\", and here it is \"{}\"",
            row.id, row.text
        );
        report.error("conflict", row.place, message).hint(format!("empty the cell to keep the other; {OTHERWISE}"));
    }
}

/// For each entry, its new source and translation, if the sheet changes those.
fn changes<'r>(
    rows: &'r [Row],
    entries: &'r [Entry<'_>],
    ids: &NameMap<usize>,
    inspection: &Inspection,
    program: &Program,
    is_trusted: bool,
    report: &mut Report,
) -> Vec<Option<(&'r str, &'r str)>> {
    let facts = inspection.map.uses.iter().filter(|used| used.role.space() == Space::Words && used.role != Role::Text);
    let known: NameMap<()> = facts.map(|used| (used.name.clone(), ())).collect();
    let (mut changes, mut seen) = (vec![None; entries.len()], NameMap::<&Row>::default());
    for row in rows.iter().filter(|row| !row.text.trim().is_empty()) {
        let id = Name::from(row.id.as_str());
        let Some((at, words)) = ids.get(&id).and_then(|at| Some((*at, entries[*at].words?))) else {
            if row.id.is_empty() {
                report.error("bad-sheet", row.place, "this translation has no `id`");
            } else {
                let message = format!("no line has the id `{id}`, so this is not taken in");
                report
                    .warning("unused-translation", row.place, message)
                    .advise("the line has gone, or was reworded before `quip lines tag` gave it a lasting id");
            }
            continue;
        };
        if let Some(first) = seen.insert(id, row).filter(|first| first.text != row.text) {
            report.error("bad-sheet", row.place, format!("`{}` has two translations", row.id)).first_at(first.place);
        }
        let current = entries[at].translation.map_or("", |site| &site.text);
        if is_left_as_sent(row, current) {
            continue;
        }
        if entries[at].line.is_some() {
            check_words(row, words, &known, program, report);
        }
        let source = row.source.as_deref().filter(|source| !has_same_words(source, words)).unwrap_or(words);
        if source != words && entries[at].translation.is_some_and(|old| *old.text != row.text && !old.is_stale(words)) {
            let message =
                format!("this is of older words than the translation that `{}` has, so it is not taken in", row.id);
            report.warning("stale-translation", row.place, message);
            continue;
        }
        if !is_trusted && version_of(&row.text) != version_of(current) {
            check_change(row, words, current, report);
        }
        let is_as_before = entries[at].translation.is_some_and(|old| {
            *old.text == row.text && (row.is_unconfirmed || source != words || !old.is_stale(words))
        });
        changes[at] = (!is_as_before).then_some((source, row.text.as_str()));
    }
    changes
}

/// Whether a file holds one locale's translations and nothing else, so that it can be written anew.
fn holds_only_one_locale(source: &Source) -> bool {
    Tree::parse(source, &mut Report::default()).is_some_and(|tree| {
        let mut pairs = tree.documents().flat_map(|document| document.pairs());
        pairs.next().is_some_and(|(_, locales)| locales.pairs().count() == 1) && pairs.next().is_none()
    })
}

const HEADER: &str = "# `quip lines import` writes this file anew, so comments in it do not last.";

/// Whether a file of translations has comments, and does not warn that they will go.
pub(crate) fn has_lasting_comments(text: &str) -> bool {
    !text.contains(HEADER) && text.lines().any(|line| line.starts_with('#') || line.contains(" # "))
}

/// A file of translations. Each entry is an id, the words that were translated, and the translation.
fn to_yaml(locale: &Locale, entries: &[(&str, Option<&str>, &str)]) -> String {
    let mut text = format!("{HEADER}\ntranslations:\n  {}:\n", locale.tag);
    let quoted =
        |words: &str| if words.contains('#') { double_quoted(words) } else { scalar(words, false).into_owned() };
    for (id, source, words) in entries {
        _ = writeln!(text, "    {}:", scalar(id, false));
        if let Some(source) = source {
            _ = writeln!(text, "      source: {}", quoted(source));
        }
        _ = writeln!(text, "      text: {}", quoted(words));
    }
    text
}

/// Merges a sheet into its locale's file under `folder`. There is no result if any diagnostic is an error.
pub(crate) fn merge(
    sheet: Raw,
    terms: Terms<'_>,
    inspection: &Inspection,
    catalogue: &mut Catalogue<'_>,
) -> (Option<Merged>, Vec<Diagnostic>) {
    let mut report = Report::unlimited();
    let ids: NameMap<_> = catalogue.entries.iter().map(|entry| Name::from(entry.id.as_str())).zip(0..).collect();
    let (sources, rows) = read_rows(sheet, &ids, &inspection.map, &mut report);
    let is_unread = rows.is_empty() && report.errors() > 0;
    let merged = if is_unread { None } else { merge_rows(&rows, &ids, terms, inspection, catalogue, &mut report) };
    (if report.errors() == 0 { merged } else { None }, report.finish(&sources, |_| None))
}

fn merge_rows(
    rows: &[Row],
    ids: &NameMap<usize>,
    Terms { locale, folder, is_trusted }: Terms<'_>,
    inspection: &Inspection,
    catalogue: &mut Catalogue<'_>,
    report: &mut Report,
) -> Option<Merged> {
    let whole = Place::whole_file(0);
    let locale = locale_of(rows, locale, whole, report)?;
    if !rows.iter().any(|row| ids.contains_key(&Name::from(row.id.as_str()))) {
        report.error("bad-sheet", whole, "none of this is a line of these rules").advise(
            "the ids have to come back as they went out, and a tool that converts between formats may change them",
        );
        return None;
    }
    catalogue.translate(Some(&locale));
    let entries = &catalogue.entries;
    let mut changes = changes(rows, entries, ids, inspection, catalogue.program, is_trusted, report);
    // In the rules' own language, a copy of a line would only hide later edits to it.
    if locale.key() == catalogue.program.languages.source.key() {
        for (entry, change) in entries.iter().zip(&mut changes) {
            change.take_if(|(_, text)| entry.translation.is_none() && entry.words == Some(text.trim()));
        }
    }
    for row in rows {
        if let Some(at) = ids.get(&Name::from(row.id.as_str()))
            && entries[*at].line.is_some()
            && changes[*at].is_some_and(|(_, text)| text == row.text)
        {
            check_wording(row, &entries[*at], &locale, catalogue.program, report);
        }
    }
    let sites = inspection.map.translations.get(locale.key()).map_or(&[][..], |sites| sites);
    let mut files = sites.iter().map(|site| &inspection.sources[site.place.file as usize]);
    let file = files.rfind(|file| Path::new(&file.name).starts_with(folder));
    if let Some(file) = file.filter(|file| !holds_only_one_locale(file)) {
        let message = format!("`{}` has translations into `{}` among other things", file.name, locale.tag);
        report.error("conflict", whole, message).advise("move those to a file of their own");
    }
    let (mut all, mut stale, mut missing) = (Vec::new(), 0, 0);
    for (entry, change) in entries.iter().zip(&changes) {
        all.push(change.map(|(source, text)| (entry.id.as_str(), Some(source), text)));
        stale += usize::from(change.map_or(entry.stale_source().is_some(), |(source, _)| Some(source) != entry.words));
        missing += usize::from(entry.words.is_some() && entry.translation.is_none() && change.is_none());
    }
    for site in sites.iter().filter(|site| file.is_some_and(|file| site.place.file == file.number)) {
        let old = Some((&*site.id, site.source.as_deref(), &*site.text));
        // One whose line has gone stays, since the line may come back.
        match ids.get(&Name::from(&*site.id)) {
            Some(at) => all[*at] = all[*at].or(old),
            None => all.push(old),
        }
    }
    let path = match file {
        Some(file) => PathBuf::from(&file.name),
        None => folder.join("translations").join(format!("{}.yaml", locale.tag)),
    };
    let text = to_yaml(&locale, &all.into_iter().flatten().collect::<Vec<_>>());
    Some(Merged { locale: locale.tag, path, text, changed: changes.iter().flatten().count(), stale, missing })
}
