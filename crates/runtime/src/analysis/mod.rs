//! Explanations for writers: why a rule won or lost, and where a value in a mind came from.
mod explain;
mod held_back;
#[cfg(feature = "minds")]
mod trace;
mod verdict;

pub use explain::Explanation;
#[cfg(feature = "minds")]
pub use trace::Trace;
pub use verdict::{Outcome, TermReport, Verdict};
