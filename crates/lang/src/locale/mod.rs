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
