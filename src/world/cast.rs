//! The characters that are in the world.

use crate::dialogue::Book;
use crate::facts::{Name, NameMap, Store};
use crate::matcher::{ANY, Row};

/// What is remembered about a character, or about the world.
#[derive(Clone, Default)]
pub(super) struct Memory {
    pub(super) facts: Store,
    /// Under each rule's id, and the value that it counts `per`. It "expires" when its rest ends.
    pub(super) rules_played: Store,
    pub(super) lines_played: Store,
}

/// What a match reads comes first, in one cache line.
#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct Member {
    pub(super) row: Row,
    /// The number of its kind's name, or `ANY` if no rule can name it.
    pub(super) kind_id: u32,
    pub(super) kind: Option<Name>,
    /// `None` for the speaker of queries that name none.
    pub(super) name: Option<Name>,
    pub(super) memory: Memory,
}

impl Member {
    pub(super) fn new(name: Option<Name>, kind: Option<Name>, book: &Book) -> Self {
        Self {
            name,
            kind_id: kind.as_ref().and_then(|kind| book.vocabulary.names.id(kind)).unwrap_or(ANY),
            kind,
            ..Self::default()
        }
    }
}

/// First the nameless speaker, then the declared characters, then those who came in play.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Cast {
    pub(super) members: Vec<Member>,
    newcomers: NameMap<usize>,
}

impl Cast {
    pub(super) fn new(book: &Book) -> Self {
        let declared = book.vocabulary.characters.iter().zip(&book.characters);
        let members = declared.map(|(name, character)| Member::new(Some(name.clone()), character.kind.clone(), book));
        Self {
            members: std::iter::once(Member::new(None, None, book)).chain(members).collect(),
            newcomers: NameMap::default(),
        }
    }

    #[inline]
    pub(super) fn position(&self, book: &Book, who: Option<&Name>) -> Option<usize> {
        let Some(name) = who else { return Some(0) };
        book.vocabulary.character_index(name).map(|index| index + 1).or_else(|| self.newcomers.get(name).copied())
    }

    #[inline]
    pub(super) fn get(&self, book: &Book, who: Option<&Name>) -> Option<&Member> {
        self.position(book, who).map(|position| &self.members[position])
    }

    /// A name that nobody declared joins the cast when there is first something to keep for it.
    pub(super) fn get_or_add(&mut self, book: &Book, who: Option<&Name>) -> &mut Member {
        match (self.position(book, who), who) {
            (None, Some(name)) => {
                self.newcomers.insert(name.clone(), self.members.len());
                self.members.push_mut(Member::new(Some(name.clone()), None, book))
            }
            (position, _) => &mut self.members[position.unwrap_or(0)],
        }
    }
}
