//! The saved form of minds. What [the rest of the format](crate::world::save::format) says about changes holds here too.

use quipwright_lang::facts::{Count, Value, whole_number};
use quipwright_mind::will::intention::Progress;
use quipwright_mind::{Decision, Verb};
use serde::{Deserialize, Serialize};

use crate::world::save::basics::{Fact, U64AsString};

/// A character's emotions, expectations, journal, memories and goals.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub(super) episodes: Vec<Episode>,
    pub(super) expected: Vec<Expected>,
    pub(super) journal: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) memories: Vec<Recollection>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) matches: Vec<Match>,
    /// Present where there are goals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) will: Option<Will>,
}

/// An episodic memory, or an entry in the world's history.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recollection {
    pub(super) time: U64AsString,
    pub(super) event: Option<String>,
    pub(super) from: Option<String>,
    pub(super) details: Vec<(String, Value)>,
    pub(super) emotion: Option<String>,
    pub(super) feeling: Value,
    pub(super) importance: Value,
}

/// The events that have matched a story pattern so far.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Match {
    pub(super) pattern: String,
    pub(super) bindings: Vec<(String, Value)>,
    pub(super) events: Vec<MatchedEvent>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_restarted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_undone: bool,
}

/// One event of a [`Match`], with the id of the step that it matched.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MatchedEvent {
    pub(super) step: String,
    pub(super) time: U64AsString,
    pub(super) on: String,
    pub(super) from: Option<String>,
    pub(super) to: Option<String>,
    pub(super) kept: Vec<(String, Value)>,
}

/// A character's intentions, and the state of its reviews of them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Will {
    pub(super) intentions: Vec<Intention>,
    pub(super) review_at: Option<U64AsString>,
    #[serde(deserialize_with = "whole_number")]
    pub(super) quiet: u8,
    pub(super) reviews: (U64AsString, Count),
    pub(super) conversation: U64AsString,
    pub(super) latest: Option<Recollection>,
    pub(super) decisions: Vec<Decision>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) shelf: Option<Shelf>,
}

/// The goals that wait for the world to change, each as a name followed by its arguments.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Shelf {
    pub(super) goals: Vec<Vec<String>>,
    pub(super) is_due: bool,
    pub(super) not_before: U64AsString,
}

/// An adopted goal with its plan. The goal and each step are a name followed by its arguments.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Intention {
    pub(super) goal: Vec<String>,
    pub(super) is_suspended: bool,
    pub(super) steps: Vec<Vec<String>>,
    pub(super) running: Option<U64AsString>,
    #[serde(deserialize_with = "whole_number")]
    pub(super) steps_done: u32,
    pub(super) odds: Value,
    #[serde(deserialize_with = "whole_number")]
    pub(super) plans_made: u32,
    #[serde(deserialize_with = "whole_number")]
    pub(super) granted: usize,
    pub(super) next_grant: U64AsString,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) picks: Vec<Pick>,
    /// The `after` and the `facts` of the suggestion that it comes of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) not_before: Option<U64AsString>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) facts: Vec<Fact>,
}

/// A choice that was made while planning.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pick {
    pub(super) goal: String,
    pub(super) option: String,
    pub(super) context: Option<String>,
    pub(super) offered: Vec<String>,
    pub(super) paths: Value,
    /// The steps that are left of the plan when it has ended, and when it begins.
    pub(super) steps_left: (Count, Count),
    pub(super) progress: Progress,
}

/// One occurrence of an emotion.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Episode {
    pub(super) peak: Value,
    pub(super) since: U64AsString,
    pub(super) floor: Value,
    /// Its subject is the emotion.
    pub(super) entry: Entry,
}

/// One event that would meet an open expectation.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Expected {
    pub(super) event: String,
    pub(super) of: String,
    pub(super) until: U64AsString,
    pub(super) after_line: Option<U64AsString>,
    pub(super) feel: Vec<(String, Value)>,
    pub(super) social: Value,
    pub(super) rule: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_onlookers: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) came_late: bool,
}

/// An entry in a character's journal.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(super) time: U64AsString,
    pub(super) event: Option<String>,
    pub(super) from: Option<String>,
    pub(super) rule: Option<String>,
    pub(super) via: Option<String>,
    pub(super) verb: Verb,
    pub(super) subject: String,
    pub(super) args: Vec<Value>,
    pub(super) value: Option<Value>,
    pub(super) numbers: Vec<Value>,
    pub(super) moved: [bool; 2],
}
