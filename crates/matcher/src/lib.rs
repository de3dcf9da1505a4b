//! The index. It answers two questions: which rules match best, and which match at all.
//!
//! Each tested fact has a *lane*, which holds a 16-bit *code* for its value. Codes are cut at the
//! constants that conditions use, so a comparison is exactly a range of codes. What cannot be put
//! that way is left to the caller, who confirms the few rules that get that far.
//!
//! Knows nothing of dialogue, YAML or scripts.

mod audit;
mod bits;
mod build;
mod columns;
mod entry;
mod frame;
mod index;
mod lanes;
mod lower;
mod node;
mod prefetch;
mod ready;
mod roots;
mod search;
mod tree;

pub use build::{Builder, Draft};
pub use frame::{Frame, Row};
pub use index::{ANY, Found, Index, Rank};
pub use lanes::{LaneId, Lanes, NO_LANE, Scale, Survey};
pub use prefetch::prefetch_bytes;
pub use ready::{Ready, Scalar};
pub use search::Roots;

/// Stands for a class of one fact's values that no condition tells apart.
pub type ClassCode = u16;

/// Passes when a lane's code is in `low..=low + span`. The range may wrap round, which is how it
/// says "anything but".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
struct Test {
    lane: LaneId,
    low: ClassCode,
    span: ClassCode,
}

impl Test {
    const ALWAYS: Self = Self { lane: 0, low: 0, span: ClassCode::MAX };

    #[inline(always)]
    fn accepts(self, code: ClassCode) -> bool {
        code.wrapping_sub(self.low) <= self.span
    }
}

quipwright_lang::id_type! {
    /// A rule, by its position among all of a rulebook's rules.
    RuleId
}

/// A test, with a guess at how often it passes.
#[derive(Clone, Copy)]
struct RatedTest {
    test: Test,
    chance: f32,
}
