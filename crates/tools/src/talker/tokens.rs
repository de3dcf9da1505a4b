//! Splits a talker script into tokens. Line ends matter only where the grammar asks for more on the line.

use quipwright_content::source::{Place, Source};

const PUNCTUATION: &[u8] = b"{}()':";

/// A word, a quoted string without its quotes, or one punctuation mark.
#[derive(Clone)]
pub(super) struct Token {
    pub(super) text: String,
    pub(super) place: Place,
}

impl Token {
    pub(super) fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    /// Its text in lower case, in which keywords and names are looked up.
    pub(super) fn key(&self) -> String {
        self.text.to_ascii_lowercase()
    }

    pub(super) fn starts_item(&self) -> bool {
        ["#include", "enumeration", "criterion", "criteria", "response", "rule"].iter().any(|word| self.is(word))
    }
}

/// A position in a script, from which tokens are read. Cloning it is cheap, and is how to look ahead.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    source: &'a Source,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, at: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().trim_start_matches(|character| character <= ' ' && character != '\n')
    }

    pub(super) fn has_more_on_line(&self) -> bool {
        let rest = self.rest_of_line();
        !(rest.is_empty() || rest.starts_with('\n') || rest.starts_with("//"))
    }

    pub(super) fn next_on_line(&mut self) -> Option<Token> {
        if self.has_more_on_line() { self.next() } else { None }
    }

    /// The next token, if it is on this line and does not close a block.
    pub(super) fn next_argument(&mut self) -> Option<Token> {
        if self.has_more_on_line() { self.next_if(|token| !token.is("}")) } else { None }
    }

    /// The comment that ends this line.
    pub(super) fn comment(&self) -> Option<&'a str> {
        Some(self.rest_of_line().strip_prefix("//")?.lines().next()?.trim_start_matches('/').trim())
    }

    pub(super) fn peek(&self) -> Option<Token> {
        self.clone().next()
    }

    pub(super) fn next_if(&mut self, wanted: impl FnOnce(&Token) -> bool) -> Option<Token> {
        self.peek().filter(wanted).and_then(|_| self.next())
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let mut rest = self.rest().trim_start_matches(|character| character <= ' ');
        while rest.starts_with("//") {
            rest =
                rest.trim_start_matches(|character| character != '\n').trim_start_matches(|character| character <= ' ');
        }
        let start = self.source.text.len() - rest.len();
        let (text, length) = match rest.bytes().next()? {
            b'"' => quoted(&rest[1..]),
            first if PUNCTUATION.contains(&first) => (rest[..1].to_owned(), 1),
            _ => {
                let length = rest.bytes().take_while(|byte| *byte > b' ' && !PUNCTUATION.contains(byte)).count();
                (rest[..length].to_owned(), length)
            }
        };
        self.at = start + length;
        Some(Token { text, place: self.source.place(start..self.at) })
    }
}

/// The text, and its length with both quotes. Mapbase allows `\"`; elsewhere that ends a path, so it
/// is an escape only if the line goes on to close the quote.
fn quoted(inside: &str) -> (String, usize) {
    let mut end = inside.find('"').unwrap_or(inside.len());
    if inside[..end].ends_with('\\') {
        let line = inside.lines().next().unwrap_or_default();
        let closing = line.match_indices('"').map(|(at, _)| at).find(|at| !line[..*at].ends_with('\\'));
        end = closing.filter(|closing| line[..*closing].matches('"').count().is_multiple_of(2)).unwrap_or(end);
    }
    (inside[..end].replace("\\\"", "\""), (end + 2).min(inside.len() + 1))
}
