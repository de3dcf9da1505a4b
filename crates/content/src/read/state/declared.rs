//! Where each name is declared.

use quipwright_lang::facts::{Name, NameMap};

use crate::source::Place;

/// Where each name that can stand bare in a condition is declared, and as what, such as "a fact" or "a character".
#[derive(Default)]
pub struct DeclaredNames(NameMap<(&'static str, Place)>);

impl DeclaredNames {
    /// Returns what the name was declared as before, and where, if it was.
    pub fn declare(&mut self, name: &Name, what: &'static str, place: Place) -> Option<(&'static str, Place)> {
        self.0.insert(name.clone(), (what, place))
    }

    /// For a fact that a trait shifts or gives a default: that counts as its declaration, unless it has another.
    pub fn imply_fact(&mut self, name: &Name, place: Place) {
        self.0.entry(name.clone()).or_insert(("a fact", place));
    }

    pub fn contains(&self, name: &Name) -> bool {
        self.0.contains_key(name)
    }

    pub fn what(&self, name: &Name) -> Option<&'static str> {
        self.0.get(name).map(|(what, _)| *what)
    }

    pub fn place(&self, name: &Name) -> Option<Place> {
        self.0.get(name).map(|(_, place)| *place)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, Place)> {
        self.0.iter().map(|(name, (_, place))| (name, *place))
    }

    /// Whether the pack `quality`, or one in its place, is in use.
    pub fn has_quality(&self) -> bool {
        self.contains(&Name::from("mind.quality"))
    }
}
