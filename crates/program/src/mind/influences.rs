//! What weighing needs of each influence, packed together. Thousands are gone through for one choice, and reading the
//! rules themselves would be mostly waiting for memory.

use std::ops::Range;

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::Name;
use quipwright_lang::{Condition, Score};
use serde::{Deserialize, Serialize};

quipwright_lang::id_type! {
    /// One of the distinct terms of all influences.
    TestId for Test
}

/// A condition that any number of influences test, and what it has to be tested anew for.
#[derive(Serialize, Deserialize)]
pub struct Test {
    pub condition: Compiled<Condition>,
    pub on_speaker: bool,
    pub on_target: bool,
    pub on_variable: bool,
    /// It reads more of the event, or several variables, or runs a script, so no result is kept.
    pub on_more: bool,
}

impl Test {
    pub(crate) fn is_on_speaker_alone(&self) -> bool {
        !self.on_target && !self.on_variable && !self.on_more
    }
}

/// One term of one influence.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Use {
    pub test: TestId,
    pub is_negated: bool,
    /// It is tested once this many variables are bound, unless the index settles it.
    pub due: Option<u8>,
}

/// What weighing needs of one influence, apart from its `Rule` so that many fit in the cache.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Packed {
    /// In the order of the rule's terms.
    pub uses: Range<u32>,
    /// Its place among the lists of parts.
    pub parts: u32,
    pub has_variables: bool,
    /// Absent if it has to be worked out.
    pub weight: Option<Score>,
}

/// All influences, with each term that several of them share kept once.
#[derive(Default, Serialize, Deserialize)]
pub struct Influences {
    /// By the rule's number.
    pub rules: Vec<Packed>,
    pub uses: Vec<Use>,
    pub tests: Vec<Test>,
    pub parts: Vec<Box<[Name]>>,
}
