//! Collections whose memory is used again, so that a warm frame allocates nothing.
//!
//! Each thread keeps the emptied ones of each type. They hold no values while they are kept, so this reaches no result.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{BinaryHeap, HashMap};
use std::hash::BuildHasherDefault;
use std::ops::{Deref, DerefMut};

use crate::facts::OwnHash;
use crate::limits;

/// What a [`PooledVec`] can hold.
pub trait Poolable: Send + 'static {}

impl<T: Send + 'static> Poolable for T {}

/// A collection that keeps its memory when it is emptied.
pub trait Reusable: Any + Send {
    /// Empties it, and returns how many items it has room for, and their size.
    fn empty(&mut self) -> (usize, usize);
}

macro_rules! reusable {
    ($(<$($parameter:ident),+> $collection:ty, of $item:ty;)+) => {$(
        impl<$($parameter: Poolable),+> Reusable for $collection {
            #[inline]
            fn empty(&mut self) -> (usize, usize) {
                self.clear();
                (self.capacity(), size_of::<$item>())
            }
        }
    )+};
}

reusable! {
    <T> Vec<T>, of T;
    <T> BinaryHeap<T>, of T;
    <T> hashbrown::HashTable<T>, of T;
    <K, V, S> hashbrown::HashMap<K, V, S>, of (K, V);
}

/// The emptied collections of one type, each with its size in bytes.
#[derive(Default)]
struct Pool {
    /// Those at position `n` have room for at least `1 << n` items, and for less than twice that.
    by_size: Vec<Vec<(Box<dyn Reusable>, usize)>>,
    /// A bit for each position that has any.
    sizes: usize,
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

/// The smallest of at least this size, or with none, the largest.
fn take_of_size<T: Reusable + Default>(size: Option<u32>) -> Box<T> {
    let kept = with_pool(TypeId::of::<T>(), |pool| {
        let size = match size {
            // While the pool is small, a much larger one is left for a list that needs it.
            Some(least) if pool.bytes < limits::POOLED_BYTES / 16 => {
                least + (pool.sizes >> least & 0b111).trailing_zeros()
            }
            Some(least) => least + (pool.sizes >> least).trailing_zeros(),
            None => pool.sizes.checked_ilog2()?,
        };
        let of_size = pool.by_size.get_mut(size as usize)?;
        let (collection, bytes) = of_size.pop()?;
        pool.sizes &= !(usize::from(of_size.is_empty()) << size);
        pool.bytes -= bytes;
        (collection as Box<dyn Any>).downcast().ok()
    });
    kept.unwrap_or_default()
}

fn take<T: Reusable + Default>() -> Box<T> {
    take_of_size(None)
}

fn give_back(mut collection: Box<dyn Reusable>) {
    let (of, (room, item_bytes)) = ((&*collection as &dyn Any).type_id(), collection.empty());
    let (size, bytes) = (room.max(1).ilog2() as usize, size_of_val(&*collection) + room * item_bytes);
    with_pool(of, |pool| {
        if pool.bytes + bytes <= limits::POOLED_BYTES {
            pool.by_size.resize_with(pool.by_size.len().max(size + 1), Vec::new);
            pool.by_size[size].push((collection, bytes));
            pool.sizes |= 1 << size;
            pool.bytes += bytes;
        }
        Some(())
    });
}

/// A collection that comes from the pool, and goes back to it when it is dropped. It takes its memory at once,
/// and so reads faster than a [`PooledVec`], which suits lists that are often empty.
pub struct Pooled<T: Reusable>(Option<Box<T>>);

impl<T: Reusable + Default> Default for Pooled<T> {
    fn default() -> Self {
        Self(Some(take()))
    }
}

impl<T: Reusable> Drop for Pooled<T> {
    fn drop(&mut self) {
        if let Some(collection) = self.0.take() {
            give_back(collection);
        }
    }
}

impl<T: Reusable> Deref for Pooled<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or_else(|| unreachable!("it is only taken when this is dropped"))
    }
}

impl<T: Reusable + Default> DerefMut for Pooled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_with(take)
    }
}

impl<T: Reusable + Default + Clone> Clone for Pooled<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        T::clone_from(&mut copy, self);
        copy
    }
}

impl<T: Reusable + PartialEq> PartialEq for Pooled<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<I, T: Reusable + Default + Extend<I>> FromIterator<I> for Pooled<T> {
    fn from_iter<A: IntoIterator<Item = I>>(items: A) -> Self {
        let mut collection = Self::default();
        collection.extend(items);
        collection
    }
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
        self.0.get_or_insert_with(take)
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

    /// Moves the items into memory of about their size. Call it on a list that is kept for long, since any other may have
    /// been given a large one's.
    pub fn shrink(&mut self) {
        let (mut items, room) = (self.take(), |count: usize| count.next_power_of_two());
        if let Some(items) = items.0.as_mut().filter(|items| !items.is_empty()) {
            let list: &mut Vec<T> = self.0.insert(take_of_size(Some(room(items.len()).ilog2())));
            list.reserve_exact(room(items.len()));
            // A larger one is cut down and not left in the pool, where those that had grown would pile up.
            list.shrink_to(4 * room(items.len()));
            list.append(items);
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.as_mut()?.pop()
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&T) -> bool) {
        if let Some(list) = &mut self.0 {
            list.retain(is_kept);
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

impl<T: Poolable + PartialEq> PartialEq for PooledVec<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Poolable + Clone> From<&[T]> for PooledVec<T> {
    fn from(items: &[T]) -> Self {
        items.iter().cloned().collect()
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
        self.0.pop()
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
pub struct AnyPooledVec(Option<Box<dyn Reusable>>);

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
                let mut list = take::<Vec<T>>();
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
