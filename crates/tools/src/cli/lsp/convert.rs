//! Converts between our byte offsets and diagnostics, and the protocol's, which count lines and UTF-16 code units.

use std::collections::BTreeMap;
use std::path::Path;

use gen_lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position, Range, Uri};
use line_index::WideEncoding::Utf16;
use line_index::{LineIndex, TextSize, WideLineCol};
use quipwright_content::{Diagnostic, Excerpt, Severity};

use super::capabilities::ClientFeatures;

/// Diagnostics by the name of their file. An empty list means that the file was checked and has none.
pub(super) type DiagnosticsByFile = BTreeMap<String, Vec<Diagnostic>>;

/// A text with an index of its lines, which end in `\n` alone. Conversions clamp, and so never fail.
pub(super) struct IndexedText<'a> {
    text: &'a str,
    index: LineIndex,
}

impl<'a> IndexedText<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, index: LineIndex::new(text) }
    }

    /// A position past the end of its line, or of the text, is at that end. One inside a character is at its start.
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(line) = self.index.line(position.line) else { return self.text.len() };
        let wide = WideLineCol { line: position.line, col: position.character };
        let column = self.index.to_utf8(Utf16, wide).map_or(usize::MAX, |utf8| utf8.col as usize);
        usize::from(line.start()) + self.text[line].trim_end_matches('\n').floor_char_boundary(column)
    }

    pub(super) fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let wide = self.index.try_line_col(offset).and_then(|utf8| self.index.to_wide(Utf16, utf8));
        wide.map(|wide| Position { line: wide.line, character: wide.col }).unwrap_or_default()
    }
}

/// The range that a diagnostic marks. An excerpt has only its own line of text, and counts columns in characters.
fn marked_range(excerpt: &Excerpt) -> Range {
    let before = excerpt.text.get(..excerpt.marked.start).unwrap_or_default();
    let marked = excerpt.text.get(excerpt.marked.clone()).unwrap_or_default();
    // A very long line is only kept around the mark, and the rest is taken to have no surrogate pairs.
    let start = excerpt.column.saturating_sub(1) + Utf16.measure(before) - before.chars().count();
    let position = |column: usize| Position { line: excerpt.line.saturating_sub(1) as u32, character: column as u32 };
    Range { start: position(start), end: position(start + Utf16.measure(marked)) }
}

pub(super) fn diagnostic(
    diagnostic: &Diagnostic,
    client: &ClientFeatures,
    uri_of: impl Fn(&Path) -> Uri,
) -> gen_lsp_types::Diagnostic {
    let severity = match diagnostic.severity() {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        _ => DiagnosticSeverity::Information,
    };
    let message = match diagnostic.hint() {
        Some(hint) => format!("{}\n{hint}", diagnostic.message()),
        None => diagnostic.message().to_owned(),
    };
    // A place in a built-in pack has no file for the editor to open.
    let related = diagnostic.first.iter().filter(|first| Path::new(&first.file).is_absolute()).map(|first| {
        DiagnosticRelatedInformation {
            location: Location { uri: uri_of(Path::new(&first.file)), range: marked_range(first) },
            message: diagnostic.label_of_first().to_owned(),
        }
    });
    gen_lsp_types::Diagnostic {
        range: marked_range(&diagnostic.at),
        severity: Some(severity),
        code: Some(diagnostic.code().into()),
        source: Some("quip".to_owned()),
        message: message.into(),
        related_information: if client.shows_related_information { Some(related.collect()) } else { None },
        ..Default::default()
    }
}
