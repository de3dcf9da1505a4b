//! Questions about content, as opposed to answers from it.

mod explain;
mod verdict;

pub use explain::Explanation;
pub use verdict::{Outcome, TermReport, Verdict};
