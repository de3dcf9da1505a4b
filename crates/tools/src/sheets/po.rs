//! Writes and reads lines as gettext's PO. A line's id is its message's context.

use std::sync::LazyLock;

use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions, parse_po, stringify_po};
use quipwright_content::report::Report;
use quipwright_content::source::{Place, Source};
use regex_lite::Regex;

use super::Row;
use super::columns::{Table, version_in};

const FUZZY: &str = "fuzzy";

pub(crate) fn to_po(table: &Table<'_>) -> String {
    let language = table.locale.map_or(String::new(), |locale| locale.tag.replace('-', "_"));
    let headers = [
        ("Project-Id-Version", "lines"),
        ("PO-Revision-Date", ""),
        ("Last-Translator", ""),
        ("Language-Team", ""),
        ("Language", &language),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=UTF-8"),
        ("Content-Transfer-Encoding", "8bit"),
    ];
    let items = table.catalogue.with_words().map(|(entry, words)| {
        let notes = table.notes(entry);
        let lines = notes.iter().flat_map(|note| note.split(['\n', '\r']));
        PoItem {
            msgctxt: Some(entry.id.clone()),
            msgid: words.to_owned(),
            msgstr: MsgStr::Singular(entry.translation.map_or("", |site| &site.text).to_owned()),
            extracted_comments: lines.map(str::to_owned).collect(),
            flags: entry.stale_source().map(|_| FUZZY.to_owned()).into_iter().collect(),
            ..PoItem::default()
        }
    });
    let headers = headers.map(|(key, value)| Header { key: key.to_owned(), value: value.to_owned() }).into();
    stringify_po(&PoFile { headers, items: items.collect(), ..PoFile::default() }, &SerializeOptions::default())
}

/// Each line that is neither empty nor a comment, with its place.
fn statements(source: &Source) -> impl Iterator<Item = (&str, Place)> {
    let mut end = 0;
    let lines = source.text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (line.trim(), source.place(end - line.len()..end - line.len() + line.trim_end().len()))
    });
    lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}

pub(super) fn is_po(source: &Source) -> bool {
    statements(source).next().is_some_and(|(line, _)| line.starts_with("msgid") || line.starts_with("msgctxt"))
}

/// The parser takes a line with a missing quote for empty text, and drops what follows a closing one.
fn check_quotes(source: &Source, report: &mut Report) {
    #[expect(clippy::expect_used, reason = "the pattern is fixed, and tests use it")]
    static WELL_FORMED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^(msgctxt|msgid|msgstr)?\s*"([^"\\]|\\.)*"$"#).expect("a valid pattern"));
    for (line, place) in statements(source).filter(|(line, _)| !WELL_FORMED.is_match(line)) {
        if line.starts_with("msgid_plural") || line.starts_with("msgstr[") {
            let hint = "write a plural inside one message, as in `{coins, plural, one {…} other {…}}`";
            report.error("bad-sheet", place, "gettext's own plurals are not used here").advise(hint);
        } else {
            let hint = "text goes in straight double quotes, and a quote inside it is written `\\\"`";
            report.error("bad-sheet", place, "this is not valid PO").advise(hint);
        }
    }
}

pub(super) fn read(source: &Source, report: &mut Report) -> Vec<Row> {
    check_quotes(source, report);
    if report.errors() > 0 {
        return Vec::new();
    }
    let file = match parse_po(&source.text) {
        Ok(file) => file,
        Err(error) => {
            let line = error.position().map(|at| source.place(source.line_around(at.offset())));
            report.error(
                "bad-sheet",
                line.unwrap_or(Place::whole_file(source.number)),
                format!("this is not valid PO: {}", error.message()),
            );
            return Vec::new();
        }
    };
    let language = file.headers.iter().find(|header| header.key.eq_ignore_ascii_case("Language"));
    let locale = language.map(|header| header.value.trim()).filter(|tag| !tag.is_empty());
    // The parser keeps no places. Each message has one `msgstr`, and the header's comes before them all.
    let mut places: Vec<_> =
        statements(source).filter(|(line, _)| line.starts_with("msgstr")).map(|(_, place)| place).collect();
    let items: Vec<_> = file.items.into_iter().filter(|item| !item.obsolete).collect();
    if places.len() != items.len() + usize::from(!file.headers.is_empty()) {
        let message = "not every message has one `msgid` and one `msgstr`";
        report.error("bad-sheet", Place::whole_file(source.number), message).advise("`msgfmt` shows which");
    }
    let places = places.split_off(places.len().saturating_sub(items.len()));
    let row = |(item, place): (PoItem, Place)| {
        let (is_fuzzy, text) = (item.flags.iter().any(|flag| flag == FUZZY), item.msgstr.first().unwrap_or_default());
        let (id, version) =
            (item.msgctxt.unwrap_or_default(), version_in(item.extracted_comments.iter().map(String::as_str)));
        // A tool marks its own guesses so. A stale translation that has come back as it went is no guess.
        let is_guess = is_fuzzy && !text.is_empty() && version.as_ref() != Some(&super::version_of(text));
        if is_guess {
            let message = format!("the translation of `{id}` is marked as needing work, so it is not taken in");
            report.warning("unused-translation", place, message).advise("if it is right, take out `fuzzy`");
        }
        Row {
            id: id.trim().to_owned(),
            source: Some(item.msgid),
            text: if is_guess { String::new() } else { text.to_owned() },
            is_unconfirmed: is_fuzzy,
            is_converted: false,
            locale: locale.map(str::to_owned),
            version,
            place,
        }
    };
    // Some tools write the header twice.
    items.into_iter().zip(places).filter(|(item, _)| !item.msgid.is_empty()).map(row).collect()
}
