//! Names, facts and values as a game passes them: as plain Rust values, or as handles.

use std::borrow::Cow;

use quipwright_content::Fact;
use quipwright_lang::facts::{Folded, Name, Value, ValueRef};
use quipwright_lang::{Builtin, Error, FactRef, parse_key, reserved_because};
use quipwright_matcher::{Code, LaneId, Scalar};
use quipwright_program::Program;

use super::cast::Cast;
use super::query::Brief;

/// A fact's name as an argument: a string, or a [`Fact`].
#[derive(Clone, Copy, Debug)]
pub struct FactArg<'a>(Key<'a>);

#[derive(Clone, Copy, Debug)]
enum Key<'a> {
    Text(&'a str),
    Handle(&'a Fact),
}

impl<'a> FactArg<'a> {
    pub(crate) fn as_str(self) -> &'a str {
        match self.0 {
            Key::Text(text) => text,
            Key::Handle(fact) => fact.key(),
        }
    }

    /// The stamp of a handle's rulebook, and the lane and the code there, if that is ready.
    #[inline(always)]
    pub(super) fn coded(self, value: ValueArg<'_>) -> Option<(u32, (LaneId, Code))> {
        let Key::Handle(fact) = self.0 else { return None };
        let (stamp, (lane, ready)) = (fact.stamp(), fact.lane()?);
        let code = match value.0 {
            Given::Handle(text) => ready.of_name(text.numbering().filter(|(own, _)| *own == stamp)?.1),
            _ => ready.of_scalar(value.scalar()),
        };
        Some((stamp, (*lane, code?)))
    }

    /// The lane that a string names, unless that is a built-in fact.
    #[inline(always)]
    pub(super) fn lane(self, program: &Program) -> Option<LaneId> {
        match self.0 {
            Key::Text(key) => {
                program.lanes.of(program.vocabulary.names.number(key).filter(|id| !Builtin::is_numbered(*id)))
            }
            Key::Handle(_) => None,
        }
    }

    /// The name of a plain fact, which is `None` if the rulebook does not know it. The outer `None`
    /// is a fact that has to be worked out: one with `->` or arguments, or a built-in one.
    #[inline]
    pub(super) fn plain_name<'b>(self, program: &'b Program) -> Option<Option<&'b Name>>
    where
        'a: 'b,
    {
        let name = match self.0 {
            Key::Handle(fact) => Some(fact.parsed().is_plain().then_some(&fact.parsed().name)?),
            Key::Text(key) if key.bytes().any(|byte| byte == b'(' || byte == b'>') => return None,
            Key::Text(key) => program.vocabulary.names.get(key),
        };
        name.is_none_or(|name| program.vocabulary.builtin(name).is_none() && !program.vocabulary.needs_arguments(name))
            .then_some(name)
    }

    #[doc(hidden)]
    pub fn to_ref(self, program: &Program) -> Result<Cow<'a, FactRef>, Error> {
        match self.0 {
            Key::Handle(fact) if fact.stamp() == program.vocabulary.names.stamp() => Ok(Cow::Borrowed(fact.parsed())),
            _ => parse_key(self.as_str(), &program.vocabulary).map(Cow::Owned).map_err(Error::new),
        }
    }
}

/// An event or a character as an argument: a string, a [`Name`], or `None` for nobody.
#[derive(Clone, Copy, Debug, Default)]
pub struct NameArg<'a>(Named<'a>);

#[derive(Clone, Copy, Debug, Default)]
enum Named<'a> {
    #[default]
    Nobody,
    Text(&'a str),
    Handle(&'a Name),
}

impl<'a> NameArg<'a> {
    /// `None` for nobody. A handle gives the stamp of its rulebook and its number there.
    #[inline(always)]
    pub(super) fn numbering(self) -> Option<Option<(u32, u32)>> {
        match self.0 {
            Named::Nobody => None,
            Named::Text(_) => Some(None),
            Named::Handle(name) => Some(name.numbering()),
        }
    }

    /// Empty for nobody.
    pub(super) fn as_str(self) -> &'a str {
        match self.0 {
            Named::Nobody => "",
            Named::Text(text) => text,
            Named::Handle(name) => name.as_str(),
        }
    }

    /// As in a query's brief.
    #[inline(always)]
    pub(super) fn number(self, program: &Program) -> u32 {
        match self.0 {
            Named::Nobody => Some(Brief::NOBODY),
            Named::Text(text) => program.vocabulary.names.number(text),
            Named::Handle(name) => program.vocabulary.names.id(name),
        }
        .unwrap_or(Brief::LOOK_UP)
    }

    /// Its place in the cast, if it has one.
    #[inline]
    pub(super) fn position(self, program: &Program, cast: &Cast) -> Option<usize> {
        match self.0 {
            Named::Nobody => Some(0),
            Named::Handle(name) => cast.position(program, Some(name)),
            Named::Text(text) => {
                let declared =
                    program.vocabulary.names.number(text).and_then(|id| Cast::declared_position(program, id));
                declared.or_else(|| cast.newcomers.get(&Folded::new(text)).copied())
            }
        }
    }

    /// Borrows the rulebook's own name where it has one, so that nothing is allocated.
    #[inline(always)]
    pub(super) fn to_name<'b>(self, program: &'b Program) -> Option<Cow<'b, Name>>
    where
        'a: 'b,
    {
        match self.0 {
            Named::Nobody => None,
            Named::Handle(name) => Some(Cow::Borrowed(name)),
            Named::Text(text) => Some(name_of(program, text)),
        }
    }

    /// In its declared spelling. A word that rules give a meaning of their own is refused.
    pub(crate) fn to_speaker(self, program: &Program) -> Result<Option<Name>, Error> {
        let Some(name) = self.to_name(program) else { return Ok(None) };
        match program.vocabulary.character_index(&name) {
            Some(index) => Ok(Some(program.vocabulary.characters[index].clone())),
            None => check_character_name(&name).map(|()| Some(name.into_owned())),
        }
    }
}

pub(super) fn check_character_name(name: &Name) -> Result<(), Error> {
    match reserved_because(name).or_else(|| name.as_str().is_empty().then_some("a name cannot be empty")) {
        Some(reason) => Err(Error::new(format!("no character can be called `{name}`: {reason}"))),
        None => Ok(()),
    }
}

#[inline(never)]
fn name_of<'b>(program: &'b Program, text: &str) -> Cow<'b, Name> {
    match program.vocabulary.names.get(text) {
        Some(known) if known.as_str() == text => Cow::Borrowed(known),
        _ => Cow::Owned(program.vocabulary.names.resolve(text)),
    }
}

/// A fact's value as an argument: a number, a `bool`, a string, a [`Name`], a [`Value`], or
/// `None` for no value.
#[derive(Clone, Copy, Debug)]
pub struct ValueArg<'a>(pub(super) Given<'a>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Given<'a> {
    Unset,
    Flag(bool),
    Number(f64),
    Text(&'a str),
    Handle(&'a Name),
}

impl ValueArg<'_> {
    #[inline(always)]
    pub(super) fn scalar(self) -> Scalar {
        match self.0 {
            Given::Flag(flag) => Scalar::of_flag(flag),
            Given::Number(number) => Scalar::of_number(number),
            _ => Scalar::NONE,
        }
    }

    #[doc(hidden)]
    pub fn to_value(self, program: &Program) -> Option<Value> {
        Some(match self.0 {
            Given::Unset => return None,
            Given::Flag(flag) => Value::Flag(flag),
            Given::Number(number) => Value::Number(number),
            Given::Text(text) => Value::Text(program.vocabulary.names.resolve(text)),
            Given::Handle(name) => Value::Text(name.clone()),
        })
    }
}

macro_rules! conversions {
    ($($target:ident { $($source:ty => |$it:ident| $inner:expr,)* })*) => {$($(
        impl<'a> From<$source> for $target<'a> {
            #[inline]
            fn from($it: $source) -> Self {
                Self($inner)
            }
        }
    )*)*};
}

conversions! {
    FactArg {
        &'a str => |text| Key::Text(text),
        &'a String => |text| Key::Text(text),
        &'a Fact => |fact| Key::Handle(fact),
    }
    NameArg {
        &'a str => |text| Named::Text(text),
        &'a String => |text| Named::Text(text),
        &'a Name => |name| Named::Handle(name),
        Option<&'a str> => |text| text.map_or(Named::Nobody, Named::Text),
    }
    ValueArg {
        bool => |flag| Given::Flag(flag),
        f64 => |number| Given::Number(number),
        f32 => |number| Given::Number(widen(number)),
        i32 => |number| Given::Number(number.into()),
        u32 => |number| Given::Number(number.into()),
        i64 => |number| Given::Number(number as f64),
        u64 => |number| Given::Number(number as f64),
        usize => |number| Given::Number(number as f64),
        &'a str => |text| Given::Text(text),
        &'a String => |text| Given::Text(text),
        &'a Name => |name| Given::Handle(name),
        &'a Value => |value| match value.by_ref() {
            ValueRef::Flag(flag) => Given::Flag(flag),
            ValueRef::Number(number) => Given::Number(number),
            ValueRef::Text(name) => Given::Handle(name),
        },
        Option<&'a Value> => |value| value.map_or(Given::Unset, |value| ValueArg::from(value).0),
    }
}

/// A game's `0.3f32` is a little over 0.3, and has to pass `x <= 0.3`. So an `f32` becomes the
/// short decimal that it stands for, where there is one.
fn widen(number: f32) -> f64 {
    let exact = f64::from(number);
    [1.0, 1e2, 1e4, 1e6]
        .into_iter()
        .map(|scale| (exact * scale).round() / scale)
        .find(|short| *short as f32 == number)
        .unwrap_or(exact)
}
