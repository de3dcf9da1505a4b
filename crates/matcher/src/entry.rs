//! One way for a rule to match, in one cache line.

use serde::{Deserialize, Serialize};

use super::frame::Codes;
use super::{ClassCode, LaneId, Test};
use crate::RuleId;

pub(super) const WIDTH: usize = 8;

/// Tests side by side, so that they are all made with one comparison and one branch.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Tests {
    pub(super) lanes: [LaneId; WIDTH],
    lows: [ClassCode; WIDTH],
    spans: [ClassCode; WIDTH],
}

impl Tests {
    /// The first `WIDTH` of `tests`.
    pub(super) fn new(tests: &[Test]) -> Self {
        let tests: [Test; WIDTH] = std::array::from_fn(|at| tests.get(at).copied().unwrap_or(Test::ALWAYS));
        Self {
            lanes: tests.map(|test| test.lane),
            lows: tests.map(|test| test.low),
            spans: tests.map(|test| test.span),
        }
    }

    #[inline(always)]
    pub(super) fn accept(&self, codes: Codes<'_>) -> bool {
        let mut excess = 0;
        for ((lane, low), span) in self.lanes.iter().zip(&self.lows).zip(&self.spans) {
            excess |= codes.of(*lane).wrapping_sub(*low).saturating_sub(*span);
        }
        excess == 0
    }
}

/// One way for a rule to match, in one cache line.
#[derive(Serialize, Deserialize)]
#[repr(C, align(64))]
pub(super) struct Entry {
    /// The least likely ones.
    pub(super) tests: Tests,
    /// The best rank that it can have.
    pub(super) bound: Rank,
    /// Where the rest of its tests are.
    tail_at: u32,
    /// From the lowest bit: the rule, the length of the tail, and whether the caller has to confirm a match.
    marks: u32,
}

impl Entry {
    const RULE_BITS: u32 = 24;

    pub(super) fn new(
        tests: Tests,
        tail: std::ops::Range<u32>,
        rule: RuleId,
        bound: Rank,
        needs_confirming: bool,
    ) -> Self {
        const { assert!(quipwright_lang::limits::RULES < 1 << (Self::RULE_BITS - 1)) };
        let marks = rule.index() as u32 | (tail.len() as u32) << Self::RULE_BITS | u32::from(needs_confirming) << 31;
        Self { tests, bound, tail_at: tail.start, marks }
    }

    #[inline(always)]
    pub(super) fn rule(&self) -> RuleId {
        RuleId::new((self.marks & ((1 << Self::RULE_BITS) - 1)) as usize)
    }

    #[inline(always)]
    pub(super) fn tail(&self) -> std::ops::Range<usize> {
        self.tail_at as usize..self.tail_at as usize + (self.marks << 1 >> 1 >> Self::RULE_BITS) as usize
    }

    #[inline(always)]
    pub(super) fn needs_confirming(&self) -> bool {
        self.marks >> 31 == 1
    }
}

/// Higher is better.
pub type Rank = i64;
