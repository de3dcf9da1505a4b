//! Codes that are worked out beforehand, for the values that games mostly give.

use std::ops::Range;

use quipwright_lang::facts::{Declaration, FactType, Name, NameId, ValueRef};

use super::{ClassCode, Scale};

/// In place of the code for a value that the fact may be unable to hold, or that has to be looked up on its scale.
const MISFIT: ClassCode = ClassCode::MAX;
const FLAGS: u16 = 2;

/// A flag or a small whole number, as its place among any lane's ready codes.
#[derive(Clone, Copy, Debug)]
struct Scalar(u16);

impl Scalar {
    const NONE: Self = Self(u16::MAX);

    #[inline]
    fn of_flag(flag: bool) -> Self {
        Self(flag.into())
    }

    #[inline]
    fn of_number(number: f64) -> Self {
        let whole = number as u16;
        if f64::from(whole) == number { Self(whole.saturating_add(FLAGS)) } else { Self::NONE }
    }
}

#[inline(always)]
fn fitting(code: ClassCode) -> Option<ClassCode> {
    (code != MISFIT).then_some(code)
}

/// One lane's. A value that has a code here also fits the fact's type and range.
#[derive(Clone)]
pub struct Ready {
    /// For the scalars, and then for a run of names.
    codes: Box<[ClassCode]>,
    scalars: u16,
    /// The ids from the first name that is tested to the last.
    tested_names: Range<u32>,
    /// For a name outside those, and for a number that is not among the scalars.
    other_name: ClassCode,
    other_number: ClassCode,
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
        let run = scale
            .texts
            .first()
            .zip(scale.texts.last())
            .map_or(0..0, |(first, last)| first.index() as u32..last.index() as u32 + 1);
        let of_name =
            |id: NameId| fact.accept(ValueRef::Text(&names[id.index()])).map_or(MISFIT, |_| scale.of_text(id));
        let of_names = run.clone().take(4 * scale.texts.len() + SPARE).map(|id| of_name(NameId::new(id as usize)));
        let takes_any_number = matches!(fact.holds, FactType::Any | FactType::Number) && fact.range.is_none();
        let are_other_numbers_alike =
            !scale.is_ordered && scale.numbers.iter().all(|cut| Scalar::of_number(*cut).0 < FLAGS + wholes);
        Self {
            codes: scalars.map(code).chain(of_names).collect(),
            scalars: FLAGS + wholes,
            tested_names: run,
            other_name: if fact.holds.takes_any_text() { scale.of_text(NameId::UNKNOWN) } else { MISFIT },
            other_number: if takes_any_number && are_other_numbers_alike { scale.code(scale.other()) } else { MISFIT },
        }
    }

    /// For a fact that no index tests. Its codes only say that a value fits.
    pub fn untested(fact: &Declaration) -> Self {
        Self::new(&Scale::default(), fact, &[])
    }

    #[inline(always)]
    pub fn of_flag(&self, flag: bool) -> Option<ClassCode> {
        fitting(self.codes[usize::from(Scalar::of_flag(flag).0)])
    }

    #[inline(always)]
    pub fn of_number(&self, number: f64) -> Option<ClassCode> {
        match Scalar::of_number(number) {
            Scalar(place) if place < self.scalars => fitting(self.codes[usize::from(place)]),
            _ => fitting(self.other_number).filter(|_| number.is_finite()),
        }
    }

    #[inline(always)]
    pub fn of_name(&self, name: NameId) -> Option<ClassCode> {
        let id = name.index() as u32;
        if !self.tested_names.contains(&id) {
            return fitting(self.other_name);
        }
        fitting(*self.codes.get((id - self.tested_names.start) as usize + usize::from(self.scalars))?)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.codes)
    }
}
