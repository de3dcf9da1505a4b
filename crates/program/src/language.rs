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

    /// The language for a player. Failing [`first_of`](Self::first_of), it is the nearest that shares their language and script.
    pub fn nearest_to(&self, lineage: &[String]) -> Option<LanguageId> {
        let translations = self.translations.iter().zip(0..).map(|(language, at)| (Some(at), &language.locale));
        let all = [(None, &self.source)].into_iter().chain(translations);
        // Hindi in Latin letters falls back on English, but is no stand-in for it.
        let language_of = |lineage: &[String]| Some(lineage.first()?.split('-').next()?.to_owned());
        let kin = all.filter(|(_, own)| language_of(&own.lineage) == language_of(lineage));
        let distances =
            kin.filter_map(|(id, own)| Some((lineage.iter().position(|key| own.lineage.contains(key))?, id)));
        self.first_of(lineage).or_else(|| Some(distances.min()?.1))
    }

    pub(crate) fn lineage(&self, first: LanguageId) -> impl Iterator<Item = &Language> {
        let language = |id: u16| &self.translations[usize::from(id)];
        // With no `de`, `de-DE` stands in for its own parent.
        std::iter::successors(first, move |last| language(*last).parent.filter(|parent| parent != last)).map(language)
    }
}
