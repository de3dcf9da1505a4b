//! Keeps one copy of each condition or list of effects. Most of a large rulebook's are written many times.

use std::sync::Arc;

use quipwright_lang::facts::{Names, packing};
use serde::Serialize;
use smallvec::SmallVec;

use crate::read::fast_maps::FastMap;

/// The values that have been read so far, by their packed bytes. Those tell apart all that a pack does, spelling too.
pub(in crate::read) struct Interner<T: ?Sized> {
    copies: FastMap<SmallVec<[u8; 32]>, Arc<T>>,
}

impl<T: ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self { copies: FastMap::default() }
    }
}

impl<T: ?Sized> Interner<T> {
    /// A long value is not shared, since it is seldom written twice.
    pub(in crate::read) fn intern(&mut self, value: impl Serialize + Into<Arc<T>>, names: &Names) -> Arc<T> {
        let mut buffer = [0; 128];
        let packed = packing::during(names.all(), [0, 0], || postcard::to_slice(&value, &mut buffer));
        match packed {
            Ok(key) => self.copies.entry(SmallVec::from_slice(key)).or_insert_with(|| value.into()).clone(),
            Err(_) => value.into(),
        }
    }
}
