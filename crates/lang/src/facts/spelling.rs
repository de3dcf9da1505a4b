//! Text as a key: with no letter case, and in two words, so that finding a name reads no string.

use std::borrow::Cow;
use std::hash::BuildHasher;

use caseless::Caseless;
use foldhash::fast::FixedState;

use super::accents::{composed, decomposed};

/// The form in which text is compared: case folded, accents composed.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        Cow::Borrowed(text)
    } else if text.is_ascii() {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Owned(composed(decomposed(text.chars()).into_iter().default_case_fold()).iter().collect())
    }
}

/// The other ways in which people write true and false.
pub fn flag_word(word: &str) -> Option<bool> {
    let words = [("yes", true), ("on", true), ("no", false), ("off", false)];
    words.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, flag)| flag)
}

/// About how many fact reads it takes as long as, to make a name of this text. Folding is slow outside ASCII.
pub fn work_to_name(text: &str) -> usize {
    4 + if text.is_ascii() { text.len() / 16 } else { 2 * text.len() }
}

/// FNV-1a of the composed text. Unlike a table's hash it is the same everywhere and for ever, so
/// it may reach ids and results.
pub fn stable_hash(text: &str) -> u64 {
    if text.is_ascii() {
        stable_hash_of_composed(text)
    } else {
        stable_hash_of_composed(&String::from_iter(&composed(text.chars())))
    }
}

pub(super) fn stable_hash_of_composed(text: &str) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    text.bytes().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// Short folded text, whole. Of longer text, a hash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    words: [u64; 2],
    length: u32,
}

impl Key {
    const LONGEST_WHOLE: usize = 16;

    /// The two words overlap, so that between them they hold every byte.
    #[inline(always)]
    fn whole(text: &[u8]) -> Option<Self> {
        let words = if text.len() > Self::LONGEST_WHOLE {
            return None;
        } else if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
            [*first, *last].map(u64::from_le_bytes)
        } else if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
            [*first, *last].map(|half| u32::from_le_bytes(half).into())
        } else {
            [u64::from(*text.first()?) << 8 | u64::from(text[text.len() / 2]), text[text.len() - 1].into()]
        };
        Some(Self { words, length: text.len() as u32 })
    }

    pub(super) fn of_folded(text: &str) -> Self {
        const HASHER: FixedState = FixedState::with_seed(1);
        Self::whole(text.as_bytes()).unwrap_or_else(|| Self { words: [HASHER.hash_one(text), 0], length: u32::MAX })
    }

    /// Folds as it goes, if the text is short and ASCII.
    #[inline(always)]
    pub(super) fn of_plain(text: &str) -> Option<Self> {
        const EACH_BYTE: u64 = u64::MAX / 0xff;
        let key = Self::whole(text.as_bytes()).filter(|key| (key.words[0] | key.words[1]) & (0x80 * EACH_BYTE) == 0)?;
        // The top bit of each byte that is at least `letter`.
        let from = |letter: u8, word: u64| (word + u64::from(0x80 - letter) * EACH_BYTE) & (0x80 * EACH_BYTE);
        Some(Self { words: key.words.map(|word| word | (from(b'A', word) ^ from(b'Z' + 1, word)) >> 2), ..key })
    }

    /// Whether equal keys mean equal text.
    #[inline(always)]
    pub(super) fn is_whole(self) -> bool {
        self.length != u32::MAX
    }

    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        let mixed = u128::from(self.words[0] ^ 0x243f_6a88_85a3_08d3)
            * u128::from(self.words[1] ^ 0x9e37_79b9_7f4a_7c15 ^ u64::from(self.length) << 40);
        (mixed >> 64) as u64 ^ mixed as u64
    }
}

/// ASCII text of up to twice the length that a [`Key`] holds whole. Games have many such names, as in `IsAnyoneIncapacitated`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LongKey([Key; 2]);

impl LongKey {
    #[inline]
    pub(super) fn of_plain(text: &str) -> Option<Self> {
        let (head, tail) = text.split_at_checked(Key::LONGEST_WHOLE)?;
        Some(Self([Key::of_plain(head)?, Key::of_plain(tail)?]))
    }

    #[inline]
    pub(super) fn hash(self) -> u64 {
        self.0[0].hash().rotate_left(29) ^ self.0[1].hash()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_key_folds_as_the_text_does_and_holds_every_byte() {
        let mut seen = std::collections::HashMap::new();
        for (length, byte) in (1..=16).flat_map(|length| (0..128u8).map(move |byte| (length, byte))) {
            for at in 0..length {
                let text: String = (0..length).map(|place| if place == at { char::from(byte) } else { 'q' }).collect();
                let (key, folded) = (Key::of_plain(&text).unwrap(), fold(&text).into_owned());
                assert!(key == Key::of_folded(&folded), "{text:?}");
                assert_eq!(*seen.entry((key.words, key.length)).or_insert(folded.clone()), folded);
            }
        }
        assert!(Key::of_plain("é").is_none() && Key::of_plain("").is_none());
    }
}
