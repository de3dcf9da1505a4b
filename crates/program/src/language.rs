//! Lines and names in other languages.

use std::collections::HashMap;

use quipwright_lang::facts::NameMap;
use quipwright_lang::{Locale, Template};
use serde::{Deserialize, Serialize};

use super::LineRef;

/// A position among the translations. `None` is the language that the rules are written in.
pub type LanguageId = Option<u16>;

/// The lines and names of one translation.
#[derive(Serialize, Deserialize)]
pub struct Language {
    pub locale: Locale,
    /// Where to look for what it lacks.
    pub parent: LanguageId,
    pub lines: HashMap<LineRef, Template, foldhash::fast::FixedState>,
    pub names: NameMap<Box<str>>,
}

/// The language that the rules are written in, and their translations.
#[derive(Serialize, Deserialize)]
pub struct Languages {
    pub source: Locale,
    pub translations: Vec<Language>,
    /// Whether any text has a `plural` or a `selectordinal`.
    pub has_plurals: bool,
}

impl Languages {
    /// The first of these locales that there are words in, or else the first of their usual forms.
    pub fn first_of(&self, lineage: &[String]) -> Option<LanguageId> {
        let usual = lineage.iter().flat_map(|key| Locale::usual_forms(key));
        lineage.iter().cloned().chain(usual).find_map(|key| {
            let translation = self.translations.iter().position(|language| language.locale.key() == key);
            let is_source = self.source.key() == key;
            translation.map(|at| Some(at as u16)).or(is_source.then_some(None))
        })
    }

    pub(crate) fn lineage(&self, first: LanguageId) -> impl Iterator<Item = &Language> {
        let language = |id: u16| &self.translations[usize::from(id)];
        // With no `de`, `de-DE` stands in for its own parent.
        std::iter::successors(first, move |last| language(*last).parent.filter(|parent| parent != last)).map(language)
    }
}
