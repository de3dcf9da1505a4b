//! Keeps a writer's text as text, in XML and in HTML.

/// XML has no way to write most control codes.
pub(crate) fn is_writable(letter: char) -> bool {
    (letter >= ' ' || "\t\n\r".contains(letter)) && !matches!(letter, '\u{fffe}' | '\u{ffff}')
}

pub(crate) fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\r', "&#13;")];
    entities.iter().fold(text.replace(|letter| !is_writable(letter), "\u{fffd}"), |text, (letter, entity)| {
        text.replace(*letter, entity)
    })
}

/// A reader takes a bare tab or line break in an attribute for a space.
pub(crate) fn attribute(text: &str) -> String {
    escaped(text).replace('\t', "&#9;").replace('\n', "&#10;")
}
