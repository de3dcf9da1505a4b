//! Lines as XLIFF. It writes version 1.2, which every translator's tool opens, and reads 2 as well.

use std::fmt::Write;

use roxmltree::{Document, Node};

use super::{Entry, Row};
use crate::content::report::Report;
use crate::content::source::{Place, Source};
use crate::lang::Locale;

/// XML has no way to write most control codes.
pub(super) fn is_writable(letter: char) -> bool {
    (letter >= ' ' || "\t\n\r".contains(letter)) && !matches!(letter, '\u{fffe}' | '\u{ffff}')
}

fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\r', "&#13;")];
    entities.iter().fold(text.replace(|letter| !is_writable(letter), "\u{fffd}"), |text, (letter, entity)| {
        text.replace(*letter, entity)
    })
}

pub(crate) fn to_xliff(entries: &[Entry<'_>], source: &Locale, target: Option<&Locale>) -> String {
    let target = target.map_or(String::new(), |locale| format!(" target-language=\"{}\"", locale.tag));
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<xliff version=\"1.2\" xmlns=\"urn:oasis:names:tc:xliff:document:1.2\">\n  \
         <file original=\"lines\" datatype=\"plaintext\" source-language=\"{}\"{target}>\n    <body>\n",
        source.tag
    );
    for (entry, words) in entries.iter().filter_map(|entry| Some((entry, entry.words?))) {
        _ = writeln!(
            xml,
            "      <trans-unit id=\"{}\" xml:space=\"preserve\">\n        <source>{}</source>",
            escaped(&entry.id),
            escaped(words)
        );
        if let Some(translation) = entry.translation {
            let state = if entry.stale_source().is_some() { "needs-review-translation" } else { "translated" };
            _ = writeln!(xml, "        <target state=\"{state}\">{}</target>", escaped(&translation.text));
        }
        let notes = [
            ("speaker", &*entry.speaker_list()),
            ("context", &entry.context),
            ("note", entry.note.unwrap_or("")),
            ("was", entry.stale_source().unwrap_or("")),
        ];
        for (kind, note) in notes.iter().filter(|(_, note)| !note.is_empty()) {
            _ = writeln!(xml, "        <note>{kind}: {}</note>", escaped(note));
        }
        xml += "      </trans-unit>\n";
    }
    xml + "    </body>\n  </file>\n</xliff>\n"
}

fn children<'a>(parent: Node<'a, 'a>, names: &'a [&str]) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(|child| names.contains(&child.tag_name().name()))
}

/// Tools put their own marks round parts of the text, or in place of a `{fact}`.
fn words_in(element: Node<'_, '_>) -> String {
    let of = |node: Node<'_, '_>| match node.is_text() {
        true => node.text().map(str::to_owned),
        false => {
            node.attribute("equiv-text").or(node.attribute("equiv")).filter(|_| !node.has_children()).map(str::to_owned)
        }
    };
    element.descendants().filter_map(of).collect()
}

fn row(unit: Node<'_, '_>, source: &Source) -> Row {
    // Version 2 splits a unit into segments, and puts the state on those.
    let parts: Vec<_> =
        if unit.has_tag_name("unit") { children(unit, &["segment", "ignorable"]).collect() } else { vec![unit] };
    let [words, text] = [&["source"], &["target"]].map(|name| {
        let of_part = |part: &Node<'_, '_>| {
            let kept = || children(*part, &["source"]).next().filter(|_| part.has_tag_name("ignorable"));
            children(*part, name).next().or_else(kept).map(words_in)
        };
        parts.iter().filter_map(of_part).collect::<String>()
    });
    let mut states = parts
        .iter()
        .flat_map(|part| children(*part, &["target"]).chain([*part]))
        .filter_map(|node| node.attribute("state"));
    let is_unconfirmed = states.any(|state| state.starts_with("needs-") || ["new", "initial"].contains(&state));
    let locale = unit.ancestors().find_map(|node| node.attribute("target-language").or(node.attribute("trgLang")));
    // A tool that has not translated a unit yet may fill its target with the source.
    let text = if is_unconfirmed && text == words { String::new() } else { text };
    let id = unit.attribute("id").unwrap_or_default().trim().to_owned();
    Row {
        id,
        source: Some(words).filter(|words| !words.is_empty()),
        text,
        is_unconfirmed,
        locale: locale.map(str::to_owned),
        place: source.place(unit.range()),
    }
}

pub(super) fn read(source: &Source, report: &mut Report) -> Vec<Row> {
    let text = source.text.trim_start();
    match Document::parse(&source.text).or_else(|error| Document::parse(text).map_err(|_| error)) {
        Ok(document) if document.root_element().tag_name().name() == "xliff" => {
            let units = document.descendants().filter(|node| ["trans-unit", "unit"].contains(&node.tag_name().name()));
            return units.map(|unit| row(unit, source)).collect();
        }
        Ok(_) => report.error("bad-sheet", Place::whole_file(source.number), "this is XML, but not XLIFF"),
        Err(error) => {
            let start: usize = source.text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum();
            let at = start
                + source.text[start..].chars().take(error.pos().col as usize - 1).map(char::len_utf8).sum::<usize>();
            report.error("bad-sheet", source.place(at..at + 1), format!("this is not valid XML: {error}"))
        }
    };
    Vec::new()
}
