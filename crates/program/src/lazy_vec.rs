//! The bulk of a rulebook. What comes from a compiled pack stays packed until it is first asked for.

use std::ops::{Index, IndexMut};
use std::sync::{LazyLock, OnceLock};

/// A value that is unpacked when it is first needed.
pub(crate) type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

pub fn lazy<T>(make: impl FnOnce() -> T + Send + 'static) -> Lazy<T> {
    LazyLock::new(Box::new(make))
}

/// A list whose items were either all read from rule files, or all packed.
pub struct LazyVec<T> {
    pub read: Vec<T>,
    unpacked: Box<[OnceLock<Box<T>>]>,
    unpack: Option<Box<dyn Fn(usize) -> T + Send + Sync>>,
}

impl<T> LazyVec<T> {
    pub fn with_capacity(count: usize) -> Self {
        Self { read: Vec::with_capacity(count), unpacked: Box::default(), unpack: None }
    }

    pub fn packed(count: usize, unpack: impl Fn(usize) -> T + Send + Sync + 'static) -> Self {
        Self {
            read: Vec::new(),
            unpacked: (0..count).map(|_| OnceLock::new()).collect(),
            unpack: Some(Box::new(unpack)),
        }
    }

    /// Gives a packed item that has not been asked for yet.
    pub fn fill(&mut self, at: usize, item: T) -> Option<()> {
        self.unpacked.get(at)?.set(Box::new(item)).ok()
    }

    pub fn len(&self) -> usize {
        self.read.len() + self.unpacked.len()
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        self.read.get(at).or_else(|| self.get_packed(at))
    }

    #[inline(never)]
    fn get_packed(&self, at: usize) -> Option<&T> {
        let unpack = self.unpack.as_ref()?;
        Some(self.unpacked.get(at)?.get_or_init(|| Box::new(unpack(at))))
    }

    /// This unpacks each item that it reaches.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|at| &self[at])
    }
}

impl<T> Default for LazyVec<T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T> Index<usize> for LazyVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        self.get(at).unwrap_or_else(|| &self.read[at])
    }
}

impl<T> IndexMut<usize> for LazyVec<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.read[at]
    }
}
