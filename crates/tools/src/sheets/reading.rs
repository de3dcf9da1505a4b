//! Tells a sheet's format from its contents, and reads its rows.

use quipwright_content::files::Raw;
use quipwright_content::map::SourceMap;
use quipwright_content::report::Report;
use quipwright_content::source::Source;
use quipwright_lang::facts::NameMap;

use super::{Row, delimited, po, workbook, xliff};
use crate::workbook::is_workbook;

/// How Excel's older workbooks start, and those that have a password.
const OLD_WORKBOOK: &[u8] = b"\xd0\xcf\x11\xe0";

/// The rows, and the sources that their places are in. `ids` are those of all the lines.
pub(super) fn read_rows(
    (name, bytes): Raw,
    ids: &NameMap<usize>,
    map: &SourceMap,
    report: &mut Report,
) -> (Vec<Source>, Vec<Row>) {
    let bytes = match bytes {
        Ok(bytes) if is_workbook(&bytes) => return workbook::read(name, &bytes, report),
        Ok(bytes) if bytes.starts_with(OLD_WORKBOOK) => {
            Err("this is an old .xls workbook, or has a password; save it as a plain .xlsx".to_owned())
        }
        other => other,
    };
    let (source, is_readable) = Source::decode_with(|text| text, 0, name, bytes, report);
    let rows = if !is_readable {
        Vec::new()
    } else if source.text.trim_start().starts_with('<') {
        xliff::read(&source, report)
    } else if po::is_po(&source) {
        po::read(&source, report)
    } else {
        delimited::read(&source, ids, map, report)
    };
    (vec![source], rows)
}
