//! Languages as CLDR knows them: which falls back on which, how each counts, and how it writes numbers.

use std::fmt::{self, Display};

use fixed_decimal::Decimal;
use icu_decimal::DecimalFormatter;
use icu_locale_core::{LanguageIdentifier, langid};
use icu_locale_fallback::{LocaleFallbackConfig, LocaleFallbackPriority, LocaleFallbacker};
use icu_plurals::{PluralCategory, PluralRules};

use super::{PluralForm, not_a_locale, tag_of};
use crate::Selector;
use crate::facts::rounded;

/// Codes that CLDR has replaced, and that Java, Android and translators' tools still give.
const OLD_CODES: [(LanguageIdentifier, LanguageIdentifier); 8] = [
    (langid!("iw"), langid!("he")),
    (langid!("in"), langid!("id")),
    (langid!("ji"), langid!("yi")),
    (langid!("jw"), langid!("jv")),
    (langid!("mo"), langid!("ro")),
    (langid!("tl"), langid!("fil")),
    (langid!("sh"), langid!("sr-Latn")),
    (langid!("cnr"), langid!("sr-ME")),
];

fn renewed(mut id: LanguageIdentifier) -> LanguageIdentifier {
    if let Some((_, new)) = OLD_CODES.into_iter().find(|(old, _)| old.language == id.language) {
        (id.language, id.script, id.region) = (new.language, id.script.or(new.script), id.region.or(new.region));
    }
    id
}

fn as_shown(number: f64) -> Option<Decimal> {
    Decimal::try_from_str(&rounded(number).to_string()).ok()
}

/// A language, perhaps with a script and a region, and its rules for plurals.
pub struct Locale {
    /// In its usual spelling.
    pub tag: String,
    /// Itself as CLDR would put it, and then what stands in for it, in order: `es-MX`, `es-419`, `es`.
    pub lineage: Vec<String>,
    /// For counts, and for places in an order.
    rules: [Option<PluralRules>; 2],
    numbers: Option<DecimalFormatter>,
}

impl Locale {
    pub fn parse(text: &str) -> Result<Self, String> {
        let id = LanguageIdentifier::try_from_str(&tag_of(text)).ok().filter(|id| !id.language.is_unknown());
        id.map(|id| Self::of(&renewed(id))).ok_or_else(|| not_a_locale(text))
    }

    pub fn english() -> Self {
        Self::of(&langid!("en"))
    }

    fn of(id: &LanguageIdentifier) -> Self {
        let mut fallback = LocaleFallbacker::new().for_config(Default::default()).fallback_for(id.into());
        let mut lineage = vec![fallback.get().to_string()];
        while !fallback.step().get().is_unknown() {
            lineage.push(fallback.get().to_string());
        }
        // `sr-Latn` never reaches `sr` for words, but counts as it does. Only Portuguese counts by region.
        let counts_as = &if lineage.iter().any(|key| key == "pt-PT") { langid!("pt-PT") } else { id.language.into() };
        let rules =
            [PluralRules::try_new_cardinal(counts_as.into()).ok(), PluralRules::try_new_ordinal(counts_as.into()).ok()];
        let numbers = DecimalFormatter::try_new(id.into(), Default::default()).ok();
        Self { tag: id.to_string(), lineage, rules, numbers }
    }

    /// The same for two spellings of one locale, such as `zh` and `zh-Hans`.
    pub fn key(&self) -> &str {
        &self.lineage[0]
    }

    /// The keys that mean the same as this one unless a rulebook has both: `de-DE` for `de`, and `zh-TW` for `zh-Hant`.
    pub fn usual_forms(key: &str) -> Vec<String> {
        if key == "no" {
            return ["no-NO", "nb", "nb-NO"].map(String::from).into();
        }
        let mut config = LocaleFallbackConfig::default();
        config.priority = LocaleFallbackPriority::Region;
        let with_region = |id: LanguageIdentifier| {
            LocaleFallbacker::new().for_config(config).fallback_for(id.into()).get().to_string()
        };
        LanguageIdentifier::try_from_str(key).map(with_region).into_iter().collect()
    }

    /// The number with this language's digits and separators, as in `1.234,5`.
    pub fn format_number(&self, number: f64) -> impl Display {
        fmt::from_fn(move |f| match self.numbers.as_ref().zip(as_shown(number)) {
            Some((numbers, shown)) => numbers.format(&shown).fmt(f),
            None => rounded(number).fmt(f),
        })
    }

    /// One of CLDR's six forms, for the number as a line shows it.
    pub fn plural_form(&self, number: f64, selector: Selector) -> PluralForm {
        let rules = &self.rules[usize::from(selector == Selector::Ordinal)];
        match rules.as_ref().zip(as_shown(number)).map(|(rules, shown)| rules.category_for(&shown)) {
            Some(PluralCategory::Zero) => PluralForm::Zero,
            Some(PluralCategory::One) => PluralForm::One,
            Some(PluralCategory::Two) => PluralForm::Two,
            Some(PluralCategory::Few) => PluralForm::Few,
            Some(PluralCategory::Many) => PluralForm::Many,
            _ => PluralForm::Other,
        }
    }
}
