//! An ordered list that keeps its memory. A `BTreeSet` allocates and frees its nodes as items come and go.

use std::cmp::Ordering;

/// Items in order, in chunks short enough that an insertion moves little. No chunk is empty.
#[derive(Clone)]
pub struct SortedList<T> {
    chunks: Vec<Vec<T>>,
    spare_chunks: Vec<Vec<T>>,
}

impl<T> Default for SortedList<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), spare_chunks: Vec::new() }
    }
}

impl<T> SortedList<T> {
    const CHUNK: usize = if size_of::<T>() > 32 { 16 } else { 64 };

    #[inline]
    pub fn first(&self) -> Option<&T> {
        self.chunks.first()?.first()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flatten()
    }

    /// The chunk and the place in it of the first item that is not before. Past the end, it is the end of the last chunk.
    #[inline]
    fn seek(&self, is_before: impl Fn(&T) -> bool) -> (usize, usize) {
        let Some((_, earlier)) = self.chunks.split_last() else { return (0, 0) };
        let chunk = earlier.partition_point(|chunk| chunk.last().is_some_and(&is_before));
        (chunk, self.chunks[chunk].partition_point(is_before))
    }

    /// The first item that is not before.
    pub fn first_from(&self, is_before: impl Fn(&T) -> bool) -> Option<&T> {
        let (chunk, place) = self.seek(is_before);
        self.chunks.get(chunk)?.get(place)
    }

    fn spare_chunk(&mut self) -> Vec<T> {
        self.spare_chunks.pop().unwrap_or_else(|| Vec::with_capacity(Self::CHUNK))
    }

    /// It goes after any that it equals.
    #[inline]
    pub fn insert(&mut self, item: T)
    where
        T: Ord,
    {
        let (chunk, place) = self.seek(|other| *other <= item);
        if self.chunks.is_empty() {
            let first = self.spare_chunk();
            self.chunks.push(first);
        }
        self.chunks[chunk].insert(place, item);
        if self.chunks[chunk].len() == Self::CHUNK {
            let mut upper = self.spare_chunk();
            upper.extend(self.chunks[chunk].drain(Self::CHUNK / 2..));
            self.chunks.insert(chunk + 1, upper);
        }
    }

    pub fn pop_first(&mut self) -> Option<T> {
        if self.chunks.is_empty() { None } else { Some(self.remove_at(0, 0)) }
    }

    /// Of the items that `compare` finds equal, removes the first that `is_it`.
    #[inline]
    pub fn remove_by(&mut self, compare: impl Fn(&T) -> Ordering, is_it: impl Fn(&T) -> bool) -> Option<T> {
        let (mut chunk, mut place) = self.seek(|item| compare(item).is_lt());
        loop {
            match self.chunks.get(chunk)?.get(place) {
                None => (chunk, place) = (chunk + 1, 0),
                Some(item) if compare(item).is_gt() => return None,
                Some(item) if is_it(item) => return Some(self.remove_at(chunk, place)),
                Some(_) => place += 1,
            }
        }
    }

    #[inline]
    pub fn remove(&mut self, item: &T) -> Option<T>
    where
        T: Ord,
    {
        self.remove_by(|other| other.cmp(item), |_| true)
    }

    /// A chunk that has dwindled joins the one before it, so that memory follows the count of items.
    #[inline]
    fn remove_at(&mut self, chunk: usize, place: usize) -> T {
        let item = self.chunks[chunk].remove(place);
        let left = self.chunks[chunk].len();
        if left == 0 || (chunk > 0 && left + self.chunks[chunk - 1].len() <= Self::CHUNK / 2) {
            let mut rest = self.chunks.remove(chunk);
            if left > 0 {
                self.chunks[chunk - 1].append(&mut rest);
            }
            self.spare_chunks.push(rest);
        }
        item
    }
}

#[cfg(test)]
mod tests {
    use quipwright_program::RngKey;

    use super::*;

    #[test]
    fn it_holds_what_a_sorted_vector_does() {
        let (mut list, mut plain, mut rng) = (SortedList::default(), Vec::new(), RngKey(1));
        for step in 0..20_000 {
            let item = rng.advance().below(500);
            let place = plain.partition_point(|other| *other < item);
            assert_eq!(list.first_from(|other| *other < item), plain.get(place));
            match rng.advance().below(if step % 8_000 < 4_000 { 4 } else { 2 }) {
                0 => assert_eq!(list.pop_first(), (!plain.is_empty()).then(|| plain.remove(0))),
                1 => assert_eq!(list.remove(&item), (plain.get(place) == Some(&item)).then(|| plain.remove(place))),
                _ => {
                    for _ in 0..2 {
                        list.insert(item);
                        plain.insert(place, item);
                    }
                }
            }
            assert!(step % 100 != 0 || list.iter().eq(&plain));
        }
    }
}
