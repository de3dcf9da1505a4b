//! Exports lines for translators and actors, as CSV or XLIFF sheets, and imports translations from those.

mod catalogue;
mod merge;
mod sheet;
mod splice;
mod string_table;
mod tag;
mod xliff;

pub(crate) use catalogue::{Entry, catalogue, file_name};
pub(crate) use merge::{has_lasting_comments, merge};
use quipwright_content::source::Place;
pub(crate) use sheet::{guarded, to_csv};
pub(crate) use tag::{TagError, tag};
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
    place: Place,
}
