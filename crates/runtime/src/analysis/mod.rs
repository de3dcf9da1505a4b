//! Explanations for writers: why a rule won or lost, and where a value in a mind came from.
mod explain;
mod held_back;
mod hindrance;
mod reason;
mod term_report;
#[cfg(feature = "minds")]
mod trace;
mod verdict;

pub use explain::Explanation;
pub use reason::Reason;
pub use term_report::TermReport;
#[cfg(feature = "minds")]
pub use trace::Trace;
pub use verdict::{Outcome, Verdict};
