//! A character's record of what lately went on in its mind, and why.

use std::collections::VecDeque;

use crate::patterns::store::Match;
use quipwright_core::Engine;
use quipwright_lang::facts::{Args, Name, Nanos, Value};
use quipwright_program::RuleId;
use quipwright_program::mind::patterns::PatternId;
use serde::{Deserialize, Serialize};

/// The event from outside that something goes back to.
#[derive(Clone, Default, PartialEq)]
pub struct Cause {
    pub time: Nanos,
    pub event: Option<Name>,
    pub from: Option<Name>,
}

/// What a journal entry records. Saves hold these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Felt,
    Recalled,
    Appraised,
    Set,
    Moved,
    Expected,
    Met,
    Unmet,
    Chose,
    PassedOver,
    Ignored,
    OutOfReach,
    Adopted,
    Planned,
    Suspended,
    Resumed,
    Achieved,
    Failed,
    Dropped,
    Accepted,
    Refused,
    Learned,
    Assessed,
    Distrusted,
    /// A move near the end of a range has counted for less.
    Damped,
}

impl Verb {
    /// What an entry's numbers are.
    pub fn labels(self) -> &'static [&'static str] {
        match self {
            Self::Felt => &["amount", "uptake", "bias", "novelty", "threshold"],
            Self::Recalled => &["first", "share", "novelty"],
            Self::Moved => &["amount", "novelty"],
            Self::Expected => &["emotional", "social", "seconds"],
            Self::Met | Self::Unmet | Self::Chose | Self::PassedOver => &["emotional", "social"],
            Self::Planned => &["steps", "odds"],
            Self::Learned => &["reward", "baseline", "share"],
            Self::Assessed => &["before", "difficulty"],
            _ => &[],
        }
    }
}

/// One thing that happened in a mind, with its cause and the numbers behind it.
#[derive(Clone, PartialEq)]
pub struct JournalEntry {
    pub cause: Cause,
    /// The rule that did it, and the one before that in the chain from the event.
    pub rule: Option<RuleId>,
    pub via: Option<RuleId>,
    pub verb: Verb,
    /// A fact or an event, with its arguments or whom it is about.
    pub subject: Name,
    pub args: Args,
    /// The intensity, the worth, or the fact's new value.
    pub value: Option<Value>,
    pub numbers: [f64; 5],
    /// Whether a felt emotion went on to move the moods, and the attitude.
    pub moved: [bool; 2],
}

impl JournalEntry {
    pub fn new(verb: Verb, subject: &Name, args: impl IntoIterator<Item = Value>) -> Self {
        let (cause, subject, args) = (Cause::default(), subject.clone(), args.into_iter().collect());
        Self { cause, rule: None, via: None, verb, subject, args, value: None, numbers: [0.0; 5], moved: [false; 2] }
    }

    pub fn with(mut self, value: f64, numbers: &[f64]) -> Self {
        // A save cannot hold anything else.
        let finite = |number: f64| if number.is_nan() { 0.0 } else { number.clamp(f64::MIN, f64::MAX) };
        self.value = Some(Value::Number(finite(value)));
        for (room, number) in self.numbers.iter_mut().zip(numbers) {
            *room = finite(*number);
        }
        self
    }
}

/// What has happened in every mind since a tool last emptied this log.
#[derive(Clone, Default)]
pub struct MindLog {
    pub applied: Vec<RuleId>,
    /// Influences without which some choice would have gone another way, and rules whose suggestion was taken.
    pub decisive: Vec<RuleId>,
    /// Who did not take in an event, and why, and what patterns made of it.
    pub missed: Vec<String>,
    /// The patterns that have been completed in the world.
    pub stories: Vec<(PatternId, Match)>,
    pub entries: Vec<(Option<Name>, JournalEntry)>,
}

impl MindLog {
    /// Has the engine keep a log from now on.
    pub fn start(engine: &mut Engine) {
        engine.attachment.get_or_default::<Self>();
    }

    pub fn of(engine: &mut Engine) -> Option<&mut Self> {
        engine.attachment.get_mut()
    }
}

/// A character's latest journal entries, the oldest first.
#[derive(Clone, Default)]
pub struct Journal(VecDeque<JournalEntry>);

impl Journal {
    pub fn iter(&self) -> impl Iterator<Item = &JournalEntry> {
        self.0.iter()
    }

    pub(super) fn contains(&self, entry: &JournalEntry) -> bool {
        self.0.contains(entry)
    }

    /// Keeps only the latest `size`.
    pub fn record(&mut self, entry: JournalEntry, size: usize) {
        let journal = &mut self.0;
        while journal.len() >= size && journal.pop_front().is_some() {}
        if journal.len() < size {
            if journal.len() == journal.capacity() {
                journal.reserve_exact(journal.len().max(4).min(size - journal.len()));
            }
            journal.push_back(entry);
        }
    }
}
