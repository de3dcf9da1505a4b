//! Declares every name, before anything that uses one is read.

use quipwright_lang::facts::{FactType, Name, SetBy, Value};
use quipwright_program::mind::{EmotionId, Minds, Terms};

use super::outline::Outline;
use super::{Reader, agency, characters, emotions, engine_facts, facts, names, things, traits};
use crate::forms::keys;
use crate::map::{Role, Space};

pub(super) fn declare_names(reader: &mut Reader, outline: &Outline<'_>) {
    let mut characters = Vec::new();
    for (text, key, body) in outline.characters.named() {
        if let Some(name) = names::declare_name(reader, text, key, "a character") {
            reader.contents.vocabulary.declare_character(name.clone());
            characters.push((name, body));
        }
    }
    things::declare_kinds(reader, &outline.things);
    for (section, is_resource) in [(&outline.facts, false), (&outline.resources, true)] {
        for (text, key, body) in section.named() {
            let name = names::declare_name(reader, text, key, if is_resource { "a resource" } else { "a fact" });
            let mut declaration = if is_resource {
                facts::read_resource_declaration(reader, text, body)
            } else {
                facts::read_fact_declaration(reader, text, body)
            };
            declaration.names_character = body.verbatim(keys::TYPE).unwrap_or(body).is_word("character");
            if declaration.set_by == SetBy::Anyone && !outline.pack_files.contains(&key.place().file) {
                declaration.set_by = SetBy::Rules;
            }
            if let Some(name) = name {
                reader.contents.vocabulary.declare_fact(name.clone(), declaration);
                facts::declare_resting_point(reader, &name, key);
                if facts::is_function(body) {
                    reader.contents.vocabulary.functions.push(name);
                }
            }
        }
    }
    if outline.has_minds {
        declare_minds(reader, outline);
    }
    for (text, key, _) in outline.conditions.named() {
        if let Some(name) = names::declare_name(reader, text, key, "a named condition") {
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

/// Declares every fact that minds bring, such as emotions, traits and roles, before any condition is read.
pub(super) fn declare_minds(reader: &mut Reader, outline: &Outline<'_>) {
    let terms = Terms::new(&mut reader.contents.vocabulary.names);
    engine_facts::declare_terms(&terms, &mut reader.contents, &reader.declared, &mut reader.report);
    reader.events.add_all([&terms.speak, &terms.appraised, &terms.rewarded, &terms.reassessed]);
    reader.events.add_all([&terms.evidence_came, &terms.contradicted]);
    let mut emotions = Vec::new();
    for item in outline.emotions.named() {
        emotions.extend(emotions::declare_emotion(reader, item, EmotionId::new(emotions.len())));
    }
    let options: Vec<_> = emotions.iter().map(|emotion| Value::Text(emotion.name.clone())).collect();
    for emotion in &emotions {
        reader.contents.vocabulary.declaration_mut(&emotion.felt_as).holds = FactType::OneOf(options.clone());
    }
    let moods = outline.moods.named().filter_map(|item| emotions::declare_mood(reader, item)).collect();

    reader.contents.minds = Some(Box::new(Minds { emotions, moods, ..Minds::new(terms) }));
    for (text, _, body) in outline.facts.named() {
        facts::declare_alarm(reader, text, body);
    }
    traits::declare_traits(reader, &outline.traits);
    engine_facts::declare_beliefs(&mut reader.contents);
    if reader.declared.contains(&Name::from("belief.since")) {
        engine_facts::declare_evidence(&mut reader.contents, &outline.facts);
    }
    engine_facts::declare_memory_facts(&mut reader.contents);
    engine_facts::mark_computed_facts(&mut reader.contents, &reader.declared);
    things::declare_things(reader, &outline.things);
    agency::declare_tasks(reader, outline);
}
