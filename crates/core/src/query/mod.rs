//! The query that a game asks, and the steps by which it reaches the index.

pub mod args;
mod encoded;
pub mod frame;
pub(crate) mod resolve;

use args::{FactArg, NameArg, Numbering, ValueArg};
pub(crate) use encoded::EncodedQuery;
use quipwright_lang::Builtin;
use quipwright_lang::facts::NameId;
use quipwright_matcher::prefetch_bytes;

const INLINE_FACTS: usize = 16;

/// An event, who might speak, and facts that hold for this query alone.
///
/// Strings work everywhere. Built from handles, with up to 16 facts, a query allocates nothing:
///
/// ```
/// # use quipwright::{Query, Rulebook, World};
/// let book = Rulebook::from_yaml("rules: [{on: see_zombie, when: distance < 20, say: Close!}]")?;
/// let (see_zombie, mara, distance) = (book.name("see_zombie"), book.name("mara"), book.fact("distance")?);
///
/// let mut world = World::new(&book, 1);
/// let line = world.respond(Query::on(&see_zombie).who(&mara).fact(&distance, 12));
/// assert_eq!(line.unwrap().text(), Some("Close!"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[repr(C, align(64))]
pub struct Query<'a> {
    pub(crate) encoded: EncodedQuery,
    /// `on`, `who` and `from`.
    pub(crate) names: [NameArg<'a>; 3],
    // Not a `SmallVec`, which would stop a query from mixing borrows of different lengths.
    first_facts: [Option<(FactArg<'a>, ValueArg<'a>)>; INLINE_FACTS],
    more_facts: Vec<(FactArg<'a>, ValueArg<'a>)>,
}

impl<'a> Query<'a> {
    /// A query with no event, which only rules with no `on` answer.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// A query about an event.
    #[inline]
    pub fn on(event: impl Into<NameArg<'a>>) -> Self {
        Self::new().with_name(Builtin::On, event.into())
    }

    /// Who would speak.
    #[inline]
    pub fn who(self, who: impl Into<NameArg<'a>>) -> Self {
        self.with_name(Builtin::Who, who.into())
    }

    /// Who prompted it.
    #[inline]
    pub fn from(self, from: impl Into<NameArg<'a>>) -> Self {
        self.with_name(Builtin::From, from.into())
    }

    #[inline(always)]
    fn with_name(mut self, part: Builtin, name: NameArg<'a>) -> Self {
        self.encoded.names[part as usize] = match name.numbering() {
            Numbering::Nobody => NameId::NONE,
            Numbering::NeedsLookUp => NameId::UNKNOWN,
            Numbering::Known(id) => self.encoded.accept(id).unwrap_or(NameId::UNKNOWN),
        };
        self.names[part as usize] = name;
        self
    }

    /// A fact that lies over the stored ones. Of two with one name, the later counts.
    #[inline]
    pub fn fact(mut self, fact: impl Into<FactArg<'a>>, value: impl Into<ValueArg<'a>>) -> Self {
        self.add(fact, value);
        self
    }

    /// As [`fact`](Self::fact), in place. In a loop, this saves copying the query each time round.
    #[inline]
    pub fn add(&mut self, fact: impl Into<FactArg<'a>>, value: impl Into<ValueArg<'a>>) {
        let (fact, value) = (fact.into(), value.into());
        match self.first_facts.get_mut(usize::from(self.encoded.facts)) {
            Some(room) => *room = Some((fact, value)),
            None => {
                if self.more_facts.is_empty() {
                    self.more_facts.reserve(INLINE_FACTS);
                }
                self.more_facts.push((fact, value));
            }
        }
        self.encoded.add_fact(fact.coded(value));
    }

    /// Rolls nothing: a rolled fact is unset unless it is given, and every `chance` passes.
    #[inline]
    pub fn without_chance(mut self) -> Self {
        self.encoded.ignores_chance = true;
        self
    }

    #[inline(always)]
    pub(crate) fn prefetch_facts(&self) {
        prefetch_bytes(self.first_facts.as_ptr().cast(), size_of_val(&self.first_facts));
    }

    #[inline(always)]
    pub(crate) fn fact_at(&self, position: usize) -> Option<&(FactArg<'a>, ValueArg<'a>)> {
        match self.first_facts.get(position) {
            Some(fact) => fact.as_ref(),
            None => self.more_facts.get(position - INLINE_FACTS),
        }
    }

    #[doc(hidden)]
    pub fn facts(&self) -> impl Iterator<Item = &(FactArg<'a>, ValueArg<'a>)> {
        self.first_facts.iter().map_while(Option::as_ref).chain(&self.more_facts)
    }
}
