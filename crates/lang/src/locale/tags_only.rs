//! Locales for a build with no CLDR data. Rules with translations, plurals or formatted numbers do not load in such a build, so all that
//! is left to do is to tell whether a game has asked for the language that the rules are written in.

use super::{PluralForm, not_a_locale, tag_of};
use crate::Selector;

/// A well-formed tag.
pub struct Locale {
    pub tag: String,
    /// Its language, which stands for every script and region.
    pub lineage: Vec<String>,
}

impl Locale {
    pub fn parse(text: &str) -> Result<Self, String> {
        let tag = tag_of(text);
        let language = tag.split('-').next().unwrap_or_default().to_ascii_lowercase();
        let is_subtag =
            |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !tag.split('-').all(is_subtag) || language.len() > 3 || language.contains(char::is_numeric) {
            return Err(not_a_locale(text));
        }
        Ok(Self { tag, lineage: vec![language] })
    }

    pub fn key(&self) -> &str {
        &self.lineage[0]
    }

    pub fn usual_forms(_key: &str) -> Vec<String> {
        Vec::new()
    }

    pub fn format_number(&self, number: f64) -> impl std::fmt::Display {
        crate::facts::rounded(number)
    }

    pub fn plural_form(&self, _number: f64, _selector: Selector) -> PluralForm {
        PluralForm::Other
    }
}
