//! Reads `characters`.

use quipwright_lang::facts::{Name, Value};
use quipwright_program::{Character, Contents};

use super::fields::Fields;
use super::{Reader, facts, notes, traits};
use crate::forms::{Form, keys};
use crate::map::{Role, Space};
use crate::yaml::Node;

/// The character whose `name` this is, with `_` for its spaces or not.
pub(super) fn character_shown_as<'c>(contents: &'c Contents, text: &str) -> Option<&'c Name> {
    let wanted = Name::from(text.replace('_', " ").as_str());
    let is_it = |character: &Character| character.shown_as.as_deref().is_some_and(|name| Name::from(name) == wanted);
    contents.vocabulary.characters.get(contents.characters.iter().position(is_it)?)
}

/// The `name` that lines show for a character or a thing.
pub(super) fn read_shown_name(reader: &mut Reader, owner: &Name, fields: &Fields<'_>) -> Option<Box<str>> {
    let node = fields.verbatim(keys::NAME)?;
    let name = node.expect_text(keys::NAME.quoted, &mut reader.report)?;
    if let Some(map) = &mut reader.map {
        map.names.push((owner.clone(), name.into(), node.place()));
    }
    Some(name.into())
}

pub(super) fn read_character(reader: &mut Reader, owner: &Name, body: Node<'_>) -> Character {
    let mut character = Character { shown_as: None, kind: None, facts: Vec::new() };
    let Some(fields) = reader.read_form(body, "a character", Form::Character) else { return character };
    character.shown_as = read_shown_name(reader, owner, &fields);
    notes::read_note_of(reader, owner, &fields);
    if let Some(kind) = fields.get(keys::CHARACTER_KIND) {
        character.kind = reader.read_name_as(Role::Declared(Space::Words, "a kind"), kind, keys::CHARACTER_KIND.quoted);
    }
    for (fact, value, _) in facts::read_starting_facts(reader, fields.get(keys::FACTS)) {
        character.facts.push((fact, value));
    }
    for key in [keys::CHARACTER_TRAITS, keys::CHARACTER_ROLES] {
        let flags = traits::read_starting_traits(reader, fields.get(key));
        character.facts.extend(flags.into_iter().map(|flag| (flag, Value::Flag(true))));
    }
    character
}
