//! Reads XLIFF 1.2 and 2, as translators' tools send it back.

use std::ops::Range;

use quipwright_content::report::Report;
use quipwright_content::source::{Place, Source};
use roxmltree::{Document, Node, ParsingOptions};

use super::CODE_POINT;
use crate::sheets::Row;
use crate::sheets::columns::version_in;

const XML: &str = "http://www.w3.org/XML/1998/namespace";

fn children<'a>(parent: Node<'a, 'a>, names: &'a [&str]) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(|child| names.contains(&child.tag_name().name()))
}

/// The character that a mark stands for, if it is of that kind.
fn code_point(mark: Node<'_, '_>) -> Option<char> {
    let hex = mark.attribute("hex").or_else(|| mark.attribute("ctype")?.strip_prefix(CODE_POINT))?;
    char::from_u32(u32::from_str_radix(hex, 16).ok()?)
}

/// What a tool took out and put a mark for. `end` is `Start` or `End` for a mark that goes round text.
fn original_text(mark: Node<'_, '_>, end: &str, unit: Node<'_, '_>) -> Option<String> {
    let data = mark.attribute(&*format!("dataRef{end}")).and_then(|id| {
        let mut all = children(unit, &["originalData"]).flat_map(|all| all.children());
        let parts = all.find(|data| data.attribute("id") == Some(id))?.children().filter(|part| !part.is_comment());
        Some(parts.filter_map(|part| part.text().map(str::to_owned).or(code_point(part).map(String::from))).collect())
    });
    let mut equivalent = mark.attribute(&*format!("equiv{end}"));
    if end.is_empty() {
        equivalent = equivalent.or(mark.attribute("equiv-text"));
    }
    data.or(equivalent.map(str::to_owned))
}

/// The text that an empty mark stands for. In a target, a mark may have only the id of its twin in the source.
fn placeholder_text(mark: Node<'_, '_>, unit: Node<'_, '_>) -> Option<String> {
    let of = |mark: Node<'_, '_>| code_point(mark).map(String::from).or_else(|| original_text(mark, "", unit));
    let is_twin =
        |other: &Node<'_, '_>| other.tag_name() == mark.tag_name() && other.attribute("id") == mark.attribute("id");
    of(mark).or_else(|| unit.descendants().filter(is_twin).find_map(of))
}

/// Takes out the line breaks that a tool added, which indentation follows, when it laid the XML out.
fn without_pretty_printing(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |before, line| match line.trim_start_matches([' ', '\t']) {
        rest if rest.len() == line.len() => before + "\n" + line,
        rest => format!("{} {rest}", before.trim_end_matches([' ', '\t'])),
    })
}

/// The plain text of a source or a target. Tools put their own marks round parts of it, or in place of a `{fact}`.
/// `None` if a mark does not say what it stands for.
fn words_in(element: Node<'_, '_>, unit: Node<'_, '_>) -> Option<String> {
    let (mut words, mut open) = (String::new(), Vec::<Node<'_, '_>>::new());
    for node in element.descendants().skip(1) {
        while let Some(ended) = open.pop_if(|last| Some(*last) != node.parent()) {
            words.extend(original_text(ended, "End", unit));
        }
        if node.is_text() {
            words.extend(node.text());
        } else if node.has_children() || node.has_tag_name("pc") {
            words.extend(original_text(node, "Start", unit));
            open.push(node);
        } else if node.is_element() {
            let is_text = ["x", "ph"].contains(&node.tag_name().name());
            words += &placeholder_text(node, unit).or((!is_text).then(String::new))?;
        }
    }
    words.extend(open.into_iter().rev().filter_map(|ended| original_text(ended, "End", unit)));
    let is_exact = element.ancestors().find_map(|node| node.attribute((XML, "space"))) == Some("preserve");
    if is_exact || !words.contains('\n') {
        return Some(words);
    }
    Some(without_pretty_printing(words.trim_matches([' ', '\t', '\n'])))
}

fn target_of<'a>(part: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    match children(part, &["target"]).next() {
        None if part.has_tag_name("ignorable") => children(part, &["source"]).next(),
        target => target,
    }
}

/// How far a translation has got. Version 1 puts that on the target, and version 2 on the segment.
fn state_of<'a>(part: Node<'a, 'a>) -> Option<&'a str> {
    target_of(part).and_then(|target| target.attribute("state")).or(part.attribute("state"))
}

fn is_pending(state: &str) -> bool {
    state.starts_with("needs-") || ["new", "initial"].contains(&state)
}

/// Whether a segment has been left empty, and not on purpose.
fn has_gap(part: Node<'_, '_>) -> bool {
    let is_segment = |node: &Node<'_, '_>| node.attribute("mtype") == Some("seg");
    let is_empty = |node: Node<'_, '_>| !node.has_children();
    state_of(part).is_none_or(is_pending)
        && !part.has_tag_name("ignorable")
        && target_of(part)
            .is_none_or(|target| is_empty(target) || target.descendants().filter(is_segment).any(is_empty))
}

fn row(unit: Node<'_, '_>, place: Place, report: &mut Report) -> Row {
    // A tool may number the units anew, and in version 2 an id cannot have a `#`.
    let id = ["resname", "name", "id"].iter().find_map(|key| unit.attribute(*key)).unwrap_or_default().trim();
    // Version 2 splits a unit into segments, which a translation can put in another order.
    let parts: Vec<_> =
        if unit.has_tag_name("unit") { children(unit, &["segment", "ignorable"]).collect() } else { vec![unit] };
    let mut targets: Vec<_> = (1..).zip(&parts).filter_map(|(at, part)| Some((at, target_of(*part)?))).collect();
    targets.sort_by_key(|(at, target)| target.attribute("order").and_then(|order| order.parse().ok()).unwrap_or(*at));
    let sources = parts.iter().filter_map(|part| children(*part, &["source"]).next());
    let words: Option<String> = sources.map(|source| words_in(source, unit)).collect();
    let text: Option<String> = targets.iter().map(|(_, target)| words_in(*target, unit)).collect();
    let is_marked = parts.iter().filter_map(|part| state_of(*part)).any(is_pending);
    let text = match text {
        None => {
            let message = format!("a mark in the translation of `{id}` does not say what it stands for");
            report
                .error("bad-sheet", place, message)
                .advise("export it from the translator's tool with placeholders as plain text");
            String::new()
        }
        Some(text) if !text.trim().is_empty() && parts.iter().any(|part| has_gap(*part)) => {
            let message = format!("only part of `{id}` is translated, so it is not taken in");
            report.warning("unused-translation", place, message);
            String::new()
        }
        // A tool that has not translated a unit yet may fill its target with the source.
        Some(text) if is_marked && Some(&text) == words.as_ref() => String::new(),
        Some(text) => text,
    };
    let locale = unit.ancestors().find_map(|node| node.attribute("target-language").or(node.attribute("trgLang")));
    let locale = locale.or_else(|| children(unit, &["target"]).next()?.attribute((XML, "lang")));
    let notes = unit.descendants().filter(|node| node.has_tag_name("note"));
    Row {
        id: id.to_owned(),
        source: words.filter(|words| !words.is_empty()),
        text,
        // A segment with no state is `initial`.
        is_unconfirmed: is_marked || parts.iter().any(|part| part.has_tag_name("segment") && state_of(*part).is_none()),
        is_converted: false,
        locale: locale.map(str::to_owned),
        version: version_in(notes.filter_map(|note| note.text())),
        place,
    }
}

pub(in crate::sheets) fn read(source: &Source, report: &mut Report) -> Vec<Row> {
    // XML allows nothing before its declaration.
    let text = source.text.trim_start();
    let skipped = source.text.len() - text.len();
    let place = |range: Range<usize>| source.place(skipped + range.start..skipped + range.end);
    // Older tools name a DTD, which is never fetched. Entities could swell a small file.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    match Document::parse_with_options(text, options) {
        Ok(document) if document.root_element().tag_name().name() == "xliff" => {
            let units = document.descendants().filter(|node| ["trans-unit", "unit"].contains(&node.tag_name().name()));
            return units.map(|unit| row(unit, place(unit.range()), report)).collect();
        }
        Ok(_) => report.error("bad-sheet", Place::whole_file(source.number), "this is XML, but not XLIFF"),
        Err(error) => {
            let start: usize = text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum();
            let at =
                start + text[start..].chars().take(error.pos().col as usize - 1).map(char::len_utf8).sum::<usize>();
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            report.error("bad-sheet", place(at..at + 1), format!("this is not valid XML: {cause}"))
        }
    };
    Vec::new()
}
