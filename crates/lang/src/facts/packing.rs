//! What serde has to know while a rulebook is packed or unpacked, and has no way to be told.

use std::cell::Cell;

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};

use super::name::NameId;
use super::{Name, packing};
use crate::{ConditionId, limits};

/// The tables that numbers in compiled rules refer to.
pub(crate) struct Packing<'a> {
    /// The rulebook's numbered names.
    names: &'a [Name],
    /// How many named conditions there are, and how many scripts.
    counts: [usize; 2],
    depth: Cell<usize>,
}

scoped_tls_hkt::scoped_thread_local!(static PACKING: for<'a> &'a Packing<'a>);

pub fn during<T>(names: &[Name], counts: [usize; 2], work: impl FnOnce() -> T) -> T {
    PACKING.set(&Packing { names, counts, depth: Cell::new(0) }, work)
}

#[inline]
pub(super) fn is_under_way() -> bool {
    PACKING.is_set()
}

/// A name as a pack has it.
#[derive(Serialize, Deserialize)]
pub(super) enum Spelling<'a> {
    Numbered(NameId),
    Respelled(NameId, &'a str),
    Unnumbered(&'a str),
}

pub(super) fn spelling_of(name: &Name) -> Spelling<'_> {
    PACKING.with(|packing| match name.numbering().and_then(|(_, id)| Some((id, packing.names.get(id.index())?))) {
        Some((id, known)) if known.as_str() == name.as_str() => Spelling::Numbered(id),
        Some((id, _)) => Spelling::Respelled(id, name.as_str()),
        None => Spelling::Unnumbered(name.as_str()),
    })
}

pub(super) fn name_for(spelling: Spelling<'_>) -> Option<Name> {
    PACKING.with(|packing| match spelling {
        Spelling::Numbered(id) => packing.names.get(id.index()).cloned(),
        Spelling::Respelled(id, text) => Some(packing.names.get(id.index())?.respelled(text)),
        Spelling::Unnumbered(text) => Some(text.into()),
    })
}

/// For a part that can hold its own kind, so that no pack can overflow the stack.
pub(crate) fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    PACKING.with(|packing| {
        let depth = &packing.depth;
        let outer = depth.replace(depth.get() + 1);
        let part =
            if outer < 4 * limits::NESTING { T::deserialize(deserializer) } else { Err(Error::custom("too deep")) };
        depth.set(outer);
        part
    })
}

fn reference<'de, D: Deserializer<'de>>(table: usize, deserializer: D) -> Result<u32, D::Error> {
    let is_there = |number: &u32| PACKING.with(|packing| (*number as usize) < packing.counts[table]);
    Some(u32::deserialize(deserializer)?).filter(is_there).ok_or_else(|| Error::custom("no such thing"))
}

pub(crate) fn condition<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ConditionId, D::Error> {
    Ok(ConditionId::new(reference(0, deserializer)? as usize))
}

pub(crate) fn script<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    reference(1, deserializer)
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if packing::is_under_way() {
            packing::spelling_of(self).serialize(serializer)
        } else {
            serializer.serialize_str(self.as_str())
        }
    }
}

impl<'de> serde::Deserialize<'de> for Name {
    #[inline]
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !packing::is_under_way() {
            return Ok(String::deserialize(deserializer)?.as_str().into());
        }
        packing::name_for(packing::Spelling::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("no such name"))
    }
}
