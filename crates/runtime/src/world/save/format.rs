//! The saved form of a world. Everything in it is a name or an id, never a position.
//!
//! Saves outlive the engine that made them. A change here needs a new version, a way to read the
//! old one, and a fixture in `tests/fixtures`. A field that an earlier version lacks is left out while it is empty, so
//! that such a save still matches its checksum.

use quipwright_lang::facts::{Count, Value, whole_number};
use quipwright_mind::will::intention::Progress;
use quipwright_mind::{Decision, Verb};
use serde::{Deserialize, Serialize};

pub(super) const FORMAT: &str = "quipwright-save";
pub(super) const VERSION: u64 = 2;

/// A 64-bit number that is written as text, since JavaScript would round it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Whole(pub(super) u64);

impl TryFrom<String> for Whole {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl From<Whole> for String {
    fn from(whole: Whole) -> Self {
        whole.0.to_string()
    }
}

/// The top level of a save: the world, with its version and checksum.
#[derive(Serialize, Deserialize)]
pub(super) struct Envelope<Characters = Vec<Character>> {
    pub(super) format: String,
    #[serde(deserialize_with = "whole_number")]
    pub(super) version: u64,
    /// Of the world as it is written here, so that any tool may lay the JSON out anew.
    pub(super) checksum: Whole,
    pub(super) world: World<Characters>,
}

/// A saved world. While it is being written, its characters are converted one at a time.
#[derive(Serialize, Deserialize)]
pub(super) struct World<Characters = Vec<Character>> {
    /// In nanoseconds, as all times are.
    pub(super) time: Whole,
    pub(super) luck: Whole,
    pub(super) waits_for_finished: bool,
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
    pub(super) last_review: Option<(Whole, String)>,
    /// The ids of the lines dealt in each deck's current round, and of the last from each deck.
    pub(super) dealt: Vec<String>,
    pub(super) dealt_last: Vec<String>,
    /// The ids of rules. Version 1 has only each character's own plays.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) played_by_someone: Vec<String>,
    pub(super) conversations_started: Whole,
    pub(super) conversations: Vec<Conversation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) deeds: Vec<Deed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) history: Vec<Recollection>,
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

/// A stored fact, a fact passed with a query, or a play.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fact {
    pub(super) name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) args: Vec<Value>,
    /// Null for a starting fact that has been forgotten, or a fact that a query unsets.
    pub(super) value: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) until: Option<Whole>,
    /// For a fact that fades, when it had this value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) since: Option<Whole>,
    /// In a query, the character whose fact it is, unless that is whoever is asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) of: Option<String>,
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
    pub(super) conversation: Whole,
    pub(super) memory: Memory,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) mind: Option<Mind>,
}

/// An open conversation.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Conversation {
    pub(super) number: Whole,
    pub(super) urgency: Value,
    pub(super) served_since: Whole,
    #[serde(deserialize_with = "whole_number")]
    pub(super) served: usize,
    /// Its place in the queue, if a cap on a tick has put it off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) put_off_since: Option<Whole>,
    pub(super) speeches: Vec<Speech>,
    pub(super) follow_ups: Vec<FollowUp>,
}

/// What a speech is doing. Its time is in the speech's `until`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Speaking,
    Pausing,
    Choosing,
    Suspended,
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
    pub(super) luck: Whole,
    pub(super) draws: Whole,
    pub(super) is_chancy: bool,
    pub(super) phase: Phase,
    pub(super) until: Option<Whole>,
    /// For each step that is past, the id of its first line. The speech goes on after the last of
    /// these that the rule still has.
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
    pub due: Whole,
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
}

/// A character's emotions, expectations, journal, memories and goals.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Mind {
    pub(super) episodes: Vec<Episode>,
    pub(super) expected: Vec<Expected>,
    pub(super) journal: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) memories: Vec<Recollection>,
    /// Present where there are goals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) will: Option<Will>,
}

/// An episodic memory, or an entry in the world's history.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Recollection {
    pub(super) time: Whole,
    pub(super) event: Option<String>,
    pub(super) from: Option<String>,
    pub(super) details: Vec<(String, Value)>,
    pub(super) emotion: Option<String>,
    pub(super) feeling: Value,
    pub(super) importance: Value,
}

/// A character's intentions, and the state of its reviews of them.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Will {
    pub(super) intentions: Vec<Intention>,
    pub(super) review_at: Option<Whole>,
    #[serde(deserialize_with = "whole_number")]
    pub(super) quiet: u8,
    pub(super) reviews: (Whole, Count),
    pub(super) conversation: Whole,
    pub(super) latest: Option<Recollection>,
    pub(super) decisions: Vec<Decision>,
}

/// An adopted goal with its plan. The goal and each step are a name followed by its arguments.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Intention {
    pub(super) goal: Vec<String>,
    pub(super) is_suspended: bool,
    pub(super) steps: Vec<Vec<String>>,
    pub(super) running: Option<Whole>,
    #[serde(deserialize_with = "whole_number")]
    pub(super) steps_done: u32,
    pub(super) odds: Value,
    #[serde(deserialize_with = "whole_number")]
    pub(super) plans_made: u32,
    #[serde(deserialize_with = "whole_number")]
    pub(super) granted: usize,
    pub(super) next_grant: Whole,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) picks: Vec<Pick>,
    /// The `after` and the `facts` of the suggestion that it comes of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) not_before: Option<Whole>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) facts: Vec<Fact>,
}

/// A choice that was made while planning.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pick {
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
pub(super) struct Episode {
    pub(super) peak: Value,
    pub(super) since: Whole,
    pub(super) floor: Value,
    /// Its subject is the emotion.
    pub(super) entry: Entry,
}

/// One event that would meet an open expectation.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Expected {
    pub(super) event: String,
    pub(super) of: String,
    pub(super) until: Whole,
    pub(super) after_line: Option<Whole>,
    pub(super) feel: Vec<(String, Value)>,
    pub(super) social: Value,
    pub(super) rule: Option<String>,
}

/// An entry in a character's journal.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) time: Whole,
    pub(super) event: Option<String>,
    pub(super) from: Option<String>,
    pub(super) rule: Option<String>,
    pub(super) via: Option<String>,
    pub verb: Verb,
    pub(super) subject: String,
    pub(super) args: Vec<Value>,
    pub value: Option<Value>,
    pub(super) numbers: Vec<Value>,
    pub(super) moved: [bool; 2],
}

/// Actions that the game has yet to be given.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Deed {
    pub(super) rule: String,
    pub(super) score: Value,
    pub(super) who: Option<String>,
    pub(super) actions: Vec<(String, Vec<(String, Value)>)>,
}
