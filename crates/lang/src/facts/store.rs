//! The facts of one character, or of the world. Its size follows the facts that it holds.

use std::num::NonZeroU64;

use hashbrown::HashTable;

use super::{Args, Name, Nanos, Value, ValueRef, same_keys};

/// The facts that are set for one owner, by name and arguments.
#[derive(Clone, Default)]
pub struct Store(HashTable<Stored>);

/// One fact that is set, with its value as it was written.
#[derive(Clone)]
pub struct Stored {
    pub name: Name,
    pub args: Args,
    pub value: Value,
    /// `Nanos::MAX` for a fact that lasts.
    pub expires: Nanos,
    /// When it was written, if it fades.
    pub since: Option<Since>,
}

/// A time that takes no more room when it is optional.
#[derive(Clone, Copy)]
pub struct Since(NonZeroU64);

impl Since {
    pub(crate) fn new(time: Nanos) -> Self {
        Self(NonZeroU64::MIN.saturating_add(time))
    }

    pub fn time(self) -> Nanos {
        self.0.get() - 1
    }
}

impl Stored {
    pub fn has_faded(&self, now: Nanos) -> bool {
        self.since.is_some() && self.expires <= now
    }

    #[inline]
    fn is(&self, name: &Name, args: &[ValueRef<'_>]) -> bool {
        self.name == *name && same_keys(&self.args, args)
    }

    fn hash(&self) -> u64 {
        key_hash(&self.name, self.args.iter().map(Value::by_ref))
    }
}

#[inline]
pub fn key_hash<'a>(name: &Name, args: impl Iterator<Item = ValueRef<'a>>) -> u64 {
    args.map(ValueRef::as_key).fold(name.table_hash(), |hash, arg| {
        let bits = arg.text().map_or_else(|| (arg.number().unwrap_or(0.0) + 0.0).to_bits(), Name::table_hash);
        (hash ^ bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
    })
}

impl Store {
    #[inline]
    pub fn get(&self, name: &Name, args: &[ValueRef<'_>]) -> Option<&Stored> {
        self.0.find(key_hash(name, args.iter().copied()), |stored| stored.is(name, args))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One with no arguments.
    #[inline]
    pub fn plain_mut(&mut self, name: &Name) -> Option<&mut Stored> {
        self.0.find_mut(name.table_hash(), |stored| stored.name == *name && stored.args.is_empty())
    }

    /// Returns when the value that was there would have expired.
    pub fn set(&mut self, name: &Name, args: &[ValueRef<'_>], value: Value, expires: Nanos) -> Nanos {
        let hash = key_hash(name, args.iter().copied());
        if let Some(stored) = self.0.find_mut(hash, |stored| stored.is(name, args)) {
            stored.value = value;
            return std::mem::replace(&mut stored.expires, expires);
        }
        let args = args.iter().map(|arg| arg.to_value()).collect();
        self.0.insert_unique(hash, Stored { name: name.clone(), args, value, expires, since: None }, Stored::hash);
        Nanos::MAX
    }

    /// Marks a fact as fading from `since`. Nothing keeps time for such facts, so those that have
    /// faded by `now` are cleared out here, whenever the store is about to grow.
    pub fn start_fading(&mut self, name: &Name, args: &[ValueRef<'_>], since: Nanos, now: Nanos) {
        if let Some(stored) = self.0.find_mut(key_hash(name, args.iter().copied()), |stored| stored.is(name, args)) {
            stored.since = Some(Since::new(since));
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|stored| !stored.has_faded(now));
            self.0.reserve(self.0.len() / 2 + 1, Stored::hash);
        }
    }

    /// Returns when the value that was there would have expired.
    pub fn remove(&mut self, name: &Name, args: &[ValueRef<'_>]) -> Nanos {
        let entry = self.0.find_entry(key_hash(name, args.iter().copied()), |stored| stored.is(name, args));
        entry.map_or(Nanos::MAX, |entry| entry.remove().0.expires)
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&Stored) -> bool) {
        self.0.retain(|stored| is_kept(stored));
    }

    /// Those that are wanted and have not faded, by name and then by arguments.
    pub fn in_order(&self, now: Nanos, is_wanted: impl Fn(&Stored) -> bool) -> Vec<&Stored> {
        let mut facts: Vec<_> = self.0.iter().filter(|stored| is_wanted(stored) && !stored.has_faded(now)).collect();
        facts.sort_by_cached_key(|stored| (stored.name.to_string(), serde_json::to_string(&*stored.args).ok()));
        facts
    }

    /// In no set order: sort before it reaches a result.
    pub fn iter(&self) -> impl Iterator<Item = &Stored> {
        self.0.iter()
    }
}
