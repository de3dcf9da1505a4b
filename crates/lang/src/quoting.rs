//! Finds the places in spoken text where `#`, `{` and `}` stand for themselves.
//!
//! It follows ICU's rule for apostrophes, except where that would spoil ordinary text such as `l'{object}` or `{'Hi!'}`.

/// What surrounds the place that is being read.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The line has a `plural` or a `select`, and so is written as one of ICU's messages.
    pub(super) has_wordings: bool,
    pub(super) is_in_wording: bool,
    /// A `#` here would show a number.
    pub(super) has_count: bool,
}

/// If `rest` starts with marks that stand for themselves: those marks as they are written, and as they are shown.
pub(super) fn literal_at<'t>(before: &str, rest: &'t str, context: Context) -> Option<(&'t str, &'t str)> {
    if let Some(after) = rest.strip_prefix('#') {
        return is_colour(before, after).then_some(("#", "#"));
    }
    let (inside, _) = rest[1..].split_once('\'')?;
    let is_quoted = match inside.chars().next() {
        None => return context.has_wordings.then_some(("''", "'")),
        Some('{' | '}') if inside.len() == 1 => true,
        Some('#') => context.has_count && !inside.contains(['{', '}']),
        Some('{') => context.is_in_wording && inside.ends_with('}') && !before.ends_with(char::is_alphabetic),
        Some(_) => false,
    };
    is_quoted.then_some((&rest[..inside.len() + 2], inside))
}

/// Whether a `#` between these starts a colour, as in `<color=#ffcc00>` or `[color=#fc0]`.
fn is_colour(before: &str, after: &str) -> bool {
    let word = after.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_in_markup = before.trim_end_matches(['"', ' ']).ends_with(['=', ':', '<', '[']);
    let has_the_length = matches!(word.len(), 6 | 8) || (matches!(word.len(), 3 | 4) && is_in_markup);
    has_the_length && word.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// The words of a command such as `show Mae "stage left"`. Double quotes keep spaces in, and a backslash keeps a quote in.
pub fn command_words(command: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut letters = command.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => (is_quoted, word) = (!is_quoted, word.or(Some(String::new()))),
            '\\' if is_quoted && letters.as_str().starts_with(['"', '\\']) => {
                word.get_or_insert_default().extend(letters.next())
            }
            _ if letter.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}
