//! Text that compares without letter case, and the table that numbers it.

use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use hashbrown::{Equivalent, HashMap, HashTable};

use super::packing;
use super::shared::Shared;
use super::spelling::{Key, fold, stable_hash_of_composed};

const UNKNOWN: u32 = u32::MAX;

/// A table keyed by names, which reuses the hash that each name carries.
pub type NameMap<V> = HashMap<Name, V, BuildHasherDefault<OwnHash>>;

/// A name carries its hash, which is the same in every rulebook.
#[derive(Default)]
pub struct OwnHash(u64);

impl Hasher for OwnHash {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, byte| hash.rotate_left(8) ^ u64::from(*byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 ^= hash;
    }
}

/// An event, a character or a piece of text. It keeps its spelling, and compares without letter
/// case.
///
/// One from `Rulebook::name` is a handle: a query that uses it looks
/// nothing up. With any other rulebook it still works, at the speed of a plain string.
#[derive(Clone)]
pub struct Name(Shared<NameData>);

/// What the text of a name says about it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Word,
    /// It starts with `world.`.
    WorldFact,
    /// It starts with `?`.
    Variable,
    /// It is written as a number is, as `17` is and `007` is not.
    WholeNumber,
}

impl Shape {
    fn of(folded: &str) -> Self {
        const EXACT_DIGITS: usize = 15;
        match folded.as_bytes() {
            [b'?', ..] => Self::Variable,
            [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]
                if folded.len() <= EXACT_DIGITS && folded.parse::<i64>().is_ok() =>
            {
                Self::WholeNumber
            }
            _ if folded.starts_with("world.") => Self::WorldFact,
            _ => Self::Word,
        }
    }
}

/// What all copies of one [`Name`] share. All that a running world asks of its text is worked out here, once.
struct NameData {
    hash: u64,
    stable_hash: u64,
    shape: Shape,
    /// The table that `id` belongs to, or 0.
    table: u32,
    id: u32,
    spelling: Box<str>,
    /// Absent when it equals the spelling.
    folded: Option<Box<str>>,
}

impl Name {
    fn build(spelling: &str, folded: &str, table: u32, id: u32) -> Self {
        Self(Shared::new(NameData {
            hash: Key::of_folded(folded).hash(),
            stable_hash: stable_hash_of_composed(folded),
            shape: Shape::of(folded),
            table,
            id,
            spelling: spelling.into(),
            folded: (folded != spelling).then(|| folded.into()),
        }))
    }

    pub(super) fn respelled(&self, text: &str) -> Self {
        if self.as_str() == text { self.clone() } else { Self::build(text, self.folded(), self.0.table, self.0.id) }
    }

    /// The text as it was written.
    pub fn as_str(&self) -> &str {
        &self.0.spelling
    }

    #[doc(hidden)]
    pub fn folded(&self) -> &str {
        self.0.folded.as_deref().unwrap_or(&self.0.spelling)
    }

    #[inline]
    #[doc(hidden)]
    pub fn table_hash(&self) -> u64 {
        self.0.hash
    }

    /// A hash that is the same everywhere and for ever, for random draws to be keyed on.
    #[inline]
    #[doc(hidden)]
    pub fn stable_hash(&self) -> u64 {
        self.0.stable_hash
    }

    /// Whether the two are one in memory, and so are spelled alike too.
    #[inline]
    #[doc(hidden)]
    pub fn is_copy_of(&self, other: &Self) -> bool {
        std::ptr::eq(&*self.0, &*other.0)
    }

    /// For two names with one hash. Only those that no rule has are told apart by their text.
    #[inline(never)]
    fn has_same_text(&self, other: &Self) -> bool {
        match self.numbering().zip(other.numbering()) {
            Some(((table, id), (other_table, other_id))) if table == other_table => id == other_id,
            _ => self.folded() == other.folded(),
        }
    }

    /// The stamp of the table that numbered it, and that number.
    #[inline]
    #[doc(hidden)]
    pub fn numbering(&self) -> Option<(u32, u32)> {
        (self.0.id != UNKNOWN).then_some((self.0.table, self.0.id))
    }

    /// Whether a fact of this name belongs to no character. A variable does not.
    #[inline]
    #[doc(hidden)]
    pub fn is_world_fact(&self) -> bool {
        matches!(self.0.shape, Shape::WorldFact | Shape::Variable)
    }

    /// The number that is written so, for a name such as `17`. `007` is only a name.
    #[inline]
    pub(crate) fn as_whole_number(&self) -> Option<f64> {
        if self.0.shape == Shape::WholeNumber { self.as_str().parse().ok() } else { None }
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_variable(&self) -> bool {
        self.0.shape == Shape::Variable
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::build(text, &fold(text), 0, UNKNOWN)
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is_copy_of(other) || (self.0.hash == other.0.hash && self.has_same_text(other))
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// Finds a name in a [`NameMap`] by its text, with no `Name` made for that.
pub struct Folded<'a>(Cow<'a, str>);

impl<'a> Folded<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(fold(text))
    }
}

impl Hash for Folded<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(Key::of_folded(&self.0).hash());
    }
}

impl Equivalent<Name> for Folded<'_> {
    fn equivalent(&self, name: &Name) -> bool {
        self.0 == name.folded()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if packing::is_under_way() {
            packing::spelling_of(self).serialize(serializer)
        } else {
            serializer.serialize_str(self.as_str())
        }
    }
}

impl<'de> serde::Deserialize<'de> for Name {
    #[inline]
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !packing::is_under_way() {
            return Ok(String::deserialize(deserializer)?.as_str().into());
        }
        packing::name_for(packing::Spelling::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("no such name"))
    }
}

/// The names that one rulebook knows, numbered in the order met.
pub struct Names {
    stamp: u32,
    table: HashTable<(Key, u32)>,
    in_order: Vec<Name>,
}

impl Names {
    pub(crate) fn new() -> Self {
        // The stamp only tells a handle's own rulebook from others. It reaches no result.
        static NEXT_STAMP: AtomicU32 = AtomicU32::new(1);
        Self { stamp: NEXT_STAMP.fetch_add(1, Ordering::Relaxed), table: HashTable::new(), in_order: Vec::new() }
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
        let new = self.in_order.iter().filter(|name| name.as_str().len() <= LONGEST && !name.0.is_lasting()).take(room);
        for name in new {
            name.0.make_lasting();
            lasting.push(name.clone());
        }
    }

    pub fn stamp(&self) -> u32 {
        self.stamp
    }

    pub fn all(&self) -> &[Name] {
        &self.in_order
    }

    fn find(&self, folded: &str) -> Option<u32> {
        let key = Key::of_folded(folded);
        let is_it = |(known, id): &(Key, u32)| {
            *known == key && (key.is_whole() || self.in_order[*id as usize].folded() == folded)
        };
        self.table.find(key.hash(), is_it).map(|(_, id)| *id)
    }

    #[inline(always)]
    pub fn number(&self, text: &str) -> Option<u32> {
        match Key::of_plain(text) {
            Some(key) => self.table.find(key.hash(), |(known, _)| *known == key).map(|(_, id)| *id),
            None => self.number_of_unusual(text),
        }
    }

    #[inline(never)]
    fn number_of_unusual(&self, text: &str) -> Option<u32> {
        // Most text is folded already, and finding that out takes longer than looking.
        self.find(text).or_else(|| self.find(&fold(text)))
    }

    pub fn get(&self, text: &str) -> Option<&Name> {
        Some(&self.in_order[self.number(text)? as usize])
    }

    /// Numbers `text` if it is new. The result is spelled as `text` is.
    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(known) = self.get(text) {
            return known.respelled(text);
        }
        let (folded, id) = (fold(text), self.in_order.len() as u32);
        let name = Name::build(text, &folded, self.stamp, id);
        self.table.insert_unique(name.0.hash, (Key::of_folded(&folded), id), |(key, _)| key.hash());
        self.in_order.push(name.clone());
        name
    }

    /// As [`Self::intern`], but text that is new gets no number.
    pub fn resolve(&self, text: &str) -> Name {
        match self.get(text) {
            Some(known) => known.respelled(text),
            None => Name::build(text, &fold(text), self.stamp, UNKNOWN),
        }
    }

    #[inline]
    pub fn id(&self, name: &Name) -> Option<u32> {
        let id = if name.0.table == self.stamp { name.0.id } else { self.foreign_id(name) };
        (id != UNKNOWN).then_some(id)
    }

    #[inline(never)]
    fn foreign_id(&self, name: &Name) -> u32 {
        self.find(name.folded()).unwrap_or(UNKNOWN)
    }
}
