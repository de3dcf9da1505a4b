//! Questions about content, as opposed to answers from it.

mod explain;
mod verdict;

pub use explain::Explanation;
pub(crate) use explain::verdict_in;
pub use verdict::{Outcome, TermReport, Verdict};
