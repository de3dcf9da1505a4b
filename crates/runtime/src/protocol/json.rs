//! The JSON spelling of commands: one request in, one reply out. `quip serve` and the bindings all come through here.

use std::borrow::Cow;
use std::fmt;

use quipwright_core::typos::NameKind;
use quipwright_lang::Error;
use quipwright_lang::facts::Name;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::command::QUERY_KEYS;
use super::{Command, Reply};
use crate::world::World;

impl World {
    /// Answers one request of the JSON protocol, which `docs/protocol.md` describes. A bad request
    /// gets `{"error": {"message": "..."}}` and changes nothing.
    ///
    /// ```
    /// # use quipwright::{Rulebook, World};
    /// let mut world = World::new(&Rulebook::from_yaml("facts: {gold: {default: 5}}")?, 1);
    /// assert_eq!(world.dispatch(r#"{"op": "get", "who": "mara", "fact": "gold"}"#), r#"{"value":5}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dispatch(&mut self, request: &str) -> String {
        let reply = answer(self, request).unwrap_or_else(Reply::error);
        let mut reply = ReplyWithNotes { reply, faults: Vec::new(), notes: Vec::new() };
        for note in self.take_notes() {
            let list = if note.is_fault() { &mut reply.faults } else { &mut reply.notes };
            list.push(note.to_string());
        }
        // Every key is text, so this cannot fail.
        serde_json::to_string(&reply).unwrap_or_default()
    }
}

fn answer(world: &mut World, request: &str) -> Result<Reply, Error> {
    let Request { mut command, keys } = parse(request).map_err(Error::new)?;
    for Key(key) in &keys {
        if !command.takes(key) {
            world.engine.state.typos.suspect(NameKind::Key(command.keys()), key);
        }
    }
    command.qualify_world_facts(world);
    command.execute(world)
}

/// Reads one line of JSON. The error gives the column, since the caller knows the line.
pub fn parse<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T, String> {
    serde_json::from_str(line).map_err(|error| error.to_string().replace(" at line 1 column ", " at column "))
}

/// A reply, and after it what the world has noted since the last one.
#[derive(Serialize)]
struct ReplyWithNotes {
    #[serde(flatten)]
    reply: Reply,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    faults: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl Command {
    /// Writes out a shorthand that only JSON has. With no `who`, a bare name in `set` or `get` is a world fact, unless
    /// the rules only know it as a speaker's.
    pub fn qualify_world_facts(&mut self, world: &World) {
        let program = &world.rulebook().program;
        let is_known = |key: &str| program.knows_fact(&Name::from(key.split('(').next().unwrap_or(key)));
        let qualify = |key: &mut String| {
            let on_world = format!("world.{key}");
            let says_whose = key.contains("->") || Name::from(key.as_str()).is_world_fact();
            if !says_whose && (!is_known(key) || is_known(&on_world)) {
                *key = on_world;
            }
        };
        match self {
            Self::Set { who: None, facts } => {
                for (key, _) in facts {
                    qualify(key);
                }
            }
            Self::Get { who: None, fact } => qualify(fact),
            _ => {}
        }
    }

    /// Only the keys of a query may be in any letter case.
    fn takes(&self, key: &str) -> bool {
        let keys = self.keys();
        key == "op"
            || keys.contains(&key)
            || (keys.contains(&"on") && QUERY_KEYS.iter().any(|own| own.eq_ignore_ascii_case(key)))
    }
}

/// A command, with the keys that it was written with, so that one which it does not take can be reported.
struct Request<'a> {
    command: Command,
    keys: SmallVec<[Key<'a>; 6]>,
}

/// A key of a request, which is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// Hands a map on to another reader, and keeps its keys.
struct KeyRecorder<'k, 'de, M> {
    map: M,
    keys: &'k mut SmallVec<[Key<'de>; 6]>,
}

impl<'de, M: MapAccess<'de>> MapAccess<'de> for KeyRecorder<'_, 'de, M> {
    type Error = M::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, M::Error> {
        let Some(key) = self.map.next_key::<Key<'de>>()? else { return Ok(None) };
        let value = seed.deserialize(StrDeserializer::new(&key.0))?;
        self.keys.push(key);
        Ok(Some(value))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, M::Error> {
        self.map.next_value_seed(seed)
    }
}

impl<'de> Deserialize<'de> for Request<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Reads a command through a [`KeyRecorder`].
        struct RequestVisitor;

        impl<'de> Visitor<'de> for RequestVisitor {
            type Value = Request<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a request such as {\"op\": \"tick\", \"seconds\": 1}")
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Request<'de>, M::Error> {
                let mut keys = SmallVec::new();
                let command = Command::deserialize(MapAccessDeserializer::new(KeyRecorder { map, keys: &mut keys }))?;
                Ok(Request { command, keys })
            }
        }

        deserializer.deserialize_map(RequestVisitor)
    }
}
