//! How lines and happenings are written as JSON, for the protocol and for games.

use std::time::Duration;

use quipwright_lang::facts::{Nanos, Value, to_seconds};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::happening::{Choice, Happening, Offer};
use crate::response::{Action, Response};

/// `Duration::as_secs_f64` rounds twice, and would make 1.36 into 1.3599999999999999.
pub fn seconds(time: Duration) -> Value {
    Value::Number(to_seconds(time.as_nanos() as Nanos))
}

impl Serialize for Offer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        write_offer(&mut map, (&self.who, &self.choices, self.timeout, self.conversation))?;
        map.end()
    }
}

fn write_offer<M: SerializeMap>(
    map: &mut M,
    (who, choices, timeout, conversation): (&Option<String>, &[Choice], Option<Duration>, u64),
) -> Result<(), M::Error> {
    map.serialize_entry("who", who)?;
    map.serialize_entry("choices", choices)?;
    map.serialize_entry("timeout", &timeout.map(seconds))?;
    map.serialize_entry("conversation", &conversation)
}

impl Serialize for Happening {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::Line(response) => {
                write_response(&mut map, response)?;
                map.serialize_entry("kind", "line")?;
            }
            Self::LineEnded(end) => {
                map.serialize_entry("kind", "line_ended")?;
                map.serialize_entry("who", &end.who())?;
                map.serialize_entry("line", &end.line())?;
                map.serialize_entry("reason", &end.reason())?;
                map.serialize_entry("time", &seconds(end.time()))?;
                map.serialize_entry("conversation", &end.conversation())?;
            }
            Self::Choices { who, choices, timeout, conversation } => {
                map.serialize_entry("kind", "choices")?;
                write_offer(&mut map, (who, choices, *timeout, *conversation))?;
            }
            Self::ChoicesChanged { who, choices, conversation } => {
                map.serialize_entry("kind", "choices_changed")?;
                map.serialize_entry("who", who)?;
                map.serialize_entry("choices", choices)?;
                map.serialize_entry("conversation", conversation)?;
            }
            Self::ChoicesClosed { who, reason, conversation } => {
                map.serialize_entry("kind", "choices_closed")?;
                map.serialize_entry("who", who)?;
                map.serialize_entry("reason", reason)?;
                map.serialize_entry("conversation", conversation)?;
            }
            Self::ConversationEnded { conversation } => {
                map.serialize_entry("kind", "conversation_ended")?;
                map.serialize_entry("conversation", conversation)?;
            }
            Self::TimedOut { who, chosen } => {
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
    map.serialize_entry("plain", &response.plain_text())?;
    map.serialize_entry("spans", &response.spans())?;
    map.serialize_entry("conversation", &response.conversation())?;
    if let Some(take) = response.take() {
        map.serialize_entry("take", &take)?;
    }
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
