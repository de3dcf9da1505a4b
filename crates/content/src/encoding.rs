//! Turns the bytes of a file into text, or reports why they are not text.

use quipwright_lang::limits;

use crate::report::Report;
use crate::source::{Place, Source};

impl Source {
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
        let (text, is_exact) = match bytes {
            Err(cause) => {
                report.error("unreadable", whole_file, cause);
                return (Self::new(number, name, String::new()), false);
            }
            Ok(bytes) if bytes.len() > limits::FILE_BYTES => {
                let message = format!("this file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
                report.error("limit", whole_file, message).advise("split it into several files");
                return (Self::new(number, name, String::new()), false);
            }
            Ok(bytes) => decode(bytes),
        };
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
