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

/// Makes a tag of a locale as a system gives it: `pt_BR.UTF-8`, `sr_RS@latin`, Java's `zh_TW_#Hant`, or `C`, which is English.
/// It drops what follows `-u-`, which is a choice of calendar, units and the like.
pub(super) fn tag_of(text: &str) -> String {
    let text = text.trim().replace('_', "-");
    let tag = text.split(['.', '@', '#']).next().unwrap_or_default().trim_end_matches('-');
    let tag = tag.split_once("-u-").map_or(tag, |(tag, _)| tag);
    let script = [("@latin", "Latn"), ("@cyrillic", "Cyrl")].into_iter().find(|(modifier, _)| text.ends_with(modifier));
    let after_hash = text.split_once('#').and_then(|(_, rest)| rest.split('-').next()).filter(|word| word.len() == 4);
    let mut subtags: Vec<_> = if matches!(tag, "C" | "POSIX") { vec!["en"] } else { tag.split('-').collect() };
    subtags.splice(1..1, script.map(|(_, script)| script).or(after_hash));
    subtags.join("-")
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
