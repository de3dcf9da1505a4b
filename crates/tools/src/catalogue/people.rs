//! Sets of speakers.

use std::collections::BTreeSet;
use std::rc::Rc;

use quipwright_lang::facts::Name;
use quipwright_program::Program;

/// What the player's character is called, or is of the kind of. It stands in if there is none.
pub(crate) const PLAYER: &str = "player";
/// Stands in for the whole cast, where no character is declared.
pub(super) const ANYONE: &str = "anyone";
/// Says the lines of a Yarn script that have no name before them.
pub(super) const NARRATOR: &str = "narrator";

/// Declared characters where those are known, or else kinds, or a stand-in such as `anyone`. Equal sets often share their
/// memory, since each line of a large game may have a thousand speakers.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct People(Rc<BTreeSet<String>>);

impl People {
    pub(super) fn one(name: &str) -> Self {
        [name].into_iter().collect()
    }

    /// The declared characters that a rule's `who` covers. Where it covers none, the kind itself stands in, or `anyone`.
    pub(super) fn covered_by(who: &[Name], program: &Program) -> Self {
        let of = |wanted: Option<&Name>| {
            let declared = program.vocabulary.characters.iter().zip(&program.characters);
            let fits = declared
                .filter(|(name, own)| wanted.is_none_or(|wanted| *name == wanted || own.kind.as_ref() == Some(wanted)));
            let names: Vec<_> = fits.map(|(name, _)| name.to_string()).collect();
            if names.is_empty() { vec![wanted.map_or(ANYONE, Name::as_str).to_owned()] } else { names }
        };
        if who.is_empty() { of(None).into_iter().collect() } else { who.iter().flat_map(|who| of(Some(who))).collect() }
    }

    /// By the alphabet.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub(super) fn includes(&self, others: &Self) -> bool {
        Rc::ptr_eq(&self.0, &others.0) || others.0.is_subset(&self.0)
    }

    /// Its one member, if it has no other.
    pub(crate) fn only(&self) -> Option<&str> {
        if self.0.len() == 1 { self.iter().next() } else { None }
    }

    /// Returns whether any of them is new.
    pub(super) fn add(&mut self, more: &Self) -> bool {
        if self.includes(more) {
            return false;
        }
        *self = if more.includes(self) { more.clone() } else { self.iter().chain(more.iter()).collect() };
        true
    }

    pub(crate) fn filtered(&self, mut keeps: impl FnMut(&str) -> bool) -> Self {
        let kept: Vec<_> = self.iter().filter(|name| keeps(name)).collect();
        if kept.len() == self.0.len() { self.clone() } else { kept.into_iter().collect() }
    }

    /// For someone to read, so a crowd is cut short.
    pub(crate) fn listed(&self) -> String {
        const MOST_NAMED: usize = 20;
        let named = self.iter().take(MOST_NAMED).collect::<Vec<_>>().join(", ");
        match self.0.len().saturating_sub(MOST_NAMED) {
            0 => named,
            others => format!("{named} and {others} more"),
        }
    }
}

impl<T: Into<String>> FromIterator<T> for People {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        Self(Rc::new(names.into_iter().map(Into::into).collect()))
    }
}
