//! Lists whose memory is used again, so that a warm frame allocates nothing.
//!
//! Each thread keeps the emptied lists of each type. A list holds no values while it is kept, so this reaches no result.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::ops::{Deref, DerefMut};

use quipwright_lang::facts::OwnHash;
use quipwright_lang::limits;

/// What a [`PooledVec`] can hold.
pub trait Poolable: Send + 'static {}

impl<T: Send + 'static> Poolable for T {}

/// A `Vec` of any type.
trait List: Any + Send {
    /// Empties it, and returns its type and the memory that it has.
    fn empty(&mut self) -> (TypeId, usize);
}

impl<T: Poolable> List for Vec<T> {
    #[inline]
    fn empty(&mut self) -> (TypeId, usize) {
        self.clear();
        (TypeId::of::<T>(), size_of::<Self>() + self.capacity() * size_of::<T>())
    }
}

/// The emptied lists of one type, each with its size in bytes, and the sum of those.
#[derive(Default)]
struct Pool {
    lists: Vec<(Box<dyn List>, usize)>,
    bytes: usize,
}

thread_local! {
    static POOLS: RefCell<HashMap<TypeId, Pool, BuildHasherDefault<OwnHash>>> =
        const { RefCell::new(HashMap::with_hasher(BuildHasherDefault::new())) };
}

/// While a thread is ending it has no pools, and this does nothing.
#[inline]
fn with_pool<R>(of: TypeId, act: impl FnOnce(&mut Pool) -> Option<R>) -> Option<R> {
    POOLS.try_with(|pools| act(pools.borrow_mut().entry(of).or_default())).ok()?
}

#[expect(clippy::box_collection, reason = "the box is reused too")]
fn take_list<T: Poolable>() -> Box<Vec<T>> {
    let kept = with_pool(TypeId::of::<T>(), |pool| {
        let (list, bytes) = pool.lists.pop()?;
        pool.bytes -= bytes;
        (list as Box<dyn Any>).downcast().ok()
    });
    kept.unwrap_or_default()
}

fn give_back(mut list: Box<dyn List>) {
    let (of, bytes) = list.empty();
    with_pool(of, |pool| {
        if pool.bytes + bytes <= limits::POOLED_BYTES {
            pool.bytes += bytes;
            pool.lists.push((list, bytes));
        }
        Some(())
    });
}

/// A list that takes memory from the pool when it first needs some, and gives that back when it is dropped.
#[expect(clippy::box_collection, reason = "most are empty, and one word is quick to move")]
pub struct PooledVec<T: Poolable>(Option<Box<Vec<T>>>);

impl<T: Poolable> PooledVec<T> {
    #[inline]
    pub const fn new() -> Self {
        Self(None)
    }

    /// The list itself, for changes that have no method here.
    #[inline]
    pub fn edit(&mut self) -> &mut Vec<T> {
        self.0.get_or_insert_with(take_list)
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        let list = self.edit();
        // Some are kept for long, with one item, so they do not start with room for four.
        if list.capacity() == 0 {
            list.reserve_exact(1);
        }
        list.push(item);
    }

    /// Moves all of `other`'s items to the end.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        if self.is_empty() {
            std::mem::swap(self, other);
        } else if let Some(items) = &mut other.0 {
            self.edit().append(items);
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    #[inline]
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }
}

impl<T: Poolable> Drop for PooledVec<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(list) = self.0.take() {
            give_back(list);
        }
    }
}

impl<T: Poolable> Default for PooledVec<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Poolable + Clone> Clone for PooledVec<T> {
    #[inline]
    fn clone(&self) -> Self {
        self.iter().cloned().collect()
    }
}

impl<T: Poolable + std::fmt::Debug> std::fmt::Debug for PooledVec<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Poolable> Deref for PooledVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl<T: Poolable> DerefMut for PooledVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_deref_mut().map_or(&mut [], Vec::as_mut_slice)
    }
}

impl<T: Poolable> Extend<T> for PooledVec<T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T: Poolable> FromIterator<T> for PooledVec<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::new();
        list.extend(items);
        list
    }
}

impl<T: Poolable, const N: usize> From<[T; N]> for PooledVec<T> {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

/// The items that are left of a [`PooledVec`], the last first.
pub struct IntoIter<T: Poolable>(PooledVec<T>);

impl<T: Poolable> Iterator for IntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0.0.as_mut()?.pop()
    }
}

impl<T: Poolable> IntoIterator for PooledVec<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    #[inline]
    fn into_iter(mut self) -> IntoIter<T> {
        self.reverse();
        IntoIter(self)
    }
}

impl<'a, T: Poolable> IntoIterator for &'a PooledVec<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// A pooled list of an extension's own type, which the core does not know.
#[derive(Default)]
pub struct AnyPooledVec(Option<Box<dyn List>>);

impl AnyPooledVec {
    #[inline]
    pub fn get<T: Poolable>(&self) -> &[T] {
        let list = self.0.as_deref().and_then(|list| (list as &dyn Any).downcast_ref::<Vec<T>>());
        list.map_or(&[], Vec::as_slice)
    }

    /// Items of another type are dropped.
    pub fn push<T: Poolable>(&mut self, item: T) {
        match self.0.as_deref_mut().and_then(|list| (list as &mut dyn Any).downcast_mut::<Vec<T>>()) {
            Some(list) => list.push(item),
            None => {
                let mut list = take_list();
                list.push(item);
                *self = Self(Some(list));
            }
        }
    }
}

impl Drop for AnyPooledVec {
    #[inline]
    fn drop(&mut self) {
        if let Some(list) = self.0.take() {
            give_back(list);
        }
    }
}
