//! Names and facts that are looked up once.

use std::ffi::c_char;

use quipwright::{Fact, Name, NameArg};

use crate::loader::QuipRulebook;
use crate::pointers::{free, give, shared, utf8};
use crate::status::QuipStatus;

/// A handle for an event, a character or a text value. After a reload it still works, but more slowly.
pub struct QuipName(pub(crate) Name);

/// A handle for a fact. After a reload it still works, but more slowly.
pub struct QuipFact(pub(crate) Fact);

/// Null is nobody.
#[inline(always)]
pub(crate) unsafe fn optional<'a>(name: *const QuipName) -> NameArg<'a> {
    unsafe { name.as_ref() }.map_or_else(NameArg::default, |name| (&name.0).into())
}

/// Makes a handle for an event, a character or a text value. The rules need not know it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_name_new(
    rulebook: *const QuipRulebook,
    text: *const c_char,
    name: *mut *mut QuipName,
) -> QuipStatus {
    unsafe { give(name, "name", || Ok(QuipName(shared(rulebook, "rulebook")?.0.name(utf8(text, "text")?)))) }
}

/// Frees a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_name_free(name: *mut QuipName) {
    unsafe { free(name) }
}

/// Makes a handle for a fact, such as `health`, `world.alarm`, `from->weapon` or `anger(otis)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_fact_new(
    rulebook: *const QuipRulebook,
    key: *const c_char,
    fact: *mut *mut QuipFact,
) -> QuipStatus {
    unsafe { give(fact, "fact", || Ok(QuipFact(shared(rulebook, "rulebook")?.0.fact(utf8(key, "key")?)?))) }
}

/// Frees a fact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_fact_free(fact: *mut QuipFact) {
    unsafe { free(fact) }
}
