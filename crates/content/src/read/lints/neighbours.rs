//! Finds names that are a slip apart, without comparing every pair.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use quipwright_lang::facts::{Name, is_slip};

use crate::read::FastMap;

/// Each name is filed under itself, and under all that it becomes with one letter left out.
pub(super) struct Neighbours<'a> {
    filed: FastMap<u64, smallvec::SmallVec<[&'a Name; 1]>>,
}

const HASHER: FixedState = FixedState::with_seed(5);

fn shortenings(name: &Name) -> impl Iterator<Item = u64> {
    const LONGEST: usize = 100;
    let (text, mut rest) = (name.folded(), String::new());
    let gaps = text.char_indices().map(|(at, letter)| at..at + letter.len_utf8()).filter(|_| text.len() <= LONGEST);
    gaps.chain(std::iter::once(0..0)).map(move |gap| {
        rest.clear();
        rest.extend([&text[..gap.start], &text[gap.end..]]);
        HASHER.hash_one(&rest)
    })
}

impl<'a> Neighbours<'a> {
    pub(super) fn new(names: impl Iterator<Item = &'a Name>) -> Self {
        const MOST_FILED_TOGETHER: usize = 32;
        let mut names: Vec<_> = names.collect();
        names.sort_unstable_by_key(|name| name.folded());
        let mut filed = FastMap::<_, smallvec::SmallVec<_>>::default();
        for (name, shortening) in names.into_iter().flat_map(|name| shortenings(name).map(move |short| (name, short))) {
            let together = filed.entry(shortening).or_default();
            together.extend((together.len() < MOST_FILED_TOGETHER).then_some(name));
        }
        Self { filed }
    }

    /// The name that `name` is likeliest to be a slip for, among those that `fits` accepts.
    pub(super) fn meant_by(&self, name: &Name, fits: impl Fn(&Name) -> bool) -> Option<&'a Name> {
        let near = shortenings(name).filter_map(|shortening| self.filed.get(&shortening)).flatten().copied();
        near.filter(|other| *other != name && fits(other) && is_slip(name.folded(), other.folded()))
            .min_by_key(|other| (strsim::osa_distance(name.folded(), other.folded()), other.folded()))
    }
}
