//! Explains common mistakes in YAML, such as missing quotes, and shows the corrected line.

use std::ops::Range;

use serde_saphyr::granit_parser::{ErrorKind, Parser, ScanError};

use super::write::is_unprintable;
use super::{Node, Shape, double_quoted};
use crate::report::Report;
use crate::source::{Place, Source};

/// Reports a syntax error. Returns the value at fault, if the rest can be read without it.
pub(super) fn explain_syntax_error(
    error: &ScanError,
    source: &Source,
    text: &str,
    report: &mut Report,
) -> Option<Range<usize>> {
    let at = error.marker().byte_offset().unwrap_or(0).min(text.trim_end().len());
    let line = source.line_around(at);
    if indentation(&text[line.clone()]).contains('\t') {
        report_tabs(source, line.start, report);
        return None;
    }
    if let Some(fence) = text.find("```").filter(|fence| *fence == 0 || text[..*fence].ends_with('\n')) {
        let message = "this line is a Markdown code fence, not YAML";
        report.error("yaml", source.place(fence..fence + 3), message).advise("take it out, and the one that closes it");
        return None;
    }
    if let Some((at, character)) = invisible_character(error, text, line.start) {
        let message = format!("YAML does not allow this invisible character, U+{:04X}", u32::from(character));
        report.error("yaml", source.place(at..at + character.len_utf8()), message).advise("take it out");
        return None;
    }
    if *error.kind() == ErrorKind::UnsupportedYamlMajorVersion {
        report.error("yaml", source.place(line), "only YAML 1 can be read").advise("take this line out");
        return None;
    }
    let value = value_in(text, line);
    let (here, invalid) = (source.place(at..at + 1), format!("this is not valid YAML: {}", error.info()));
    if is_bad_escape(error) {
        let message = "in these quotes, a `\\` starts an escape that YAML does not know";
        report.error("yaml", here, message).advise("for the backslash itself, write `\\\\`");
        return Some(value).filter(|value| value.start == at && text[value.clone()].ends_with('"'));
    }
    let is_alias = text[value.clone()].strip_prefix('*').is_some_and(quipwright_lang::is_word);
    let is_at_fault =
        if is_alias { *error.kind() == ErrorKind::UnknownAnchor } else { !parses_alone(&text[value.clone()]) };
    let culprit = if is_at_fault { Some(value) } else { earlier_open_quote(source, text, at, error) };
    let Some(value) = culprit else {
        report.error("yaml", here, invalid).advise(
            "keys of one rule line up under each other, each key ends in `: `, and each list item starts with `- `",
        );
        return None;
    };
    let written = &text[value.clone()];
    let place = source.place(value.clone());
    let first = written.chars().next().unwrap_or(' ');
    let count = |brackets: [char; 2]| written.matches(brackets).count();
    let is_closed = count(['[', '{']) == count([']', '}']);
    if "[{".contains(first) && (!is_closed || (written.ends_with([']', '}']) && written.contains([':', ',']))) {
        let hint = "close each bracket, and put quotes round any text in brackets that has `:`, `,`, `{` or `[` in it";
        report.error("yaml", here, invalid).advise(hint);
        return is_closed.then_some(value);
    }
    let cause = match first {
        '{' => "YAML takes a `{` at the start for a map".to_owned(),
        '[' => "YAML takes a `[` at the start for a list".to_owned(),
        '*' => "YAML takes a `*` at the start for an alias, and there is no such anchor".to_owned(),
        '"' | '\'' => "a value that starts with a quote has to end with it".to_owned(),
        _ if first.is_ascii_punctuation() && !"$(_.".contains(first) => format!("a value cannot start with `{first}`"),
        _ if written.contains(": ") || written.ends_with(':') => {
            "YAML takes the `:` in this text for the end of a key".to_owned()
        }
        _ => invalid,
    };
    let is_quote_forgotten = first == '"' && written.matches('"').count() == 1;
    let meant = if is_quote_forgotten { &written[1..] } else { written };
    report.error("needs-quotes", place, cause).hint(with_quotes(source, place, meant));
    Some(value)
}

/// The parser points at the start of the text that holds it.
fn invisible_character(error: &ScanError, text: &str, from: usize) -> Option<(usize, char)> {
    let character = match *error.kind() {
        ErrorKind::UnexpectedCharacter { character } if is_unprintable(character) => character,
        ErrorKind::BomInsideDocument => '\u{feff}',
        _ => return None,
    };
    Some((from + text[from..].find(character)?, character))
}

fn is_bad_escape(error: &ScanError) -> bool {
    matches!(
        error.kind(),
        ErrorKind::UnknownQuotedScalarEscape
            | ErrorKind::InvalidQuotedScalarHexEscape
            | ErrorKind::InvalidUnicodeEscape
            | ErrorKind::InvalidLowSurrogateHexEscape
            | ErrorKind::InvalidLowSurrogate
            | ErrorKind::MissingLowSurrogate
            | ErrorKind::UnpairedLowSurrogate
    )
}

pub(super) fn starts_key_or_item(line: &str) -> bool {
    value_in(line, 0..line.len()).start > 0
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t', '-']).len()]
}

fn report_tabs(source: &Source, from: usize, report: &mut Report) {
    let mut start = from;
    for line in source.text[from..].split_inclusive('\n') {
        let content = line.trim();
        // Later lines may be inside a script, where a tab after the spaces is fine.
        let is_at_fault = start == from || (line.starts_with('\t') && !content.is_empty() && !content.starts_with('#'));
        if let Some(tab) = indentation(line).find('\t')
            && is_at_fault
        {
            let indentation = indentation(line);
            let corrected = indentation.replace("-\t", "- ").replace('\t', "  ") + line[indentation.len()..].trim_end();
            report
                .error("tab", source.place(start + tab..start + tab + 1), "YAML does not allow a tab for indentation")
                .hint(format!("indent with spaces, in line with the keys around it:\n{corrected}"));
        }
        start += line.len();
    }
}

/// What follows a line's dashes and key.
fn value_in(text: &str, line: Range<usize>) -> Range<usize> {
    let whole = text[line.clone()].trim_end();
    let mut rest = whole.trim_start();
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start();
    }
    let after_key = rest.trim_start_matches(|character: char| character.is_alphanumeric() || "_.$".contains(character));
    if let Some(value) = after_key.strip_prefix(": ") {
        rest = value.trim_start();
    } else if after_key == ":" {
        rest = "";
    }
    line.start + whole.len() - rest.len()..line.start + whole.len()
}

fn parses_alone(value: &str) -> bool {
    Parser::new_from_str(&format!("key: {value}")).all(|event| event.is_ok())
}

/// A quote that is never closed swallows lines, and the error shows further down.
fn earlier_open_quote(source: &Source, text: &str, at: usize, error: &ScanError) -> Option<Range<usize>> {
    const LINES_BACK: usize = 200;
    if !error.info().contains("quoted") {
        return None;
    }
    let earlier = |line: &Range<usize>| Some(source.line_around(line.start.checked_sub(1)?));
    std::iter::successors(earlier(&source.line_around(at)), earlier)
        .take(LINES_BACK)
        .map(|line| value_in(text, line))
        .find(|value| text[value.clone()].starts_with(['"', '\'']) && !parses_alone(&text[value.clone()]))
}

fn with_quotes(source: &Source, place: Place, meant: &str) -> String {
    let line = source.line_around(place.start as usize);
    let before = source.text[line.start..place.start as usize].trim_start();
    let after = source.text.get(place.end as usize..line.end).unwrap_or_default().trim_end();
    format!("put it in quotes: {before}{}{after}", double_quoted(meant))
}

/// A hint that shows the line with `place` in quotes.
pub(crate) fn quoted_line(source: &Source, place: Place) -> String {
    let end = (place.end as usize).min(source.line_around(place.start as usize).end);
    let place = source.place(place.start as usize..end);
    with_quotes(source, place, source.text.get(place.range()).unwrap_or_default().trim_end())
}

/// Warns where YAML has cut, split or joined spoken text with no error.
pub(crate) fn warn_of_lost_text(node: Node<'_>, report: &mut Report) {
    if node.is_built() {
        return;
    }
    let (source, span) = (node.source(), node.place().range());
    let mut warn = |code, span: Range<usize>, message: &str, otherwise: &str| {
        let place = source.place(span);
        report.warning(code, place, message).hint(quoted_line(source, place) + otherwise);
    };
    if node.shape() == Shape::List {
        let is_fragment = |item: Node<'_>| {
            item.plain().is_some_and(|text| !text.ends_with(['.', '!', '?', '…', '。', '！', '？', ')', '"', '*']))
        };
        let count = node.items().count();
        if node.is_flow() && count == 1 && node.items().all(is_fragment) {
            warn("split-line", span, "YAML took the brackets for a list, so they will not be spoken", "");
        } else if node.is_flow() && count > 1 && node.items().take(count - 1).any(is_fragment) {
            let place = node.place();
            let inside = node.written().trim_start_matches('[').trim_end_matches(']').trim();
            let hint = with_quotes(source, place, inside) + "\nor, if they are separate lines, put each in quotes";
            report.warning("split-line", place, format!("YAML split this at its commas into {count} lines")).hint(hint);
        }
        return;
    }
    let Some(text) = node.plain() else { return };
    let after = source.text.get(span.end..).unwrap_or_default();
    let after = if text.is_empty() { after.trim_start_matches([':', '-']) } else { after };
    let comment = after.trim_start_matches([' ', '\t']).strip_prefix('#');
    // A comment has a space after its `#`. `#1` and `# 5` are more likely part of the line.
    let is_speech = |comment: &str| {
        !comment.starts_with([' ', '\n', '#'])
            || comment.trim_start_matches(' ').starts_with(|first: char| first.is_ascii_digit())
    };
    if let Some(comment) = comment.filter(|comment| !comment.is_empty() && is_speech(comment)) {
        let hash = source.text.len() - comment.len() - 1;
        let whole = if text.is_empty() { hash } else { span.start }..source.line_around(hash).end;
        let otherwise = "\nor, for a comment, put a space and a word after the `#`";
        warn("cut-line", whole, "YAML took the `#` for a comment, and cut the line there", otherwise);
    } else if node.stored().has_unused_anchor {
        let start = source.text[..span.start].rfind('&').unwrap_or(span.start);
        warn("cut-line", start..span.end, "YAML took the `&` for an anchor, and dropped the first word", "");
    } else if text.contains(" - ") && node.written().lines().skip(1).any(|line| line.trim_start().starts_with("- ")) {
        let message = "the next item is indented further, so YAML joined it to this line";
        report.warning("joined-lines", node, message).advise("line up the dashes");
    }
}
