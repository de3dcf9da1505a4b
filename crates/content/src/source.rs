//! The text of one file, and places in it.

use std::cell::OnceCell;
use std::ops::Range;

use super::diagnostic::Excerpt;

/// A range of bytes in the text of one [`Source`], or that file as a whole. Places sort in the order of files and text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Place {
    pub fn whole_file(file: u32) -> Self {
        Self { file, start: u32::MAX, end: u32::MAX }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The decoded text of one file. Its `number` is its position among the sources of a load.
pub struct Source {
    pub number: u32,
    pub name: String,
    /// Lines end in `\n` alone.
    pub text: String,
    line_starts: OnceCell<Vec<u32>>,
}

impl Source {
    pub fn new(number: usize, name: String, text: String) -> Self {
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        Self { number: number as u32, name, text, line_starts: OnceCell::new() }
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        Place { file: self.number, start: range.start as u32, end: range.end as u32 }
    }

    fn line_starts(&self) -> &[u32] {
        let ends = || self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(ends()).collect())
    }

    /// The number of the line that `offset` is on, from 1.
    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|start| *start as usize <= offset)
    }

    /// The line that `offset` is on, without its end.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let (starts, number) = (self.line_starts(), self.line_number(offset));
        starts[number - 1] as usize..starts.get(number).map_or(self.text.len(), |next| *next as usize - 1)
    }

    pub(crate) fn excerpt(&self, place: Place) -> Excerpt {
        const CONTEXT_BYTES: usize = 1_000;
        let file = self.name.clone();
        if place.start == u32::MAX {
            return Excerpt { file, ..Excerpt::default() };
        }
        let start = self.text.floor_char_boundary(place.start as usize);
        let line = self.line_around(start);
        let from = self.text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)).max(line.start);
        let until = self.text.floor_char_boundary(start + CONTEXT_BYTES).min(line.end);
        let end = self.text.floor_char_boundary(place.end as usize).clamp(start, until);
        Excerpt {
            file,
            line: self.line_number(start),
            column: self.text[line.start..start].chars().count() + 1,
            text: self.text[from..until].to_owned(),
            marked: start - from..end - from,
        }
    }
}
