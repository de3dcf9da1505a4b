//! Exports lines for translators and actors, as CSV or XLIFF sheets, and imports translations from those.

mod catalogue;
mod damage;
mod merge;
mod sheet;
mod splice;
mod string_table;
mod tag;
mod xliff;

pub(crate) use catalogue::{Entry, catalogue, file_name};
pub(crate) use merge::{Terms, has_lasting_comments, merge};
use quipwright_content::source::Place;
use quipwright_lang::facts::stable_hash;
pub(crate) use sheet::{guarded, to_csv};
pub(crate) use tag::{TagError, tag};
use unicode_normalization::UnicodeNormalization;
pub(crate) use xliff::to_xliff;

/// What a sheet or an XLIFF file says of one line.
#[derive(Clone)]
struct Row {
    id: String,
    /// The words that the translator saw.
    source: Option<String>,
    text: String,
    /// The translator has not confirmed that a stale translation is still right.
    is_unconfirmed: bool,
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
