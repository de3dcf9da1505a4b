//! What a command gives back, and how that is written as JSON.

use std::fmt::Display;
use std::time::Duration;

use quipwright_lang::Error;
use quipwright_lang::facts::{Nanos, Value, to_seconds};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::OwnedQuery;
use super::fields::as_object;
use crate::analysis::{Explanation, Trace, Verdict};
use crate::world::{Action, Choice, Decision, Happening, Intent, Plan, Response, Silence};

/// The result of a command. In JSON it is an object with the variant's fields, in the order that they have here.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Done {},
    Value {
        value: Option<Value>,
    },
    Answer(Answer),
    /// A line that was forced or chosen.
    Line(Response),
    Plan(Plan),
    Facts {
        #[serde(serialize_with = "as_object")]
        facts: Vec<(String, Value)>,
    },
    Intents {
        intents: Vec<Intent>,
    },
    Mind {
        traces: Vec<Trace>,
        #[serde(skip_serializing_if = "Option::is_none")]
        decisions: Option<Vec<Decision>>,
    },
    Explanation(Explanation),
    Verdict(Verdict),
    Happenings {
        happenings: Vec<TaggedHappening>,
        /// In seconds, if the tick had a cap.
        #[serde(skip_serializing_if = "Option::is_none")]
        behind: Option<Value>,
    },
    Choices {
        choices: Vec<Choice>,
    },
    Save {
        /// As text, so that no JSON library on the way can round its numbers.
        save: String,
    },
    Loaded {
        dropped: Vec<String>,
    },
    /// How JSON says that a command was refused. `execute` gives an `Err` instead.
    Error {
        error: ErrorMessage,
    },
}

/// Why a command was refused.
#[derive(Serialize)]
pub struct ErrorMessage {
    message: String,
}

impl Reply {
    /// The reply to a request that could not be read or done.
    pub fn error(message: impl Display) -> Self {
        Self::Error { error: ErrorMessage { message: message.to_string() } }
    }
}

/// `Duration::as_secs_f64` rounds twice, and would make 1.36 into 1.3599999999999999.
pub fn seconds(time: Duration) -> Value {
    Value::Number(to_seconds(time.as_nanos() as Nanos))
}

/// The response to a valid query, or the silence. In JSON, a silence has a null `rule`, and a `reason`.
pub struct Answer {
    pub result: Result<Response, Silence>,
    /// Who was asked.
    who: Option<String>,
}

impl Answer {
    /// A bad query is an error, and not a silence.
    pub fn new(result: Result<Response, Silence>, query: &OwnedQuery) -> Result<Self, Error> {
        match result {
            Err(Silence::BadQuery(error)) => Err(error),
            result => Ok(Self { result, who: query.who.clone() }),
        }
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let silence = match &self.result {
            Ok(response) => return response.serialize(serializer),
            Err(silence) => silence,
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rule", &())?;
        map.serialize_entry("score", &())?;
        map.serialize_entry("best", &[(); 0])?;
        map.serialize_entry("who", &self.who)?;
        map.serialize_entry("say", &())?;
        map.serialize_entry("do", &[(); 0])?;
        map.serialize_entry("reason", silence.reason())?;
        map.end()
    }
}

/// A happening that serializes with a `kind`, which says what it is.
pub struct TaggedHappening(pub Happening);

impl Serialize for TaggedHappening {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match &self.0 {
            Happening::Line(response) => {
                write_response(&mut map, response)?;
                map.serialize_entry("kind", "line")?;
            }
            Happening::Choices { who, choices } => {
                map.serialize_entry("kind", "choices")?;
                map.serialize_entry("who", who)?;
                map.serialize_entry("choices", choices)?;
            }
            Happening::TimedOut { who, chosen } => {
                map.serialize_entry("kind", "timed_out")?;
                map.serialize_entry("who", who)?;
                map.serialize_entry("chosen", chosen)?;
            }
        }
        map.end()
    }
}

impl Serialize for Response {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        write_response(&mut map, self)?;
        map.end()
    }
}

fn write_response<M: SerializeMap>(map: &mut M, response: &Response) -> Result<(), M::Error> {
    map.serialize_entry("rule", response.rule())?;
    map.serialize_entry("score", &Value::Number(response.score()))?;
    map.serialize_entry("best", &response.best().collect::<Vec<_>>())?;
    map.serialize_entry("who", &response.who())?;
    map.serialize_entry("say", &response.text())?;
    map.serialize_entry("do", &response.actions().collect::<Vec<_>>())?;
    map.serialize_entry("speaker", &response.speaker_name())?;
    map.serialize_entry("line", &response.line())?;
    map.serialize_entry("audio", &response.audio())?;
    map.serialize_entry("tags", &response.tags().collect::<Vec<_>>())?;
    map.serialize_entry("time", &seconds(response.time()))?;
    map.serialize_entry("duration", &seconds(response.duration()))?;
    if response.awaits_report() {
        map.serialize_entry("awaits_report", &true)?;
    }
    if response.cut_off().len() > 0 {
        map.serialize_entry("cut_off", &response.cut_off().collect::<Vec<_>>())?;
    }
    Ok(())
}

impl Serialize for Action<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// An action's arguments, which serialize as an object.
        struct Args<'a>(Action<'a>);
        impl Serialize for Args<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.args())
            }
        }
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("action", self.name())?;
        map.serialize_entry("args", &Args(*self))?;
        map.end()
    }
}
