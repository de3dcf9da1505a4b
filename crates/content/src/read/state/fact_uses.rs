//! Which names are read as facts, and which are written.

use quipwright_lang::facts::Name;
use quipwright_lang::{Mention, Vocabulary};

/// How the rules use one name as a fact.
#[derive(Clone, Copy, Default)]
pub struct FactUse {
    pub is_read: bool,
    pub is_written: bool,
}

/// How the rules use each name as a fact, by the name's number in the vocabulary.
#[derive(Default)]
pub struct FactUses(Vec<FactUse>);

impl FactUses {
    pub fn add(&mut self, name: &Name, how: Mention, vocabulary: &Vocabulary) {
        let Some(id) = vocabulary.names.id(name).map(usize::from) else { return };
        self.0.resize(self.0.len().max(id + 1), FactUse::default());
        match how {
            Mention::Read => self.0[id].is_read = true,
            _ => self.0[id].is_written = true,
        }
    }

    pub fn of(&self, name: &Name, vocabulary: &Vocabulary) -> FactUse {
        vocabulary.names.id(name).and_then(|id| self.0.get(id.index())).copied().unwrap_or_default()
    }

    pub fn all_read<'v>(&self, vocabulary: &'v Vocabulary) -> impl Iterator<Item = &'v Name> {
        vocabulary.names.all().iter().zip(&self.0).filter(|(_, used)| used.is_read).map(|(name, _)| name)
    }
}
