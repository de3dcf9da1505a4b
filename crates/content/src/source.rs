//! The text of one file, and places in it.

use std::cell::OnceCell;
use std::ops::Range;

use quipwright_lang::limits;

use super::diagnostic::Excerpt;
use super::report::Report;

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

    /// Reads UTF-8 or UTF-16. The flag says whether the text is fit to parse.
    pub fn decode(number: usize, name: String, bytes: Result<Vec<u8>, String>, report: &mut Report) -> (Self, bool) {
        Self::decode_with(plain_indentation, number, name, bytes, report)
    }

    /// As [`Self::decode`], for text that is not YAML and has its own way to be tidied.
    pub fn decode_with(
        tidy: fn(String) -> String,
        number: usize,
        name: String,
        bytes: Result<Vec<u8>, String>,
        report: &mut Report,
    ) -> (Self, bool) {
        let whole_file = Place::whole_file(number as u32);
        let text = match bytes {
            Err(cause) => {
                report.error("unreadable", whole_file, cause);
                None
            }
            Ok(bytes) if bytes.len() > limits::FILE_BYTES => {
                let message = format!("this file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
                report.error("limit", whole_file, message).advise("split it into several files");
                None
            }
            Ok(bytes) => Some(decode(bytes)),
        };
        let Some((text, is_exact)) = text else { return (Self::new(number, name, String::new()), false) };
        let source = Self::new(number, name, tidy(text));
        let bad = if is_exact { source.text.find('\0') } else { source.text.find('\u{fffd}') };
        if let Some(at) = bad {
            let message = match is_exact {
                true => "this file holds a zero byte, so it is not UTF-8 or UTF-16 text",
                false => "this file is not UTF-8: it seems to be in Windows-1252 or another older encoding",
            };
            let width = source.text[at..].chars().next().map_or(0, char::len_utf8);
            report.error("encoding", source.place(at..at + width), message).advise("save it again as UTF-8");
        }
        (source, bad.is_none())
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        Place { file: self.number, start: range.start as u32, end: range.end as u32 }
    }

    fn line_starts(&self) -> &[u32] {
        let ends = || self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(ends()).collect())
    }

    /// From 1.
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

pub fn utf16_of(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    }
}

/// The text, and whether every byte made sense. An older encoding is never guessed at, since a
/// wrong guess would garble spoken lines in silence.
pub fn decode(bytes: Vec<u8>) -> (String, bool) {
    let (mut text, is_exact) = match utf16_of(&bytes) {
        Some(encoding) => {
            let (text, had_errors) = encoding.decode_without_bom_handling(&bytes);
            (text.into_owned(), !had_errors)
        }
        None => match String::from_utf8(bytes) {
            Ok(text) => (text, true),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), false),
        },
    };
    // Files that were joined together have a byte order mark each.
    if text.contains('\u{feff}') {
        text = text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
    }
    // Old DOS tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    (text, is_exact)
}

/// Text pasted from a page has no-break spaces where YAML needs plain ones: in the indentation,
/// after a dash, and after a key. Those inside a value are the writer's, and stay.
fn plain_indentation(text: String) -> String {
    const NO_BREAK: char = '\u{a0}';
    if !text.contains(NO_BREAK) {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches([' ', '-', NO_BREAK]);
        let after_word =
            content.trim_start_matches(|character: char| character.is_alphanumeric() || "_.".contains(character));
        let value = after_word.strip_prefix(':').map_or(content, |rest| rest.trim_start_matches([' ', NO_BREAK]));
        plain.push_str(&line[..line.len() - value.len()].replace(NO_BREAK, " "));
        plain.push_str(value);
    }
    plain
}
