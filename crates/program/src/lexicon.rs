//! The names that a game or a save may use for the parts of a rulebook.

use quipwright_lang::facts::{Name, NameMap};
use serde::{Deserialize, Serialize};

/// Under each name that is given as `was`, the name that it has now.
#[derive(Default, Serialize, Deserialize)]
pub struct FormerNames {
    pub facts: NameMap<Name>,
    pub rules: NameMap<Name>,
    pub characters: NameMap<Name>,
}

impl FormerNames {
    /// Today's id of the rule that had this one.
    pub fn rule_today<'a>(&'a self, id: &'a Name) -> &'a Name {
        self.rules.get(id).unwrap_or(id)
    }
}

/// The events and kinds that the rules know, and former names, for reporting a game's typos and loading old saves.
#[derive(Default, Serialize, Deserialize)]
pub struct Lexicon {
    /// Some of the project's own files are `strict`, so it means to declare all that the game uses.
    pub is_strict: bool,
    /// Each event that is listed, raised or answered, with whether some rule is `on` it.
    pub events: NameMap<bool>,
    /// What characters are declared as, what `kinds` lists, and whatever else stands under `who`.
    pub kinds: NameMap<()>,
    pub former: FormerNames,
}

impl Lexicon {
    pub fn is_answered(&self, event: &Name) -> bool {
        self.events.get(event) == Some(&true)
    }
}
