//! Lays scripts out as a workbook, with a sheet for each actor, and reads back the words that one had.

use super::ledger::{Kept, Ledger};
use super::script::Script;
use crate::workbook::{self, Cell, Sheet};

const KEY: &str = "file";
const WORDS: &str = "line";
const WHO: &str = "who";

/// Each with its width.
const COLUMNS: [(&str, u8); 10] = [
    (KEY, 26),
    ("scene", 30),
    ("cue", 35),
    (WORDS, 55),
    ("tags", 12),
    ("notes", 35),
    ("caution", 22),
    ("best take", 11),
    ("character", 30),
    (WHO, 10),
];

fn sheet_of(script: &Script<'_>) -> Sheet {
    let mut rows = Vec::new();
    for scene in &script.scenes {
        for (position, take) in scene.takes.iter().enumerate() {
            // What is said of a scene or a character is said once, to keep the rows low.
            let about = scene.occasion.as_deref().into_iter().chain(scene.note).filter(|_| position == 0);
            let cells = [
                take.take.key.clone(),
                [scene.title.as_str()].into_iter().chain(about).collect::<Vec<_>>().join("\n"),
                take.cue.clone().unwrap_or_default(),
                take.take.words.clone(),
                take.tags.join(", "),
                take.notes().join("; "),
                take.caution.clone().unwrap_or_default(),
                String::new(),
                if rows.is_empty() { script.note.unwrap_or_default().to_owned() } else { String::new() },
                script.who.to_owned(),
            ];
            rows.push(cells.map(|text| Cell { text, is_open: false }).into());
        }
    }
    Sheet { name: script.name.clone(), columns: COLUMNS.into(), rows }
}

pub(crate) fn to_workbook(scripts: &[Script<'_>]) -> Result<Vec<u8>, String> {
    workbook::write(&scripts.iter().map(sheet_of).collect::<Vec<_>>())
}

/// The words under each speaker and key.
pub(crate) fn words_in(bytes: &[u8]) -> Result<Ledger, String> {
    let mut ledger = Ledger::default();
    for sheet in workbook::read(bytes)? {
        let mut rows = sheet.rows.iter().map(|(_, cells)| cells);
        let columns = rows.find_map(|cells| {
            let position = |name: &str| cells.iter().position(|cell| cell.text.trim().eq_ignore_ascii_case(name));
            Some([position(WHO)?, position(KEY)?, position(WORDS)?])
        });
        let Some(columns) = columns else { continue };
        for cells in rows {
            let [who, key, words] = columns.map(|at| cells.get(at).map_or("", |cell| cell.text.trim()).to_owned());
            ledger.keep(Kept { who: Some(who), key, words, length: None, checksum: None });
        }
    }
    if ledger == Ledger::default() {
        return Err(format!("no sheet has lines under the columns `{WHO}`, `{KEY}` and `{WORDS}`"));
    }
    Ok(ledger)
}
