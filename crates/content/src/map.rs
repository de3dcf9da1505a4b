//! Where everything stands in the files, for writers' tools. A game's load makes none of this.

use std::collections::BTreeMap;

use quipwright_lang::IdTag;
use quipwright_lang::facts::{FactType, Name, NameMap, Nanos};
use quipwright_program::{LineRef, RuleId};
use unicode_normalization::UnicodeNormalization;

use super::forms::keys;
use super::source::Place;
use super::yaml::{Node, Shape};

/// A namespace. Names in different ones have nothing to do with one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Facts, named conditions, characters, kinds and things, which all stand bare in conditions.
    Words,
    /// Events, actions and goals.
    Events,
    Rules,
    Groups,
    /// The labels of one rule.
    Labels(RuleId),
}

/// How a name is used at one place. It has nothing to do with the `roles` that characters play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// With what it is declared as, such as "a fact".
    Declared(Space, &'static str),
    Read,
    Written,
    /// A character or a kind.
    Speaker,
    /// Text that has to be a character's name.
    Character,
    /// Text, which may or may not be somebody's name.
    Text,
    /// Under the `on` of a rule.
    Answered,
    /// Under the `on` of a follow-up.
    FollowedUp,
    /// Any other reference.
    Named(Space),
}

impl Role {
    pub fn space(self) -> Space {
        match self {
            Self::Declared(space, _) | Self::Named(space) => space,
            Self::Answered | Self::FollowedUp => Space::Events,
            Self::Read | Self::Written | Self::Speaker | Self::Character | Self::Text => Space::Words,
        }
    }

    pub fn is_declaration(self) -> bool {
        matches!(self, Self::Declared(..))
    }
}

/// One use of a name. Its place is the name's alone, with no quotes.
pub struct Use {
    pub name: Name,
    pub role: Role,
    pub place: Place,
    pub rule: Option<RuleId>,
}

/// One use of a fact with arguments, which the writer may have meant as a function call.
pub(crate) struct Call {
    pub(crate) name: Name,
    /// It has several arguments, and each is a number, as in `between(1, 6)`.
    pub(crate) has_only_numbers: bool,
    pub(crate) place: Place,
    pub(crate) rule: Option<RuleId>,
}

/// Where one rule and its parts are written.
#[derive(Clone, Copy)]
pub struct RuleSite {
    pub whole: Place,
    /// Its id, or else its start.
    pub head: Place,
    when: Option<Place>,
}

impl RuleSite {
    pub fn conditions(self) -> Place {
        self.when.unwrap_or(self.head)
    }

    pub(super) fn of(body: Node<'_>) -> Self {
        let whole = body.place();
        Self { whole, head: body.get(keys::ID).map_or(whole, Node::place), when: body.get(keys::WHEN).map(Node::place) }
    }
}

/// Where and how one line is written, for tools that edit it or list it.
pub struct LineSite {
    /// The line as it is written: text, or a map.
    pub whole: Place,
    /// How its words are written.
    pub shape: Shape,
    /// Its words are inside brackets or braces, where a comma would end them.
    pub is_flow: bool,
    /// It is in a Yarn file, where its tag goes at the end of `whole`.
    pub is_yarn: bool,
    /// Its words, with their `{…}` as written, but with no tag.
    pub text: Option<(Box<str>, Place)>,
    pub id: Option<(Box<str>, Place)>,
    pub when: Option<Place>,
    pub note: Option<Box<str>>,
    /// Its own, or its rule's.
    pub max_length: Option<usize>,
}

impl LineSite {
    pub(super) fn of(node: Node<'_>) -> Self {
        let owned = |node: Node<'_>| Some((node.spoken()?.into(), node.place()));
        let words = if node.shape() == Shape::Map { node.verbatim(keys::TEXT) } else { Some(node) };
        Self {
            whole: node.place(),
            shape: words.unwrap_or(node).shape(),
            is_flow: words.is_some_and(Node::is_flow),
            is_yarn: node.is_built(),
            text: words.and_then(owned).filter(|(text, _): &(Box<str>, _)| !text.is_empty()),
            // The id that is made up for a line of Yarn is written nowhere.
            id: node.get(keys::ID).filter(|id| !id.place().range().is_empty()).and_then(owned),
            when: node.get(keys::WHEN).map(Node::place),
            note: node.get(keys::NOTE).and_then(Node::spoken).map(Into::into),
            max_length: None,
        }
    }

    /// Takes the tag out of its words, which are those of `node`.
    pub(super) fn take_tag(&mut self, tag: &IdTag, node: Node<'_>) {
        let Some((words, _)) = &mut self.text else { return };
        self.id = Some((words[tag.id.clone()].trim().into(), node.place_of(tag.id.clone())));
        *words = [&words[..tag.whole.start], &words[tag.whole.end..]].concat().into();
        if words.is_empty() {
            self.text = None;
        }
    }
}

/// One entry of `recordings` as it is written.
pub struct RecordingSite {
    pub place: Place,
    pub audio: Box<str>,
    pub who: Option<Box<str>>,
    pub words: Box<str>,
    pub length: Option<Nanos>,
    pub checksum: Option<Box<str>>,
}

/// Text that the rules give to a fact which some line shows.
pub struct ShownValue {
    pub fact: Name,
    pub value: Name,
    /// The first line that shows the fact.
    pub line: LineRef,
}

impl ShownValue {
    /// What it is translated under.
    pub fn id(&self) -> String {
        format!("{VALUE_PREFIX}{}:{}", self.fact, self.value)
    }
}

/// One translation as it is written. Its `place` is that of its id.
pub struct TranslationSite {
    pub id: Box<str>,
    pub place: Place,
    /// What it was translated from.
    pub source: Option<Box<str>>,
    pub text: Box<str>,
}

impl TranslationSite {
    pub fn is_stale(&self, words: &str) -> bool {
        self.source.as_ref().is_some_and(|source| !source.nfc().eq(words.nfc()))
    }
}

/// What the engine adds to a name, to make the name of a fact about it.
pub const FACT_SUFFIXES: [&str; 5] = [".rest", ".drain", ".weight", ".threshold", ".felt_as"];

/// Starts the id under which a `name` is translated.
pub const NAME_PREFIX: &str = "name:";

/// Starts the id under which a value of a fact is translated, as in `value:weapon:war_net`.
pub const VALUE_PREFIX: &str = "value:";

/// Where every name, rule, line and translation of one load is written.
#[derive(Default)]
pub struct SourceMap {
    pub uses: Vec<Use>,
    pub(crate) calls: Vec<Call>,
    /// Each word that is an argument of a fact. They are among the `uses` as well.
    pub(crate) arguments: Vec<Use>,
    /// What each declared fact holds, which is known even if the rules do not load.
    pub types: NameMap<FactType>,
    /// By the number of the rule.
    pub rules: Vec<RuleSite>,
    /// In the order of all the decks' lines.
    pub lines: Vec<LineSite>,
    /// By the id of the line.
    pub yarn_lines: NameMap<crate::yarn::LineValues>,
    /// Where each step is written, for the rules that have flow.
    pub steps: BTreeMap<RuleId, Vec<Place>>,
    /// Each character and thing that has a `name`, with that name and its place.
    pub names: Vec<(Name, Box<str>, Place)>,
    pub values: Vec<ShownValue>,
    /// The `note` of each character and fact that has one.
    pub notes: NameMap<Box<str>>,
    /// The `note` of each rule that has one, after those of its groups.
    pub rule_notes: BTreeMap<RuleId, String>,
    /// By the key of the locale, in the order of layers.
    pub translations: BTreeMap<String, Vec<TranslationSite>>,
    /// Likewise.
    pub recordings: BTreeMap<String, Vec<RecordingSite>>,
}
