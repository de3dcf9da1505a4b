//! How a call ends, and the guard that keeps a panic on this side.

use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::pointers::Lent;

/// How a call ended. A later version may add more kinds of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum QuipStatus {
    /// It worked.
    QuipOk = 0,
    /// An argument is NULL, or is a value of no known kind.
    QuipBadArgument = 1,
    /// Text is not UTF-8.
    QuipBadText = 2,
    /// The rules did not load.
    QuipBadRules = 3,
    /// The engine refused, as it does a value of the wrong type or a damaged save.
    QuipRefused = 4,
    /// A fault in the engine itself. A world that this happens to can only be freed.
    QuipPanicked = 5,
}

pub(crate) struct Failure(pub(crate) QuipStatus, pub(crate) String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl From<quipwright::Error> for Failure {
    fn from(error: quipwright::Error) -> Self {
        Self(QuipStatus::QuipRefused, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<Lent> = RefCell::default();
}

/// Every call does its work in here.
#[inline(always)]
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> QuipStatus {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => QuipStatus::QuipOk,
        Ok(Err(failure)) => keep(failure),
        Err(panic) => {
            let cause = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
            keep(Failure(QuipStatus::QuipPanicked, format!("Quipwright has a bug: {}", cause.unwrap_or("it panicked"))))
        }
    }
}

#[cold]
fn keep(Failure(status, message): Failure) -> QuipStatus {
    // This fails only while the thread is ending.
    _ = LAST_ERROR.try_with(|last| last.borrow_mut().set(&message));
    status
}

/// The message of this thread's latest error, or "" if it has had none. It lasts until the next.
#[unsafe(no_mangle)]
pub extern "C" fn quip_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0". It lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn quip_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
