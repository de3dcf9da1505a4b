//! Unicode's normal forms D and C, which spell each accented letter in one way.
//!
//! The library's own iterators for these also link its tables for the forms KD and KC, which add 60 KB to a game.

use unicode_normalization::char::{canonical_combining_class as class_of, compose, decompose_canonical};

use crate::pool::PooledVec;

pub(super) fn decomposed(text: impl Iterator<Item = char>) -> PooledVec<char> {
    let mut letters = PooledVec::new();
    for letter in text {
        decompose_canonical(letter, |part| letters.push(part));
    }
    put_marks_in_order(&mut letters);
    letters
}

/// It is apart from its generic caller, since each copy of a sort adds some kilobytes to a game.
fn put_marks_in_order(letters: &mut [char]) {
    for marks in letters.split_mut(|letter| class_of(*letter) == 0) {
        marks.sort_by_key(|mark| class_of(*mark));
    }
}

pub fn composed(text: impl Iterator<Item = char>) -> PooledVec<char> {
    let (mut letters, mut base) = (PooledVec::<char>::new(), None);
    for &letter in &decomposed(text) {
        let class = class_of(letter);
        // A mark of the same class or a higher one stands in the way.
        if let Some(base) = base
            && (base + 1 == letters.len() || letters.last().is_some_and(|last| class_of(*last) < class))
            && let Some(joined) = compose(letters[base], letter)
        {
            letters[base] = joined;
            continue;
        }
        if class == 0 {
            base = Some(letters.len());
        }
        letters.push(letter);
    }
    letters
}

#[cfg(test)]
#[test]
fn both_forms_are_as_the_library_gives_them() {
    use unicode_normalization::UnicodeNormalization;
    let awkward = [
        'e', 'é', 'Å', '\u{212b}', '\u{301}', '\u{323}', '\u{327}', '\u{344}', '\u{345}', 'ᄀ', 'ᅡ', 'ᆨ', '가',
        '\u{b47}', '\u{b3e}', 'ﬁ',
    ];
    let fours =
        (0..1_usize << 16).map(|bits| String::from_iter([0, 4, 8, 12].map(|shift| awkward[bits >> shift & 15])));
    for text in fours.chain(('\0'..'\u{3400}').map(String::from)) {
        assert!(text.nfd().eq(decomposed(text.chars())) && text.nfc().eq(composed(text.chars())), "{text:?}");
    }
}
