//! Edits a file by places in its text, and leaves every other byte as it was.

use std::ops::Range;

use quipwright_content::encoding::utf16_of;

/// A range of bytes in the normalized text, and what replaces it.
pub(super) type Edit = (Range<usize>, String);

/// Applies edits to a file's `bytes`, in the file's own encoding and line ends. `text` is what the loader made of them,
/// with plain line ends, no byte order marks and plain spaces for indentation. `None` if the two do not agree, as when
/// the file has changed since it was loaded.
pub(super) fn splice(bytes: &[u8], text: &str, mut edits: Vec<Edit>) -> Option<Vec<u8>> {
    let utf16 = utf16_of(bytes);
    let raw = utf16.unwrap_or(encoding_rs::UTF_8).decode_without_bom_handling_and_without_replacement(bytes)?;
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| raw.contains(end)).unwrap_or("\n");
    edits.sort_by_key(|(range, _)| range.start);
    let mut edits = edits.into_iter().peekable();
    let (mut rest, mut edited, mut removed_until) = (&*raw, String::new(), 0);
    for (at, letter) in text.char_indices().map(|(at, letter)| (at, Some(letter))).chain([(text.len(), None)]) {
        while letter != Some('\u{feff}')
            && let Some(after) = rest.strip_prefix('\u{feff}')
        {
            edited.push('\u{feff}');
            rest = after;
        }
        while let Some((range, new)) = edits.next_if(|(range, _)| range.start == at) {
            edited += &new.replace('\n', line_end);
            removed_until = removed_until.max(range.end);
        }
        let Some(letter) = letter else { break };
        let width = match (letter, rest.chars().next()?) {
            ('\n', '\r') if rest.starts_with("\r\n") => 2,
            (_, own) if own == letter || matches!((letter, own), ('\n', '\r') | (' ', '\u{a0}')) => own.len_utf8(),
            _ => return None,
        };
        edited += if at < removed_until { "" } else { &rest[..width] };
        rest = &rest[width..];
    }
    // Only the end-of-file marks of DOS may be left over.
    if rest.chars().any(|letter| letter != '\u{1a}') {
        return None;
    }
    edited += rest;
    Some(match utf16 {
        None => edited.into_bytes(),
        Some(encoding) if encoding == encoding_rs::UTF_16LE => {
            edited.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some(_) => edited.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    })
}
