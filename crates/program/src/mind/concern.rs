//! Whom an event or a change can concern, worked out at load so that a crowd need not be gone through.

use quipwright_lang::facts::NameMap;
use quipwright_matcher::RuleId;
use serde::{Deserialize, Serialize};

/// A character's part in an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Participation {
    Doer,
    Target,
    Witness,
}

/// Those whom some rules are for.
#[derive(Default, Serialize, Deserialize)]
pub struct RuleHolders {
    /// One of the rules has no `who`.
    pub is_everyone: bool,
    /// The characters and the kinds that the others name.
    pub named: NameMap<()>,
}

/// A rule that is tested after any event.
#[derive(Serialize, Deserialize)]
pub struct Trigger {
    pub rule: RuleId,
    /// The positions under `when` of the terms whose answer changes only with a write, or as something fades one way.
    /// While one of them fails, the trigger need not be tested.
    pub guards: Vec<usize>,
    pub reads_what_fades: bool,
}

/// Whose triggers a change can set off.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Concern {
    /// The character whose fact it is.
    #[default]
    Owner,
    Everyone,
}

/// What the guards of all triggers read, and whom a change to each concerns.
#[derive(Default, Serialize, Deserialize)]
pub struct Guarding {
    pub facts: NameMap<Concern>,
    /// For a new episode of any emotion, since it can push out one of another.
    pub emotions: Option<Concern>,
    /// For a character's coming or going.
    pub cast: Concern,
}
