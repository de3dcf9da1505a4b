//! What a rulebook declares about a fact.

use super::{Name, Value, ValueRef, did_you_mean, parse_number};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum FactType {
    #[default]
    Any,
    Number,
    Flag,
    Text,
    OneOf(Vec<Value>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Declaration {
    pub(crate) holds: FactType,
    pub(crate) default: Option<Value>,
    /// The whole numbers, both included, that it is drawn from for each query.
    pub(crate) roll: Option<(i64, i64)>,
}

/// A value that a fact cannot hold.
pub(crate) struct Misfit {
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

impl FactType {
    /// The value as the fact holds it, in the declared spelling, if it fits.
    #[inline]
    pub(crate) fn admit<'a>(&'a self, value: ValueRef<'a>) -> Option<ValueRef<'a>> {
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
    pub(crate) fn misfit(&self, fact: &Name, value: ValueRef<'_>) -> Misfit {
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
            (Self::Text, None) => Some(format!("for text, write `\"{value}\"`")),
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
    pub(crate) fn read_unquoted(&self, typed: &str, name: impl FnOnce(&str) -> Name) -> Value {
        self.read_scalar(typed).unwrap_or_else(|| Value::Text(name(typed)))
    }

    /// As [`Self::read_unquoted`], with `None` for text.
    pub(crate) fn read_scalar(&self, typed: &str) -> Option<Value> {
        let is = |word: &str| typed.eq_ignore_ascii_case(word);
        let is_flag = *self == Self::Flag;
        if self.is_only_text() {
            None
        } else if is("true") || (is_flag && (is("yes") || is("on"))) {
            Some(Value::Flag(true))
        } else if is("false") || (is_flag && (is("no") || is("off"))) {
            Some(Value::Flag(false))
        } else {
            parse_number(typed).map(Value::Number)
        }
    }
}

impl Misfit {
    pub(crate) fn into_line(self) -> String {
        match self.hint {
            Some(hint) => format!("{}; {hint}", self.message),
            None => self.message,
        }
    }
}
