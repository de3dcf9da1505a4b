//! The tokens of conditions and effects. What a word processor puts in (curly quotes, no-break
//! spaces, `≥`) is read as what it stands for.
//!
//! Every game links this, to read keys such as `attitude(otis)`, and a lexer generator would add six crates to its build.

use std::ops::Range;

use unicode_ident::is_xid_continue;

/// A kind of token. Its text is the span that [`Lexer`] gives with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number,
    /// With a `?` before it, a variable.
    Word,
    Quoted,
    Dollar,
    Arrow,
    Open,
    Close,
    Comma,
    Dots,
    Equals,
    DoubleEquals,
    NotEquals,
    Less,
    AtMost,
    Greater,
    AtLeast,
    PlusEquals,
    MinusEquals,
    StarEquals,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    Ampersand,
    /// Anything else.
    Stray,
    End,
}

/// Each comes before any shorter one that it starts with.
const SYMBOLS: [(&str, Token); 42] = [
    // Other languages' operators are caught whole, for a hint.
    ("===", Token::Stray),
    ("!==", Token::Stray),
    ("...", Token::Stray),
    ("..=", Token::Stray),
    ("=>", Token::Stray),
    ("=<", Token::Stray),
    ("<>", Token::Stray),
    ("=!", Token::Stray),
    ("&&", Token::Stray),
    ("||", Token::Stray),
    ("++", Token::Stray),
    ("->", Token::Arrow),
    ("..", Token::Dots),
    ("==", Token::DoubleEquals),
    ("!=", Token::NotEquals),
    ("<=", Token::AtMost),
    (">=", Token::AtLeast),
    ("+=", Token::PlusEquals),
    ("-=", Token::MinusEquals),
    ("*=", Token::StarEquals),
    ("$", Token::Dollar),
    ("(", Token::Open),
    (")", Token::Close),
    (",", Token::Comma),
    ("=", Token::Equals),
    ("<", Token::Less),
    (">", Token::Greater),
    ("+", Token::Plus),
    ("-", Token::Minus),
    ("*", Token::Star),
    ("/", Token::Slash),
    ("%", Token::Percent),
    ("&", Token::Ampersand),
    ("→", Token::Arrow),
    ("（", Token::Open),
    ("）", Token::Close),
    ("，", Token::Comma),
    ("≠", Token::NotEquals),
    ("≤", Token::AtMost),
    ("≥", Token::AtLeast),
    ("−", Token::Minus),
    ("–", Token::Minus),
];

/// Gives each token of a text, with its span. It never gives [`Token::End`].
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Self {
        Self { source, at: start }
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Token, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.source[self.at..].trim_start_matches(is_blank);
        let start = self.source.len() - rest.len();
        let (token, length) = first_token(rest)?;
        self.at = start + length;
        Some((token, start..self.at))
    }
}

/// The longest token that the text starts with, and its length.
fn first_token(text: &str) -> Option<(Token, usize)> {
    let first = text.chars().next()?;
    let (number, word) = (number_length(text), word_length(text));
    if word > number {
        return Some((Token::Word, word));
    }
    if number > 0 {
        return Some((Token::Number, number));
    }
    if let Some((symbol, token)) = SYMBOLS.iter().find(|(symbol, _)| text.starts_with(symbol)) {
        return Some((*token, symbol.len()));
    }
    Some(quoted_length(text).map_or((Token::Stray, first.len_utf8()), |length| (Token::Quoted, length)))
}

/// Of `12`, `1.5`, `.5` or `2e-3`. It is 0 if the text starts with no number.
fn number_length(text: &str) -> usize {
    let after_whole = after_digits(text).unwrap_or(text);
    let after_fraction = after_whole.strip_prefix('.').and_then(after_digits).unwrap_or(after_whole);
    if after_fraction.len() == text.len() {
        return 0;
    }
    let exponent = after_fraction.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    text.len() - exponent.and_then(after_digits).unwrap_or(after_fraction).len()
}

/// What follows one digit or more.
fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}

/// Of `health`, `world.alarm` or `?other`. It is 0 if the text starts with no word.
fn word_length(text: &str) -> usize {
    let (mut length, mut part) = (0, text.strip_prefix('?').unwrap_or(text));
    while part.starts_with(is_xid_continue) {
        let rest = part.trim_start_matches(is_xid_continue);
        length = text.len() - rest.len();
        part = rest.strip_prefix('.').unwrap_or_default();
    }
    length
}

/// With both quotes. Only straight quotes have escapes.
fn quoted_length(text: &str) -> Option<usize> {
    let mut characters = text.chars();
    let opening = characters.next()?;
    let closing: &[char] = match opening {
        '"' | '\'' => &[opening],
        '“' | '„' | '”' => &['“', '”'],
        '‘' | '‚' => &['‘', '’'],
        '«' => &['»'],
        _ => return None,
    };
    loop {
        let character = characters.next()?;
        if closing.contains(&character) {
            return Some(text.len() - characters.as_str().len());
        }
        if character == '\\' && opening.is_ascii() && characters.next()? == '\n' {
            return None;
        }
    }
}

/// Space, or a mark that cannot be seen, such as those that editors put in right-to-left text. The lexer skips these.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
        || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Whether `text` can stand in a condition with no quotes.
pub fn is_word(text: &str) -> bool {
    !text.starts_with('?') && first_token(text) == Some((Token::Word, text.len()))
}

/// The text as a condition writes it, in double quotes.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The text inside a [`Token::Quoted`].
pub(super) fn unquote(quoted: &str) -> String {
    let mut inside = quoted.chars();
    let has_escapes = inside.next().is_some_and(|opening| opening.is_ascii());
    inside.next_back();
    let mut text = String::new();
    while let Some(character) = inside.next() {
        let escapes = has_escapes && character == '\\' && inside.as_str().starts_with(['\\', '"', '\'']);
        text.extend(if escapes { inside.next() } else { Some(character) });
    }
    text
}

/// Whether a value that could be text starts with a `$fact` or a `?variable`.
pub fn starts_with_fact(text: &str) -> bool {
    text.starts_with('$') || (text.starts_with('?') && word_length(text) > 0)
}
