//! Lines and names in other languages.

use std::collections::HashMap;

use quipwright_lang::facts::{Name, NameMap};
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
    /// In the order of their keys.
    pub values: Vec<TranslatedValue>,
}

/// What a line shows when a fact has one value, such as `war_net` for `weapon`.
#[derive(Serialize, Deserialize)]
pub struct TranslatedValue {
    pub fact: Name,
    pub value: Name,
    pub text: Box<str>,
}

impl TranslatedValue {
    pub fn key(&self) -> (u64, u64) {
        (self.fact.stable_hash(), self.value.stable_hash())
    }
}

/// The language that the rules are written in, and their translations.
#[derive(Serialize, Deserialize)]
pub struct Languages {
    pub source: Locale,
    pub translations: Vec<Language>,
    /// Whether any text has a `plural`, a `selectordinal` or a `number`.
    pub needs_locale_data: bool,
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

    /// The translation of a fact's value, in this language or one that it falls back on.
    pub fn translated_value(&self, fact: &Name, value: &Name, language: LanguageId) -> Option<&str> {
        self.lineage(language).find_map(|Language { values, .. }| {
            let at = values.binary_search_by_key(&(fact.stable_hash(), value.stable_hash()), TranslatedValue::key);
            Some(&*values[at.ok()?].text)
        })
    }

    /// This translation, and then those that it falls back on.
    pub fn fallbacks(&self, first: LanguageId) -> impl Iterator<Item = u16> {
        // With no `de`, `de-DE` stands in for its own parent.
        let parent = |last: &u16| self.translations[usize::from(*last)].parent.filter(|parent| parent != last);
        std::iter::successors(first, parent)
    }

    pub(crate) fn lineage(&self, first: LanguageId) -> impl Iterator<Item = &Language> {
        self.fallbacks(first).map(|id| &self.translations[usize::from(id)])
    }
}
