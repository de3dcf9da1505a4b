//! The one test that the index makes: whether a lane's code is in a range.

/// Stands for a class of one fact's values that no condition tells apart.
pub type ClassCode = u16;

/// Passes when a lane's code is in `low..=low + span`. The range may wrap round, which is how it
/// says "anything but".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(super) struct Test {
    pub(super) lane: LaneId,
    pub(super) low: ClassCode,
    pub(super) span: ClassCode,
}

impl Test {
    pub(super) const ALWAYS: Self = Self { lane: 0, low: 0, span: ClassCode::MAX };

    #[inline(always)]
    pub(super) fn accepts(self, code: ClassCode) -> bool {
        code.wrapping_sub(self.low) <= self.span
    }
}

/// A test, with a guess at how often it passes.
#[derive(Clone, Copy)]
pub(super) struct RatedTest {
    pub(super) test: Test,
    pub(super) chance: f32,
}

/// The position of a tested fact's code in a frame.
pub type LaneId = u16;

pub const NO_LANE: LaneId = LaneId::MAX;

pub(super) const UNSET: ClassCode = 0;
