//! Writes text so that YAML reads it back as it was.

use std::borrow::Cow;
use std::fmt::Write;

pub(super) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if is_unprintable(character) => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// With no quotes where that is safe. Inside brackets or braces (`is_flow`) less is.
pub fn scalar(text: &str, is_flow: bool) -> Cow<'_, str> {
    let is_plain = text.starts_with(|first: char| first.is_alphanumeric() || "_$(".contains(first))
        && !text.ends_with(|last: char| last.is_whitespace() || last == ':')
        && !text.contains(": ")
        // The reader takes a no-break space after a key for a plain one.
        && !text.contains(":\u{a0}")
        && !text.contains(" #")
        && !text.contains(|character| is_unprintable(character) || (is_flow && ",[]{}:".contains(character)))
        && !text.eq_ignore_ascii_case("null");
    if is_plain { Cow::Borrowed(text) } else { Cow::Owned(double_quoted(text)) }
}

/// A name, which the reader would take for a mistyped list if it had no quotes and a comma or a space.
pub fn name_scalar(text: &str) -> Cow<'_, str> {
    if text.contains([' ', '|']) { Cow::Owned(double_quoted(text)) } else { scalar(text, true) }
}
