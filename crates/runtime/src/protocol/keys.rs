//! Notices the keys of a request as it is read, so that one which nothing takes can be reported.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};
use smallvec::SmallVec;

use super::Request;

const QUERY: &[&str] = &["on", "who", "from", "to", "facts"];

impl Request {
    /// The keys that it takes, besides `op`.
    pub(super) fn keys(&self) -> &'static [&'static str] {
        match self {
            Self::Respond(_) | Self::Peek(_) => QUERY,
            Self::Event(_) => &["on", "from", "to", "witnesses", "facts"],
            Self::Explain { .. } => &["rule", "on", "who", "from", "to", "facts"],
            Self::Force { .. } => &["id", "on", "who", "from", "to", "facts"],
            Self::Set { .. } => &["who", "facts"],
            Self::Get { .. } | Self::ExplainMind { .. } => &["who", "fact"],
            Self::Plan { .. } => &["who", "goal"],
            Self::Report { .. } => &["who", "action", "outcome"],
            Self::Tick { .. } => &["seconds", "most_steps"],
            Self::Choose { .. } => &["who", "id"],
            Self::Spawn { .. } => &["who", "kind"],
            Self::Present { .. } | Self::Mute { .. } => &["who", "value"],
            Self::Earshot { .. } => &["who", "listeners"],
            Self::Tag { .. } => &["tag", "value"],
            Self::WaitForFinished { .. } => &["value"],
            Self::Locale { .. } => &["locale"],
            Self::Load { .. } => &["save"],
            Self::Save => &["op"],
            Self::Facts { .. }
            | Self::Intents { .. }
            | Self::Finished { .. }
            | Self::Stop { .. }
            | Self::Choices { .. }
            | Self::Remove { .. } => &["who"],
        }
    }

    /// Only the keys of a query may be in any letter case.
    fn takes(&self, key: &str) -> bool {
        let keys = self.keys();
        key == "op"
            || keys.contains(&key)
            || (keys.contains(&"on") && QUERY.iter().any(|own| own.eq_ignore_ascii_case(key)))
    }
}

/// A request, with the keys that it was written with.
pub(super) struct KeyedRequest<'a> {
    pub(super) request: Request,
    keys: SmallVec<[Key<'a>; 6]>,
}

impl KeyedRequest<'_> {
    pub(super) fn unknown_keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|key| &*key.0).filter(|key| !self.request.takes(key))
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// Hands a map on, and keeps its keys.
struct Noting<'k, 'de, M> {
    map: M,
    keys: &'k mut SmallVec<[Key<'de>; 6]>,
}

impl<'de, M: MapAccess<'de>> MapAccess<'de> for Noting<'_, 'de, M> {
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

impl<'de> Deserialize<'de> for KeyedRequest<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;

        impl<'de> Visitor<'de> for Reader {
            type Value = KeyedRequest<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a request such as {\"op\": \"tick\", \"seconds\": 1}")
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<KeyedRequest<'de>, M::Error> {
                let mut keys = SmallVec::new();
                let request = Request::deserialize(MapAccessDeserializer::new(Noting { map, keys: &mut keys }))?;
                Ok(KeyedRequest { request, keys })
            }
        }

        deserializer.deserialize_map(Reader)
    }
}
