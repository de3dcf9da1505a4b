//! Writes and reads lines as CSV, or with tabs in place of its commas.

use quipwright_content::map::SourceMap;
use quipwright_content::report::Report;
use quipwright_content::source::{Place, Source};
use quipwright_lang::facts::{Name, NameMap};

use super::columns::{Column, Header, Table};
use super::{Row, string_table};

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

pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

pub(crate) fn to_delimited(table: &Table<'_>, delimiter: u8) -> Result<Vec<u8>, csv::Error> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(Column::ALL.map(|(_, name)| name))?;
    for (entry, _) in table.catalogue.with_words() {
        writer.write_record(Column::ALL.map(|(column, _)| guarded(&table.cell(entry, column))))?;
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

/// The header is the first row that names the two columns that matter. Whatever is above it is a title.
pub(super) fn read(source: &Source, ids: &NameMap<usize>, map: &SourceMap, report: &mut Report) -> Vec<Row> {
    let is_header = |record: &csv::StringRecord| Header::of(record.iter()).is_some();
    let found = b",;\t|".iter().find_map(|delimiter| {
        let mut top = records(source, *delimiter).take(Header::TITLE_ROWS);
        top.find_map(|(record, place)| Some((*delimiter, Header::of(record.iter())?, record, place)))
    });
    let Some((delimiter, columns, header, header_place)) = found else {
        Header::report_missing(source.number, report);
        return Vec::new();
    };
    columns.check(header_place, report);
    // Where a space follows every separator, it is not the translator's.
    let padding = if header.iter().skip(1).all(|cell| cell.starts_with(' ')) { " " } else { "" };
    let body = records(source, delimiter).filter(|(own, place)| place.start > header_place.start && !is_header(own));
    let (mut rows, delimiter) = (Vec::new(), char::from(delimiter));
    let looks_like_a_row =
        |line: &str| line.contains(delimiter) && line.split(delimiter).any(|part| ids.contains_key(&Name::from(part)));
    for (record, place) in body {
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
            let cell_at = |at| unguarded(record.get(at).map_or("", |cell| cell.strip_prefix(padding).unwrap_or(cell)));
            rows.push(columns.row(cell_at, place));
        }
    }
    if columns.is_yarn { string_table::as_sheet(rows, map, report) } else { rows }
}
