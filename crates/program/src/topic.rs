//! Events that are of a kind.

use quipwright_lang::facts::{Name, NameMap, Names};
use serde::{Deserialize, Serialize};

/// An event's name, and its kind: the part before the first dot. `greet.wave` is a `greet`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub name: Name,
    /// For `met.greet.wave`, `met.greet`. Only those that the rulebook knows.
    between: Vec<Name>,
    pub kind: Name,
    /// The part after the first dot, or else the whole.
    pub way: Name,
    /// It is a kind's do-nothing option.
    pub is_nothing: bool,
}

impl Topic {
    pub fn new(name: Name, names: &Names) -> Self {
        const MOST_PARTS: usize = 8;
        let mut prefixes = name.as_str().match_indices('.').map(|(at, _)| &name.as_str()[..at]).take(MOST_PARTS);
        let kind = prefixes.next().map_or_else(|| name.clone(), |kind| names.resolve(kind));
        let between = prefixes.filter_map(|prefix| names.get(prefix)).cloned().collect();
        let way = name.as_str().split_once('.').map_or_else(|| name.clone(), |(_, way)| names.resolve(way));
        Self { is_nothing: way.folded() == "nothing", name, between, kind, way }
    }

    /// All that a rule for it can be `on`, the most exact first.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.name)
            .chain(self.between.iter().rev())
            .chain((self.kind != self.name).then_some(&self.kind))
    }

    pub fn is_in(&self, events: &NameMap<()>) -> bool {
        self.names().any(|name| events.contains_key(name))
    }
}
