//! Exports lines for translators, as a spreadsheet, gettext's PO or XLIFF, and imports translations from those. It also
//! tags lines with the ids that those sheets know them by.

mod columns;
mod damage;
mod delimited;
mod merge;
mod po;
mod reading;
mod splice;
mod string_table;
mod tag;
mod workbook;
mod xliff;

pub(crate) use columns::{Column, Table};
pub(crate) use delimited::{guarded, to_delimited};
pub(crate) use merge::{Terms, has_lasting_comments, merge};
pub(crate) use po::to_po;
use quipwright_content::source::Place;
use quipwright_lang::facts::stable_hash;
pub(crate) use tag::{TagError, tag};
use unicode_normalization::UnicodeNormalization;
pub(crate) use workbook::to_workbook;
pub(crate) use xliff::to_xliff;

/// What a sheet of any format says of one line.
#[derive(Clone, Default)]
struct Row {
    id: String,
    /// The words that the translator saw.
    source: Option<String>,
    text: String,
    /// The translator has not confirmed that a stale translation is still right.
    is_unconfirmed: bool,
    /// The spreadsheet holds the translation as a number, a date or the like, and so may not have it as it was typed.
    is_converted: bool,
    locale: Option<String>,
    /// The [`version_of`] the translation that the sheet went out with.
    version: Option<String>,
    place: Place,
}

/// Stands for a translation, or for the lack of one, so that an import can tell which side has changed it. A spreadsheet
/// takes it for text, and does not change it by what it does to line ends and accents.
fn version_of(translation: &str) -> String {
    format!("v{:08x}", stable_hash(&translation.replace("\r\n", "\n").nfc().collect::<String>()) as u32)
}
