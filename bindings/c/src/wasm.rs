//! JavaScript has no memory of its own that a module can read, so it borrows some. These are not in the header.

use std::alloc::{Layout, alloc, dealloc};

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
