//! C's pointers as Rust's references, and back. Each `unsafe` function here takes the crate's contract.

use std::ffi::{CStr, c_char};

use crate::status::{Failure, Outcome, QuipStatus, guard};

#[cold]
pub(crate) fn null(argument: &str) -> Failure {
    Failure(QuipStatus::QuipBadArgument, format!("`{argument}` is null"))
}

#[inline(always)]
pub(crate) unsafe fn shared<'a, T>(pointer: *const T, argument: &str) -> Outcome<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(argument))
}

#[inline(always)]
pub(crate) unsafe fn exclusive<'a, T>(pointer: *mut T, argument: &str) -> Outcome<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(|| null(argument))
}

/// Room for a result, which holds `blank` if the call goes on to fail.
#[inline(always)]
pub(crate) unsafe fn room<'a, T>(pointer: *mut T, blank: T, argument: &str) -> Outcome<&'a mut T> {
    if pointer.is_null() {
        return Err(null(argument));
    }
    // The caller's variable may have no value yet, so it is written before it is borrowed.
    unsafe {
        pointer.write(blank);
        Ok(&mut *pointer)
    }
}

/// With no items, the pointer may be null.
#[inline(always)]
pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize, argument: &str) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(argument)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Failure(QuipStatus::QuipBadArgument, format!("the length of `{argument}` is negative or too large")))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

pub(crate) unsafe fn utf8<'a>(text: *const c_char, argument: &str) -> Outcome<&'a str> {
    if text.is_null() {
        return Err(null(argument));
    }
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|error| {
        Failure(QuipStatus::QuipBadText, format!("`{argument}` is not UTF-8, from byte {}", error.valid_up_to()))
    })
}

pub(crate) unsafe fn optional_utf8<'a>(text: *const c_char, argument: &str) -> Outcome<Option<&'a str>> {
    (!text.is_null()).then(|| unsafe { utf8(text, argument) }).transpose()
}

/// Makes an object for the caller to own.
pub(crate) unsafe fn give<T>(out: *mut *mut T, argument: &str, make: impl FnOnce() -> Outcome<T>) -> QuipStatus {
    guard(|| {
        let out = unsafe { room(out, std::ptr::null_mut(), argument) }?;
        *out = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

pub(crate) unsafe fn free<T>(object: *mut T) {
    guard(|| {
        drop((!object.is_null()).then(|| unsafe { Box::from_raw(object) }));
        Ok(())
    });
}

/// Text that C can read until it is set again. Moving this does not move the text.
#[derive(Default)]
pub(crate) struct Lent(String);

impl Lent {
    /// A NUL would cut the text short, so it becomes U+FFFD.
    pub(crate) fn set(&mut self, text: &str) -> *const c_char {
        self.0.clear();
        if text.contains('\0') {
            self.0.push_str(&text.replace('\0', "\u{fffd}"))
        } else {
            self.0.push_str(text)
        }
        self.0.push('\0');
        self.as_ptr()
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.0
            .strip_suffix('\0')
            .is_some_and(|own| own == text || (text.contains('\0') && own == text.replace('\0', "\u{fffd}")))
    }

    pub(crate) fn as_ptr(&self) -> *const c_char {
        if self.0.is_empty() { c"".as_ptr() } else { self.0.as_ptr().cast() }
    }
}

/// Several texts, which C can read until they are cleared.
#[derive(Default)]
pub(crate) struct Texts {
    all: Vec<Lent>,
    in_use: usize,
}

impl Texts {
    pub(crate) fn clear(&mut self) {
        self.in_use = 0;
    }

    /// Asking again takes no more room.
    pub(crate) fn lend(&mut self, text: &str) -> *const c_char {
        if let Some(known) = self.all[..self.in_use].iter().find(|lent| lent.is(text)) {
            return known.as_ptr();
        }
        self.in_use += 1;
        self.all.resize_with(self.all.len().max(self.in_use), Lent::default);
        self.all[self.in_use - 1].set(text)
    }
}
