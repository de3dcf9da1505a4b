//! Writes and reads lines as an Excel workbook.

use quipwright_content::report::Report;
use quipwright_content::source::{Place, Source};

use super::Row;
use super::columns::{Column, Header, Table};
use super::delimited::{guarded, unguarded};
use crate::catalogue::Entry;
use crate::workbook::{self, Cell, FoundSheet, Sheet};

/// What a translator reads most is in the middle of the screen. Each has its width.
const LAYOUT: [(Column, u8); Column::ALL.len()] = [
    (Column::Id, 14),
    (Column::Speaker, 10),
    (Column::Listener, 10),
    (Column::Before, 30),
    (Column::Source, 45),
    (Column::Translation, 45),
    (Column::Limit, 10),
    (Column::Stale, 20),
    (Column::Note, 25),
    (Column::Facts, 70),
    (Column::Scene, 45),
    (Column::Character, 45),
    (Column::Context, 60),
    (Column::Locale, 9),
    (Column::Version, 12),
];

pub(crate) fn to_workbook(table: &Table<'_>) -> Result<Vec<u8>, String> {
    let cell = |entry: &Entry<'_>, column| {
        let text = table.cell(entry, column);
        // Clearing `stale` is how a translator says that the translation is still right.
        let is_open = column == Column::Translation || (column == Column::Stale && !text.is_empty());
        // A workbook needs no guards, but one that was made from CSV has them. So text that looks guarded gets one.
        Cell { text: if unguarded(&text) == text { text } else { guarded(&text) }, is_open }
    };
    let rows = table.catalogue.with_words().map(|(entry, _)| LAYOUT.map(|(column, _)| cell(entry, column)).into());
    let name = table.locale.map_or("lines", |locale| &locale.tag).to_owned();
    workbook::write(&[Sheet {
        name,
        columns: LAYOUT.map(|(column, width)| (column.name(), width)).into(),
        rows: rows.collect(),
    }])
}

/// The rows under the header. The source is made for messages to quote, with a line for each row of the sheet.
fn read_sheet(sheet: &FoundSheet, name: String, number: usize, report: &mut Report) -> Option<(Source, Vec<Row>)> {
    let header_of = |cells: &[workbook::FoundCell]| Header::of(cells.iter().map(|cell| cell.text.as_str()));
    let mut top = sheet.rows.iter().take(Header::TITLE_ROWS).enumerate();
    let (first, header) = top.find_map(|(at, (_, cells))| Some((at, header_of(cells)?)))?;
    let (mut text, mut line, mut rows) = (String::new(), 1, Vec::new());
    for (at, (row, cells)) in sheet.rows[first..].iter().enumerate() {
        text += &"\n".repeat(row.saturating_sub(line));
        line = line.max(*row);
        let mut found = header.row(|at| cells.get(at).map_or("", |cell| unguarded(&cell.text)), Place::default());
        let start = text.len() as u32;
        text += &format!("{} | {}", found.id, found.text).replace(['\n', '\r'], " ");
        found.place = Place { file: number as u32, start, end: text.len() as u32 };
        found.is_converted =
            header.position(Column::Translation).and_then(|at| cells.get(at)).is_some_and(|cell| cell.is_converted);
        if at == 0 {
            header.check(found.place, report);
        } else if header_of(cells).is_none() {
            rows.push(found);
        }
    }
    Some((Source::new(number, name, text), rows))
}

/// Reads each sheet that has a header. The first source is the file as a whole.
pub(super) fn read(name: String, bytes: &[u8], report: &mut Report) -> (Vec<Source>, Vec<Row>) {
    let (mut sources, mut rows) = (vec![Source::new(0, name.clone(), String::new())], Vec::new());
    match workbook::read(bytes) {
        Ok(sheets) => {
            for sheet in &sheets {
                let name = if sheets.len() == 1 { name.clone() } else { format!("{name}, sheet {}", sheet.name) };
                if let Some((source, own)) = read_sheet(sheet, name, sources.len(), report) {
                    sources.push(source);
                    rows.extend(own);
                }
            }
            if sources.len() == 1 {
                Header::report_missing(0, report);
            }
        }
        Err(cause) => _ = report.error("bad-sheet", Place::whole_file(0), cause).advise("save it again, as .xlsx"),
    }
    (sources, rows)
}
