//! Marks each use of a name in the source map. With no map, as in a game's load, these methods do nothing.

use std::ops::Range;

use quipwright_lang::facts::{Name, SetBy, Value};
use quipwright_lang::{Builtin, Expr, FactRef, Mention, Problem, Scope, Vocabulary, events_in, keys_in, parse_fact};

use super::{Reader, values};
use crate::map::{Call, Role, Space, Use};
use crate::source::Place;
use crate::yaml::Node;

/// Turns a range of some text into its place in the file.
type PlaceOf<'a> = &'a dyn Fn(Range<usize>) -> Place;

/// A parser's scope that only marks the names in the text. It declares nothing and reports no faults.
struct MarkingScope<'a> {
    reader: &'a mut Reader,
    place_of: PlaceOf<'a>,
}

impl Scope for MarkingScope<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        &self.reader.contents.vocabulary
    }

    fn name(&mut self, text: &str) -> Name {
        self.vocabulary().names.resolve(text)
    }

    fn mention(&mut self, how: Mention, name: &Name, span: Range<usize>) {
        self.reader.mark_mention(how, name, (self.place_of)(span));
    }

    fn report(&mut self, _: Problem) {}
}

impl Reader {
    pub(super) fn mark(&mut self, role: Role, name: &Name, place: Place) {
        if let Some(map) = &mut self.map {
            map.uses.push(Use { name: name.clone(), role, place, rule: self.report.rule });
        }
    }

    /// Marks a node whose whole text is a name.
    pub(super) fn mark_node(&mut self, role: Role, node: Node<'_>) {
        if let Some(text) = self.map.as_ref().and(node.text()) {
            let (name, start) =
                (self.contents.vocabulary.names.resolve(text.trim()), text.len() - text.trim_start().len());
            self.mark(role, &name, node.place_of(start..start + name.as_str().len()));
        }
    }

    /// Reads a name, and marks it.
    pub(super) fn read_name_as(&mut self, role: Role, node: Node<'_>, what: &str) -> Option<Name> {
        let name = values::read_name(self, node, what)?;
        self.mark_node(role, node);
        Some(name)
    }

    pub(super) fn mark_items(&mut self, role: Role, list: Option<Node<'_>>) {
        if self.map.is_some() {
            for item in list.into_iter().flat_map(Node::items) {
                self.mark_node(role, item);
            }
        }
    }

    pub(super) fn mark_mention(&mut self, how: Mention, name: &Name, place: Place) {
        let role = match how {
            _ if name.is_variable() => return,
            Mention::Read | Mention::Valued => Role::Read,
            Mention::Written | Mention::Passed => Role::Written,
            Mention::Owner | Mention::Named => Role::Named(Space::Words),
            Mention::BareWord => Role::Text,
            Mention::Played | Mention::PlayedBy => Role::Named(Space::Rules),
        };
        self.mark(role, name, place);
    }

    /// Text is an event if `on` is compared with it, or if a mind keeps a fact under it.
    pub(super) fn mark_value(
        &mut self,
        fact: &Name,
        is_argument: bool,
        value: &Expr,
        node: Node<'_>,
        span: Range<usize>,
    ) {
        let vocabulary = &self.contents.vocabulary;
        let Some(name) = self.map.as_ref().and(value.constant()).and_then(|value| value.as_name()) else { return };
        let Some(quote) = node.text().and_then(|text| text.get(span.clone())?.find(name.as_str())) else { return };
        let is_of_a_mind = is_argument && vocabulary.declaration(fact).is_some_and(|fact| fact.set_by == SetBy::Anyone);
        let is_event = vocabulary.builtin(fact) == Some(Builtin::On)
            || (is_of_a_mind && vocabulary.character_index(name).is_none());
        let place = node.place_of(span.start + quote..span.start + quote + name.as_str().len());
        let is_a_character = !is_argument
            && (vocabulary.builtin(fact).is_some()
                || vocabulary.declaration(fact).is_some_and(|fact| fact.names_character));
        let role = if is_a_character { Role::Character } else { Role::Text };
        self.mark(if is_event { Role::Named(Space::Events) } else { role }, name, place);
        if is_argument && let Some(map) = &mut self.map {
            map.arguments.push(Use { name: name.clone(), role, place, rule: self.report.rule });
        }
    }

    pub(super) fn mark_call(&mut self, fact: &FactRef, place: Place) {
        if let Some(map) = &mut self.map {
            let is_number = |arg: &Expr| matches!(arg, Expr::Constant(Value::Number(_)));
            let has_only_numbers = fact.args.len() > 1 && fact.args.iter().all(is_number);
            map.calls.push(Call { name: fact.name.clone(), has_only_numbers, place, rule: self.report.rule });
        }
    }

    pub(super) fn mark_with<T>(&mut self, place_of: PlaceOf<'_>, parse: impl FnOnce(&mut dyn Scope) -> T) {
        if self.map.is_some() {
            parse(&mut MarkingScope { reader: self, place_of });
        }
    }

    pub(super) fn mark_script(&mut self, script: &str, place_of: PlaceOf<'_>) {
        for event in events_in(script) {
            let event = super::names::intern_event(self, event);
            self.events.add_all(event.with_kinds());
        }
        if self.map.is_none() {
            return;
        }
        for key in keys_in(script) {
            let Some(span) = key.literal else { continue };
            let how = if key.is_written { Mention::Written } else { Mention::Read };
            let inside = |part: Range<usize>| place_of(span.start + part.start..span.start + part.end);
            self.mark_with(&inside, |scope| parse_fact(&script[span.clone()], how, scope));
        }
    }
}
