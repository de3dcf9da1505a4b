//! Languages as CLDR knows them: which falls back on which, and how each counts.

use fixed_decimal::Decimal;
use icu_locale_core::{LanguageIdentifier, langid};
use icu_locale_fallback::LocaleFallbacker;
use icu_plurals::{PluralCategory, PluralRules};

use super::Selector;
use crate::facts::rounded;

pub(crate) const PLURAL_FORMS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

pub(crate) struct Locale {
    /// In its usual spelling.
    pub(crate) tag: String,
    /// Itself as CLDR would put it, and then what stands in for it, in order: `es-MX`, `es-419`, `es`.
    pub(crate) lineage: Vec<String>,
    /// For counts, and for places in an order.
    rules: [Option<PluralRules>; 2],
}

impl Locale {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let id = LanguageIdentifier::try_from_str(&text.trim().replace('_', "-"))
            .ok()
            .filter(|id| !id.language.is_unknown());
        id.map(|id| Self::of(&id)).ok_or_else(|| format!("`{text}` is not a locale such as `de`, `pt-BR` or `zh-Hant`"))
    }

    pub(crate) fn english() -> Self {
        Self::of(&langid!("en"))
    }

    fn of(id: &LanguageIdentifier) -> Self {
        let mut fallback = LocaleFallbacker::new().for_config(Default::default()).fallback_for(id.into());
        let mut lineage = vec![fallback.get().to_string()];
        while !fallback.step().get().is_unknown() {
            lineage.push(fallback.get().to_string());
        }
        let rules = [PluralRules::try_new_cardinal(id.into()).ok(), PluralRules::try_new_ordinal(id.into()).ok()];
        Self { tag: id.to_string(), lineage, rules }
    }

    /// The same for two spellings of one locale, such as `zh` and `zh-Hans`.
    pub(crate) fn key(&self) -> &str {
        &self.lineage[0]
    }

    /// One of [`PLURAL_FORMS`], for the number as a line shows it.
    pub(crate) fn plural_form(&self, number: f64, selector: Selector) -> &'static str {
        let rules = &self.rules[usize::from(selector == Selector::Ordinal)];
        let shown = Decimal::try_from_str(&rounded(number).to_string()).ok();
        match rules.as_ref().zip(shown).map(|(rules, shown)| rules.category_for(&shown)) {
            Some(PluralCategory::Zero) => "zero",
            Some(PluralCategory::One) => "one",
            Some(PluralCategory::Two) => "two",
            Some(PluralCategory::Few) => "few",
            Some(PluralCategory::Many) => "many",
            _ => "other",
        }
    }
}

impl serde::Serialize for Locale {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.tag)
    }
}

impl<'de> serde::Deserialize<'de> for Locale {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
