//! An `Arc` that can be told to stop counting.
//!
//! Minds copy a rulebook's names hundreds of times for each event. With a plain `Arc`, worlds on different threads
//! write to the same counts, and slow each other down.
#![expect(unsafe_code, reason = "an enum of `Arc` and `&'static` would double the size of every name")]

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

/// An `Arc` whose counting can be switched off. Its weak count, which nothing else uses, is the flag for that.
pub(super) struct Shared<T>(ManuallyDrop<Arc<T>>);

impl<T> Shared<T> {
    pub(super) fn new(value: T) -> Self {
        Self(ManuallyDrop::new(Arc::new(value)))
    }

    /// It is never freed after this.
    pub(super) fn make_lasting(&self) {
        std::mem::forget((Arc::clone(&self.0), Arc::downgrade(&self.0)));
    }

    #[inline]
    pub(super) fn is_lasting(&self) -> bool {
        Arc::weak_count(&self.0) > 0
    }
}

impl<T> Clone for Shared<T> {
    #[inline]
    fn clone(&self) -> Self {
        if self.is_lasting() {
            // SAFETY: the copy has no count of its own, and will give none back: the flag is never cleared, and whoever
            // drops the copy comes after this read of it. The forgotten count keeps the value alive.
            Self(unsafe { std::ptr::read(&self.0) })
        } else {
            Self(self.0.clone())
        }
    }
}

impl<T> Drop for Shared<T> {
    #[inline]
    fn drop(&mut self) {
        if !self.is_lasting() {
            // SAFETY: with the flag clear, this one was counted. It is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_freed_with_its_last_copy_unless_it_was_made_lasting() {
        for is_lasting in [false, true] {
            let value = Arc::new(());
            let first = Shared::new(value.clone());
            let earlier = first.clone();
            if is_lasting {
                first.make_lasting();
            }
            std::thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(|| drop(vec![first.clone(); 100]))));
            drop(first);
            assert_eq!(Arc::strong_count(&earlier), 2);
            drop(earlier);
            assert_eq!(Arc::strong_count(&value), 1 + usize::from(is_lasting));
        }
    }
}
