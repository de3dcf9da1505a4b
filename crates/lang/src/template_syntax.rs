//! The parsed form of text with places to fill in.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::code::Compiled;
use crate::facts::{Value, ValueRef, composed, packing};
use crate::locale::Selector;
use crate::syntax::{CustomId, Expr, FactRef};
use crate::{Locale, Markup};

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
    /// A number that is written as the language writes it.
    Number(Compiled<Expr>),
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

/// One of the wordings of [`Variants`].
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    /// Absent for `other`.
    pub key: Option<&'a Value>,
    pub words: &'a Template,
}

impl Wording<'_> {
    /// Adds its part of the key of a recording, such as `+female`.
    pub fn add_to_take(self, take: &mut String) {
        let is_unsafe = |letter: char| letter.is_ascii() && !letter.is_alphanumeric() && !"._-".contains(letter);
        take.push('+');
        match self.key {
            None => take.push_str("other"),
            Some(Value::Text(word)) => {
                take.extend(word.folded().chars().map(|letter| if is_unsafe(letter) { '_' } else { letter }));
            }
            Some(value) => _ = write!(take, "{value}"),
        }
    }
}

impl Variants {
    /// In the order written, and `other` last.
    pub fn wordings(&self) -> impl Iterator<Item = Wording<'_>> {
        let cases = self.cases.iter().map(|(key, words)| Wording { key: Some(key), words });
        cases.chain([Wording { key: None, words: &self.other }])
    }

    pub fn case(&self, key: ValueRef<'_>) -> Option<Wording<'_>> {
        let fits = |known: &Value| match (known, key) {
            (Value::Text(word), ValueRef::Flag(flag)) => word.as_flag_word() == Some(flag),
            _ => known.by_ref().is_same_key(key),
        };
        self.cases.iter().find(|(known, _)| fits(known)).map(|(key, words)| Wording { key: Some(key), words })
    }

    pub fn pick(&self, value: Option<ValueRef<'_>>, locale: &Locale) -> Wording<'_> {
        let by_form = || {
            if self.selector == Selector::Value {
                return None;
            }
            let form = locale.plural_form(value?.number()?, self.selector);
            self.case(ValueRef::Text(form.name()))
        };
        value.and_then(|value| self.case(value)).or_else(by_form).unwrap_or(Wording { key: None, words: &self.other })
    }
}

/// A line as it would be said, with stand-ins for its values.
#[derive(Default)]
pub struct Sketch {
    pub text: String,
    pub markup: Markup,
}

impl Sketch {
    pub fn plain(&self) -> &str {
        self.markup.plain(&self.text)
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
                for wording in variants.wordings() {
                    wording.words.each_piece(visit);
                }
            }
        }
    }

    /// As [`Self::each_piece`], to change them.
    pub fn each_piece_mut(&mut self, visit: &mut dyn FnMut(&mut Piece)) {
        let Self::Pieces(pieces) = self else { return };
        for piece in pieces {
            visit(piece);
            if let Piece::Variants(variants) = piece {
                for words in variants.cases.iter_mut().map(|(_, words)| words).chain([&mut variants.other]) {
                    words.each_piece_mut(visit);
                }
            }
        }
    }

    /// Changes each run of its plain text, in the order written.
    pub fn each_text_mut(&mut self, visit: &mut dyn FnMut(&mut Box<str>)) {
        let pieces = match self {
            Self::Plain(text) => return visit(text),
            Self::Pieces(pieces) => pieces,
        };
        for piece in pieces {
            match piece {
                Piece::Text(text) => visit(text),
                Piece::Variants(variants) => {
                    for words in variants.cases.iter_mut().map(|(_, words)| words).chain([&mut variants.other]) {
                        words.each_text_mut(visit);
                    }
                }
                _ => {}
            }
        }
    }

    /// Writes it out with the wordings that `choose` gives, and with what `stand_in` gives for each value.
    pub fn sketch<'a>(
        &'a self,
        choose: &mut dyn FnMut(&'a Variants) -> &'a Template,
        stand_in: &mut dyn FnMut(&'a Piece) -> String,
    ) -> Sketch {
        let (mut sketch, mut open) = (Sketch::default(), Vec::new());
        let enter = |words: &'a Template, sketch: &mut Sketch, open: &mut Vec<&'a Piece>| match words {
            Self::Plain(text) => sketch.text.push_str(text),
            Self::Pieces(pieces) => open.extend(pieces.iter().rev()),
        };
        enter(self, &mut sketch, &mut open);
        while let Some(piece) = open.pop() {
            match piece {
                Piece::Text(shown) | Piece::Quoted { shown, .. } => sketch.text.push_str(shown),
                Piece::Variants(variants) => enter(choose(variants), &mut sketch, &mut open),
                Piece::Value(_) | Piece::Number(_) | Piece::Custom(_) => {
                    let start = sketch.text.len();
                    sketch.text.push_str(&stand_in(piece));
                    sketch.markup.filled.push(start..sketch.text.len());
                }
            }
        }
        sketch.markup.read(&sketch.text);
        sketch
    }

    /// The letters in its longest wording. Markup has none, and a value counts as one.
    pub fn length(&self) -> usize {
        fn longest(variants: &Variants) -> &Template {
            let wordings = variants.wordings().map(|wording| wording.words);
            wordings.max_by_key(|words| words.to_string().chars().count()).unwrap_or(&variants.other)
        }
        composed(self.sketch(&mut longest, &mut |_| "1".to_owned()).plain().chars()).len()
    }

    /// Visits each fact that it shows, or that picks a wording.
    pub fn each_fact(&self, visit: &mut dyn FnMut(&FactRef)) {
        self.each_piece(&mut |piece| match piece {
            Piece::Value(value) | Piece::Number(value) => value.each_fact(visit),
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
