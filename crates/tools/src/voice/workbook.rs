//! Lays scripts out as a workbook, with a sheet for each actor, and reads back the words that one had.

use quipwright_lang::Locale;

use super::ledger::{Kept, Ledger};
use super::script::Script;
use crate::workbook::{self, Cell, Sheet};

const KEY: &str = "file";
const WORDS: &str = "line";
const WHO: &str = "who";
const LOCALE: &str = "locale";

/// Each with its width.
const COLUMNS: [(&str, u8); 11] = [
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
    (LOCALE, 9),
];

fn sheet_of(script: &Script<'_>, locale: &Locale) -> Sheet {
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
                locale.tag.clone(),
            ];
            rows.push(cells.map(|text| Cell { text, is_open: false }).into());
        }
    }
    Sheet { name: script.name.clone(), columns: COLUMNS.into(), rows }
}

pub(crate) fn to_workbook(scripts: &[Script<'_>], locale: &Locale) -> Result<Vec<u8>, String> {
    workbook::write(&scripts.iter().map(|script| sheet_of(script, locale)).collect::<Vec<_>>())
}

/// The words under each speaker and key. It has to be a script in this locale.
pub(crate) fn words_in(bytes: &[u8], locale: &Locale) -> Result<Ledger, String> {
    if !workbook::is_workbook(bytes) {
        return Err("this is not the workbook that `quip lines script --out FILE.xlsx` makes".to_owned());
    }
    let mut ledger = Ledger::default();
    for sheet in workbook::read(bytes)? {
        let mut rows = sheet.rows.iter().map(|(_, cells)| cells);
        let columns = rows.find_map(|cells| {
            let position = |name: &str| cells.iter().position(|cell| cell.text.trim().eq_ignore_ascii_case(name));
            Some([position(WHO)?, position(KEY)?, position(WORDS)?, position(LOCALE)?])
        });
        let Some(columns) = columns else { continue };
        for cells in rows {
            let [who, key, words, tag] = columns.map(|at| cells.get(at).map_or("", |cell| cell.text.trim()).to_owned());
            if Locale::parse(&tag).is_ok_and(|own| own.key() != locale.key()) {
                return Err(format!("this script is in `{tag}`, and not in `{}`; add `--locale {tag}`", locale.tag));
            }
            ledger.keep(Kept { who: Some(who), key, words, length: None, checksum: None });
        }
    }
    if ledger == Ledger::default() {
        return Err(format!("no sheet has lines under the columns `{WHO}`, `{KEY}`, `{WORDS}` and `{LOCALE}`"));
    }
    Ok(ledger)
}
