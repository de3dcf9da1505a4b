//! The tree, and a cursor into it.

use std::ops::Range;

use crate::forms::Key;
use crate::source::{Place, Source};

/// What sort of YAML value a node is, and how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Text with no quotes.
    Plain,
    Quoted,
    /// Text under `|` or `>`.
    Block,
    List,
    Map,
    /// A value that starts with `!`, which YAML takes for a tag.
    Tagged,
    /// A value with a syntax error, which has been reported.
    Broken,
    Alias,
}

/// One node as the tree stores it. The nodes inside a list or a map follow it directly.
pub(super) struct NodeData {
    pub(super) shape: Shape,
    /// Written in brackets or braces: its own, or for text, those of the list or the map that it is in.
    pub(super) is_flow: bool,
    /// It starts with an `&anchor` that nothing uses.
    pub(super) has_unused_anchor: bool,
    pub(super) span: Range<u32>,
    /// For text: where it is, counting through the source and then on through `unescaped`. For a
    /// list or a map: the nodes inside it. For an alias: its target.
    pub(super) content: Range<u32>,
}

/// All the documents of one file. Nodes are stored in the order written.
pub struct Tree<'s> {
    pub(super) source: &'s Source,
    pub(super) nodes: Vec<NodeData>,
    pub(super) unescaped: String,
    /// It was made by code, from a source that is not YAML. So no text is in the source as it is in the tree.
    pub(super) is_built: bool,
}

impl Tree<'_> {
    pub fn documents(&self) -> impl Iterator<Item = Node<'_>> {
        Children { tree: self, left: 0..self.nodes.len() as u32 }
    }
}

/// An iterator over sibling nodes, which follows aliases.
#[derive(Clone)]
pub struct Children<'t> {
    tree: &'t Tree<'t>,
    left: Range<u32>,
}

impl<'t> Iterator for Children<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        let mut index = self.left.next()?;
        let stored = &self.tree.nodes[index as usize];
        match stored.shape {
            Shape::List | Shape::Map => self.left.start = stored.content.end,
            Shape::Alias => index = stored.content.start,
            _ => {}
        }
        Some(Node { tree: self.tree, index })
    }
}

/// A cursor at one value in a [`Tree`]. Aliases are followed, so a node is never one.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    pub(super) fn stored(self) -> &'t NodeData {
        &self.tree.nodes[self.index as usize]
    }

    pub fn source(self) -> &'t Source {
        self.tree.source
    }

    pub fn shape(self) -> Shape {
        self.stored().shape
    }

    /// Whether it stands for something that is written in another language.
    pub(crate) fn is_built(self) -> bool {
        self.tree.is_built
    }

    pub(crate) fn is_flow(self) -> bool {
        self.stored().is_flow
    }

    pub fn place(self) -> Place {
        let span = &self.stored().span;
        Place { file: self.source().number, start: span.start, end: span.end }
    }

    /// The number of the line that it starts on, from 1.
    pub(crate) fn line(self) -> u32 {
        self.source().line_number(self.stored().span.start as usize) as u32
    }

    /// The source that it was read from.
    pub(crate) fn written(self) -> &'t str {
        self.source().text.get(self.place().range()).unwrap_or_default()
    }

    pub fn text(self) -> Option<&'t str> {
        let NodeData { shape: Shape::Plain | Shape::Quoted | Shape::Block, content, .. } = self.stored() else {
            return None;
        };
        let (source, start, end) = (&self.source().text, content.start as usize, content.end as usize);
        source.get(start..end).or_else(|| self.tree.unescaped.get(start - source.len()..end - source.len()))
    }

    /// The text as it is said. A block ends in a line break that nobody means to speak.
    pub(crate) fn spoken(self) -> Option<&'t str> {
        self.text().map(|text| if self.shape() == Shape::Block { text.trim_end() } else { text })
    }

    /// The text, if it is written with no quotes.
    pub(crate) fn plain(self) -> Option<&'t str> {
        if self.shape() == Shape::Plain { self.text() } else { None }
    }

    /// Whether it is this text, in any letter case.
    pub(crate) fn is_word(self, word: &str) -> bool {
        self.text().is_some_and(|text| text.eq_ignore_ascii_case(word))
    }

    /// Nothing at all was written here.
    pub(crate) fn is_missing(self) -> bool {
        self.plain() == Some("")
    }

    pub fn is_null(self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    fn children(self) -> Children<'t> {
        Children { tree: self.tree, left: self.stored().content.clone() }
    }

    /// The items of a list. Anything else is a list of itself.
    pub fn items(self) -> Children<'t> {
        if self.shape() == Shape::List {
            self.children()
        } else {
            Children { tree: self.tree, left: self.index..self.index + 1 }
        }
    }

    /// The keys and values of a map, as written. Anything else has none.
    pub fn pairs(self) -> impl Iterator<Item = (Node<'t>, Node<'t>)> + Clone {
        let mut children =
            if self.shape() == Shape::Map { self.children() } else { Children { tree: self.tree, left: 0..0 } };
        std::iter::from_fn(move || children.next().zip(children.next()))
    }

    /// The key and value of a map that has exactly one.
    pub(crate) fn only_pair(self) -> Option<(Node<'t>, Node<'t>)> {
        let mut pairs = self.pairs();
        let first = pairs.next();
        if pairs.next().is_none() { first } else { None }
    }

    /// The value of a key of the rule format, without checking the other keys. An empty value is as good as none.
    pub(crate) fn get(self, key: Key) -> Option<Node<'t>> {
        self.given(key.name)
    }

    /// As [`Self::get`], even if the value is empty or `null`.
    pub(crate) fn verbatim(self, key: Key) -> Option<Node<'t>> {
        self.find(key.name)
    }

    /// The [items](Self::items) of a key's value. There are none if it is absent or empty.
    pub(crate) fn items_under(self, key: Key) -> impl Iterator<Item = Node<'t>> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    /// The value of a key in a file that does not hold rules, such as a scene. An empty value is as good as none.
    pub fn given(self, key: &str) -> Option<Node<'t>> {
        self.find(key).filter(|value| !value.is_null())
    }

    /// Looks for a key in this map, and then in what `<<` merges into it.
    fn find(self, key: &str) -> Option<Node<'t>> {
        let merged = || self.pairs().filter(|(key, _)| key.plain() == Some("<<")).flat_map(|(_, maps)| maps.items());
        let own = self.pairs().find(|(candidate, _)| candidate.is_word(key));
        own.map(|(_, value)| value).or_else(|| merged().find_map(|map| map.find(key)))
    }

    /// The place of part of the text, allowing for quotes, escapes and folded lines.
    pub fn place_of(self, part: Range<usize>) -> Place {
        if self.is_built() {
            return self.place();
        }
        let first = self.stored().content.start as usize;
        if first < self.source().text.len() {
            return self.source().place(first + part.start..first + part.end);
        }
        let start = self.source_offset(part.start, true);
        self.source().place(start..self.source_offset(part.end, false).max(start))
    }

    /// Walks the text and its source side by side. Only visible characters can be paired off,
    /// since folding changes the space between them.
    fn source_offset(self, offset: usize, is_start: bool) -> usize {
        let written = self.written();
        let before = self.text().and_then(|text| text.get(..offset)).unwrap_or_default();
        let mut rest = if self.shape() == Shape::Quoted { written.get(1..).unwrap_or_default() } else { written };
        let quote = if self.shape() == Shape::Quoted { written.chars().next() } else { None };
        let skip_space = |mut rest: &'t str| loop {
            rest = rest.trim_start();
            match escape_at(rest) {
                Some((width, true)) if quote == Some('"') => rest = rest.get(width..).unwrap_or_default(),
                _ => break rest,
            }
        };
        for character in before.chars().filter(|character| !character.is_whitespace()) {
            rest = skip_space(rest);
            let width = match (quote, escape_at(rest)) {
                (Some('"'), Some((width, _))) => width,
                (Some('\''), _) if character == '\'' => 2,
                _ => character.len_utf8(),
            };
            rest = rest.get(width..).unwrap_or_default();
        }
        self.place().end as usize - if is_start { skip_space(rest) } else { rest }.len()
    }
}

/// So that a diagnostic can be reported at a node.
impl From<Node<'_>> for Place {
    fn from(node: Node<'_>) -> Self {
        node.place()
    }
}

/// The width of the escape that `text` starts with, and whether it stands for white space.
fn escape_at(text: &str) -> Option<(usize, bool)> {
    let width = match text.strip_prefix('\\')?.chars().next()? {
        'x' => 4,
        'u' => 6,
        'U' => 10,
        letter => return Some((2, "ntrvfNLP_ \t\n".contains(letter))),
    };
    // What is no character is the first half of a surrogate pair.
    let character = char::from_u32(u32::from_str_radix(text.get(2..width)?, 16).ok()?);
    Some(character.map_or((2 * width, false), |character| (width, character.is_whitespace())))
}
