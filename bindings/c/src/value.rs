//! A fact's value, as C holds it.

use std::ffi::c_char;

use quipwright::{Value, ValueArg};

use crate::handles::QuipName;
use crate::pointers::{shared, utf8};
use crate::status::{Failure, Outcome, QuipStatus};

/// No value. Setting a fact to this unsets it.
pub const QUIP_UNSET: u32 = 0;
/// `number` is 0 for false, and 1 for true.
pub const QUIP_FLAG: u32 = 1;
/// `number` has it.
pub const QUIP_NUMBER: u32 = 2;
/// `number` came from a `float`, and counts as the short decimal that it stands for, so that 0.3f passes `x <= 0.3`.
pub const QUIP_FLOAT: u32 = 3;
/// `name` has it. This is text, with nothing to look up.
pub const QUIP_NAME: u32 = 4;
/// `text` has it.
pub const QUIP_TEXT: u32 = 5;

/// Make one with `quip_flag`, `quip_number`, `quip_float`, `quip_name`, `quip_text` or `quip_unset`.
/// One that you are given is never a QUIP_FLOAT or a QUIP_NAME.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct QuipValue {
    /// Which of the fields counts.
    pub kind: u32,
    /// For a flag or a number.
    pub number: f64,
    /// For QUIP_NAME.
    pub name: *const QuipName,
    /// For QUIP_TEXT.
    pub text: *const c_char,
}

impl QuipValue {
    pub(crate) const UNSET: Self =
        Self { kind: QUIP_UNSET, number: 0.0, name: std::ptr::null(), text: std::ptr::null() };

    pub(crate) fn of(value: Option<&Value>, lend: impl FnOnce(&str) -> *const c_char) -> Self {
        match value {
            Some(Value::Flag(flag)) => Self { kind: QUIP_FLAG, number: (*flag).into(), ..Self::UNSET },
            Some(Value::Number(number)) => Self { kind: QUIP_NUMBER, number: *number, ..Self::UNSET },
            Some(Value::Text(text)) => Self { kind: QUIP_TEXT, text: lend(text.as_str()), ..Self::UNSET },
            _ => Self::UNSET,
        }
    }

    #[inline(always)]
    pub(crate) unsafe fn to_arg<'a>(self) -> Outcome<ValueArg<'a>> {
        Ok(match self.kind {
            QUIP_UNSET => None::<&Value>.into(),
            QUIP_FLAG => (self.number != 0.0).into(),
            QUIP_NUMBER => self.number.into(),
            QUIP_FLOAT => (self.number as f32).into(),
            QUIP_NAME => (&unsafe { shared(self.name, "value.name") }?.0).into(),
            QUIP_TEXT => unsafe { utf8(self.text, "value.text") }?.into(),
            kind => return Err(unknown(kind)),
        })
    }
}

#[cold]
fn unknown(kind: u32) -> Failure {
    Failure(QuipStatus::QuipBadArgument, format!("no value is of the kind {kind}"))
}
