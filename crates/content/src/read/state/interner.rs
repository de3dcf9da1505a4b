//! Keeps one copy of each condition or list of effects. Most of a large rulebook's are written many times.

use std::sync::Arc;

use quipwright_lang::facts::packing;
use serde::Serialize;

use crate::read::fast_maps::FastMap;

/// The values that have been read so far, by their packed bytes. Those tell apart all that a pack does, spelling too.
pub(in crate::read) struct Interner<T: ?Sized> {
    copies: FastMap<Box<[u8]>, Arc<T>>,
    /// Used again for each key.
    buffer: Vec<u8>,
}

impl<T: ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self { copies: FastMap::default(), buffer: Vec::new() }
    }
}

impl<T: ?Sized> Interner<T> {
    pub(in crate::read) fn intern(&mut self, value: impl Serialize + Into<Arc<T>>) -> Arc<T> {
        self.buffer.clear();
        let packed = packing::during(&[], [0, 0], || postcard::to_extend(&value, std::mem::take(&mut self.buffer)));
        let Ok(key) = packed else { return value.into() };
        self.buffer = key;
        if let Some(copy) = self.copies.get(self.buffer.as_slice()) {
            return copy.clone();
        }
        self.copies.entry(self.buffer.as_slice().into()).or_insert(value.into()).clone()
    }
}
