//! A fact's key, parsed once so that a game can use it many times.

use std::fmt;

use quipwright_lang::code::Compiled;
use quipwright_lang::{Error, FactRef, parse_key};
use quipwright_matcher::{LaneId, NO_LANE, Ready};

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
        let vocabulary = &program.vocabulary;
        let is_plain = fact.is_plain()
            && vocabulary.names.id(&fact.name).is_some()
            && vocabulary.builtin(&fact.name).is_none()
            && !vocabulary.needs_arguments(&fact.name);
        let lane = is_plain.then(|| match program.lane_of(&fact.name) {
            Some(lane) => (lane, program.lanes.ready(lane).clone()),
            None => (NO_LANE, Ready::untested(vocabulary.declaration_or_any(Some(&fact.name)))),
        });
        Ok(Self { stamp: program.vocabulary.names.stamp(), lane, parsed: Box::new((fact.into(), key.into())) })
    }

    /// Which rulebook made it. [`Self::lane`] and [`Self::parsed`] hold for that one alone.
    #[inline(always)]
    #[doc(hidden)]
    pub fn stamp(&self) -> u32 {
        self.stamp
    }

    /// Present for a plain fact that the rules name. If no index tests it, its lane is `NO_LANE`.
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
