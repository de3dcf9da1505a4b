//! Answers as JSON.

use std::time::Duration;

use quipwright_lang::facts::{Nanos, Value, to_seconds};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::world::{Action, Response, Silence};

/// `Duration::as_secs_f64` rounds twice, and would make 1.36 into 1.3599999999999999.
pub fn seconds(time: Duration) -> Value {
    Value::Number(to_seconds(time.as_nanos() as Nanos))
}

/// Serializes an answer or a silence. A silence has a null `rule`, and a `reason`.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    result: &'a Result<Response, Silence>,
    who: Option<&'a str>,
}

impl<'a> Answer<'a> {
    /// `who` is the one who was asked.
    pub fn new(result: &'a Result<Response, Silence>, who: Option<&'a str>) -> Self {
        Self { result, who }
    }
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let silence = match self.result {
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

impl Serialize for Response {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rule", self.rule())?;
        map.serialize_entry("score", &Value::Number(self.score()))?;
        map.serialize_entry("best", &self.best().collect::<Vec<_>>())?;
        map.serialize_entry("who", &self.who())?;
        map.serialize_entry("say", &self.text())?;
        map.serialize_entry("do", &self.actions().collect::<Vec<_>>())?;
        map.serialize_entry("speaker", &self.speaker_name())?;
        map.serialize_entry("line", &self.line())?;
        map.serialize_entry("audio", &self.audio())?;
        map.serialize_entry("tags", &self.tags().collect::<Vec<_>>())?;
        map.serialize_entry("time", &seconds(self.time()))?;
        map.serialize_entry("duration", &seconds(self.duration()))?;
        if self.awaits_report() {
            map.serialize_entry("awaits_report", &true)?;
        }
        if self.cut_off().len() > 0 {
            map.serialize_entry("cut_off", &self.cut_off().collect::<Vec<_>>())?;
        }
        map.end()
    }
}

impl Serialize for Action<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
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
