//! What a command gives back, and how that is written as JSON.

use std::fmt::Display;

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, Value};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::OwnedQuery;
use crate::analysis::{Explanation, Verdict};
use crate::json::as_object;
use crate::world::{Choice, Happening, Response, Silence, UnderWay, World};
#[cfg(feature = "minds")]
use crate::{
    analysis::Trace,
    world::{Decision, Intent, Plan},
};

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
    #[cfg(feature = "minds")]
    Plan(Plan),
    Facts {
        #[serde(serialize_with = "as_object")]
        facts: Vec<(String, Value)>,
    },
    #[cfg(feature = "minds")]
    Intents {
        intents: Vec<Intent>,
    },
    #[cfg(feature = "minds")]
    Mind {
        traces: Vec<Trace>,
        #[serde(skip_serializing_if = "Option::is_none")]
        decisions: Option<Vec<Decision>>,
    },
    Explanation(Explanation),
    Verdict(Verdict),
    Happenings {
        happenings: Vec<Happening>,
        /// In seconds, if the tick had a cap.
        #[serde(skip_serializing_if = "Option::is_none")]
        behind: Option<Value>,
    },
    Choices {
        choices: Vec<Choice>,
    },
    UnderWay(UnderWay),
    Characters {
        characters: Vec<CastMember>,
    },
    Locales {
        locales: Vec<String>,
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

/// One character, as `characters` lists it.
#[derive(Serialize)]
pub struct CastMember {
    who: String,
    /// What a line shows for it, in the world's language.
    name: String,
    kind: Option<String>,
    present: bool,
}

impl CastMember {
    pub(super) fn all_in(world: &World) -> Vec<Self> {
        let (program, state) = (&world.engine.program, &world.engine.state);
        let member = |(who, kind): (&Name, Option<&Name>)| Self {
            who: who.to_string(),
            name: program.shown(who, state.language()).to_owned(),
            kind: kind.map(Name::to_string),
            present: state.cast.is_present(Some(who)),
        };
        world.cast().map(member).collect()
    }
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
