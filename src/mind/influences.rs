//! What weighing needs of each influence, packed together. Thousands are gone through for one choice, and reading the
//! rules themselves would be mostly waiting for memory.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::facts::Name;
use crate::lang::{Condition, Score};

/// A condition that any number of influences test, and what it has to be tested anew for.
#[derive(Serialize, Deserialize)]
pub(crate) struct Test {
    pub(crate) condition: Condition,
    pub(crate) on_speaker: bool,
    pub(crate) on_target: bool,
    pub(crate) on_variable: bool,
    /// It reads more of the event, or several variables, or runs a script, so no result is kept.
    pub(crate) on_more: bool,
}

impl Test {
    pub(crate) fn is_on_speaker_alone(&self) -> bool {
        !self.on_target && !self.on_variable && !self.on_more
    }
}

/// One term of one influence.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Use {
    pub(crate) test: u32,
    pub(crate) is_negated: bool,
    /// It is tested once this many variables are bound, unless the index settles it.
    pub(crate) due: Option<u8>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Packed {
    /// In the order of the rule's terms.
    pub(crate) uses: Range<u32>,
    /// Its place among the lists of parts.
    pub(crate) parts: u32,
    pub(crate) has_variables: bool,
    /// Absent if it has to be worked out.
    pub(crate) weight: Option<Score>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Influences {
    /// By the rule's number.
    pub(crate) rules: Vec<Packed>,
    pub(crate) uses: Vec<Use>,
    pub(crate) tests: Vec<Test>,
    pub(crate) parts: Vec<Box<[Name]>>,
}
