//! Text that compares without letter case, and the table that numbers it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use caseless::Caseless;
use hashbrown::HashTable;
use unicode_normalization::UnicodeNormalization;

/// One hasher for all rulebooks, so a name from one finds its twin in another.
const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);
const UNKNOWN: u32 = u32::MAX;

pub(crate) type NameMap<V> = HashMap<Name, V, ahash::RandomState>;

/// An event, a character or a piece of text. It keeps its spelling, and compares without letter
/// case.
///
/// One from [`Rulebook::name`](crate::Rulebook::name) is a handle: a query that uses it looks
/// nothing up. With any other rulebook it still works, at the speed of a plain string.
#[derive(Clone)]
pub struct Name(Arc<Spelled>);

struct Spelled {
    hash: u64,
    /// The table that `id` belongs to, or 0.
    table: u32,
    id: u32,
    spelling: Box<str>,
    /// Absent when it equals the spelling.
    folded: Option<Box<str>>,
}

impl Name {
    fn build(spelling: &str, folded: &str, table: u32, id: u32) -> Self {
        Self(Arc::new(Spelled {
            hash: HASHER.hash_one(folded),
            table,
            id,
            spelling: spelling.into(),
            folded: (folded != spelling).then(|| folded.into()),
        }))
    }

    /// The text as it was written.
    pub fn as_str(&self) -> &str {
        &self.0.spelling
    }

    pub(crate) fn folded(&self) -> &str {
        self.0.folded.as_deref().unwrap_or(&self.0.spelling)
    }

    pub(crate) fn table_hash(&self) -> u64 {
        self.0.hash
    }

    /// The stamp of the table that numbered it, and that number.
    #[inline]
    pub(crate) fn numbering(&self) -> Option<(u32, u32)> {
        (self.0.id != UNKNOWN).then_some((self.0.table, self.0.id))
    }

    /// Whether a fact of this name belongs to no character. A variable does not.
    pub(crate) fn is_world_fact(&self) -> bool {
        self.folded().starts_with("world.") || self.is_variable()
    }

    pub(crate) fn is_variable(&self) -> bool {
        self.as_str().starts_with('?')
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
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.folded() == other.folded())
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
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
        serializer.serialize_str(self.as_str())
    }
}

/// The form in which text is compared: case folded, accents composed.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        Cow::Borrowed(text)
    } else if text.is_ascii() {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Owned(text.nfd().default_case_fold().nfc().collect())
    }
}

/// FNV-1a of the composed text. Unlike a table's hash it is the same everywhere and for ever, so
/// it may reach ids and results.
pub(crate) fn stable_hash(text: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    if text.is_ascii() {
        hasher.write(text.as_bytes());
    } else {
        hasher.write(text.nfc().collect::<String>().as_bytes());
    }
    hasher.finish()
}

pub(crate) fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(word, candidates).map(offer)
}

pub(crate) fn offer(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}

/// The candidate that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Bounds the cost of a hint in a huge rulebook.
    const MOST_CANDIDATES: usize = 20_000;
    const LONGEST_WORD: usize = 100;
    let word = fold(word);
    let length = word.chars().count();
    let allowed = (length / 3).clamp(1, 4);
    candidates
        .into_iter()
        .take(if length > LONGEST_WORD { 0 } else { MOST_CANDIDATES })
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, nearest)| nearest)
}

/// The names that one rulebook knows, numbered in the order met.
pub(crate) struct Names {
    stamp: u32,
    table: HashTable<Name>,
    in_order: Vec<Name>,
}

impl Names {
    pub(crate) fn new() -> Self {
        // The stamp only tells a handle's own rulebook from others. It reaches no result.
        static NEXT_STAMP: AtomicU32 = AtomicU32::new(1);
        Self { stamp: NEXT_STAMP.fetch_add(1, Ordering::Relaxed), table: HashTable::new(), in_order: Vec::new() }
    }

    pub(crate) fn stamp(&self) -> u32 {
        self.stamp
    }

    pub(crate) fn all(&self) -> &[Name] {
        &self.in_order
    }

    fn find(&self, hash: u64, folded: &str) -> Option<&Name> {
        self.table.find(hash, |name| name.folded() == folded)
    }

    pub(crate) fn get(&self, text: &str) -> Option<&Name> {
        let folded = fold(text);
        self.find(HASHER.hash_one(&*folded), &folded)
    }

    /// Numbers `text` if it is new. The result is spelled as `text` is.
    pub(crate) fn intern(&mut self, text: &str) -> Name {
        let folded = fold(text);
        if let Some(known) = self.find(HASHER.hash_one(&*folded), &folded) {
            return self.respell(known, text);
        }
        let name = Name::build(text, &folded, self.stamp, self.in_order.len() as u32);
        self.table.insert_unique(name.0.hash, name.clone(), Name::table_hash);
        self.in_order.push(name.clone());
        name
    }

    /// As [`Self::intern`], but text that is new gets no number.
    pub(crate) fn resolve(&self, text: &str) -> Name {
        match self.get(text) {
            Some(known) => self.respell(known, text),
            None => Name::build(text, &fold(text), self.stamp, UNKNOWN),
        }
    }

    fn respell(&self, known: &Name, text: &str) -> Name {
        if known.as_str() == text { known.clone() } else { Name::build(text, known.folded(), self.stamp, known.0.id) }
    }

    #[inline]
    pub(crate) fn id(&self, name: &Name) -> Option<u32> {
        let id = if name.0.table == self.stamp { name.0.id } else { self.foreign_id(name) };
        (id != UNKNOWN).then_some(id)
    }

    #[inline(never)]
    fn foreign_id(&self, name: &Name) -> u32 {
        self.find(name.0.hash, name.folded()).map_or(UNKNOWN, |known| known.0.id)
    }
}
