//! What the YAML files declare that Yarn files can use.

use quipwright_lang::facts::{Name, NameMap};

use super::types::Type;
use crate::forms::keys;
use crate::report::Report;
use crate::yaml::{Node, Tree};

/// How a group chooses among those of its members that fit. These are Yarn's strategies.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Saliency {
    #[default]
    RandomBestLeastSeen,
    BestLeastSeen,
    Best,
    First,
    Random,
}

const SALIENCIES: [(&str, Saliency); 5] = [
    ("random_best_least_recently_seen", Saliency::RandomBestLeastSeen),
    ("best_least_recently_seen", Saliency::BestLeastSeen),
    ("best", Saliency::Best),
    ("first", Saliency::First),
    ("random", Saliency::Random),
];

/// A fact that is declared in YAML.
#[derive(Clone, Copy)]
pub(super) struct DeclaredFact {
    pub(super) holds: Type,
    pub(super) has_value: bool,
}

/// The names in the YAML files. The reader checks those files later, so this passes over what it does not understand.
#[derive(Default)]
pub(super) struct Project {
    /// The key of each character, under that key and under its `name`.
    characters: NameMap<String>,
    facts: NameMap<DeclaredFact>,
    rules: NameMap<()>,
    pub(super) saliency: Saliency,
    /// It says which events the game raises, so titles have to be among those.
    pub(super) lists_events: bool,
}

impl Project {
    pub(super) fn of(trees: &[&Tree<'_>], report: &mut Report) -> Self {
        let mut project = Self::default();
        for document in trees.iter().flat_map(|tree| tree.documents()) {
            let section = |key| {
                document.get(key).into_iter().flat_map(Node::pairs).filter_map(|(key, body)| Some((key.text()?, body)))
            };
            for (key, body) in section(keys::CHARACTERS) {
                project.characters.insert(key.into(), key.to_owned());
                if let Some(name) = body.get(keys::NAME).and_then(Node::text) {
                    project.characters.entry(name.into()).or_insert_with(|| key.to_owned());
                }
            }
            project.facts.extend(section(keys::FILE_FACTS).map(|(key, body)| (Name::from(key), declared(body))));
            project.lists_events |= document.get(keys::EVENTS).or(document.get(keys::STRICT)).is_some();
            project.add_rules(document);
            if let Some(node) = document.get(keys::SALIENCY) {
                project.saliency = node.expect_one_of(keys::SALIENCY.quoted, &SALIENCIES, report).unwrap_or_default();
            }
        }
        project
    }

    fn add_rules(&mut self, owner: Node<'_>) {
        for rule in owner.items_under(keys::RULES) {
            self.rules.extend(rule.get(keys::ID).and_then(Node::text).map(|id| (Name::from(id), ())));
            self.add_rules(rule);
        }
    }

    /// The key of the character whom a line names as its speaker.
    pub(super) fn character(&self, speaker: &str) -> Option<&str> {
        self.characters.get(&Name::from(speaker)).map(String::as_str)
    }

    /// All that a line can call a character.
    pub(super) fn speakers(&self) -> impl Iterator<Item = &str> {
        self.characters.keys().map(Name::as_str)
    }

    /// The world's fact for a variable or a function.
    pub(super) fn fact(&self, name: &str) -> Option<DeclaredFact> {
        self.facts.get(&Name::from(format!("world.{name}").as_str())).copied()
    }

    pub(super) fn has_rule(&self, id: &str) -> bool {
        self.rules.contains_key(&Name::from(id))
    }
}

fn declared(body: Node<'_>) -> DeclaredFact {
    let (written, has) = (body.get(keys::TYPE).unwrap_or(body), |key| body.get(key).is_some());
    let holds = if written.is_word("flag") {
        Type::Flag
    } else if written.is_word("text") || written.is_word("character") || has(keys::FACT_KIND) {
        Type::Text
    } else if written.is_word("number") || has(keys::RANGE) {
        Type::Number
    } else {
        Type::Any
    };
    DeclaredFact { holds, has_value: holds == Type::Flag || has(keys::DEFAULT) || has(keys::FORMULA) }
}
