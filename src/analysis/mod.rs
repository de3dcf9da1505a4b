//! Questions about content, as opposed to answers from it.

#[cfg(feature = "cli")]
pub(crate) mod check;
mod explain;
#[cfg(feature = "cli")]
pub(crate) mod reach;
mod trace;
mod unknown;
mod verdict;

pub use explain::Explanation;
pub use trace::Trace;
pub(crate) use unknown::unknown_fact;
pub use verdict::{Outcome, TermReport, Verdict};
