//! Names, facts and values as a game passes them: as plain Rust values, or as handles.

use std::borrow::Cow;

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameId, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Builtin, Error, FactRef, parse_key, reserved_because};
use quipwright_matcher::{ClassCode, LaneId, Ready};
use quipwright_program::{Fact, Program};

use crate::cast::{Cast, CharacterId};

/// A fact's name as an argument: a string, or a [`Fact`].
#[derive(Clone, Copy, Debug)]
pub struct FactArg<'a>(FactKey<'a>);

/// The two forms in which a game can name a fact.
#[derive(Clone, Copy, Debug)]
enum FactKey<'a> {
    Text(&'a str),
    Handle(&'a Fact),
}

impl<'a> FactArg<'a> {
    #[doc(hidden)]
    pub fn as_str(self) -> &'a str {
        match self.0 {
            FactKey::Text(text) => text,
            FactKey::Handle(fact) => fact.key(),
        }
    }

    /// The stamp of a handle's rulebook, and the lane and the code there, if that is ready.
    #[inline(always)]
    pub(crate) fn coded(self, value: ValueArg<'_>) -> Option<(u32, (LaneId, ClassCode))> {
        let FactKey::Handle(fact) = self.0 else { return None };
        let (stamp, (lane, ready)) = (fact.stamp(), fact.lane()?);
        let code = value.code(ready, |name| name.id_in(stamp), |_| None);
        Some((stamp, (*lane, code?)))
    }

    /// The same for any fact and value, with the rulebook at hand to look strings up in.
    #[inline(always)]
    pub(crate) fn look_up_code(self, value: ValueArg<'_>, program: &Program) -> Option<(LaneId, ClassCode)> {
        let names = &program.vocabulary.names;
        let (lane, ready) = match self.0 {
            FactKey::Handle(fact) => {
                fact.lane().filter(|_| fact.stamp() == names.stamp()).map(|(lane, ready)| (*lane, ready))?
            }
            FactKey::Text(key) => {
                let lane = program.lanes.of(names.number(key).filter(|id| !Builtin::is_numbered(*id)))?;
                (lane, program.lanes.ready(lane))
            }
        };
        let or_unknown = |id: Option<NameId>| id.or(Some(NameId::UNKNOWN));
        let code = value.code(ready, |name| or_unknown(names.id(name)), |text| or_unknown(names.number(text)));
        Some((lane, code?))
    }

    /// Its name, if it is a plain fact.
    #[inline]
    pub(crate) fn plain_name<'b>(self, program: &'b Program) -> PlainName<'b>
    where
        'a: 'b,
    {
        let name = match self.0 {
            FactKey::Handle(fact) if fact.parsed().is_plain() => &fact.parsed().name,
            FactKey::Handle(_) => return PlainName::NotPlain,
            FactKey::Text(key) if key.bytes().any(|byte| byte == b'(' || byte == b'>') => return PlainName::NotPlain,
            FactKey::Text(key) => match program.vocabulary.names.get(key) {
                Some(name) => name,
                None => return PlainName::Unknown,
            },
        };
        if program.vocabulary.builtin(name).is_some() || program.vocabulary.needs_arguments(name) {
            return PlainName::NotPlain;
        }
        PlainName::Known(name)
    }

    #[doc(hidden)]
    pub fn to_ref(self, program: &Program) -> Result<Cow<'a, Compiled<FactRef>>, Error> {
        match self.0 {
            FactKey::Handle(fact) if fact.stamp() == program.vocabulary.names.stamp() => {
                Ok(Cow::Borrowed(fact.parsed()))
            }
            _ => parse_key(self.as_str(), &program.vocabulary).map(|fact| Cow::Owned(fact.into())).map_err(Error::new),
        }
    }
}

/// An event or a character as an argument: a string, a [`Name`], or `None` for nobody.
#[derive(Clone, Copy, Debug, Default)]
pub struct NameArg<'a>(NameRepr<'a>);

/// The forms in which a game can name an event or a character.
#[derive(Clone, Copy, Debug, Default)]
enum NameRepr<'a> {
    #[default]
    Nobody,
    Text(&'a str),
    Handle(&'a Name),
}

/// What is known of a name's id without looking it up.
#[derive(Clone, Copy)]
pub(crate) enum Numbering {
    Nobody,
    NeedsLookUp,
    /// From a handle: the stamp of its rulebook, and its id there.
    Known((u32, NameId)),
}

/// What a fact's key names, as far as can be told without parsing it.
pub(crate) enum PlainName<'a> {
    Known(&'a Name),
    /// A plain name that the rulebook does not know.
    Unknown,
    /// It has `->` or arguments, or is built in.
    NotPlain,
}

impl<'a> NameArg<'a> {
    /// Looks nothing up.
    #[inline(always)]
    pub(crate) fn numbering(self) -> Numbering {
        match self.0 {
            NameRepr::Nobody => Numbering::Nobody,
            NameRepr::Text(_) => Numbering::NeedsLookUp,
            NameRepr::Handle(name) => name.numbering().map_or(Numbering::NeedsLookUp, Numbering::Known),
        }
    }

    /// Empty for nobody.
    pub(crate) fn as_str(self) -> &'a str {
        match self.0 {
            NameRepr::Nobody => "",
            NameRepr::Text(text) => text,
            NameRepr::Handle(name) => name.as_str(),
        }
    }

    #[inline(always)]
    pub(crate) fn number(self, program: &Program) -> NameId {
        match self.0 {
            NameRepr::Nobody => Some(NameId::NONE),
            NameRepr::Text(text) => program.vocabulary.names.number(text),
            NameRepr::Handle(name) => program.vocabulary.names.id(name),
        }
        .unwrap_or(NameId::UNKNOWN)
    }

    /// Its place in the cast, if it has one.
    #[inline]
    pub(crate) fn character_id(self, program: &Program, cast: &Cast) -> Option<CharacterId> {
        match self.0 {
            NameRepr::Nobody => Some(CharacterId::NAMELESS),
            NameRepr::Handle(name) => cast.id_of(Some(name)),
            NameRepr::Text(text) => {
                let declared = program.vocabulary.names.number(text).and_then(|id| CharacterId::declared(program, id));
                declared.or_else(|| cast.id_called(text))
            }
        }
    }

    /// Borrows the rulebook's own name where it has one, so that nothing is allocated.
    #[inline(always)]
    pub(crate) fn to_name<'b>(self, program: &'b Program) -> Option<Cow<'b, Name>>
    where
        'a: 'b,
    {
        match self.0 {
            NameRepr::Nobody => None,
            NameRepr::Handle(name) => Some(Cow::Borrowed(name)),
            NameRepr::Text(text) => Some(name_of(program, text)),
        }
    }

    /// As [`Self::to_name`], and borrows the name of a character who joined in play too.
    #[inline]
    pub(crate) fn to_name_in<'b>(self, program: &'b Program, cast: &'b Cast) -> Option<Cow<'b, Name>>
    where
        'a: 'b,
    {
        if let NameRepr::Text(text) = self.0
            && let Some(name) = self.character_id(program, cast).and_then(|id| cast.member(id).name())
            && name.as_str() == text
        {
            return Some(Cow::Borrowed(name));
        }
        self.to_name(program)
    }

    /// In its declared spelling. A word that rules give a meaning of their own is refused.
    #[doc(hidden)]
    #[inline]
    pub fn to_speaker(self, program: &Program, cast: &Cast) -> Result<Option<Name>, Error> {
        self.to_name_in(program, cast).map(|name| as_speaker(name, program)).transpose()
    }
}

/// Characters as a game lists them. A list of handles takes pooled memory alone.
#[derive(Clone, Debug, Default)]
pub struct NameList<'a> {
    /// `None` stands for the next of the texts.
    handles: PooledVec<Option<Name>>,
    texts: Vec<&'a str>,
}

impl<'a> NameList<'a> {
    pub fn push(&mut self, name: NameArg<'a>) {
        match name.0 {
            NameRepr::Nobody => {}
            NameRepr::Handle(name) => self.handles.push(Some(name.clone())),
            NameRepr::Text(text) => {
                self.handles.push(None);
                self.texts.push(text);
            }
        }
    }

    /// See [`NameArg::to_speaker`].
    pub fn to_speakers(&self, program: &Program, cast: &Cast) -> Result<PooledVec<Name>, Error> {
        let mut texts = self.texts.iter().copied();
        let names =
            self.handles.iter().map(|handle| handle.as_ref().map_or_else(|| texts.next().into(), NameArg::from));
        names.filter_map(|name| name.to_speaker(program, cast).transpose()).collect()
    }
}

impl<'a> FromIterator<NameArg<'a>> for NameList<'a> {
    fn from_iter<I: IntoIterator<Item = NameArg<'a>>>(names: I) -> Self {
        let mut list = Self::default();
        for name in names {
            list.push(name);
        }
        list
    }
}

#[inline]
fn as_speaker(name: Cow<'_, Name>, program: &Program) -> Result<Name, Error> {
    match program.vocabulary.character_index(&name) {
        Some(index) => Ok(program.vocabulary.characters[index].clone()),
        None => check_character_name(&name).map(|()| name.into_owned()),
    }
}

pub fn check_character_name(name: &Name) -> Result<(), Error> {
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
pub struct ValueArg<'a>(pub(crate) RawValue<'a>);

/// A value as the game passed it, before it is checked against the fact's declaration.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RawValue<'a> {
    Unset,
    Flag(bool),
    Number(f64),
    Text(&'a str),
    Handle(&'a Name),
}

impl ValueArg<'_> {
    /// Its code on a lane, if that is ready.
    #[inline(always)]
    fn code(
        self,
        ready: &Ready,
        id_of_handle: impl FnOnce(&Name) -> Option<NameId>,
        id_of_text: impl FnOnce(&str) -> Option<NameId>,
    ) -> Option<ClassCode> {
        match self.0 {
            RawValue::Flag(flag) => ready.of_flag(flag),
            RawValue::Number(number) => ready.of_number(number),
            RawValue::Handle(name) => ready.of_name(id_of_handle(name)?),
            RawValue::Text(text) => ready.of_name(id_of_text(text)?),
            RawValue::Unset => None,
        }
    }

    #[doc(hidden)]
    pub fn to_value(self, program: &Program) -> Option<Value> {
        self.to_value_with(|text| program.vocabulary.names.resolve(text))
    }

    #[doc(hidden)]
    pub fn to_value_with(self, name_of: impl FnOnce(&str) -> Name) -> Option<Value> {
        Some(match self.0 {
            RawValue::Unset => return None,
            RawValue::Flag(flag) => Value::Flag(flag),
            RawValue::Number(number) => Value::Number(number),
            RawValue::Text(text) => Value::Text(name_of(text)),
            RawValue::Handle(name) => Value::Text(name.clone()),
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
        &'a str => |text| FactKey::Text(text),
        &'a String => |text| FactKey::Text(text),
        &'a Fact => |fact| FactKey::Handle(fact),
    }
    NameArg {
        &'a str => |text| NameRepr::Text(text),
        &'a String => |text| NameRepr::Text(text),
        &'a Name => |name| NameRepr::Handle(name),
        Option<&'a str> => |text| text.map_or(NameRepr::Nobody, NameRepr::Text),
    }
    ValueArg {
        bool => |flag| RawValue::Flag(flag),
        f64 => |number| RawValue::Number(number),
        f32 => |number| RawValue::Number(widen(number)),
        i32 => |number| RawValue::Number(number.into()),
        u32 => |number| RawValue::Number(number.into()),
        i64 => |number| RawValue::Number(number as f64),
        u64 => |number| RawValue::Number(number as f64),
        usize => |number| RawValue::Number(number as f64),
        &'a str => |text| RawValue::Text(text),
        &'a String => |text| RawValue::Text(text),
        &'a Name => |name| RawValue::Handle(name),
        &'a Value => |value| match value.by_ref() {
            ValueRef::Flag(flag) => RawValue::Flag(flag),
            ValueRef::Number(number) => RawValue::Number(number),
            ValueRef::Text(name) => RawValue::Handle(name),
        },
        Option<&'a Value> => |value| value.map_or(RawValue::Unset, |value| ValueArg::from(value).0),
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
