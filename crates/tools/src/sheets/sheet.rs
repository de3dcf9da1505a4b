//! Writes and reads lines as CSV.

use quipwright_content::map::SourceMap;
use quipwright_content::report::Report;
use quipwright_content::source::{Place, Source};
use quipwright_lang::Locale;
use quipwright_lang::facts::{Name, NameMap};

use super::{Entry, Row, string_table, version_of};

const COLUMNS: [&str; 9] = ["id", "speaker", "context", "note", "source", "translation", "stale", "locale", "version"];

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Whether a spreadsheet would take the text for a formula, a number, a date or a truth value, or would take off its
/// apostrophe.
fn needs_guard(text: &str) -> bool {
    let rest = text.trim_start_matches('\'').trim_start_matches(' ');
    let is_numeric = rest.contains(|letter: char| letter.is_ascii_digit())
        && !rest.contains(|letter: char| letter.is_alphabetic() && !"eE".contains(letter));
    let is_date = rest.split([' ', '-', '/']).count() <= 3
        && rest.contains(|letter: char| letter.is_ascii_digit())
        && rest
            .split([' ', '-', '/'])
            .any(|word| word.get(..3).is_some_and(|start| MONTHS.contains(&&*start.to_lowercase())));
    rest.starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
        || is_numeric
        || is_date
        || ["true", "false"].iter().any(|word| rest.eq_ignore_ascii_case(word))
}

/// The text of a cell, with an apostrophe in front if a spreadsheet would otherwise interpret it.
pub(crate) fn guarded(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.to_owned() }
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

pub(crate) fn to_csv(entries: &[Entry<'_>], locale: Option<&Locale>) -> Result<Vec<u8>, csv::Error> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for (entry, words) in entries.iter().filter_map(|entry| Some((entry, entry.words?))) {
        let stale = entry.stale_source().map_or(String::new(), |old| format!("was: {old}"));
        let (translation, locale) =
            (entry.translation.map_or("", |site| &site.text), locale.map_or("", |locale| &locale.tag));
        let (speakers, note) = (entry.speaker_list(), entry.note.unwrap_or(""));
        let cells =
            [&entry.id, &speakers, &entry.context, note, words, translation, &stale, locale, &version_of(translation)];
        writer.write_record(cells.map(guarded))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// Each record with its place. Spreadsheets write rows of any length.
fn records(source: &Source, delimiter: u8) -> impl Iterator<Item = (csv::StringRecord, Place)> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(source.text.as_bytes());
    std::iter::from_fn(move || {
        let (start, mut record) = (reader.position().byte() as usize, csv::StringRecord::new());
        reader.read_record(&mut record).ok().filter(|is_read| *is_read)?;
        let written = source.text.get(start..reader.position().byte() as usize)?;
        let blank_lines = written.len() - written.trim_start_matches('\n').len();
        Some((record, source.place(start + blank_lines..start + written.len())))
    })
}

/// Whether each quoted cell ends at its closing quote. The `csv` crate would silently accept one that does not.
fn has_valid_quotes(row: &str, delimiter: char) -> bool {
    let mut rest = row.trim_end_matches('\n');
    while !rest.is_empty() {
        if let Some(quoted) = rest.strip_prefix('"') {
            let Some(next) = after_quoted(quoted, delimiter) else { return false };
            rest = next;
        } else {
            rest = rest.split_once(delimiter).map_or("", |(_, next)| next);
        }
    }
    true
}

/// The rest of a row after a cell whose opening quote has been read, or `None` if the cell is malformed.
fn after_quoted(mut inside: &str, delimiter: char) -> Option<&str> {
    loop {
        let after = inside.split_once('"')?.1;
        match after.strip_prefix('"') {
            Some(more) => inside = more,
            None => return after.strip_prefix(delimiter).or(after.is_empty().then_some("")),
        }
    }
}

/// Yarn Spinner's string tables have their own names for two columns, and one column by which to know them.
const YARN_COLUMNS: [&str; 9] = ["id", "", "", "", "", "text", "", "language", ""];
const YARN_ONLY_COLUMN: &str = "lineNumber";

fn is_called(cell: &str, name: &str) -> bool {
    !name.is_empty() && name.eq_ignore_ascii_case(cell.trim().trim_matches('"'))
}

/// The names of its columns, if the record is a header.
fn columns_of(record: &csv::StringRecord) -> Option<[&'static str; 9]> {
    let has = |names: &[&str]| names.iter().all(|name| record.iter().any(|cell| is_called(cell, name)));
    has(&["id", "translation"]).then_some(COLUMNS).or(has(&["id", "text", YARN_ONLY_COLUMN]).then_some(YARN_COLUMNS))
}

/// The header is the first row that names the two columns that matter. Whatever is above it is a title.
pub(super) fn read(source: &Source, ids: &NameMap<usize>, map: &SourceMap, report: &mut Report) -> Vec<Row> {
    const TITLE_ROWS: usize = 100;
    let is_header = |record: &csv::StringRecord| columns_of(record).is_some();
    let found = b",;\t|".iter().find_map(|delimiter| {
        Some((*delimiter, records(source, *delimiter).take(TITLE_ROWS).find(|(record, _)| is_header(record))?))
    });
    let Some((delimiter, (header, header_place))) = found else {
        report
            .error("bad-sheet", Place::whole_file(source.number), "no row has the column names `id` and `translation`")
            .advise("keep the header that `quip lines export` wrote, and save the sheet as CSV");
        return Vec::new();
    };
    let (columns, mut positions) = (columns_of(&header).unwrap_or(COLUMNS), [None; COLUMNS.len()]);
    for (position, cell) in header.iter().enumerate() {
        let Some(column) = columns.iter().position(|name| is_called(cell, name)) else { continue };
        if positions[column].replace(position).is_some() {
            report.error("bad-sheet", header_place, format!("there are two columns called `{}`", columns[column]));
        }
    }
    // Where a space follows every separator, it is not the translator's.
    let padding = if header.iter().skip(1).all(|cell| cell.starts_with(' ')) { " " } else { "" };
    let body = records(source, delimiter).filter(|(own, place)| place.start > header_place.start && !is_header(own));
    let (mut rows, delimiter) = (Vec::new(), char::from(delimiter));
    let looks_like_a_row =
        |line: &str| line.contains(delimiter) && line.split(delimiter).any(|part| ids.contains_key(&Name::from(part)));
    for (record, place) in body {
        let [id, .., source_words, text, stale, locale, version] = positions.map(|position| {
            position.map(|at| unguarded(record.get(at).map_or("", |cell| cell.strip_prefix(padding).unwrap_or(cell))))
        });
        let has_swallowed_a_row = |cell: &str| cell.lines().skip(1).any(looks_like_a_row);
        if !has_valid_quotes(&source.text[place.range()], delimiter) || record.iter().any(has_swallowed_a_row) {
            report
                .error("bad-sheet", place, "a quote in this row is never closed, or closes before the end of its cell")
                .advise("inside quotes, write a quote twice");
        } else if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            report
                .error("bad-sheet", place, "this row has more cells than the header")
                .hint(format!("put quotes round a cell that has `{}` in it", delimiter.escape_default()));
        } else {
            rows.push(Row {
                id: id.unwrap_or_default().trim().to_owned(),
                source: source_words.filter(|words| !words.is_empty()).map(str::to_owned),
                text: text.unwrap_or_default().to_owned(),
                is_unconfirmed: stale.is_none_or(|stale| !stale.trim().is_empty()),
                locale: locale.map(str::trim).filter(|locale| !locale.is_empty()).map(str::to_owned),
                version: version.map(str::trim).filter(|version| !version.is_empty()).map(str::to_owned),
                place,
            });
        }
    }
    if columns == YARN_COLUMNS { string_table::as_sheet(rows, map, report) } else { rows }
}
