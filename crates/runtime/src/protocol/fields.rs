//! Reads and writes the fields whose JSON is not what serde would derive.

use std::fmt;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::json::as_object;

/// Reads a name, a list of names, or null.
pub(super) fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    /// The ways to write them.
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "`to`, `witnesses` and `listeners` take a name or a list of names")]
    enum Names {
        One(String),
        Several(Option<Vec<String>>),
    }
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => Some(vec![name]),
        Names::Several(names) => names,
    })
}

/// Reads an object's entries, in the order written.
pub(super) fn entries<'de, D: Deserializer<'de>, V: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<(String, V)>, D::Error> {
    /// The entries that have been read so far.
    struct EntriesVisitor<V>(Vec<(String, V)>);

    impl<'de, V: Deserialize<'de>> Visitor<'de> for EntriesVisitor<V> {
        type Value = Vec<(String, V)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object of facts and their values")
        }

        fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
            while let Some(entry) = map.next_entry()? {
                self.0.push(entry);
            }
            Ok(self.0)
        }
    }

    deserializer.deserialize_map(EntriesVisitor(Vec::new()))
}

/// Reads a save, which is either a string or the JSON that the string would hold.
pub(super) fn save_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    /// Any JSON, with keys in the order written, so that a fault in a save is always reported at the same column.
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum OrderedJson {
        Text(String),
        Array(Vec<OrderedJson>),
        Object(#[serde(deserialize_with = "entries", serialize_with = "as_object")] Vec<(String, OrderedJson)>),
        Scalar(serde_json::Value),
    }
    match OrderedJson::deserialize(deserializer)? {
        OrderedJson::Text(text) => Ok(text),
        json => serde_json::to_string(&json).map_err(D::Error::custom),
    }
}
