//! The words of a line as the game gets them.

use std::fmt::Write as _;

use quipwright_lang::facts::Nanos;
use quipwright_lang::pool::{Pooled, Reusable};
use quipwright_lang::{Markup, Span};

/// The words of one line, with its facts filled in and its markup read. It keeps its memory from one line to the next.
#[derive(Clone, Default)]
pub struct Words {
    pub(crate) text: String,
    /// The name to show with them, if the line has one of its own.
    pub(crate) speaker: String,
    /// What the wordings that were picked add to the key of the line's recording, such as `+female`.
    pub(crate) take: String,
    /// The length of that recording, if it is known.
    pub(crate) recorded_length: Option<Nanos>,
    /// They are for the game, so a character is filled in by its key and not by its `name`.
    pub(crate) shows_keys: bool,
    /// Most lines have no bracket, and so need none.
    pub(crate) markup: Option<Pooled<Markup>>,
}

impl Words {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.speaker.clear();
        self.take.clear();
        (self.markup, self.recorded_length) = (None, None);
    }

    #[inline]
    pub(crate) fn plain(&self) -> &str {
        self.markup.as_ref().map_or(&self.text, |markup| markup.plain(&self.text))
    }

    pub(crate) fn spans(&self) -> Vec<Span> {
        self.markup.as_ref().map(|markup| markup.spans(&self.text)).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn pause(&self) -> Nanos {
        self.markup.as_ref().map_or(0, |markup| markup.pause(&self.text))
    }

    /// Adds a fact's value, which is never markup.
    pub(crate) fn add_value(&mut self, value: std::fmt::Arguments<'_>) {
        let start = self.text.len();
        _ = self.text.write_fmt(value);
        if let Some(markup) = &mut self.markup {
            markup.filled.push(start..self.text.len());
        }
    }
}

impl Reusable for Words {
    fn empty(&mut self) -> (usize, usize) {
        self.clear();
        (self.text.capacity(), 1)
    }
}
