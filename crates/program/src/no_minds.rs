//! Stands in for the module `mind` when the feature `minds` is off. No value of these types can exist, so a program
//! has none, and the crates that are built this way are shown to need nothing of them.

use quipwright_lang::facts::Name;
use quipwright_matcher::Draft;
use serde::{Deserialize, Serialize};

use crate::{IndexKind, Rule};

/// What the rules say about minds.
#[derive(Serialize, Deserialize)]
pub enum Minds {}

/// What makes a rule one of a mind's.
#[derive(Serialize, Deserialize)]
pub enum Reaction {}

/// What a rule does to a mind.
#[derive(Serialize, Deserialize)]
pub enum MindEffects {}

/// What minds keep in facts, which a compiled pack has as an empty list.
#[derive(Default, Serialize, Deserialize)]
pub struct Purposes(Vec<Minds>);

impl Minds {
    pub(crate) fn index_influence(&mut self, _: &Rule, _: &mut Draft<'_, '_>) {
        match *self {}
    }

    pub(crate) fn topic_of_task(&self, _: &Rule) -> Option<&Name> {
        match *self {}
    }

    pub(crate) fn can_fail(&self, _: &Name, _: &Purposes) -> bool {
        match *self {}
    }

    pub(crate) fn put_in_order(&mut self, _: &[Rule]) {
        match *self {}
    }

    pub(crate) fn thing(&self, _: &Name) -> Option<(&Name, Option<&str>)> {
        match *self {}
    }
}

impl Reaction {
    pub(crate) fn index_kind(&self) -> IndexKind {
        match *self {}
    }

    pub(crate) fn group(&self) -> Option<&Name> {
        match *self {}
    }
}
