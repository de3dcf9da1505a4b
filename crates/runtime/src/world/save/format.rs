//! The saved form of a world. Everything in it is a name or an id, never a position.
//!
//! Saves outlive the engine that made them. A change here needs a new version, a way to read the
//! old one, and a fixture in `tests/fixtures`. A field that an earlier version lacks is left out while it is empty, so
//! that such a save still matches its checksum.

use quipwright_core::notices::Ending;
use quipwright_lang::facts::{Value, whole_number};
use serde::{Deserialize, Serialize};
#[cfg(not(feature = "minds"))]
pub(super) use {Unread as Match, Unread as Mind, Unread as Recollection};

pub(super) use super::basics::{Fact, U64AsString};
#[cfg(feature = "minds")]
pub(super) use super::minds::format::{Episode, Match, Mind, Recollection};

pub(super) const FORMAT: &str = "quipwright-save";
pub(super) const VERSION: u64 = 5;

/// The top level of a save: the world, with its version and checksum.
#[derive(Serialize, Deserialize)]
pub(super) struct Envelope<Characters = Vec<Character>> {
    pub(super) format: String,
    #[serde(deserialize_with = "whole_number")]
    pub(super) version: u64,
    /// Of the world as it is written here, so that any tool may lay the JSON out anew.
    pub(super) checksum: U64AsString,
    pub(super) world: World<Characters>,
}

/// A saved world. While it is being written, its characters are converted one at a time.
#[derive(Serialize, Deserialize)]
pub(super) struct World<Characters = Vec<Character>> {
    /// In nanoseconds, as all times are.
    pub(super) time: U64AsString,
    #[serde(rename = "luck")]
    pub(super) rng: U64AsString,
    pub(super) waits_for_finished: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) awaited_actions: Vec<String>,
    pub(super) tags_off: Vec<String>,
    pub(super) memory: Memory,
    pub(super) characters: Characters,
    /// Removed characters who had no kind, the oldest first.
    pub(super) departed: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) departed_by_kind: Vec<(String, Vec<String>)>,
    /// Removed characters who are never forgotten.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) unforgettable: Vec<String>,
    /// The moment of the latest review of goals, and whose it was. The next at that moment go on from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) last_review: Option<(U64AsString, String)>,
    /// The ids of the lines dealt in each deck's current round, and of the last from each deck.
    pub(super) dealt: Vec<String>,
    pub(super) dealt_last: Vec<String>,
    /// The ids of rules. Version 1 has only each character's own plays.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) played_by_someone: Vec<String>,
    pub(super) conversations_started: U64AsString,
    pub(super) conversations: Vec<Conversation>,
    /// What the next tick will tell the game of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) ended: Vec<Notice>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "deeds")]
    pub(super) queued_actions: Vec<QueuedAction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) history: Vec<Recollection>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) matches: Vec<Match>,
    /// The rest is about the rules that it was saved under, so that a load can tell what has changed.
    /// These are the names of its facts that those rules declared or read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) known_facts: Vec<String>,
    /// The `per` of each rule whose plays the world counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) counted_per: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) outlines: Vec<Outline>,
}

/// The id and the words of each line of a rule or a group, one of which has played or is playing.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outline {
    pub(super) owner: String,
    pub(super) lines: Vec<(String, String)>,
}

/// The facts and the plays of one character, or of the world.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Memory {
    pub(super) facts: Vec<Fact>,
    pub(super) rules_played: Vec<Fact>,
    pub(super) lines_played: Vec<Fact>,
}

/// One member of the cast, with its facts and its mind.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Character {
    /// Null for the speaker of queries that name none.
    pub(super) name: Option<String>,
    pub(super) is_declared: bool,
    /// Only where it is not the declared one.
    pub kind: Option<String>,
    pub(super) is_removed: bool,
    pub(super) is_away: bool,
    pub(super) is_muted: bool,
    pub(super) earshot: Option<Vec<String>>,
    pub(super) conversation: U64AsString,
    pub(super) memory: Memory,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) mind: Option<Mind>,
}

/// An open conversation.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Conversation {
    pub(super) number: U64AsString,
    pub(super) urgency: Value,
    pub(super) served_since: U64AsString,
    #[serde(deserialize_with = "whole_number")]
    pub(super) served: usize,
    /// Its place in the queue, if a cap on a tick has put it off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) put_off_since: Option<U64AsString>,
    pub(super) speeches: Vec<Speech>,
    pub(super) follow_ups: Vec<FollowUp>,
    /// Up to version 2, a speech that was cut off is in the conversation that cut it off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) suspended_since: Option<U64AsString>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) interrupted: Vec<U64AsString>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_unshown: bool,
}

/// The end of a line, which has a `time`; of choices; or of a conversation, which has no `reason`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Notice {
    pub(super) conversation: U64AsString,
    pub(super) reason: Option<Ending>,
    pub(super) who: Option<String>,
    pub(super) line: Option<String>,
    pub(super) time: Option<U64AsString>,
}

/// What a speech or a follow-up has from those that led to it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Thread {
    pub(super) urgency: Value,
    /// The id of a rule.
    pub(super) resumes: Option<String>,
    #[serde(deserialize_with = "whole_number")]
    pub(super) depth: usize,
    #[serde(deserialize_with = "whole_number")]
    pub(super) calls: usize,
}

/// One list of steps that a speech is inside a branch of. Steps go by their keys, which `places.rs` makes.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fork {
    /// The last of these is the step that branches.
    pub(super) steps_past: Vec<String>,
    pub(super) steps_ahead: Vec<String>,
    /// The id of the choice, or the side of the `if`.
    pub(super) branch: String,
}

/// What a speech is doing. Its time is in the speech's `until`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Speaking,
    Pausing,
    Choosing,
    Suspended,
    Calling,
    Uncommitted,
}

/// A speech in progress, with the query that it answers.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Speech {
    pub(super) rule: String,
    pub(super) score: Value,
    pub(super) urgency: Value,
    pub(super) on: Option<String>,
    pub(super) who: Option<String>,
    pub(super) from: Option<String>,
    pub(super) facts: Vec<Fact>,
    #[serde(rename = "luck")]
    pub(super) rng: U64AsString,
    pub(super) draws: U64AsString,
    pub(super) is_chancy: bool,
    pub(super) phase: Phase,
    pub(super) until: Option<U64AsString>,
    /// The branches that it is in, the outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) forks: Vec<Fork>,
    /// The key of each step that is past in the innermost list, which for a line is its id. The speech goes on after the
    /// last of these that the rule still has.
    pub(super) steps_past: Vec<String>,
    /// The same for those that are yet to come, none of which is skipped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) steps_ahead: Vec<String>,
    pub(super) line: Option<String>,
    pub(super) speaker: Option<String>,
    pub(super) is_leading_in: bool,
    pub(super) is_heard_out: bool,
    pub(super) after_line: Vec<FollowUp>,
    pub(super) after_speech: Vec<FollowUp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) thread: Option<Thread>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) repeated: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) line_began: Option<U64AsString>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) facts_before: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) shown_choices: Option<U64AsString>,
}

/// A follow-up that has yet to be asked.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FollowUp {
    /// A name, `anyone`, `everyone`, or null for the nameless speaker.
    pub ask: Option<String>,
    pub on: String,
    pub(super) issuer: Option<String>,
    pub(super) from: Option<String>,
    pub facts: Vec<Fact>,
    pub due: U64AsString,
    pub(super) may_overlap: bool,
    pub(super) is_waiting: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_inner: bool,
    /// Some rule was `on` it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_answered: bool,
    /// The rule whose suggestion it carries out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) suggested_by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) thread: Option<Thread>,
}

/// Actions that the game has yet to be given.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct QueuedAction {
    pub(super) rule: String,
    pub(super) score: Value,
    pub(super) who: Option<String>,
    pub(super) actions: Vec<(String, Vec<(String, Value)>)>,
}

/// A part of a mind, in a build that has none. A save that holds one is refused.
#[cfg(not(feature = "minds"))]
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unread {}
