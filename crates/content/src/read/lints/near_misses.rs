//! Finds names that are one typo apart, without comparing every pair.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use quipwright_lang::facts::{Name, is_slip};

use crate::read::FastMap;

/// An index of names, each under its own hash and under that of every spelling of it with one letter left out.
pub(super) struct NearMissIndex<'a> {
    by_hash: FastMap<u64, smallvec::SmallVec<[&'a Name; 1]>>,
}

const HASHER: FixedState = FixedState::with_seed(5);

fn deletion_hashes(name: &Name) -> impl Iterator<Item = u64> {
    const LONGEST: usize = 100;
    let (text, mut rest) = (name.folded(), String::new());
    let droppable = if text.len() <= LONGEST { text } else { "" };
    let gaps = droppable.char_indices().map(|(at, letter)| at..at + letter.len_utf8());
    gaps.chain(std::iter::once(0..0)).map(move |gap| {
        rest.clear();
        rest.extend([&text[..gap.start], &text[gap.end..]]);
        HASHER.hash_one(&rest)
    })
}

impl<'a> NearMissIndex<'a> {
    pub(super) fn new(names: impl Iterator<Item = &'a Name>) -> Self {
        const MOST_PER_HASH: usize = 32;
        let mut names: Vec<_> = names.collect();
        names.sort_unstable_by_key(|name| name.folded());
        let mut by_hash = FastMap::<_, smallvec::SmallVec<_>>::default();
        for (name, hash) in names.into_iter().flat_map(|name| deletion_hashes(name).map(move |short| (name, short))) {
            let together = by_hash.entry(hash).or_default();
            if together.len() < MOST_PER_HASH {
                together.push(name);
            }
        }
        Self { by_hash }
    }

    /// The name that `name` is likeliest to be a typo for, among those that `fits` accepts.
    pub(super) fn meant_by(&self, name: &Name, fits: impl Fn(&Name) -> bool) -> Option<&'a Name> {
        let near = deletion_hashes(name).filter_map(|hash| self.by_hash.get(&hash)).flatten().copied();
        near.filter(|other| *other != name && fits(other) && is_slip(name.folded(), other.folded()))
            .min_by_key(|other| (strsim::osa_distance(name.folded(), other.folded()), other.folded()))
    }
}
