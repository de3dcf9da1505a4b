//! Declares every name, before anything that uses one is read.

use quipwright_lang::facts::{Name, SetBy};
use quipwright_lang::{is_word, reserved_because};

use super::Reader;
use super::outline::Outline;
use crate::forms::keys;
use crate::map::{Role, Space};
use crate::yaml::Node;

impl Reader {
    pub(super) fn declare_names(&mut self, outline: &Outline<'_>) {
        let mut characters = Vec::new();
        for (text, key, body) in outline.characters.named() {
            if let Some(name) = self.declare_name(text, key, "a character") {
                self.contents.vocabulary.declare_character(name.clone());
                characters.push((name, body));
            }
        }
        for (section, is_resource) in [(&outline.facts, false), (&outline.resources, true)] {
            for (text, key, body) in section.named() {
                let name = self.declare_name(text, key, if is_resource { "a resource" } else { "a fact" });
                let mut declaration = if is_resource {
                    self.read_resource_declaration(text, body)
                } else {
                    self.read_fact_declaration(text, body)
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
                    self.contents.vocabulary.declare_fact(name, declaration);
                }
            }
        }
        if outline.has_minds {
            self.declare_minds(outline);
        }
        for (text, key, _) in outline.conditions.named() {
            if let Some(name) = self.declare_name(text, key, "a named condition") {
                self.contents.vocabulary.declare_condition(name);
            }
        }
        for (name, body) in characters {
            let character = self.read_character(&name, body);
            self.contents.characters.push(character);
        }
        for kind in &outline.kinds {
            let kind = self.read_name_as(Role::Declared(Space::Words, "a kind"), *kind, "a kind");
            self.contents.lexicon.kinds.extend(kind.map(|kind| (kind, ())));
        }
        for event in &outline.events {
            if let Some(event) = self.read_name_as(Role::Declared(Space::Events, "an event"), *event, "an event") {
                self.events.add_listed(event);
            }
        }
    }

    /// Declares a name as `what`, unless it is reserved or taken.
    /// Facts, named conditions and characters all stand bare in conditions, so they share one set of names.
    pub(super) fn declare_name(&mut self, text: &str, key: Node<'_>, what: &'static str) -> Option<Name> {
        let name = Name::from(text);
        if let Some(reason) = reserved_because(&name) {
            self.report.error("reserved-name", key.place(), format!("{what} cannot be called `{text}`: {reason}"));
        } else if what != "a character" && !is_word(text) {
            self.report
                .error("bad-value", key.place(), format!("no condition could name `{text}`"))
                .advise("use letters, digits, `_` and `.`; a fact that takes arguments is declared without them");
        } else if let Some((other, first)) = self.declared.declare(&name, what, key.place()) {
            // A pack cannot be edited, so the fault is shown in the writer's own file.
            let [later, earlier] =
                if self.files.is_in_pack(key.place()) { [first, key.place()] } else { [key.place(), first] };
            self.report
                .error("name-clash", later, format!("`{text}` is both {other} and {what}"))
                .first_at(earlier)
                .advise("rename one of them");
        } else {
            let name = self.intern(text);
            self.mark_node(Role::Declared(Space::Words, what), key);
            return Some(name);
        }
        None
    }
}
