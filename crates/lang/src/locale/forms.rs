//! What locales have in common, with or without the rules of their languages.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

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
pub(super) fn tag_of(text: &str) -> String {
    let tag = text.trim().replace('_', "-");
    tag.split_once("-u-").map_or(&*tag, |(tag, _)| tag).to_owned()
}

pub(super) fn not_a_locale(text: &str) -> String {
    format!("`{text}` is not a locale such as `de`, `pt-BR` or `zh-Hant`")
}

/// How a value picks among a line's variants: by its plural form, by its ordinal form, or by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selector {
    Plural,
    Ordinal,
    Value,
}

impl Selector {
    /// As ICU's messages spell them, which translators know.
    pub(crate) const WORDS: [(&str, Self); 3] =
        [("plural", Self::Plural), ("selectordinal", Self::Ordinal), ("select", Self::Value)];
}
