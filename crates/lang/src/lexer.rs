//! The tokens of conditions and effects. What a word processor puts in (curly quotes, no-break
//! spaces, `≥`) is read as what it stands for.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{61C}\u{200B}\u{200E}\u{200F}\u{202A}-\u{202E}\u{2060}\u{2066}-\u{2069}\u{FEFF}]+")]
pub(super) enum Token {
    #[regex(r"([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?", priority = 5)]
    Number,
    /// With a `?` before it, a variable.
    #[regex(r"\??\p{XID_Continue}+(\.\p{XID_Continue}+)*", priority = 1)]
    Word,
    #[regex(r#""([^"\\]|\\[^\n])*""#)]
    #[regex(r"'([^'\\]|\\[^\n])*'")]
    #[regex(r"[“„”][^“”]*[”“]")]
    #[regex(r"[‘‚][^‘’]*[’‘]")]
    #[regex(r"«[^»]*»")]
    Quoted,
    #[token("$")]
    Dollar,
    #[token("->")]
    #[token("→")]
    Arrow,
    #[token("(")]
    #[token("（")]
    Open,
    #[token(")")]
    #[token("）")]
    Close,
    #[token(",")]
    #[token("，")]
    Comma,
    #[token("..")]
    Dots,
    #[token("=")]
    Equals,
    #[token("==")]
    DoubleEquals,
    #[token("!=")]
    #[token("≠")]
    NotEquals,
    #[token("<")]
    Less,
    #[token("<=")]
    #[token("≤")]
    AtMost,
    #[token(">")]
    Greater,
    #[token(">=")]
    #[token("≥")]
    AtLeast,
    #[token("+=")]
    PlusEquals,
    #[token("-=")]
    MinusEquals,
    #[token("*=")]
    StarEquals,
    #[token("+")]
    Plus,
    #[token("-")]
    #[token("−")]
    #[token("–")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("&")]
    Ampersand,
    /// Anything else. The longer ones are other languages' operators, caught whole for a hint.
    #[regex(r"=>|=<|<>|===|!==|=!|&&|\|\||\+\+|\.\.\.|\.\.=")]
    Stray,
    End,
}

/// Space, or a mark that cannot be seen, such as those that editors put in right-to-left text. The lexer skips these.
pub(super) fn is_blank(character: char) -> bool {
    Token::lexer(character.encode_utf8(&mut [0; 4])).next().is_none()
}

/// Whether `text` can stand in a condition with no quotes.
pub fn is_word(text: &str) -> bool {
    let mut lexer = Token::lexer(text);
    !text.starts_with('?') && lexer.next() == Some(Ok(Token::Word)) && lexer.span() == (0..text.len())
}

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
    text.starts_with('$') || (text.starts_with('?') && Token::lexer(text).next() == Some(Ok(Token::Word)))
}
