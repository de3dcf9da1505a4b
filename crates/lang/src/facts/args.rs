//! The arguments of one fact.

use std::ops::Deref;

use super::{Name, Value};
use crate::pool::PooledVec;

/// A fact's arguments. Up to two take no memory of their own, and unlike a `SmallVec`, no word for their count.
#[derive(Clone, Default)]
pub struct Args(Repr);

/// The ways in which [`Args`] are held.
#[derive(Clone, Default)]
enum Repr {
    #[default]
    None,
    One([Value; 1]),
    Two([Value; 2]),
    More(PooledVec<Value>),
}

impl Args {
    /// Those that are names.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.iter().filter_map(Value::as_name)
    }
}

impl Deref for Args {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        match &self.0 {
            Repr::None => &[],
            Repr::One(values) => values,
            Repr::Two(values) => values,
            Repr::More(values) => values,
        }
    }
}

impl FromIterator<Value> for Args {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return Self(Repr::None) };
        let Some(second) = values.next() else { return Self(Repr::One([first])) };
        let Some(third) = values.next() else { return Self(Repr::Two([first, second])) };
        let mut all: PooledVec<_> = [first, second, third].into_iter().chain(values).collect();
        all.shrink();
        Self(Repr::More(all))
    }
}

impl PartialEq for Args {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
