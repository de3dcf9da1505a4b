//! Codes that are worked out beforehand, for the values that games mostly give.

use quipwright_lang::facts::{Declaration, Name, ValueRef};

use super::{ClassCode, Scale};

/// In place of the code for a value that the fact cannot hold.
const MISFIT: ClassCode = ClassCode::MAX;
const FLAGS: u16 = 2;

/// A flag or a small whole number, as its place among any lane's ready codes.
#[derive(Clone, Copy, Debug)]
pub struct Scalar(pub u16);

impl Scalar {
    pub const NONE: Self = Self(u16::MAX);

    #[inline]
    pub fn of_flag(flag: bool) -> Self {
        Self(flag.into())
    }

    #[inline]
    pub fn of_number(number: f64) -> Self {
        let whole = number as u16;
        if f64::from(whole) == number { Self(whole.saturating_add(FLAGS)) } else { Self::NONE }
    }
}

/// One lane's. A value that has a code here also fits the fact's type and range.
#[derive(Clone)]
pub struct Ready {
    /// For the scalars, and then for a run of names.
    codes: Box<[ClassCode]>,
    scalars: u16,
    first_name: u32,
}

impl Ready {
    pub(super) fn new(scale: &Scale, fact: &Declaration, names: &[Name]) -> Self {
        const SPARE: usize = 128;
        let highest = scale.numbers.last().map_or(0, |number| *number as usize);
        let wholes = if scale.is_ordered { SPARE } else { highest.min(SPARE) + 2 } as u16;
        let scalars = [false, true]
            .map(ValueRef::Flag)
            .into_iter()
            .chain((0..wholes).map(|whole| ValueRef::Number(whole.into())));
        let code =
            |value| fact.accept(value).and_then(ValueRef::number).map_or(MISFIT, |number| scale.of_number(number));
        let run = scale.texts.first().zip(scale.texts.last()).map_or(0..0, |(first, last)| *first..last + 1);
        let of_name = |id: u32| fact.accept(ValueRef::Text(&names[id as usize])).map_or(MISFIT, |_| scale.of_text(id));
        let of_names = run.clone().take(4 * scale.texts.len() + SPARE).map(of_name);
        Self { codes: scalars.map(code).chain(of_names).collect(), scalars: FLAGS + wholes, first_name: run.start }
    }

    #[inline(always)]
    fn at(&self, place: usize) -> Option<ClassCode> {
        self.codes.get(place).copied().filter(|code| *code != MISFIT)
    }

    #[inline(always)]
    pub fn of_scalar(&self, Scalar(place): Scalar) -> Option<ClassCode> {
        if place < self.scalars { self.at(place.into()) } else { None }
    }

    #[inline(always)]
    pub fn of_name(&self, id: u32) -> Option<ClassCode> {
        self.at((id.checked_sub(self.first_name)? as usize).saturating_add(self.scalars.into()))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.codes)
    }
}
