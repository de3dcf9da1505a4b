//! The functions by which a game works out facts on demand.

use std::ffi::{CStr, c_char, c_void};

use quipwright::Value;

use crate::pointers::{Lent, null, utf8};
use crate::status::{QuipStatus, guard};
use crate::value::QuipValue;
use crate::world::{QuipWorld, enter};

/// Works out a fact from its `count` arguments, which last until it returns. It puts the value in `result`, and returns
/// NULL; or else it returns a message, which becomes a fault. Text that it gives is copied as soon as it has returned.
/// It has to return in the ordinary way, with no exception or `longjmp`.
pub type QuipFunction = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        args: *const QuipValue,
        count: usize,
        result: *mut QuipValue,
    ) -> *const c_char,
>;

/// A pointer that is only ever handed back.
struct UserData(*mut c_void);

// SAFETY: a function is called only on the thread that is using its world, and what the pointer allows there is the game's affair.
unsafe impl Send for UserData {}
unsafe impl Sync for UserData {}

/// Gives the function for a fact that the rules declare with `set_by: function`. `name` has no `world.` in front. For a
/// character's fact, the first argument is that character. `user_data` is passed to it, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_set_function(
    world: *mut QuipWorld,
    name: *const c_char,
    function: QuipFunction,
    user_data: *mut c_void,
) -> QuipStatus {
    guard(|| {
        let (name, function) = (unsafe { utf8(name, "name") }?, function.ok_or_else(|| null("function"))?);
        let user_data = UserData(user_data);
        let call = move |args: &[Value]| {
            // The whole of it is captured, since the pointer alone is not `Send`.
            let UserData(user_data) = &user_data;
            let mut texts: Vec<_> = args.iter().map(|_| Lent::default()).collect();
            let lend = |(arg, room): (&Value, &mut Lent)| QuipValue::of(Some(arg), |text| room.set(text));
            let args: Vec<_> = args.iter().zip(&mut texts).map(lend).collect();
            let mut result = QuipValue::UNSET;
            let error = unsafe { function(*user_data, args.as_ptr(), args.len(), &raw mut result) };
            if !error.is_null() {
                return Err(unsafe { CStr::from_ptr(error) }.to_string_lossy().into_owned());
            }
            Ok(unsafe { result.to_arg() }.map_err(|failure| failure.1)?.to_value_with(|text| text.into()))
        };
        unsafe { enter(world, |world, _| Ok(world.set_function(name, call)?)) }
    })
}
