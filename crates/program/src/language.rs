//! Lines and names in other languages.

use std::collections::HashMap;

use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Locale, Template};
use serde::{Deserialize, Serialize};

use super::{LineRef, Program};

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

    fn lineage(&self, first: LanguageId) -> impl Iterator<Item = &Language> {
        let language = |id: u16| &self.translations[usize::from(id)];
        // With no `de`, `de-DE` stands in for its own parent.
        std::iter::successors(first, move |last| language(*last).parent.filter(|parent| parent != last)).map(language)
    }
}

impl Program {
    /// The words of a line, and the locale that they are in.
    #[inline]
    pub fn words_of(&self, line: LineRef, language: LanguageId) -> Option<(&Template, &Locale)> {
        let own = self.line(line).text.as_ref()?;
        let translated =
            self.languages.lineage(language).find_map(|other| Some((other.lines.get(&line)?, &other.locale)));
        translated.or(Some((own, &self.languages.source)))
    }

    /// Whether a character or a thing has exactly this name, letter case and all.
    pub fn is_spelled_as_declared(&self, text: &Name) -> bool {
        let character = self.vocabulary.character_index(text).map(|index| &self.vocabulary.characters[index]);
        let thing = || Some(self.minds.as_ref()?.thing(text)?.0);
        character.or_else(thing).is_some_and(|declared| declared.is_spelled_as(text))
    }

    /// What a line shows for this text: the `name` of a character or a thing, or else the text.
    pub fn shown<'a>(&'a self, text: &'a Name, language: LanguageId) -> &'a str {
        if let Some(translated) = self.languages.lineage(language).find_map(|other| other.names.get(text)) {
            return translated;
        }
        match self.vocabulary.character_index(text) {
            Some(index) => {
                self.characters[index].shown_as.as_deref().unwrap_or(self.vocabulary.characters[index].as_str())
            }
            None => self.minds.as_ref().and_then(|minds| minds.thing(text)?.1).unwrap_or(text.as_str()),
        }
    }
}
