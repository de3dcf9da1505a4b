//! The saved forms that both the world and its minds are made of.

use quipwright_lang::facts::Value;
use serde::{Deserialize, Serialize};

/// A 64-bit number that is written as text, since JavaScript would round it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct U64AsString(pub(super) u64);

impl TryFrom<String> for U64AsString {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl From<U64AsString> for String {
    fn from(whole: U64AsString) -> Self {
        whole.0.to_string()
    }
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
    pub(super) until: Option<U64AsString>,
    /// For a fact that fades, when it had this value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) since: Option<U64AsString>,
    /// In a query, the character whose fact it is, unless that is whoever is asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) of: Option<String>,
}
