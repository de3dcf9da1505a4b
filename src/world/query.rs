//! The question that a game asks.

use smallvec::SmallVec;

use super::{FactArg, NameArg, ValueArg};

pub(super) const INLINE_FACTS: usize = 16;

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
pub struct Query<'a> {
    pub(super) on: NameArg<'a>,
    pub(super) who: NameArg<'a>,
    pub(super) from: NameArg<'a>,
    pub(super) is_chanceless: bool,
    pub(super) facts: SmallVec<[(FactArg<'a>, ValueArg<'a>); INLINE_FACTS]>,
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
        Self { on: event.into(), ..Self::default() }
    }

    /// Who would speak.
    #[inline]
    pub fn who(mut self, who: impl Into<NameArg<'a>>) -> Self {
        self.who = who.into();
        self
    }

    /// Who prompted it.
    #[inline]
    pub fn from(mut self, from: impl Into<NameArg<'a>>) -> Self {
        self.from = from.into();
        self
    }

    /// A fact that lies over the stored ones. Of two with one name, the later counts.
    #[inline]
    pub fn fact(mut self, fact: impl Into<FactArg<'a>>, value: impl Into<ValueArg<'a>>) -> Self {
        self.facts.push((fact.into(), value.into()));
        self
    }

    /// Rolls nothing: a rolled fact is unset unless it is given, and every `chance` passes.
    #[inline]
    pub fn without_chance(mut self) -> Self {
        self.is_chanceless = true;
        self
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = FactArg<'a>> {
        self.facts.iter().map(|(key, _)| *key)
    }
}
