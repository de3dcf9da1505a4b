//! The bitsets of all columns, in one run that starts on a cache line.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A run of words that starts on a cache line.
#[derive(Default)]
pub(super) struct Bits {
    padded: Vec<u64>,
    padding: usize,
}

impl Bits {
    pub(super) fn new(words: impl ExactSizeIterator<Item = u64>) -> Self {
        const WORDS_IN_A_LINE: usize = 8;
        let mut padded = Vec::<u64>::with_capacity(words.len() + WORDS_IN_A_LINE);
        let padding = padded.as_ptr().align_offset(64).min(WORDS_IN_A_LINE);
        padded.extend(std::iter::repeat_n(0, padding).chain(words));
        Self { padded, padding }
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[u64] {
        &self.padded[self.padding..]
    }
}

/// As bytes, since a word at a time would be the slowest part of loading a compiled pack.
impl Serialize for Bits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.words().iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }
}

impl<'de> Deserialize<'de> for Bits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::new(<&[u8]>::deserialize(deserializer)?.as_chunks().0.iter().copied().map(u64::from_le_bytes)))
    }
}
