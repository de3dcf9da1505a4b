//! A query that owns its text, read from JSON or from typed words.

use std::fmt;

use quipwright_content::Rulebook;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Error, parse_key};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::fields::{entries, names};
#[cfg(feature = "minds")]
use crate::world::Event;
use crate::world::Query;

/// A query as data: `{"on": "see_zombie", "who": "mara", "facts": {"health": 20}}`.
///
/// Keys may be in any letter case, and other keys are ignored.
#[derive(Clone, Debug, Default)]
pub struct OwnedQuery {
    /// The event.
    pub on: Option<String>,
    /// Who would speak.
    pub who: Option<String>,
    /// Who prompted it.
    pub from: Option<String>,
    /// Facts for this query alone. No value unsets a fact.
    pub facts: Vec<(String, Option<Value>)>,
}

/// At the first `=` that is not among a fact's arguments.
fn split_at_equals(typed: &str) -> Option<(&str, &str)> {
    let is_outside = |at: &usize| typed[..*at].matches('(').count() <= typed[..*at].matches(')').count();
    typed
        .match_indices('=')
        .map(|(at, _)| at)
        .find(is_outside)
        .map(|at| (&typed[..at], &typed[at + 1..]))
        .or(typed.split_once('='))
}

impl OwnedQuery {
    /// The query to give to a [`World`](crate::world::World).
    pub fn as_query(&self) -> Query<'_> {
        let query = Query::on(self.on.as_deref()).who(self.who.as_deref()).from(self.from.as_deref());
        self.facts.iter().fold(query, |query, (key, value)| query.fact(key, value.as_ref()))
    }

    /// Takes a fact out, if it was given, with or without a value.
    pub fn take_fact(&mut self, key: &str) -> Option<Option<Value>> {
        let position = self.facts.iter().position(|(given, _)| given.eq_ignore_ascii_case(key))?;
        Some(self.facts.remove(position).1)
    }

    /// Adds a fact typed as `health=20`. The value is a number, `true`, `false` or else text,
    /// unless it is in quotes or the fact's declared type says otherwise. No value unsets it.
    pub fn add_typed(&mut self, typed: &str, rulebook: &Rulebook) -> Result<(), Error> {
        let Some((key, value)) =
            split_at_equals(typed).map(|(key, value)| (key.trim(), value.trim())).filter(|(key, _)| !key.is_empty())
        else {
            return Err(Error::new(format!("`{typed}` should be written FACT=VALUE")));
        };
        let vocabulary = &rulebook.program.vocabulary;
        let name = parse_key(key, vocabulary).map_err(Error::new)?.name;
        let quoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let is_a_name = vocabulary.builtin(&name).is_some() || vocabulary.is_numeric_name(value);
        let value = match quoted.or(is_a_name.then_some(value)) {
            _ if value.is_empty() => None,
            Some(text) => Some(Value::Text(text.into())),
            None => Some(vocabulary.type_of(&name).read_unquoted(value, |text| Name::from(text))),
        };
        self.facts.push((key.to_owned(), value));
        Ok(())
    }
}

/// An event as data: a query with `to` and `witnesses`, each a name or a list of them.
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct OwnedEvent {
    #[serde(default, deserialize_with = "names")]
    pub to: Option<Vec<String>>,
    #[serde(default, deserialize_with = "names")]
    pub witnesses: Option<Vec<String>>,
    #[serde(flatten)]
    pub query: OwnedQuery,
}

#[cfg(feature = "minds")]
impl OwnedEvent {
    /// The event to give to a [`World`](crate::world::World).
    pub fn as_event(&self) -> Event<'_> {
        let event = self.to.iter().flatten().fold(Event::of(self.query.as_query()), Event::to);
        self.witnesses.iter().fold(event, Event::witnesses)
    }
}

impl<'de> Deserialize<'de> for OwnedQuery {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// The `facts` of a query, in the order written.
        #[derive(serde::Deserialize)]
        #[serde(transparent)]
        struct Facts(#[serde(deserialize_with = "entries")] Vec<(String, Option<Value>)>);

        /// Reads a query's keys, in any letter case.
        struct QueryVisitor;
        impl<'de> Visitor<'de> for QueryVisitor {
            type Value = OwnedQuery;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a query such as {\"on\": \"see_zombie\", \"who\": \"mara\"}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<OwnedQuery, A::Error> {
                let mut query = OwnedQuery::default();
                while let Some(key) = map.next_key::<String>()? {
                    match key.to_ascii_lowercase().as_str() {
                        "on" => query.on = map.next_value()?,
                        "who" => query.who = map.next_value()?,
                        "from" => query.from = map.next_value()?,
                        "to" => {
                            query.facts.extend(map.next_value::<Option<Name>>()?.map(|to| (key, Some(Value::Text(to)))))
                        }
                        "facts" => {
                            query.facts.extend(map.next_value::<Option<Facts>>()?.into_iter().flat_map(|facts| facts.0))
                        }
                        _ => _ = map.next_value::<IgnoredAny>()?,
                    }
                }
                Ok(query)
            }
        }
        deserializer.deserialize_map(QueryVisitor)
    }
}
