//! What JavaScript needs and C does not. It has no memory of its own that a module can read, so it borrows some, and it
//! has no pointers to functions. These are not in the header.

use std::alloc::{Layout, alloc, dealloc};
use std::ffi::{c_char, c_void};

use crate::{QuipStatus, QuipValue, QuipWorld, quip_world_set_function};

#[expect(improper_ctypes, reason = "a value's pointer to a name is never followed there")]
#[link(wasm_import_module = "game")]
unsafe extern "C" {
    fn call_function(
        position: *mut c_void,
        args: *const QuipValue,
        count: usize,
        result: *mut QuipValue,
    ) -> *const c_char;
}

/// Has the import `call_function` work out a fact. It is given `position` back.
#[unsafe(no_mangle)]
unsafe extern "C" fn quip_world_set_imported_function(
    world: *mut QuipWorld,
    name: *const c_char,
    position: *mut c_void,
) -> QuipStatus {
    unsafe { quip_world_set_function(world, name, Some(call_function), position) }
}

fn layout(length: usize) -> Option<Layout> {
    Layout::from_size_align(length.max(1), align_of::<usize>()).ok()
}

/// Null if there is no room.
#[unsafe(no_mangle)]
extern "C" fn quip_allocate(length: usize) -> *mut u8 {
    // SAFETY: no layout has a size of 0.
    layout(length).map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn quip_deallocate(bytes: *mut u8, length: usize) {
    if let Some(layout) = layout(length) {
        unsafe { dealloc(bytes, layout) }
    }
}
