//! The names that a game or a save may use for the parts of a rulebook.

use serde::{Deserialize, Serialize};

use crate::facts::{Name, NameMap};

/// Under each name that is given as `was`, the name that it has now.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FormerNames {
    pub(crate) facts: NameMap<Name>,
    pub(crate) rules: NameMap<Name>,
    pub(crate) characters: NameMap<Name>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lexicon {
    /// Some of the project's own files are `strict`, so it means to declare all that the game uses.
    pub(crate) is_strict: bool,
    /// Each event that is listed, raised or answered, with whether some rule is `on` it.
    pub(crate) events: NameMap<bool>,
    /// What characters are declared as, what `kinds` lists, and whatever else stands under `who`.
    pub(crate) kinds: NameMap<()>,
    pub(crate) former: FormerNames,
}

impl Lexicon {
    pub(crate) fn is_answered(&self, event: &Name) -> bool {
        self.events.get(event) == Some(&true)
    }
}
