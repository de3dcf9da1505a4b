//! The events that something raises.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::Contents;

/// Every event that the game, a rule or the engine is known to raise.
#[derive(Default)]
pub struct RaisedEvents {
    all: NameMap<()>,
    /// Those under `events`, which the game raises.
    listed: NameMap<()>,
}

impl RaisedEvents {
    pub fn add(&mut self, event: Name) {
        self.all.insert(event, ());
    }

    pub fn add_all<'n>(&mut self, events: impl IntoIterator<Item = &'n Name>) {
        self.all.extend(events.into_iter().map(|event| (event.clone(), ())));
    }

    /// Adds one from under `events`.
    pub fn add_listed(&mut self, event: Name) {
        self.listed.insert(event.clone(), ());
        self.add(event);
    }

    pub fn contains(&self, event: &Name) -> bool {
        self.all.contains_key(event)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> + Clone {
        self.all.keys()
    }

    /// Whether some rule expects an event of this kind.
    pub fn is_expected(&self, kind: &str) -> bool {
        self.contains(&Name::from(format!("met.{kind}").as_str()))
    }

    /// With minds, the game may raise any event of a kind that it lists, and any may meet an expectation of its kind.
    pub fn can_be_raised(&self, event: &Name, contents: &Contents) -> bool {
        let met = event.folded().strip_prefix("met.").and_then(|rest| rest.split('.').next());
        let is_of_listed_kind = || event.has_kind_in(&self.listed);
        met.is_some_and(|kind| self.is_expected(kind))
            || self.contains(event)
            || (contents.minds.is_some() && is_of_listed_kind())
    }
}
