//! Questions about content, as opposed to answers from it.
mod explain;
mod held_back;
mod trace;
mod verdict;

pub use explain::Explanation;
pub use trace::Trace;
pub use verdict::{Outcome, TermReport, Verdict};
