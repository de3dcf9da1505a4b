//! Everything that a world can be told to do, or asked, from outside Rust.

use std::time::Duration;

use quipwright_lang::facts::{Count, Value};
use quipwright_lang::{Error, to_nanos};
use serde::Deserialize;

use super::fields::{entries, names, save_text};
use super::{OwnedEvent, OwnedQuery};

/// Declares an enum as it is written, and gives it `keys`, so that a variant's fields are the only list of its keys.
macro_rules! with_keys {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident $fields:tt,)* }) => {
        $(#[$attribute])*
        pub enum $name { $($(#[$doc])* $variant $fields,)* }

        impl $name {
            /// The keys that it takes in JSON, for the note about one that it does not.
            pub(super) fn keys(&self) -> &'static [&'static str] {
                match self { $(Self::$variant { .. } => keys_of!($fields),)* }
            }
        }
    };
}

/// The JSON keys of one variant's fields.
macro_rules! keys_of {
    ({}) => { &["op"] };
    ((OwnedEvent)) => { &["on", "from", "to", "witnesses", "facts"] };
    ((OwnedQuery $($own:ident)?)) => { &[$(stringify!($own),)? "on", "who", "from", "to", "facts"] };
    ({ $own:ident: $type:ty, #[serde(flatten)] query: OwnedQuery }) => { keys_of!((OwnedQuery $own)) };
    ({ $($(#[$attribute:meta])* $key:ident: $type:ty),* $(,)? }) => { &[$(stringify!($key)),*] };
}

/// The keys of a query.
pub(super) const QUERY_KEYS: &[&str] = keys_of!((OwnedQuery));

with_keys! {
    /// One thing to do to a world, or to ask of it. In JSON, the variant is the `op` and its fields are the other keys.
    #[derive(Clone, Deserialize)]
    #[serde(tag = "op", rename_all = "snake_case")]
    #[serde(expecting = "a request such as {\"op\": \"tick\", \"seconds\": 1}")]
    pub enum Command {
        /// Sets facts, all or none. No value unsets one.
        Set { who: Option<String>, #[serde(deserialize_with = "entries")] facts: Vec<(String, Option<Value>)> },
        /// Asks for the value of one fact.
        Get { who: Option<String>, fact: String },
        /// Plays the best rule for a query.
        Respond(OwnedQuery),
        /// Asks what `Respond` would give.
        Peek(OwnedQuery),
        /// Has characters perceive an event.
        Event(OwnedEvent),
        /// Asks what a character would do to reach a goal.
        Plan { who: String, goal: String },
        /// Ends a step of a plan. With no outcome, it is `done`.
        Report { who: String, action: String, outcome: Option<String> },
        /// Asks for all of a character's facts.
        Facts { who: String },
        /// Asks what one character, or everyone, is inclined to do.
        Intents { who: Option<String> },
        /// Asks where a character's feelings and decisions, or one of its facts, came from.
        ExplainMind { who: String, fact: Option<String> },
        /// Asks how every rule, or one, fares for a query.
        Explain { rule: Option<String>, #[serde(flatten)] query: OwnedQuery },
        /// Plays a rule or a line whether or not it matches.
        Force { id: String, #[serde(flatten)] query: OwnedQuery },
        /// Lets time pass.
        Tick { seconds: Elapsed, most_steps: Option<Count> },
        /// Says that a character's line has ended. With a `line`, any other is left playing.
        Finished { who: Option<String>, line: Option<String> },
        /// Moves a conversation on by one line, with no time passing.
        Advance { who: Option<String> },
        /// Moves a conversation on to its next choices or its end, with no time passing.
        Skip { who: Option<String> },
        /// Asks for the lines, choices and steps of plans that are in progress.
        UnderWay {},
        /// Asks who the characters are.
        Characters {},
        /// Asks which languages the rules have words in.
        Locales {},
        /// Ends a character's conversation.
        Stop { who: Option<String> },
        /// Asks which choices a character is offering.
        Choices { who: Option<String> },
        /// Takes one of the choices that a character is offering.
        Choose { who: Option<String>, id: String },
        /// Adds a character.
        Spawn { who: String, kind: Option<String> },
        /// Removes a character.
        Remove { who: String },
        /// Says whether a character is present.
        Present { who: String, value: bool },
        /// Says whether a character is muted.
        Mute { who: String, value: bool },
        /// Says who can hear a character. With no list, everyone can.
        Earshot { who: String, #[serde(default, deserialize_with = "names")] listeners: Option<Vec<String>> },
        /// Turns what has a tag on or off.
        Tag { tag: String, value: bool },
        /// Says whether lines last until `Finished`: all of them, or those with this action.
        WaitForFinished { value: bool, action: Option<String> },
        /// Changes the language of lines.
        Locale { locale: String },
        /// Asks for a save.
        Save {},
        /// Replaces the world's state with a save.
        Load { #[serde(deserialize_with = "save_text")] save: String },
    }
}

impl Command {
    /// A tick with no cap on its steps.
    pub fn tick(time: Duration) -> Self {
        Self::Tick { seconds: Elapsed(Ok(time)), most_steps: None }
    }

    /// Whether it leaves the world as it is. The studio keeps every other command as a step of its run.
    pub fn only_asks(&self) -> bool {
        matches!(
            self,
            Self::Get { .. }
                | Self::Peek(_)
                | Self::Plan { .. }
                | Self::Facts { .. }
                | Self::Intents { .. }
                | Self::ExplainMind { .. }
                | Self::Explain { .. }
                | Self::Choices { .. }
                | Self::UnderWay {}
                | Self::Characters {}
                | Self::Locales {}
                | Self::Save {}
        )
    }
}

/// How long a tick lasts, to the nanosecond. A number that is no length of time, such as -1, is well-formed JSON, so it
/// is refused only when the command is executed.
#[derive(Clone, Deserialize)]
#[serde(from = "f64")]
pub struct Elapsed(Result<Duration, Error>);

impl Elapsed {
    /// The length, or why the number that was given is not one.
    pub fn duration(&self) -> Result<Duration, Error> {
        self.0.clone()
    }
}

impl From<f64> for Elapsed {
    fn from(seconds: f64) -> Self {
        Self(to_nanos(seconds).map(Duration::from_nanos).map_err(|cause| Error::new(format!("`{seconds}` {cause}"))))
    }
}
