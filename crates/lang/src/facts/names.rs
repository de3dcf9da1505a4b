//! The table that numbers a rulebook's names.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use hashbrown::HashTable;

use super::name::{Name, NameId};
use super::spelling::{Key, LongKey, fold};

/// The names that one rulebook knows, numbered in the order met.
pub struct Names {
    stamp: u32,
    table: HashTable<(Key, NameId)>,
    /// Those that have a [`LongKey`] are here too.
    long_names: HashTable<(LongKey, NameId)>,
    in_order: Vec<Name>,
}

impl Names {
    pub(crate) fn new() -> Self {
        // The stamp only tells a handle's own rulebook from others. It reaches no result.
        static NEXT_STAMP: AtomicU32 = AtomicU32::new(1);
        let stamp = NEXT_STAMP.fetch_add(1, Ordering::Relaxed);
        Self { stamp, table: HashTable::new(), long_names: HashTable::new(), in_order: Vec::new() }
    }

    /// Numbered in order.
    pub fn of(spellings: &[&str]) -> Self {
        let (table, in_order) = (HashTable::with_capacity(spellings.len()), Vec::with_capacity(spellings.len()));
        let mut names = Self { table, in_order, ..Self::new() };
        for text in spellings.iter() {
            _ = names.intern(text);
        }
        names
    }

    /// Keeps these names for as long as the program runs, so that worlds on several threads do not fight over their
    /// counts. A program that loads rules again and again runs out of room for that, and is only slower for it.
    pub fn make_lasting(&self) {
        // Held here, so that a leak checker can see where they are.
        static LASTING: Mutex<Vec<Name>> = Mutex::new(Vec::new());
        const LONGEST: usize = 64;
        let Ok(mut lasting) = LASTING.lock() else { return };
        let room = crate::limits::LASTING_NAMES - lasting.len();
        let new = self.in_order.iter().filter(|name| name.as_str().len() <= LONGEST && !name.is_lasting()).take(room);
        for name in new {
            name.make_lasting();
            lasting.push(name.clone());
        }
    }

    pub fn stamp(&self) -> u32 {
        self.stamp
    }

    pub fn all(&self) -> &[Name] {
        &self.in_order
    }

    fn find(&self, folded: &str) -> Option<NameId> {
        let key = Key::of_folded(folded);
        let is_it =
            |(known, id): &(Key, NameId)| *known == key && (key.is_whole() || self.in_order[*id].folded() == folded);
        self.table.find(key.hash(), is_it).map(|(_, id)| *id)
    }

    #[inline(always)]
    pub fn number(&self, text: &str) -> Option<NameId> {
        match Key::of_plain(text) {
            Some(key) => self.table.find(key.hash(), |(known, _)| *known == key).map(|(_, id)| *id),
            None => self.number_of_unusual(text),
        }
    }

    #[inline(never)]
    fn number_of_unusual(&self, text: &str) -> Option<NameId> {
        match LongKey::of_plain(text) {
            Some(key) => self.long_names.find(key.hash(), |(known, _)| *known == key).map(|(_, id)| *id),
            // Most text is folded already, and finding that out takes longer than looking.
            None => self.find(text).or_else(|| self.find(&fold(text))),
        }
    }

    #[inline]
    pub fn get(&self, text: &str) -> Option<&Name> {
        Some(&self.in_order[self.number(text)?])
    }

    /// Numbers `text` if it is new. The result is spelled as `text` is.
    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(known) = self.get(text) {
            return known.respelled(text);
        }
        let (folded, id) = (fold(text), NameId::new(self.in_order.len()));
        let name = Name::build(text, &folded, self.stamp, id);
        self.table.insert_unique(name.table_hash(), (Key::of_folded(&folded), id), |(key, _)| key.hash());
        if let Some(key) = LongKey::of_plain(&folded) {
            self.long_names.insert_unique(key.hash(), (key, id), |(key, _)| key.hash());
        }
        self.in_order.push(name.clone());
        name
    }

    /// As [`Self::intern`], but text that is new gets no number.
    pub fn resolve(&self, text: &str) -> Name {
        match self.get(text) {
            Some(known) => known.respelled(text),
            None => Name::build(text, &fold(text), self.stamp, NameId::UNKNOWN),
        }
    }

    #[inline]
    pub fn id(&self, name: &Name) -> Option<NameId> {
        match name.id_in(self.stamp) {
            Some(NameId::UNKNOWN) => None,
            Some(id) => Some(id),
            None => self.foreign_id(name),
        }
    }

    #[inline(never)]
    fn foreign_id(&self, name: &Name) -> Option<NameId> {
        self.table.find(name.table_hash(), |(_, id)| self.in_order[*id] == *name).map(|(_, id)| *id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_of_any_length_is_found_in_any_letter_case_and_no_other_is() {
        let spellings: Vec<_> = (1..=40).map(|length| "IsAnyoneIncapacitated".repeat(2)[..length].to_owned()).collect();
        let names = Names::of(&spellings.iter().map(String::as_str).collect::<Vec<_>>());
        for (spelling, id) in spellings.iter().zip(NameId::all()) {
            assert_eq!([names.number(spelling), names.number(&spelling.to_uppercase())], [Some(id); 2]);
            for at in 0..spelling.len() {
                assert_eq!(names.number(&format!("{}_{}", &spelling[..at], &spelling[at + 1..])), None);
            }
        }
    }
}
