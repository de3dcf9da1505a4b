//! Questions about content, as opposed to answers from it.

mod explain;
mod trace;
mod unknown;
mod verdict;

pub use explain::Explanation;
pub use trace::Trace;
pub(crate) use unknown::unknown_fact;
pub use verdict::{Outcome, TermReport, Verdict};
