//! Locales. With the feature `languages` they have CLDR's data behind them, and without it they are only tags.

#[cfg(feature = "languages")]
mod cldr;
#[cfg(not(feature = "languages"))]
mod tags_only;

use std::sync::LazyLock;

#[cfg(feature = "languages")]
pub use cldr::Locale;
#[cfg(not(feature = "languages"))]
pub use tags_only::Locale;

use crate::facts::Name;

pub(crate) const PLURAL_FORMS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// One of `PLURAL_FORMS`, in that order.
#[derive(Clone, Copy)]
pub enum PluralForm {
    Zero,
    One,
    Two,
    Few,
    Many,
    Other,
}

impl PluralForm {
    /// The key of its wording in a line.
    pub fn name(self) -> &'static Name {
        static NAMES: LazyLock<[Name; 6]> = LazyLock::new(|| PLURAL_FORMS.map(Name::from));
        &NAMES[self as usize]
    }
}

/// Takes `pt_BR` for `pt-BR`, and drops what follows `-u-`, which is a choice of calendar, units and the like.
fn tag_of(text: &str) -> String {
    let tag = text.trim().replace('_', "-");
    tag.split_once("-u-").map_or(&*tag, |(tag, _)| tag).to_owned()
}

fn not_a_locale(text: &str) -> String {
    format!("`{text}` is not a locale such as `de`, `pt-BR` or `zh-Hant`")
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
