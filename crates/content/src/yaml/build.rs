//! Trees that are made by code, for a file in another language. Each value has the place that it stands for in that file.

use super::node::{NodeData, Shape, Tree};
use crate::forms::Key;
use crate::source::{Place, Source};

/// A value that has yet to be put in a tree.
#[derive(Clone)]
pub(crate) struct Built {
    content: Content,
    place: Place,
}

#[derive(Clone)]
enum Content {
    Text(Shape, String),
    List(Vec<Built>),
    /// Keys and values, in turn.
    Map(Vec<Built>),
}

impl Built {
    /// Text as it would be with no quotes: a number, a flag, a condition or the like.
    pub(crate) fn plain(text: impl Into<String>, place: Place) -> Self {
        Self { content: Content::Text(Shape::Plain, text.into()), place }
    }

    /// Text that is never taken for anything else.
    pub(crate) fn quoted(text: impl Into<String>, place: Place) -> Self {
        Self { content: Content::Text(Shape::Quoted, text.into()), place }
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>, place: Place) -> Self {
        Self { content: Content::List(items.into_iter().collect()), place }
    }

    /// A map with no keys yet.
    pub(crate) fn map(place: Place) -> Self {
        Self { content: Content::Map(Vec::new()), place }
    }

    /// Adds a pair to a map.
    pub(crate) fn with_pair(mut self, key: Self, value: Self) -> Self {
        if let Content::Map(pairs) = &mut self.content {
            pairs.extend([key, value]);
        }
        self
    }

    /// Adds a key of the rule format to a map, if there is a value for it. An empty list or map is none.
    pub(crate) fn with(self, key: Key, value: impl Into<Option<Self>>) -> Self {
        match value.into() {
            Some(Self { content: Content::List(items) | Content::Map(items), .. }) if items.is_empty() => self,
            Some(value) => self.with_pair(Self::plain(key.name, value.place), value),
            None => self,
        }
    }

    /// As [`Self::with`], for plain text at the map's own place.
    pub(crate) fn with_plain(self, key: Key, text: impl Into<String>) -> Self {
        let value = Self::plain(text, self.place);
        self.with(key, value)
    }

    /// As [`Self::with`], for a list at the map's own place.
    pub(crate) fn with_list(self, key: Key, items: impl IntoIterator<Item = Self>) -> Self {
        let value = Self::list(items, self.place);
        self.with(key, value)
    }

    pub(crate) fn into_tree(self, source: &Source) -> Tree<'_> {
        let mut tree = Tree { source, nodes: Vec::new(), unescaped: String::new(), is_built: true };
        self.add_to(&mut tree);
        tree
    }

    fn add_to(self, tree: &mut Tree<'_>) {
        let (own, span) = (tree.nodes.len(), self.place.start..self.place.end);
        let mut data = NodeData { shape: Shape::List, is_flow: false, has_unused_anchor: false, span, content: 0..0 };
        let children = match self.content {
            Content::Text(shape, text) => {
                let start = tree.source.text.len() + tree.unescaped.len();
                (data.shape, data.content) = (shape, start as u32..(start + text.len()) as u32);
                tree.unescaped.push_str(&text);
                return tree.nodes.push(data);
            }
            Content::List(items) => items,
            Content::Map(pairs) => {
                data.shape = Shape::Map;
                pairs
            }
        };
        tree.nodes.push(data);
        for child in children {
            child.add_to(tree);
        }
        tree.nodes[own].content = own as u32 + 1..tree.nodes.len() as u32;
    }
}
