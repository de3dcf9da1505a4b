//! A position in one row of a Yarn file.

use super::syntax::Word;
use crate::report::Report;
use crate::source::{Place, Source};

/// A mistake that ends the reading of its row.
pub(super) struct Slip {
    code: &'static str,
    place: Place,
    message: String,
    hint: Option<String>,
}

pub(super) type Parsed<T> = Result<T, Slip>;

impl Slip {
    pub(super) fn new(code: &'static str, place: Place, message: impl Into<String>) -> Self {
        Self { code, place, message: message.into(), hint: None }
    }

    pub(super) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(super) fn report(self, report: &mut Report) {
        report.error(self.code, self.place, self.message).hint(self.hint);
    }
}

/// What is left of a row.
#[derive(Clone)]
pub(super) struct Cursor<'s> {
    source: &'s Source,
    at: usize,
    end: usize,
}

pub(super) fn is_in_name(letter: char) -> bool {
    letter == '_' || letter.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&letter)
}

impl<'s> Cursor<'s> {
    /// One for each row of the file.
    pub(super) fn rows_of(source: &'s Source) -> impl Iterator<Item = Self> {
        let mut next = 0;
        source.text.split('\n').map(move |row| {
            let at = next;
            next += row.len() + 1;
            Self { source, at, end: at + row.len() }
        })
    }

    pub(super) fn rest(&self) -> &'s str {
        &self.source.text[self.at..self.end]
    }

    pub(super) fn position(&self) -> usize {
        self.at
    }

    /// From `start` to here, less any space at the end.
    pub(super) fn since(&self, start: usize) -> Place {
        self.source.place(start..start + self.source.text[start..self.at].trim_end().len())
    }

    /// The text from `start` to here, if there is any.
    pub(super) fn word_since(&self, start: usize) -> Option<Word> {
        let place = self.since(start);
        (start < self.at).then(|| Word { text: self.source.text[place.range()].to_owned(), place })
    }

    /// The rest of the row.
    pub(super) fn place(&self) -> Place {
        self.source.place(self.at..self.at + self.rest().trim_end().len())
    }

    pub(super) fn next_letter(&mut self) -> Option<char> {
        let letter = self.rest().chars().next()?;
        self.at += letter.len_utf8();
        Some(letter)
    }

    pub(super) fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> &'s str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(is_taken).len()];
        self.at += taken.len();
        taken
    }

    pub(super) fn skip_space(&mut self) -> &mut Self {
        self.take_while(|letter| letter.is_whitespace() || letter == '\u{feff}');
        self
    }

    /// Whether there is nothing more but space and a comment.
    pub(super) fn is_done(&mut self) -> bool {
        let rest = self.skip_space().rest();
        rest.is_empty() || rest.starts_with("//")
    }

    /// Takes these symbols, after any space, if they come next.
    pub(super) fn eat(&mut self, symbols: &str) -> bool {
        let is_next = self.skip_space().rest().starts_with(symbols);
        self.at += if is_next { symbols.len() } else { 0 };
        is_next
    }

    /// As [`Self::eat`], for a whole word.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let rest = self.skip_space().rest().strip_prefix(word);
        rest.is_some_and(|rest| !rest.starts_with(is_in_name)) && self.eat(word)
    }

    pub(super) fn expect(&mut self, symbols: &str) -> Parsed<()> {
        if self.eat(symbols) { Ok(()) } else { Err(self.unexpected(&format!("`{symbols}`"))) }
    }

    /// A name, which messages call `what`.
    pub(super) fn name(&mut self, what: &str) -> Parsed<Word> {
        let start = self.skip_space().position();
        self.take_while(is_in_name);
        self.word_since(start).ok_or_else(|| self.unexpected(what))
    }

    /// The rest of the row, less any comment.
    pub(super) fn remainder(&mut self) -> Word {
        let (start, rest) = (self.skip_space().position(), self.rest());
        let text = rest.split("//").next().unwrap_or(rest).trim_end();
        self.at = self.end;
        Word { text: text.to_owned(), place: self.source.place(start..start + text.len()) }
    }

    pub(super) fn unexpected(&mut self, wanted: &str) -> Slip {
        let (start, mut after) = (self.skip_space().position(), self.clone());
        if after.take_while(is_in_name).is_empty() && !after.eat(">>") {
            after.next_letter();
        }
        let found = &self.source.text[start..after.at];
        let message = match found {
            "" => format!("expected {wanted}, but the line ends here"),
            _ => format!("expected {wanted}, found `{found}`"),
        };
        let slip = Slip::new("syntax", after.since(start), message);
        match found {
            "=" => slip.hint("to compare, write `==`"),
            "“" | "”" | "'" | "‘" => slip.hint("text goes in straight double quotes, as in \"Mae\""),
            _ => slip,
        }
    }
}
