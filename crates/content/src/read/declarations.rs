//! Declares every name, before anything that uses one is read.

use quipwright_lang::facts::{Name, SetBy};
use quipwright_lang::{is_word, reserved_because};

use super::outline::Outline;
use super::{Reader, characters, emotions, facts};
use crate::forms::keys;
use crate::map::{Role, Space};
use crate::yaml::Node;

pub(super) fn declare_names(reader: &mut Reader, outline: &Outline<'_>) {
    let mut characters = Vec::new();
    for (text, key, body) in outline.characters.named() {
        if let Some(name) = declare_name(reader, text, key, "a character") {
            reader.contents.vocabulary.declare_character(name.clone());
            characters.push((name, body));
        }
    }
    for (section, is_resource) in [(&outline.facts, false), (&outline.resources, true)] {
        for (text, key, body) in section.named() {
            let name = declare_name(reader, text, key, if is_resource { "a resource" } else { "a fact" });
            let mut declaration = if is_resource {
                facts::read_resource_declaration(reader, text, body)
            } else {
                facts::read_fact_declaration(reader, text, body)
            };
            declaration.names_character = body
                .verbatim(keys::TYPE)
                .unwrap_or(body)
                .text()
                .is_some_and(|text| text.eq_ignore_ascii_case("character"));
            if declaration.set_by == SetBy::Anyone && !outline.pack_files.contains(&key.place().file) {
                declaration.set_by = SetBy::Rules;
            }
            if let Some(name) = name {
                reader.contents.vocabulary.declare_fact(name, declaration);
            }
        }
    }
    if outline.has_minds {
        emotions::declare_minds(reader, outline);
    }
    for (text, key, _) in outline.conditions.named() {
        if let Some(name) = declare_name(reader, text, key, "a named condition") {
            reader.contents.vocabulary.declare_condition(name);
        }
    }
    for (name, body) in characters {
        let character = characters::read_character(reader, &name, body);
        reader.contents.characters.push(character);
    }
    for kind in &outline.kinds {
        let kind = reader.read_name_as(Role::Declared(Space::Words, "a kind"), *kind, "a kind");
        reader.contents.lexicon.kinds.extend(kind.map(|kind| (kind, ())));
    }
    for event in &outline.events {
        if let Some(event) = reader.read_name_as(Role::Declared(Space::Events, "an event"), *event, "an event") {
            reader.events.add_listed(event);
        }
    }
}

/// Declares a name as `what`, unless it is reserved or taken.
/// Facts, named conditions and characters all stand bare in conditions, so they share one set of names.
pub(super) fn declare_name(reader: &mut Reader, text: &str, key: Node<'_>, what: &'static str) -> Option<Name> {
    let name = Name::from(text);
    if let Some(reason) = reserved_because(&name) {
        reader.report.error("reserved-name", key.place(), format!("{what} cannot be called `{text}`: {reason}"));
    } else if what != "a character" && !is_word(text) {
        reader
            .report
            .error("bad-value", key.place(), format!("no condition could name `{text}`"))
            .advise("use letters, digits, `_` and `.`; a fact that takes arguments is declared without them");
    } else if let Some((other, first)) = reader.declared.declare(&name, what, key.place()) {
        // A pack cannot be edited, so the fault is shown in the writer's own file.
        let [later, earlier] =
            if reader.files.is_in_pack(key.place()) { [first, key.place()] } else { [key.place(), first] };
        reader
            .report
            .error("name-clash", later, format!("`{text}` is both {other} and {what}"))
            .first_at(earlier)
            .advise("rename one of them");
    } else {
        let name = reader.intern(text);
        reader.mark_node(Role::Declared(Space::Words, what), key);
        return Some(name);
    }
    None
}
