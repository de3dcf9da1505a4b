//! The parsed form of text with places to fill in.

use serde::{Deserialize, Serialize};

use crate::Locale;
use crate::code::Compiled;
use crate::facts::{Value, ValueRef, packing};
use crate::locale::Selector;
use crate::syntax::{CustomId, Expr, FactRef};

/// One part of a [`Template`]: plain text, or something in braces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Piece {
    Text(Box<str>),
    /// Marks that stand for themselves here, such as `'#'`. A line's id is made as if they had their usual meaning.
    Quoted {
        shown: Box<str>,
        for_id: Box<str>,
    },
    Value(Compiled<Expr>),
    Custom(CustomId),
    Variants(#[serde(deserialize_with = "packing::nested")] Box<Variants>),
}

/// Wordings, of which a value picks one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variants {
    pub value: Compiled<Expr>,
    pub selector: Selector,
    /// Each under a value, or under the name of a plural form.
    pub(crate) cases: Vec<(Value, Template)>,
    pub(crate) other: Template,
}

impl Variants {
    pub fn case(&self, key: ValueRef<'_>) -> Option<&Template> {
        let fits = |known: &Value| match (known, key) {
            (Value::Text(word), ValueRef::Flag(flag)) => word.as_flag_word() == Some(flag),
            _ => known.by_ref().is_same_key(key),
        };
        self.cases.iter().find(|(known, _)| fits(known)).map(|(_, words)| words)
    }

    pub fn pick(&self, value: Option<ValueRef<'_>>, locale: &Locale) -> &Template {
        let by_form = || {
            if self.selector == Selector::Value {
                return None;
            }
            let form = locale.plural_form(value?.number()?, self.selector);
            self.case(ValueRef::Text(form.name()))
        };
        value.and_then(|value| self.case(value)).or_else(by_form).unwrap_or(&self.other)
    }
}

/// Text with places to fill in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Template {
    Plain(Box<str>),
    Pieces(Box<[Piece]>),
}

impl Template {
    /// Visits each piece, and those in each of its wordings.
    pub fn each_piece<'a>(&'a self, visit: &mut dyn FnMut(&'a Piece)) {
        let Self::Pieces(pieces) = self else { return };
        for piece in pieces {
            visit(piece);
            if let Piece::Variants(variants) = piece {
                for words in variants.cases.iter().map(|(_, words)| words).chain([&variants.other]) {
                    words.each_piece(visit);
                }
            }
        }
    }

    /// Writes it with a stand-in for each value, and notes where those are. Where there are several wordings, it takes the
    /// one of this number, or else the last.
    pub fn sketch(&self, wording: usize, text: &mut String, values: &mut Vec<std::ops::Range<usize>>) {
        let pieces = match self {
            Self::Plain(plain) => return text.push_str(plain),
            Self::Pieces(pieces) => pieces,
        };
        for piece in pieces {
            match piece {
                Piece::Text(shown) | Piece::Quoted { shown, .. } => text.push_str(shown),
                Piece::Variants(variants) => variants
                    .cases
                    .get(wording)
                    .map_or(&variants.other, |(_, words)| words)
                    .sketch(wording, text, values),
                Piece::Value(_) | Piece::Custom(_) => {
                    values.push(text.len()..text.len() + 1);
                    text.push('1');
                }
            }
        }
    }

    /// Visits each fact that it shows, or that picks a wording.
    pub fn each_fact(&self, visit: &mut dyn FnMut(&FactRef)) {
        self.each_piece(&mut |piece| match piece {
            Piece::Value(value) => value.each_fact(visit),
            Piece::Variants(variants) => variants.value.each_fact(visit),
            Piece::Text(_) | Piece::Quoted { .. } | Piece::Custom(_) => {}
        });
    }
}

/// A value for an action or for another event.
#[derive(Serialize, Deserialize)]
pub enum Argument {
    Value(Compiled<Expr>),
    Text(Template),
}

/// Facts for another event.
pub type Passing = Box<[(Compiled<FactRef>, Argument)]>;
