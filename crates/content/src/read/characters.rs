//! Reads `characters`.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{FactRef, Mention, Owner};
use quipwright_program::{Character, Contents};

use super::fields::Fields;
use super::state::Check;
use super::{Reader, facts, traits, values};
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
    let name = node.expect_text("`name`", &mut reader.report)?;
    if let Some(map) = &mut reader.map {
        map.names.push((owner.clone(), name.into(), node.place()));
    }
    Some(name.into())
}

pub(super) fn read_character(reader: &mut Reader, owner: &Name, body: Node<'_>) -> Character {
    let mut character = Character { shown_as: None, kind: None, facts: Vec::new() };
    let Some(fields) = Fields::read(body, "a character", Form::Character.keys(), &mut reader.report) else {
        return character;
    };
    character.shown_as = read_shown_name(reader, owner, &fields);
    character.kind = fields
        .get(keys::CHARACTER_KIND)
        .and_then(|kind| reader.read_name_as(Role::Declared(Space::Words, "a kind"), kind, "`kind`"));
    for (fact, value, _) in read_starting_facts(reader, fields.get(keys::FACTS)) {
        character.facts.push((fact, value));
    }
    for key in [keys::CHARACTER_TRAITS, keys::CHARACTER_ROLES] {
        let flags = traits::read_starting_traits(reader, fields.get(key));
        character.facts.extend(flags.into_iter().map(|flag| (flag, Value::Flag(true))));
    }
    character
}

/// The `facts` of a character or a trait, each with its value and the node of its key.
pub(super) fn read_starting_facts<'t>(reader: &mut Reader, map: Option<Node<'t>>) -> Vec<(FactRef, Value, Node<'t>)> {
    // Their arguments cannot be facts, so a word such as `horse` in `preference(horse)` is surely meant as text.
    let bare_words = reader.deferred.waiting_for(Check::BareWord).len();
    let facts = values::read_facts_map(reader, map, Mention::Written);
    reader.deferred.truncate(Check::BareWord, bare_words);
    facts
        .into_iter()
        .filter_map(|(fact, key, node)| read_starting_value(reader, &fact, key, node).map(|value| (fact, value, key)))
        .collect()
}

fn read_starting_value(reader: &mut Reader, fact: &FactRef, key: Node<'_>, node: Node<'_>) -> Option<Value> {
    if !matches!(fact.owner, Owner::Speaker) || fact.args.iter().any(|arg| arg.constant().is_none()) {
        reader
            .report
            .error("bad-value", key.place(), format!("`{fact}` is not a fact that this character can start with"))
            .advise("give it a `default` under `facts` instead");
    }
    let declaration = reader.contents.vocabulary.declaration(&fact.name).cloned().unwrap_or_default();
    let value =
        if node.is_null() { None } else { values::read_fact_value(reader, node, &fact.name, &declaration.holds) };
    facts::check_range(reader, &declaration, &fact.name, value.as_ref(), Some(node));
    value
}
