//! Writes and reads Excel's workbooks, in which every cell is text.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, ProtectionOptions, Workbook, XlsxError};

/// One cell to write.
pub(crate) struct Cell {
    pub(crate) text: String,
    /// Someone is meant to type in it. A sheet with any such cell is locked but for those.
    pub(crate) is_open: bool,
}

/// One sheet to write, under a header that stays in view.
pub(crate) struct Sheet {
    pub(crate) name: String,
    /// The name and the width of each.
    pub(crate) columns: Vec<(&'static str, u8)>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

/// A name that Excel allows, and that no earlier sheet has.
fn sheet_name(wanted: &str, taken: &mut Vec<String>) -> String {
    const MOST_LETTERS: usize = 24;
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { ' ' };
    let stem: String = wanted.chars().map(safe).take(MOST_LETTERS).collect();
    let numbered = |number: usize| if number == 1 { stem.trim().to_owned() } else { format!("{stem} {number}") };
    let is_free = |name: &String| !name.is_empty() && !taken.contains(&name.to_lowercase());
    let name = (1..).map(numbered).find(is_free).unwrap_or_default();
    taken.push(name.to_lowercase());
    name
}

pub(crate) fn write(sheets: &[Sheet]) -> Result<Vec<u8>, String> {
    const MOST_LETTERS: usize = 32_767;
    let mut rows = sheets.iter().flat_map(|sheet| &sheet.rows);
    if let Some(row) = rows.find(|row| row.iter().any(|cell| cell.text.chars().count() > MOST_LETTERS)) {
        return Err(format!(
            "the row of `{}` has over {MOST_LETTERS} letters in one cell, which no workbook holds",
            row[0].text
        ));
    }
    build(sheets).map_err(|error| format!("cannot make the workbook: {error}"))
}

fn build(sheets: &[Sheet]) -> Result<Vec<u8>, XlsxError> {
    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let open = text.clone().set_unlocked().set_background_color("#FFF8DC");
    let heading = text.clone().set_bold().set_background_color("#E0E0E0");
    // Excel keeps the name `History` for itself.
    let (mut workbook, mut taken) = (Workbook::new(), vec!["history".to_owned()]);
    // With no date of its own, the same lines give the same file.
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    for Sheet { name, columns, rows } in sheets {
        let sheet = workbook.add_worksheet().set_name(sheet_name(name, &mut taken))?.set_freeze_panes(1, 0)?;
        sheet.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(0, 0)?;
        for ((name, width), column) in columns.iter().zip(0..) {
            sheet.set_column_width(column, *width)?.write_string_with_format(0, column, *name, &heading)?;
        }
        for (cells, row) in rows.iter().zip(1..) {
            for (cell, column) in cells.iter().zip(0..) {
                sheet.write_string_with_format(row, column, &cell.text, if cell.is_open { &open } else { &text })?;
            }
        }
        sheet.autofilter(0, 0, rows.len() as u32, columns.len().saturating_sub(1) as u16)?;
        if rows.iter().flatten().any(|cell| cell.is_open) {
            let allowed = ProtectionOptions {
                format_columns: true,
                format_rows: true,
                use_autofilter: true,
                ..Default::default()
            };
            sheet.protect_with_options(&allowed);
        }
    }
    workbook.save_to_buffer()
}

/// One cell as it was read.
#[derive(Clone, Default)]
pub(crate) struct FoundCell {
    pub(crate) text: String,
    /// The spreadsheet holds it as a number, a date, a truth value or an error.
    pub(crate) is_converted: bool,
}

/// One sheet as it was read. Each row that is not empty has its number, from 1.
pub(crate) struct FoundSheet {
    pub(crate) name: String,
    pub(crate) rows: Vec<(usize, Vec<FoundCell>)>,
}

/// Whether the bytes are those of a zip file, as a workbook is.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(crate) fn read(bytes: &[u8]) -> Result<Vec<FoundSheet>, String> {
    // A stray cell in a far corner must not cost the memory of all those before it.
    const MOST_COLUMNS: u32 = 256;
    const MOST_ROWS: u32 = 1 << 20;
    let failed = |error| format!("this cannot be read as an .xlsx workbook: {error}");
    let (mut workbook, mut sheets) = (Xlsx::new(Cursor::new(bytes)).map_err(failed)?, Vec::new());
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    for name in worksheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let (mut cells, mut rows) = (workbook.worksheet_cells_reader(&name).map_err(failed)?, Vec::new());
        while let Some(cell) = cells.next_cell().map_err(failed)? {
            let ((row, column), value) = (cell.get_position(), cell.get_value());
            if column >= MOST_COLUMNS || row >= MOST_ROWS || *value == DataRef::Empty {
                continue;
            }
            if rows.last().is_none_or(|(number, _)| *number != row as usize + 1) {
                rows.push((row as usize + 1, Vec::new()));
            }
            let Some((_, own)) = rows.last_mut() else { continue };
            own.resize(own.len().max(column as usize + 1), FoundCell::default());
            let is_converted = !matches!(value, DataRef::String(_) | DataRef::SharedString(_));
            own[column as usize] = FoundCell { text: calamine::Data::from(value.clone()).to_string(), is_converted };
        }
        sheets.push(FoundSheet { name, rows });
    }
    Ok(sheets)
}
