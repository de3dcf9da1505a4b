//! What a fact can hold.

use std::fmt;

use super::{Name, packing};

/// What a fact holds. `true` equals 1 and `false` equals 0; text equals no number.
///
/// ```
/// # use quipwright::*;
/// assert_eq!(Value::Flag(true).as_number(), Some(1.0));
/// assert_eq!(Value::Text("Ale".into()).as_str(), Some("Ale"));
/// assert_eq!(Value::Text("Ale".into()), Value::Text("ALE".into()));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A finite number.
    Number(f64),
    /// Text, or the name of a character.
    Text(Name),
}

impl Value {
    /// The value as a number, with true and false as 1 and 0.
    pub fn as_number(&self) -> Option<f64> {
        self.by_ref().number()
    }

    /// The value as text, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        self.by_ref().text().map(Name::as_str)
    }

    /// As it is shown to a person.
    #[doc(hidden)]
    pub fn rounded(&self) -> Self {
        if let Self::Number(number) = self { Self::Number(rounded(*number)) } else { self.clone() }
    }

    /// As an explanation shows it. A number that would round to a shorter one is shown whole, since a test of
    /// `x >= 1` must not be seen to fail on a 1.
    #[doc(hidden)]
    pub fn rounded_unless_misleading(&self) -> Self {
        match self {
            Self::Number(number) if rounded(*number) == (number * 1e5).round() / 1e5 => self.clone(),
            _ => self.rounded(),
        }
    }

    #[doc(hidden)]
    pub fn as_name(&self) -> Option<&Name> {
        self.by_ref().text()
    }

    #[inline]
    #[doc(hidden)]
    pub fn by_ref(&self) -> ValueRef<'_> {
        match self {
            Self::Flag(flag) => ValueRef::Flag(*flag),
            Self::Number(number) => ValueRef::Number(*number),
            Self::Text(text) => ValueRef::Text(text),
        }
    }
}

/// A borrowed value, so that reading a fact touches no reference count.
#[derive(Clone, Copy, Debug)]
pub enum ValueRef<'a> {
    Flag(bool),
    Number(f64),
    Text(&'a Name),
}

impl<'a> ValueRef<'a> {
    #[inline]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Flag(flag) => Some(f64::from(flag)),
            Self::Number(number) => Some(number),
            Self::Text(_) => None,
        }
    }

    #[inline]
    pub fn text(self) -> Option<&'a Name> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// As an argument of a fact, where the number 17 and the name `17` are one thing.
    #[inline]
    pub fn as_key(self) -> Self {
        self.text().and_then(Name::as_whole_number).map_or(self, Self::Number)
    }

    #[inline]
    pub fn is_same_key(self, other: Self) -> bool {
        match (self, other) {
            // By far the commonest case, and no number has two names.
            (Self::Text(left), Self::Text(right)) => left == right,
            _ => self.as_key() == other.as_key(),
        }
    }

    #[inline]
    pub fn is_true(self) -> bool {
        self.number() != Some(0.0)
    }

    #[inline]
    pub fn to_value(self) -> Value {
        match self {
            Self::Flag(flag) => Value::Flag(flag),
            Self::Number(number) => Value::Number(number),
            Self::Text(text) => Value::Text(text.clone()),
        }
    }
}

/// Whether two lists of arguments are of the same fact.
#[inline]
pub fn same_keys(stored: &[Value], asked: &[ValueRef<'_>]) -> bool {
    stored.len() == asked.len() && stored.iter().zip(asked).all(|(own, other)| own.by_ref().is_same_key(*other))
}

impl PartialEq for ValueRef<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => left == right,
            _ => self.number() == other.number(),
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.by_ref() == other.by_ref()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// A compiled pack cannot tell a value's type by looking at it.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "Value")]
enum Tagged {
    Flag(bool),
    Number(f64),
    Text(Name),
}

/// Writes a whole number with no `.0`.
pub fn as_value<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&Value::Number(*number), serializer)
}

impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
        match self {
            _ if packing::is_under_way() => Tagged::serialize(self, serializer),
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS => {
                serializer.serialize_i64(*number as i64)
            }
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Text(text) => text.serialize(serializer),
        }
    }
}

impl<'de> serde::Deserialize<'de> for Value {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// A value as JSON gives it.
        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "a fact holds a number, true, false or text")]
        enum Written {
            Flag(bool),
            Number(f64),
            Text(String),
        }
        if packing::is_under_way() {
            let is_finite = |value: &Self| value.as_number().is_none_or(f64::is_finite);
            return Some(Tagged::deserialize(deserializer)?)
                .filter(is_finite)
                .ok_or_else(|| serde::de::Error::custom("not finite"));
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::Flag(flag) => Self::Flag(flag),
            Written::Number(number) => Self::Number(number),
            Written::Text(text) => Self::Text(text.as_str().into()),
        })
    }
}

/// Reads `400` or `400.0`, since some JSON libraries write every number with a point.
pub fn whole_number<'de, D: serde::Deserializer<'de>, T: TryFrom<u64>>(deserializer: D) -> Result<T, D::Error> {
    let number = <f64 as serde::Deserialize>::deserialize(deserializer)?;
    let whole = if number >= 0.0 && number.fract() == 0.0 { T::try_from(number as u64).ok() } else { None };
    whole.ok_or_else(|| serde::de::Error::custom(format_args!("`{number}` is not a whole number that fits here")))
}

/// A [`whole_number`], where an attribute cannot reach: in a tuple or an option.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Count(#[serde(deserialize_with = "whole_number")] pub usize);

/// A finite decimal number. Rust's own parser also takes `inf` and `nan`, which are words here.
pub fn parse_number(text: &str) -> Option<f64> {
    let number: f64 = match text.strip_prefix('−') {
        Some(rest) => -rest.parse::<f64>().ok()?,
        None => text.parse().ok()?,
    };
    number.is_finite().then_some(number)
}

/// What to write instead, if `text` is a number with a comma in it, such as `0,5` or `1,000`.
pub fn decimal_comma_hint(text: &str) -> Option<String> {
    let is_number = parse_number(&text.replace(',', "")).is_some() && !text.ends_with(',');
    (text.contains(',') && is_number).then(|| {
        format!("numbers take a decimal point and no separators, as in `0.5` and `1000`; for text, write `\"{text}\"`")
    })
}

/// As traces and trees show their numbers.
pub fn to_thousandths(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

/// To six decimals, since nobody says "0.30000000000000004".
pub fn rounded(number: f64) -> f64 {
    if number.abs() < 1e9 { (number * 1e6).round() / 1e6 + 0.0 } else { number }
}
