//! Reads what is written for translators and actors: `note` and `max_length`. Only the source map keeps them.

use quipwright_lang::facts::Name;
use quipwright_program::RuleId;

use super::Reader;
use super::fields::Fields;
use crate::forms::keys;
use crate::yaml::Node;

fn read_note<'t>(reader: &mut Reader, node: Node<'t>) -> Option<&'t str> {
    node.expect_text(keys::NOTE.quoted, &mut reader.report).map(str::trim)
}

/// For a character or a fact.
pub(super) fn read_note_of(reader: &mut Reader, owner: &Name, fields: &Fields<'_>) {
    let note = fields.get(keys::NOTE).and_then(|node| read_note(reader, node));
    if let Some((map, note)) = reader.map.as_mut().zip(note) {
        map.notes.insert(owner.clone(), note.into());
    }
}

/// For the line that was read last. Its site has the note already.
pub(super) fn read_notes_of_line(reader: &mut Reader, fields: &Fields<'_>) {
    if let Some(node) = fields.get(keys::NOTE) {
        read_note(reader, node);
    }
    read_max_length(reader, fields, lines_so_far(reader).saturating_sub(1));
}

/// `first_line` is what [`lines_so_far`] was before the rule's lines were read.
pub(super) fn read_notes_of_rule(reader: &mut Reader, rule: RuleId, fields: &Fields<'_>, first_line: usize) {
    let notes: Vec<_> = fields.all(keys::NOTE).filter_map(|node| read_note(reader, node)).collect();
    if let Some(map) = reader.map.as_mut().filter(|_| !notes.is_empty()) {
        map.rule_notes.insert(rule, notes.join(" "));
    }
    read_max_length(reader, fields, first_line);
}

pub(super) fn lines_so_far(reader: &Reader) -> usize {
    reader.map.as_ref().map_or(0, |map| map.lines.len())
}

/// Gives the limit to each line from `first_line` on that has none of its own.
pub(super) fn read_max_length(reader: &mut Reader, fields: &Fields<'_>, first_line: usize) {
    let Some(most) = fields.number(keys::MAX_LENGTH, 1.0..=1e6, &mut reader.report) else { return };
    for site in reader.map.iter_mut().flat_map(|map| &mut map.lines[first_line..]) {
        site.max_length.get_or_insert(most as usize);
    }
}
