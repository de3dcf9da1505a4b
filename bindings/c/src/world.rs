//! A running world, and the calls that take or give JSON.

use std::cell::Cell;
use std::ffi::c_char;

use quipwright::World;
use serde_json::json;

use crate::loader::QuipRulebook;
use crate::pointers::{Lent, free, give, null, room, shared, utf8};
use crate::status::{Failure, Outcome, QuipStatus, guard};

/// One running game. Text that it gives you lasts until it next gives you any, or is freed.
pub struct QuipWorld {
    world: World,
    lent: Lent,
    usage: Cell<Usage>,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Idle,
    InCall,
    /// A call has panicked, and may have left it half written.
    Broken,
}

/// Marks a world as broken if it is dropped before the call has ended.
struct Call<'a>(&'a Cell<Usage>);

impl Drop for Call<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.get() == Usage::InCall {
            self.0.set(Usage::Broken);
        }
    }
}

#[inline(always)]
pub(crate) unsafe fn enter<T>(
    world: *mut QuipWorld,
    work: impl FnOnce(&mut World, &mut Lent) -> Outcome<T>,
) -> Outcome<T> {
    if world.is_null() {
        return Err(null("world"));
    }
    // One of the game's functions may be calling back, so the rest is not borrowed until it is known to be free.
    let usage = unsafe { &(*world).usage };
    if usage.get() != Usage::Idle {
        return Err(refusal_for(usage.get()));
    }
    usage.set(Usage::InCall);
    let _call = Call(usage);
    let outcome = unsafe { work(&mut (*world).world, &mut (*world).lent) };
    usage.set(Usage::Idle);
    outcome
}

#[cold]
fn refusal_for(usage: Usage) -> Failure {
    if usage == Usage::Broken {
        Failure(QuipStatus::QuipPanicked, "this world met a bug earlier, and can only be freed".to_owned())
    } else {
        Failure(QuipStatus::QuipRefused, "a function cannot call the world that is asking it".to_owned())
    }
}

/// The text is lent after the work, since the input may be what was lent before.
unsafe fn reply_with(
    world: *mut QuipWorld,
    out: *mut *const c_char,
    argument: &str,
    work: impl FnOnce(&mut World) -> Outcome<String>,
) -> QuipStatus {
    guard(|| unsafe {
        let out = room(out, std::ptr::null(), argument)?;
        *out = enter(world, |world, lent| Ok(lent.set(&work(world)?)))?;
        Ok(())
    })
}

/// Makes a world with the declared characters. The same calls with the same seed give the same results everywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_new(
    rulebook: *const QuipRulebook,
    seed: u64,
    world: *mut *mut QuipWorld,
) -> QuipStatus {
    unsafe {
        give(world, "world", || {
            let world = World::new(&shared(rulebook, "rulebook")?.0, seed);
            Ok(QuipWorld { world, lent: Lent::default(), usage: Cell::new(Usage::Idle) })
        })
    }
}

/// Frees a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_free(world: *mut QuipWorld) {
    unsafe { free(world) }
}

/// Answers one request of the JSON protocol, which reaches all of the engine. For a bad request this returns
/// QUIP_REFUSED, and `reply` is the protocol's error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_dispatch(
    world: *mut QuipWorld,
    request: *const c_char,
    reply: *mut *const c_char,
) -> QuipStatus {
    guard(|| unsafe {
        let reply = room(reply, std::ptr::null(), "reply")?;
        enter(world, |world, lent| {
            let answered = world.dispatch(utf8(request, "request")?);
            *reply = lent.set(&answered);
            refusal_in(&answered).map_or(Ok(()), |message| Err(Failure(QuipStatus::QuipRefused, message)))
        })
    })
}

fn refusal_in(reply: &str) -> Option<String> {
    let reply: serde_json::Value = reply.starts_with("{\"error\"").then(|| serde_json::from_str(reply))?.ok()?;
    reply["error"]["message"].as_str().map(str::to_owned)
}

/// Gives the `faults` and the `notes` that no call has given yet, as an object of two JSON arrays. With none, `json` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_take_notes(world: *mut QuipWorld, json: *mut *const c_char) -> QuipStatus {
    guard(|| unsafe {
        let json = room(json, std::ptr::null(), "json")?;
        enter(world, |world, lent| {
            let all = world.take_notes();
            let messages = |are_faults| -> Vec<_> {
                all.iter().filter(|note| note.is_fault() == are_faults).map(ToString::to_string).collect()
            };
            if !all.is_empty() {
                *json = lent.set(&json!({ "faults": messages(true), "notes": messages(false) }).to_string());
            }
            Ok(())
        })
    })
}

/// Gives all that has changed since the world began, as text for `quip_world_load` in any language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_save(world: *mut QuipWorld, save: *mut *const c_char) -> QuipStatus {
    unsafe { reply_with(world, save, "save", |world| Ok(world.save())) }
}

/// Gives the `lines`, `offers` and `steps` that are in progress, as the protocol's `under_way` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_under_way(world: *mut QuipWorld, json: *mut *const c_char) -> QuipStatus {
    unsafe { reply_with(world, json, "json", |world| Ok(json!(world.under_way()).to_string())) }
}

/// Replaces the world's state with a save. `dropped` is a JSON array of what no longer fits the rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_load(
    world: *mut QuipWorld,
    save: *const c_char,
    dropped: *mut *const c_char,
) -> QuipStatus {
    unsafe { reply_with(world, dropped, "dropped", |world| Ok(json!(world.load(utf8(save, "save")?)?).to_string())) }
}

/// Goes on with other rules, as if saved and loaded. `dropped` is as for `quip_world_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_reload(
    world: *mut QuipWorld,
    rulebook: *const QuipRulebook,
    dropped: *mut *const c_char,
) -> QuipStatus {
    unsafe {
        reply_with(world, dropped, "dropped", |world| {
            Ok(json!(world.reload(&shared(rulebook, "rulebook")?.0)).to_string())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::ptr::{null, null_mut};

    use super::*;
    use crate::status::quip_last_error;

    /// No input is known to cause a panic, so this raises one where the engine's would start.
    #[test]
    fn a_panic_is_an_error_and_its_world_refuses_all_else() {
        let rulebook = QuipRulebook(quipwright::Rulebook::from_yaml("rules: []").unwrap());
        let (mut world, mut text) = (null_mut(), null());
        let last_error = || unsafe { CStr::from_ptr(quip_last_error()) }.to_str().unwrap();
        unsafe {
            assert_eq!(quip_world_new(&rulebook, 1, &mut world), QuipStatus::QuipOk);
            assert_eq!(reply_with(world, &mut text, "text", |_| panic!("at {}", line!())), QuipStatus::QuipPanicked);
            assert!(last_error().starts_with("Quipwright has a bug: at "));
            assert_eq!((quip_world_save(world, &mut text), text), (QuipStatus::QuipPanicked, null()));
            quip_world_free(world);
        }
    }
}
