//! Finds what mentions a name, without going through everything.

use std::cell::RefCell;

use quipwright_lang::facts::{Name, NameMap};
use smallvec::SmallVec;

use quipwright_lang::pool::{Poolable, PooledVec};

/// For each name, every holder that mentions it, and perhaps some that no longer do.
///
/// It is built at the first question, so a game that never asks pays nothing. Nothing tells it when a mention ends, so
/// it lapses once it has had as many additions as building it took steps, and the next question builds it anew.
#[derive(Clone)]
pub struct Mentions<T>(RefCell<Option<Table<T>>>);

/// The mentions that have been listed or added.
#[derive(Clone)]
pub struct Table<T> {
    holders: NameMap<SmallVec<[T; 2]>>,
    additions_left: usize,
}

impl<T> Default for Mentions<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T: Copy + Ord> Table<T> {
    /// Lists all the names that one holder mentions, which may be none.
    pub fn list<'n>(&mut self, holder: T, names: impl IntoIterator<Item = &'n Name>) {
        self.additions_left += 1;
        for name in names {
            self.additions_left += 1;
            self.insert(name, holder);
        }
    }

    fn insert(&mut self, name: &Name, holder: T) {
        let holders = self.holders.entry(name.clone()).or_default();
        if holders.last() != Some(&holder) {
            holders.push(holder);
        }
    }
}

impl<T: Copy + Ord + Poolable> Mentions<T> {
    #[inline]
    pub fn is_built(&self) -> bool {
        self.0.borrow().as_ref().is_some_and(|table| table.additions_left > 0)
    }

    /// Call it whenever a holder comes to mention a name.
    #[inline]
    pub fn add<'n>(&mut self, holder: T, names: impl IntoIterator<Item = &'n Name>) {
        let Some(table) = self.0.get_mut().as_mut().filter(|table| table.additions_left > 0) else { return };
        for name in names {
            table.insert(name, holder);
            table.additions_left = table.additions_left.saturating_sub(1);
        }
    }

    /// The holders that mention a name, in order. `list_all` is called if there is no table.
    pub fn find(
        &self,
        name: &Name,
        list_all: impl FnOnce(&mut Table<T>),
        still_mentions: impl Fn(T) -> bool,
    ) -> PooledVec<T> {
        const LEAST_ADDITIONS: usize = 256;
        let mut table = self.0.borrow_mut();
        let table = table.get_or_insert_with(|| Table { holders: NameMap::default(), additions_left: 0 });
        if table.additions_left == 0 {
            // The lists keep their memory, apart from those that have stayed empty since the last time.
            table.holders.retain(|_, holders| holders.drain(..).next().is_some());
            table.additions_left = LEAST_ADDITIONS;
            list_all(table);
        }
        let Some(holders) = table.holders.get_mut(name) else { return PooledVec::new() };
        holders.sort_unstable();
        holders.dedup();
        holders.retain(|holder| still_mentions(*holder));
        holders.iter().copied().collect()
    }
}
