//! Declares names, and reads those that refer to characters, events and emotions.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, did_you_mean};
use quipwright_lang::{Builtin, FactRef, Mention, Owner, is_word, reserved_because, starts_with_fact};
use quipwright_program::mind::{EmotionId, Purpose};
use smallvec::SmallVec;

use super::{Reader, expressions, values, variables};
use crate::map::{Role, Space};
use crate::yaml::{Node, Shape};

/// Declares a name as `what`, unless it is reserved or taken.
/// Facts, named conditions and characters all stand bare in conditions, so they share one set of names.
pub(super) fn declare_name(reader: &mut Reader, text: &str, key: Node<'_>, what: &'static str) -> Option<Name> {
    let name = declare_part(reader, text, key, what)?;
    reader.mark_node(Role::Declared(Space::Words, what), key);
    Some(name)
}

/// As [`declare_name`], for a name that is made from the one at `key`, such as `trust.rest`.
pub(super) fn declare_part(reader: &mut Reader, text: &str, key: Node<'_>, what: &'static str) -> Option<Name> {
    let name = Name::from(text);
    if let Some(reason) = reserved_because(&name) {
        reader.error("reserved-name", key, format!("{what} cannot be called `{text}`: {reason}"));
    } else if what != "a character" && !is_word(text) {
        let hint = "use letters, digits, `_` and `.`; a fact that takes arguments is declared without them";
        reader.error("bad-value", key, format!("no condition could name `{text}`")).advise(hint);
    } else if let Some((other, first)) = reader.declared.declare(&name, what, key.place()) {
        // A pack cannot be edited, so the fault is shown in the writer's own file.
        let [later, earlier] =
            if reader.files.is_in_pack(key.place()) { [first, key.place()] } else { [key.place(), first] };
        let message = format!("`{text}` is both {other} and {what}");
        reader.error("name-clash", later, message).first_at(earlier).advise("rename one of them");
    } else {
        return Some(reader.intern(text));
    }
    None
}

pub(super) fn intern_event(reader: &mut Reader, text: &str) -> Name {
    // The rules know its kinds too, which are the parts of its name before a dot.
    for (at, _) in text.match_indices('.').take(2) {
        reader.intern(&text[..at]);
    }
    reader.intern(text)
}

/// As [`read_character_ref`], but a word that names no declared character is more likely a typo than a thing.
pub(super) fn read_known_character_ref(reader: &mut Reader, node: Node<'_>, what: &str) -> Option<Compiled<Owner>> {
    let findings = reader.report.count();
    let owner = read_character_ref(reader, node, what)?;
    if let (Owner::Character(name), Shape::Plain) = (&owner, node.shape())
        && reader.contents.vocabulary.character_index(name).is_none()
        && reader.report.count() == findings
    {
        let hint = did_you_mean(name.as_str(), ["from", "self", "to"])
            .unwrap_or_else(|| format!("for a fact, write `${name}`; for a thing of that name, write `\"{name}\"`"));
        reader.warning("unknown-character", node, format!("no declared character is called `{name}`")).hint(hint);
    }
    Some(owner.into())
}

/// `self`, `from`, a name or a `$fact`.
pub(super) fn read_character_ref(reader: &mut Reader, node: Node<'_>, what: &str) -> Option<Owner> {
    if node.text().is_some_and(starts_with_fact) {
        return expressions::read_fact(reader, node, what, Mention::Read).map(|fact| Owner::NamedBy(Box::new(fact)));
    }
    let name = values::read_name(reader, node, what)?;
    if name.folded() == "self" {
        return Some(Owner::Speaker);
    }
    let is_target = is_target(reader, &name);
    if let Some(variable) = reader.variables.called(&name)
        && is_target
    {
        return Some(Owner::NamedBy(Box::new(FactRef::plain(variable.clone()))));
    }
    if is_target || reader.contents.vocabulary.builtin(&name) == Some(Builtin::From) {
        return Some(Owner::NamedBy(Box::new(FactRef::plain(name))));
    }
    if reserved_because(&name).is_some() {
        let message = format!("{what} cannot be `{name}` here");
        reader.error("reserved-name", node, message).advise("write `self`, `from`, a name or a `$fact`");
        return None;
    }
    reader.mark_node(Role::Speaker, node);
    if node.shape() == Shape::Plain {
        variables::check_bare_word(reader, &name, node.place());
    }
    if reader.contents.vocabulary.character_index(&name).is_none() {
        check_undeclared_character(reader, &name, node);
    }
    Some(Owner::Character(name))
}

/// Whether this is the word `to`. With no minds, a character may have that name.
pub(super) fn is_target(reader: &Reader, name: &Name) -> bool {
    name.folded() == "to"
        && (reader.contents.minds.is_some() || reader.contents.vocabulary.character_index(name).is_none())
}

pub(super) fn read_speakers(reader: &mut Reader, list: Option<Node<'_>>) -> SmallVec<[Name; 1]> {
    let speakers = values::read_alternatives(reader, list, "a character or a kind");
    reader.mark_items(Role::Speaker, list);
    let unusable = speakers.iter().find(|who| reserved_because(who).is_some() || starts_with_fact(who.as_str()));
    if let Some((list, who)) = list.zip(unusable) {
        let hint = "for any speaker, leave out `who`; to compare with a fact, write `when: who == $fact`";
        reader.error("reserved-name", list, format!("no character can be called `{who}`")).advise(hint);
    }
    if let Some((list, who)) = list.zip(speakers.iter().find(|who| reader.traits.conditions.contains_key(*who))) {
        let message = format!("`{who}` is a trait, and not a character or a kind");
        reader.error("name-clash", list, message).hint(format!("write `when: {who}`"));
    }
    speakers
}

pub(super) fn emotion_id(reader: &Reader, name: &str) -> Option<EmotionId> {
    match reader.contents.purposes.of(&Name::from(name)) {
        Purpose::Emotion(id) => Some(id),
        _ => None,
    }
}

pub(super) fn read_emotion_name(reader: &mut Reader, node: Node<'_>) -> Option<EmotionId> {
    let name = node.expect_name("an emotion", &mut reader.report)?;
    reader.mark_node(Role::Named(Space::Words), node);
    find_emotion(reader, name, node)
}

/// A character may be spawned in play, so only a kind or a near miss is reported.
fn check_undeclared_character(reader: &mut Reader, name: &Name, node: Node<'_>) {
    let hint = if variables::is_kind(reader, name) {
        Some("that is a kind; ask `anyone`, and give the answering rule that `who`".to_owned())
    } else {
        did_you_mean(name.as_str(), reader.contents.vocabulary.characters.iter().map(Name::as_str))
    };
    if hint.is_some() {
        reader.warning("unknown-character", node, format!("no declared character is called `{name}`")).hint(hint);
    }
}

pub(super) fn find_emotion(reader: &mut Reader, name: &str, node: Node<'_>) -> Option<EmotionId> {
    let id = emotion_id(reader, name);
    if id.is_none() && !reader.files.is_incomplete() {
        let emotions = reader.contents.minds.iter().flat_map(|minds| &minds.emotions);
        let known: Vec<_> = emotions.map(|emotion| emotion.name.as_str()).collect();
        let hint = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| {
            match reader.declared.what(&Name::from(name)) {
                Some(what) => format!("that is {what}; change it with `remember`"),
                None if known.is_empty() => "declare it under `emotions`, or bring some in with `use: occ`".to_owned(),
                None => format!("declare it under `emotions`, or use one of: {}", known.join(", ")),
            }
        });
        reader.error("unknown-emotion", node, format!("there is no emotion called `{name}`")).hint(hint);
    }
    id
}
