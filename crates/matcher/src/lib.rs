//! The index. It answers two questions: which rules match best, and which match at all.
//!
//! Each tested fact has a *lane*, which holds a 16-bit *code* for its value. Codes are cut at the
//! constants that conditions use, so a comparison is exactly a range of codes. What cannot be put
//! that way is left to the caller, who confirms the few rules that get that far.
//!
//! The caller keeps most lanes up to date as facts are written. A *probed* lane, for a fact that depends on the query
//! or on the time, is read for one search, and only where many rules turn on it.
//!
//! Knows nothing of dialogue, YAML or scripts.

mod audit;
mod bits;
mod build;
mod columns;
mod entry;
mod fact_table;
mod frame;
mod index;
mod lanes;
mod lower;
mod node;
mod prefetch;
mod ready;
mod roots;
mod scale;
mod search;
mod survey;
mod test;
mod tree;

pub use build::{Builder, Draft};
pub use entry::Rank;
pub use frame::{Frame, Row};
pub use index::{Found, Index};
pub use lanes::Lanes;
pub use prefetch::prefetch_bytes;
pub use ready::Ready;
pub use scale::Scale;
pub use search::Roots;
pub use survey::Survey;
pub use test::{ClassCode, LaneId, NO_LANE};
use test::{RatedTest, Test};

quipwright_lang::id_type! {
    /// A rule, by its position among all of a rulebook's rules.
    RuleId
}
