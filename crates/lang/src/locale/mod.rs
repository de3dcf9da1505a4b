//! Locales. With the feature `languages` they have CLDR's data behind them, and without it they are only tags.

#[cfg(feature = "languages")]
mod cldr;
mod forms;
#[cfg(not(feature = "languages"))]
mod tags_only;

#[cfg(feature = "languages")]
pub use cldr::Locale;
pub(crate) use forms::PLURAL_FORMS;
pub use forms::{PluralForm, Selector};
use forms::{not_a_locale, tag_of};
#[cfg(not(feature = "languages"))]
pub use tags_only::Locale;

impl Locale {
    /// Reads a player's locale, as a tag or as a system gives it: `pt_BR.UTF-8`, `sr_RS@latin`, Java's `zh_TW_#Hant`, or `C`, which is English.
    pub fn of_player(text: &str) -> Result<Self, String> {
        let whole = tag_of(text);
        let tag = whole.split(['.', '@', '#']).next().unwrap_or_default().trim_end_matches('-');
        let script =
            [("@latin", "Latn"), ("@cyrillic", "Cyrl")].into_iter().find(|(modifier, _)| whole.ends_with(modifier));
        let after_hash =
            whole.split_once('#').and_then(|(_, rest)| rest.split('-').next()).filter(|word| word.len() == 4);
        let mut subtags: Vec<_> = if matches!(tag, "C" | "POSIX") { vec!["en"] } else { tag.split('-').collect() };
        subtags.splice(1..1, script.map(|(_, script)| script).or(after_hash));
        Self::parse(&subtags.join("-")).map_err(|_| not_a_locale(text))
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
