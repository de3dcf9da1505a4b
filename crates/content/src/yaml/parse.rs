//! Builds the tree from the parser's events, within the limits.

use std::ops::Range;

use quipwright_lang::limits;
use serde_saphyr::granit_parser::{self, ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StructureStyle, Tag};

use super::mistakes;
use super::node::{NodeData, Shape, Tree};
use crate::report::Report;
use crate::source::Source;

/// Why a file could not be parsed to its end.
enum ParseError {
    Syntax(ScanError),
    /// Any other fault, which has been reported.
    Reported,
}

impl<'s> Tree<'s> {
    /// YAML stops at its first error. When that is a line that only lacks quotes, the line is
    /// blanked and the file read again, so that one run reports them all.
    pub fn parse(source: &'s Source, report: &mut Report) -> Option<Self> {
        const MOST_BYTES_READ_AGAIN: usize = 32 << 20;
        let mut patched = String::new();
        let mut blanked = Vec::new();
        loop {
            let text = if blanked.is_empty() { &source.text } else { &patched };
            let error = match Builder::new(source, text, &blanked, report).build() {
                Ok(tree) => return Some(tree),
                Err(ParseError::Syntax(error)) => error,
                Err(ParseError::Reported) => return None,
            };
            let value = mistakes::explain_syntax_error(&error, source, text, report)?;
            if blanked.len() * source.text.len() > MOST_BYTES_READ_AGAIN || blanked.len() > limits::DIAGNOSTICS {
                return None;
            }
            if blanked.is_empty() {
                patched = source.text.clone();
            }
            blanked.push(value.start);
            patched.replace_range(value.clone(), &"x".repeat(value.len()));
        }
    }
}

/// How big a node is with its aliases written out.
#[derive(Clone, Copy, Default)]
struct ExpandedSize {
    bytes: usize,
    depth: usize,
}

/// A list or a map whose end has not been reached yet.
struct OpenCollection {
    index: usize,
    anchor: usize,
    size: ExpandedSize,
    /// The column of its keys or dashes, or of those around its brackets.
    column: Option<usize>,
}

/// Builds a [`Tree`] in one pass over the parser's events.
struct Builder<'s, 'a> {
    tree: Tree<'s>,
    text: &'a str,
    /// Where each value starts that had a syntax error, and was overwritten in `text`.
    blanked: &'a [usize],
    open: Vec<OpenCollection>,
    /// By the parser's number for each, once its node is complete.
    anchors: Vec<Option<(usize, ExpandedSize)>>,
    aliased_bytes: usize,
    report: &'a mut Report,
}

impl<'s, 'a> Builder<'s, 'a> {
    /// What a node counts for, apart from its text.
    const NODE_BYTES: usize = 8;

    fn new(source: &'s Source, text: &'a str, blanked: &'a [usize], report: &'a mut Report) -> Self {
        let tree = Tree { source, nodes: Vec::new(), unescaped: String::new(), is_built: false };
        Self { tree, text, blanked, open: Vec::new(), anchors: Vec::new(), aliased_bytes: 0, report }
    }

    fn build(mut self) -> Result<Tree<'s>, ParseError> {
        let options = granit_parser::options! { emit_comments: false };
        for next in Parser::new_from_str_with_options(self.text, options) {
            let (event, span) = next.map_err(|error| match error.kind() {
                ErrorKind::RecursionLimitExceeded => self.too_deep(error.marker().byte_offset().unwrap_or(0)),
                _ => ParseError::Syntax(error),
            })?;
            let bytes = span.byte_range().unwrap_or_default();
            match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    if self.is_runaway_quote(style, bytes) {
                        return Err(ParseError::Syntax(ScanError::new(span.start, "this quoted text is never closed")));
                    }
                    self.scalar(&value, style, span, is_foreign(tag.as_deref()));
                    let size = ExpandedSize { bytes: Self::NODE_BYTES + value.len(), depth: 0 };
                    self.complete(self.tree.nodes.len() - 1, anchor_id, size);
                }
                Event::SequenceStart { tag, .. } | Event::MappingStart { tag, .. } if is_foreign(tag.as_deref()) => {
                    let tag = span.tag_span().and_then(|tag| tag.byte_range()).unwrap_or(bytes);
                    let message = "YAML takes a `!` at the start for a tag, and would drop it";
                    let hint = "take it out; write `not` in a condition, and put text that starts with `!` in quotes";
                    self.report.error("yaml", self.tree.source.place(tag), message).advise(hint);
                    return Err(ParseError::Reported);
                }
                Event::SequenceStart { style, anchor_id, .. } => self.start(Shape::List, style, anchor_id, span)?,
                Event::MappingStart { style, anchor_id, .. } => self.start(Shape::Map, style, anchor_id, span)?,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(bytes),
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, bytes)?,
                _ => {}
            }
        }
        Ok(self.tree)
    }

    /// The parser lets quoted text run on at any indentation, so a quote that is left open would
    /// swallow keys and items as far as the next one.
    fn is_runaway_quote(&self, style: ScalarStyle, bytes: Range<usize>) -> bool {
        let Some(column) = self.column() else { return false };
        let is_swallowed = |line: &str| {
            let content = line.trim_start();
            line.len() - content.len() <= column && mistakes::starts_key_or_item(content)
        };
        matches!(style, ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. })
            && self.text.get(bytes).is_some_and(|written| written.lines().skip(1).any(is_swallowed))
    }

    fn column(&self) -> Option<usize> {
        self.open.last()?.column
    }

    fn push(&mut self, shape: Shape, span: Range<usize>, content: Range<usize>) -> &mut NodeData {
        let narrow = |range: Range<usize>| range.start as u32..range.end as u32;
        let (span, content) = (narrow(span), narrow(content));
        self.tree.nodes.push_mut(NodeData { shape, is_flow: false, has_unused_anchor: false, span, content })
    }

    fn scalar(&mut self, value: &str, style: ScalarStyle, span: Span, is_tagged: bool) {
        let mut bytes = span.byte_range().unwrap_or_default();
        let shape = match style {
            _ if is_tagged => {
                let tag = span.tag_span().and_then(|tag| tag.byte_range()).unwrap_or(bytes.clone());
                bytes = tag.start..if value.is_empty() { tag.end } else { bytes.end };
                Shape::Tagged
            }
            _ if self.blanked.contains(&bytes.start) => Shape::Broken,
            ScalarStyle::Plain { implicit: true, .. } => {
                self.push(Shape::Plain, bytes.start..bytes.start, 0..0);
                return;
            }
            ScalarStyle::Plain { .. } => Shape::Plain,
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => Shape::Quoted,
            _ => Shape::Block,
        };
        let mut start = bytes.start + usize::from(shape == Shape::Quoted);
        if !self.tree.source.text.get(start..).is_some_and(|rest| rest.starts_with(value)) {
            start = self.tree.source.text.len() + self.tree.unescaped.len();
            self.tree.unescaped.push_str(value);
        }
        let is_flow = self.open.last().is_some_and(|parent| self.tree.nodes[parent.index].is_flow);
        self.push(shape, bytes, start..start + value.len()).is_flow = is_flow;
    }

    fn start(&mut self, shape: Shape, style: StructureStyle, anchor: usize, span: Span) -> Result<(), ParseError> {
        let bytes = span.byte_range().unwrap_or_default();
        if self.open.len() == limits::NESTING {
            return Err(self.too_deep(bytes.start));
        }
        let index = self.tree.nodes.len();
        self.push(shape, bytes, index + 1..index + 1).is_flow = style == StructureStyle::Flow;
        let column = if style == StructureStyle::Flow { self.column() } else { Some(span.start.col()) };
        let size = ExpandedSize { bytes: Self::NODE_BYTES, depth: 1 };
        self.open.push(OpenCollection { index, anchor, size, column });
        Ok(())
    }

    fn end(&mut self, bytes: Range<usize>) {
        let Some(OpenCollection { index, anchor, size, .. }) = self.open.pop() else { return };
        let count = self.tree.nodes.len();
        let last_end = self.tree.nodes[count - 1].span.end;
        let node = &mut self.tree.nodes[index];
        node.content.end = count as u32;
        let is_bracketed = node.is_flow && self.text.get(bytes.clone()).is_some_and(|end| end == "]" || end == "}");
        node.span.end = if is_bracketed { bytes.end as u32 } else { last_end.max(node.span.start) };
        self.complete(index, anchor, size);
    }

    fn alias(&mut self, anchor: usize, bytes: Range<usize>) -> Result<(), ParseError> {
        let Some(&Some((target, size))) = self.anchors.get(anchor) else {
            return Err(self.past_limit(bytes.start, "this alias is inside what it stands for", "it would never end"));
        };
        self.aliased_bytes += size.bytes;
        if self.open.len() + size.depth > limits::NESTING {
            return Err(self.too_deep(bytes.start));
        }
        if self.aliased_bytes > limits::ALIAS_BYTES + limits::ALIAS_GROWTH * self.text.len() {
            let message = format!("aliases make this file grow by over {} MiB", self.aliased_bytes >> 20);
            let hint = "share through named conditions and groups of lines instead";
            return Err(self.past_limit(bytes.start, &message, hint));
        }
        self.tree.nodes[target].has_unused_anchor = false;
        self.push(Shape::Alias, bytes, target..target);
        self.complete(target, 0, size);
        Ok(())
    }

    fn past_limit(&mut self, at: usize, message: &str, hint: &str) -> ParseError {
        self.report.error("limit", self.tree.source.place(at..at + 1), message).advise(hint);
        ParseError::Reported
    }

    fn too_deep(&mut self, at: usize) -> ParseError {
        let message = format!("this is nested more than {} deep", limits::NESTING);
        self.past_limit(at, &message, "look for brackets that are never closed")
    }

    fn complete(&mut self, index: usize, anchor: usize, size: ExpandedSize) {
        if anchor != 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some((index, size));
            self.tree.nodes[index].has_unused_anchor = true;
        }
        if let Some(parent) = self.open.last_mut() {
            parent.size =
                ExpandedSize { bytes: parent.size.bytes + size.bytes, depth: parent.size.depth.max(size.depth + 1) };
        }
    }
}

/// Tags such as `!!str`, which tools write, change nothing here.
fn is_foreign(tag: Option<&Tag>) -> bool {
    tag.is_some_and(|tag| !tag.is_yaml_core_schema())
}
