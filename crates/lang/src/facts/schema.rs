//! What a rulebook declares about a fact.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Name, Nanos, Value, ValueRef, decimal_sum, did_you_mean, flag_word, parse_number};

/// A fading fact has arrived when it is this near.
const NEAR: f64 = 1e-6;

/// The values that a fact may hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum FactType {
    #[default]
    Any,
    Number,
    Flag,
    Text,
    OneOf(Vec<Value>),
}

impl FactType {
    pub fn takes_any_text(&self) -> bool {
        matches!(self, Self::Any | Self::Text)
    }
}

/// All that the rules say about one fact: its type, its default, and how it changes by itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declaration {
    pub holds: FactType,
    pub default: Option<Value>,
    /// The whole numbers, both included, that it is drawn from for each query.
    pub roll: Option<(i64, i64)>,
    pub range: Option<(f64, f64)>,
    /// It fades toward its default, or toward its resting point if it drifts.
    pub half_life: Option<Nanos>,
    pub drift: Option<Drift>,
    /// It runs down steadily, by this fact's value in an hour.
    pub drain: Option<Name>,
    /// An extension may read it another way, where it has laid an overlay over the facts.
    pub heeds_overlays: bool,
    /// How many arguments it takes, if that is declared.
    pub arguments: Option<RangeInclusive<usize>>,
    /// Writing `a->it(b)` writes `b->it(a)` too.
    pub is_mutual: bool,
    /// Characters who hold different values of it cannot hear one another.
    pub limits_earshot: bool,
    /// The flags that are unset when this one is set.
    pub excludes: Vec<Name>,
    /// It has a formula, or a trait shifts it. Its place among the vocabulary's derivations.
    pub derivation: Option<u32>,
    /// Present if it belongs to an extension above the engine, which has a say in each read and write of it.
    pub custom: Option<Custom>,
    pub set_by: SetBy,
    /// Its type is `character`: text that a line shows as the `name` of whoever it names.
    pub names_character: bool,
}

/// A fact's part in a pair, of which one drifts back to the other. Both take the same arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Drift {
    /// That fact is its resting point.
    Toward(Name),
    /// It is the resting point of that fact.
    RestOf(Name),
}

/// Who has promised to give a fact its value, which tells the prover what it may assume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SetBy {
    /// It is a pack's or the engine's, which promise nothing.
    #[default]
    Anyone,
    Game,
    Rules,
}

/// How a fact that belongs to an extension differs from any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Custom {
    /// It is stored and read as usual, and the extension sees each write.
    Stored,
    /// While it is not set, the extension may find a value for it.
    Inferred,
    /// Its expiry is an event.
    Deadline,
    /// The extension works its value out, so that can change with no write.
    Computed,
}

impl Declaration {
    /// Whether its value can change with no write to it, so that the index cannot keep track.
    pub fn is_computed(&self) -> bool {
        self.derivation.is_some()
            || self.half_life.is_some()
            || self.drift.is_some()
            || self.drain.is_some()
            || self.custom == Some(Custom::Computed)
    }

    /// Whether a read of it needs nothing but what was last written, and its default.
    #[inline]
    pub(crate) fn is_only_stored(&self) -> bool {
        !self.is_computed() && self.custom.is_none() && self.roll.is_none() && !self.heeds_overlays
    }

    pub fn has_deadline(&self) -> bool {
        self.custom == Some(Custom::Deadline)
    }

    /// Whether a write to it touches no other fact and no timer.
    #[inline]
    pub fn stands_alone(&self) -> bool {
        self.custom.is_none()
            && self.half_life.is_none()
            && self.drift.is_none()
            && self.drain.is_none()
            && self.excludes.is_empty()
    }

    /// The fact that it drifts back to, if it drifts.
    #[inline]
    pub fn resting_point(&self) -> Option<&Name> {
        if let Some(Drift::Toward(rest)) = &self.drift { Some(rest) } else { None }
    }

    /// The range toward whose ends adding to it counts for less, if it drifts.
    pub fn damping_range(&self) -> Option<(f64, f64)> {
        self.resting_point().and(self.range)
    }

    #[inline]
    pub fn clamp<'a>(&self, value: ValueRef<'a>) -> ValueRef<'a> {
        match (value, self.range) {
            (ValueRef::Number(number), Some((low, high))) => ValueRef::Number(number.clamp(low, high)),
            _ => value,
        }
    }

    /// The value as the fact holds it, if it is of the right type and in range.
    #[inline]
    pub fn accept<'a>(&'a self, value: ValueRef<'a>) -> Option<ValueRef<'a>> {
        self.holds.admit(value).filter(|value| self.clamp(*value) == *value)
    }

    /// Why a value that somebody chose is out of range. One that is worked out is clamped instead.
    pub fn check_range(&self, fact: &Name, value: &Value) -> Result<(), String> {
        if let Some((low, high)) = self.range
            && self.clamp(value.by_ref()) != value.by_ref()
        {
            return Err(format!("`{fact}` runs from {low} to {high}, so it cannot be {value}"));
        }
        Ok(())
    }

    /// What it fades toward, unless it drifts.
    pub fn default_number(&self) -> f64 {
        self.default.as_ref().and_then(Value::as_number).unwrap_or(0.0)
    }

    /// What a fading fact holds, `age` after it was written, on its way to `rest`.
    pub fn faded(&self, written: f64, rest: f64, age: Nanos) -> f64 {
        self.half_life.map_or(written, |half_life| {
            let share = share_left(age, half_life);
            if ((written - rest) * share).abs() < NEAR && self.drift.is_some() {
                return rest;
            }
            decimal_sum(written * share, rest * (1.0 - share))
        })
    }

    /// How long a fading fact takes to come so near its default that it counts as unset.
    pub fn time_to_fade(&self, written: f64) -> Option<Nanos> {
        if self.drain.is_some() || self.resting_point().is_some() {
            return Some(Nanos::MAX);
        }
        Some((self.half_life? as f64 * libm::log2((written - self.default_number()).abs() / NEAR)) as Nanos)
    }
}

/// What is left of an amount that is added to `old`. It counts in full up to the middle of the range, and from there
/// for less and less, down to nothing at the end that it moves toward. An amount above 0 moves it toward the second end.
pub fn damped(amount: f64, old: f64, (first, second): (f64, f64)) -> f64 {
    let room = if amount > 0.0 { second - old } else { old - first };
    amount * (2.0 * room / (second - first)).min(1.0)
}

pub fn share_left(age: Nanos, half_life: Nanos) -> f64 {
    if age == 0 { 1.0 } else { libm::exp2(-(age as f64) / half_life as f64) }
}

/// A value that a fact cannot hold.
pub struct Misfit {
    pub message: String,
    pub hint: Option<String>,
}

impl FactType {
    /// The value as the fact holds it, in the declared spelling, if it fits.
    #[inline]
    pub fn admit<'a>(&'a self, value: ValueRef<'a>) -> Option<ValueRef<'a>> {
        match (self, value) {
            (_, ValueRef::Number(number)) if !number.is_finite() => None,
            (Self::Any, _)
            | (Self::Number, ValueRef::Number(_))
            | (Self::Flag, ValueRef::Flag(_))
            | (Self::Text, ValueRef::Text(_)) => Some(value),
            (Self::Flag, ValueRef::Number(number)) if number == 0.0 || number == 1.0 => {
                Some(ValueRef::Flag(number == 1.0))
            }
            (Self::OneOf(options), _) => options.iter().map(Value::by_ref).find(|option| *option == value),
            _ => None,
        }
    }

    /// Says why [`Self::admit`] refused.
    #[cold]
    pub fn misfit(&self, fact: &Name, value: ValueRef<'_>) -> Misfit {
        let value = value.to_value();
        let holds = match self {
            Self::Any => "a finite number, true, false or text".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::Flag => "true or false".to_owned(),
            Self::Text => "text".to_owned(),
            Self::OneOf(options) => {
                let shown: Vec<_> = options.iter().take(12).map(|option| format!("`{option}`")).collect();
                format!("one of {}{}", shown.join(", "), if options.len() > shown.len() { ", …" } else { "" })
            }
        };
        let hint = match (self, value.as_str()) {
            (Self::OneOf(options), Some(text)) => did_you_mean(text, options.iter().filter_map(Value::as_str)),
            (Self::Text, None) => Some("for text, put it in double quotes".to_owned()),
            _ => None,
        };
        let given = if value.as_str().is_some() { format!("the text `{value}`") } else { format!("`{value}`") };
        Misfit { message: format!("`{fact}` holds {holds}, not {given}"), hint }
    }

    pub(crate) fn is_only_text(&self) -> bool {
        match self {
            Self::Text => true,
            Self::OneOf(options) => options.iter().all(|option| option.as_str().is_some()),
            _ => false,
        }
    }

    /// Reads a value that was typed with no quotes. The type settles what `007` and `no` mean.
    pub fn read_unquoted(&self, typed: &str, name: impl FnOnce(&str) -> Name) -> Value {
        match self.flag_meant_by(typed) {
            Some(flag) => Value::Flag(flag),
            None => self.read_label(typed, name),
        }
    }

    /// As [`Self::read_unquoted`], where `no` is a word unless the type is a flag: in `one_of`, or as a wording's key.
    pub fn read_label(&self, typed: &str, name: impl FnOnce(&str) -> Name) -> Value {
        self.read_scalar(typed).unwrap_or_else(|| Value::Text(name(typed)))
    }

    /// What `yes`, `no`, `on` or `off` stands for, in a fact that can hold true and false.
    pub fn flag_meant_by(&self, word: &str) -> Option<bool> {
        if matches!(self, Self::Any | Self::Flag) { flag_word(word) } else { None }
    }

    /// As [`Self::read_label`], with `None` for text.
    pub fn read_scalar(&self, typed: &str) -> Option<Value> {
        if self.is_only_text() {
            None
        } else if typed.eq_ignore_ascii_case("true") {
            Some(Value::Flag(true))
        } else if typed.eq_ignore_ascii_case("false") {
            Some(Value::Flag(false))
        } else if *self == Self::Flag
            && let Some(flag) = flag_word(typed)
        {
            Some(Value::Flag(flag))
        } else {
            parse_number(typed).map(Value::Number)
        }
    }
}

impl Misfit {
    pub(crate) fn into_line(self) -> String {
        super::with_hint(self.message, self.hint)
    }
}
