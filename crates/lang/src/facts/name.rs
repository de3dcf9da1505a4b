//! Text that is read once, when it comes in, and after that is compared and looked up by number.

use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use hashbrown::{Equivalent, HashMap};

use super::shared::Shared;
use super::spelling::{Key, flag_word, fold, stable_hash_of_composed};
use crate::limits;

crate::id_type! {
    /// One of a rulebook's names. The index knows each event, speaker, kind and text by this.
    NameId for Name
}

impl NameId {
    /// Stands where no name is given, as for a query with no event, or a rule that is for any speaker.
    pub const NONE: Self = Self(u32::MAX);
    /// Stands for every name that the rulebook does not have.
    pub const UNKNOWN: Self = Self(u32::MAX - 1);
}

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
#[derive(Clone, Copy)]
enum Shape {
    Word,
    /// It starts with `world.`.
    WorldFact,
    /// It starts with `?`.
    Variable,
    /// It is written as a number is, as `17` is and `007` is not.
    WholeNumber(f64),
    /// It is `yes`, `no`, `on` or `off`.
    FlagWord(bool),
}

impl Shape {
    fn of(folded: &str) -> Self {
        const EXACT_DIGITS: usize = 15;
        match folded.as_bytes() {
            [b'?', ..] => Self::Variable,
            [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]
                if folded.len() <= EXACT_DIGITS
                    && let Ok(number) = folded.parse::<i64>() =>
            {
                Self::WholeNumber(number as f64)
            }
            _ if folded.starts_with("world.") => Self::WorldFact,
            _ => flag_word(folded).map_or(Self::Word, Self::FlagWord),
        }
    }
}

/// What all copies of one [`Name`] share. All that a running world asks of its text is worked out here, once.
// What copying, comparing and looking up read comes first, next to the counts.
#[repr(C)]
struct NameData {
    /// The table that `id` belongs to, or 0.
    table: u32,
    id: NameId,
    /// Two unrelated hashes of the folded text. Together they are a fingerprint of 128 bits, which stands for that text.
    hash: u64,
    stable_hash: u64,
    shape: Shape,
    /// Tells `Ann` from `ANN`.
    spelling_hash: u64,
    spelling: Box<str>,
    /// Absent when it equals the spelling.
    folded: Option<Box<str>>,
    /// What stands before its last dot, and after it. As an event, `met.greet.wave` is a `met.greet`, which is a `met`.
    split: Option<(Name, Name)>,
}

/// Prose has dots too, so only the first few count, and no long part is copied.
fn split_at_last_dot(text: &str) -> Option<(Name, Name)> {
    let dots = text.match_indices('.').map(|(at, _)| at).take(limits::EVENT_KINDS);
    let end_of_kind = dots.take_while(|at| *at <= limits::EVENT_KIND_BYTES).last()?;
    let last = text.rsplit('.').next().filter(|last| last.len() <= limits::EVENT_KIND_BYTES);
    Some((text[..end_of_kind].into(), last.unwrap_or_default().into()))
}

impl Name {
    pub(super) fn build(spelling: &str, folded: &str, table: u32, id: NameId) -> Self {
        let (stable_hash, is_folded) = (stable_hash_of_composed(folded), folded == spelling);
        Self(Shared::new(NameData {
            hash: Key::of_folded(folded).hash(),
            stable_hash,
            spelling_hash: if is_folded { stable_hash } else { stable_hash_of_composed(spelling) },
            shape: Shape::of(folded),
            table,
            id,
            spelling: spelling.into(),
            folded: if is_folded { None } else { Some(folded.into()) },
            split: split_at_last_dot(spelling),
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

    /// Whether the two are equal, letter case and all.
    #[inline]
    #[doc(hidden)]
    pub fn is_spelled_as(&self, other: &Self) -> bool {
        self == other && self.0.spelling_hash == other.0.spelling_hash
    }

    /// `None` if another table made it, or none did.
    #[inline]
    #[doc(hidden)]
    pub fn id_in(&self, table: u32) -> Option<NameId> {
        (self.0.table == table).then_some(self.0.id)
    }

    pub(super) fn is_lasting(&self) -> bool {
        self.0.is_lasting()
    }

    pub(super) fn make_lasting(&self) {
        self.0.make_lasting();
    }

    /// The stamp of the table that numbered it, and that number.
    #[inline]
    #[doc(hidden)]
    pub fn numbering(&self) -> Option<(u32, NameId)> {
        (self.0.id != NameId::UNKNOWN).then_some((self.0.table, self.0.id))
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
        if let Shape::WholeNumber(number) = self.0.shape { Some(number) } else { None }
    }

    /// What it stands for, if it is `yes`, `no`, `on` or `off`.
    pub(crate) fn as_flag_word(&self) -> Option<bool> {
        if let Shape::FlagWord(flag) = self.0.shape { Some(flag) } else { None }
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_variable(&self) -> bool {
        matches!(self.0.shape, Shape::Variable)
    }

    /// This event, and then each kind that it is of, the most exact first. A rule for it can be `on` any of them.
    #[inline]
    #[doc(hidden)]
    pub fn with_kinds(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |name| Some(&name.0.split.as_ref()?.0))
    }

    /// Whether this event, or a kind that it is of, is among these.
    #[doc(hidden)]
    pub fn has_kind_in<V>(&self, events: &NameMap<V>) -> bool {
        self.with_kinds().any(|name| events.contains_key(name))
    }

    /// What is listed under this event and under the kinds that it is of, in order, and each once.
    #[doc(hidden)]
    pub fn entries_in<T: Copy + Ord>(&self, events: &NameMap<Vec<T>>) -> std::collections::BTreeSet<T> {
        self.with_kinds().filter_map(|kind| events.get(kind)).flatten().copied().collect()
    }

    /// What stands before the first dot, as `greet` does in `greet.wave`, or else the whole.
    #[doc(hidden)]
    pub fn kind(&self) -> &Self {
        self.with_kinds().last().unwrap_or(self)
    }

    /// What stands after the last dot, which in an action's event is its outcome.
    #[doc(hidden)]
    pub fn outcome(&self) -> Option<&Self> {
        Some(&self.0.split.as_ref()?.1)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::build(text, &fold(text), 0, NameId::UNKNOWN)
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<NameData>(&*self.0, &*other.0)
            || (self.0.hash, self.0.stable_hash) == (other.0.hash, other.0.stable_hash)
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
