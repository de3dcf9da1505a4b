//! Takes in the rows of one of Yarn Spinner's string tables, whose words are in Yarn's own notation.

use quipwright_content::map::{NAME_PREFIX, SourceMap};
use quipwright_content::report::Report;
use quipwright_content::source::Place;
use quipwright_content::yarn::from_string_table;
use quipwright_lang::facts::{Name, NameMap};

use super::Row;

/// What Yarn's tools put before a translation whose line has since changed.
const STALE_MARK: &str = "(NEEDS UPDATE)";

/// The rows as a sheet of ours would have them. A speaker's name gets a row of its own, from the first line that has it.
pub(super) fn as_sheet(table: Vec<Row>, map: &SourceMap, report: &mut Report) -> Vec<Row> {
    let (mut rows, mut named) = (Vec::new(), NameMap::default());
    for mut row in table {
        if let Some(text) = row.text.strip_prefix(STALE_MARK) {
            (row.text, row.source) = (text.to_owned(), Some(STALE_MARK.to_owned()));
        }
        let Some(line) = map.yarn_lines.get(&Name::from(row.id.as_str())) else {
            rows.push(row);
            continue;
        };
        match from_string_table(&row.text, line) {
            Ok((speaker, text)) => {
                let has_name = |(key, _): &(String, String)| {
                    map.names.iter().any(|(owner, ..)| *owner == Name::from(key.as_str()))
                };
                if let Some((key, name)) = speaker.filter(has_name) {
                    rows.extend(row_for_name(&key, name, &row, &mut named, report));
                }
                rows.push(Row { text, ..row });
            }
            Err(cause) => _ = report.error("syntax", row.place, format!("in the translation of `{}`, {cause}", row.id)),
        }
    }
    rows
}

/// There is none if an earlier row has named this speaker. `named` has what each was first called, and where.
fn row_for_name(
    key: &str,
    name: String,
    row: &Row,
    named: &mut NameMap<(String, Place)>,
    report: &mut Report,
) -> Option<Row> {
    let Some((first, place)) = named.get(&Name::from(key)) else {
        named.insert(key.into(), (name.clone(), row.place));
        return Some(Row { id: format!("{NAME_PREFIX}{key}"), text: name, source: None, ..row.clone() });
    };
    if *first != name {
        report
            .warning("conflict", row.place, format!("`{key}` is called `{name}` here, and `{first}` before"))
            .first_at(*place)
            .advise("what stands before the first colon is the speaker's name, and the first row's is kept");
    }
    None
}
