//! A fact's key, parsed once so that a game can use it many times.

use std::fmt;

use quipwright_lang::code::Compiled;
use quipwright_lang::{Error, FactRef, parse_key};
use quipwright_matcher::{LaneId, Ready};

use super::Program;

/// A handle for a fact, from `Rulebook::fact`. A query that uses it looks nothing up. With any
/// other rulebook it still works, at the speed of a plain string.
#[derive(Clone)]
pub struct Fact {
    stamp: u32,
    lane: Option<(LaneId, Ready)>,
    parsed: Box<(Compiled<FactRef>, Box<str>)>,
}

impl Fact {
    #[doc(hidden)]
    pub fn new(key: &str, program: &Program) -> Result<Self, Error> {
        let fact = parse_key(key, &program.vocabulary).map_err(Error::new)?;
        let is_plain = fact.is_plain() && program.vocabulary.builtin(&fact.name).is_none();
        let lane = if is_plain { program.lane_of(&fact.name) } else { None };
        let lane = lane.map(|lane| (lane, program.lanes.ready(lane).clone()));
        Ok(Self { stamp: program.vocabulary.names.stamp(), lane, parsed: Box::new((fact.into(), key.into())) })
    }

    /// Which rulebook made it. [`Self::lane`] and [`Self::parsed`] hold for that one alone.
    #[inline(always)]
    #[doc(hidden)]
    pub fn stamp(&self) -> u32 {
        self.stamp
    }

    /// Present for a plain fact that the index tests.
    #[inline(always)]
    #[doc(hidden)]
    pub fn lane(&self) -> Option<&(LaneId, Ready)> {
        self.lane.as_ref()
    }

    #[inline]
    #[doc(hidden)]
    pub fn parsed(&self) -> &Compiled<FactRef> {
        &self.parsed.0
    }

    /// The key, as the game wrote it.
    #[inline]
    #[doc(hidden)]
    pub fn key(&self) -> &str {
        &self.parsed.1
    }
}

impl fmt::Debug for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key().fmt(f)
    }
}
