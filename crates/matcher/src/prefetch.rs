//! Asks for memory before it is needed.

#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "a query spends most of its time waiting for memory, and this overlaps the waits")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address. Every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(item.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    _ = item;
}

/// Starts each cache line of this much memory on its way.
#[inline(always)]
pub fn prefetch_bytes(start: *const u8, length: usize) {
    for offset in (0..length).step_by(64) {
        prefetch(start.wrapping_add(offset));
    }
}
