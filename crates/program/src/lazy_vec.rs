//! The bulk of a rulebook. What comes from a compiled pack stays packed until it is first asked for.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::{LazyLock, OnceLock};

/// A value that is unpacked when it is first needed.
pub(crate) type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

pub fn lazy<T>(make: impl FnOnce() -> T + Send + 'static) -> Lazy<T> {
    LazyLock::new(Box::new(make))
}

/// A list whose items were either all read from rule files, or all packed. An `Id` is a position in it.
pub struct LazyVec<Id, T> {
    id: PhantomData<Id>,
    pub read: Vec<T>,
    unpacked: Box<[OnceLock<Box<T>>]>,
    unpack: Option<Box<dyn Fn(usize) -> T + Send + Sync>>,
}

impl<Id: Into<usize>, T> LazyVec<Id, T> {
    pub fn with_capacity(count: usize) -> Self {
        Self { id: PhantomData, read: Vec::with_capacity(count), unpacked: Box::default(), unpack: None }
    }

    pub fn packed(count: usize, unpack: impl Fn(usize) -> T + Send + Sync + 'static) -> Self {
        Self {
            id: PhantomData,
            read: Vec::new(),
            unpacked: (0..count).map(|_| OnceLock::new()).collect(),
            unpack: Some(Box::new(unpack)),
        }
    }

    /// Gives a packed item that has not been asked for yet.
    pub fn fill(&mut self, id: Id, item: T) -> Option<()> {
        self.unpacked.get(id.into())?.set(Box::new(item)).ok()
    }

    pub fn len(&self) -> usize {
        self.read.len() + self.unpacked.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        let at = id.into();
        self.read.get(at).or_else(|| self.get_packed(at))
    }

    #[inline]
    fn at(&self, at: usize) -> &T {
        self.read.get(at).or_else(|| self.get_packed(at)).unwrap_or_else(|| &self.read[at])
    }

    #[inline(never)]
    fn get_packed(&self, at: usize) -> Option<&T> {
        let unpack = self.unpack.as_ref()?;
        Some(self.unpacked.get(at)?.get_or_init(|| Box::new(unpack(at))))
    }

    /// This unpacks each item that it reaches.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|at| self.at(at))
    }
}

impl<Id: Into<usize>, T> Default for LazyVec<Id, T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<Id: Into<usize>, T> Index<Id> for LazyVec<Id, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        self.at(id.into())
    }
}

impl<Id: Into<usize>, T> IndexMut<Id> for LazyVec<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.read[id.into()]
    }
}
