//! Markup in a line: `[b]…[/b]`, `<i>…</i>`, and marks such as `[pause=0.6/]`.
//!
//! A tag counts only if it has a partner or is a mark, so `[sighs]` and `a < b` stay prose.

use std::ops::Range;

use serde::Serialize;

use crate::facts::Nanos;
use crate::pool::Reusable;
use crate::{limits, parse_duration};

/// A stretch of a line's plain text that markup applies to. For a mark such as `[pause=0.6/]` it is empty.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{say: 'Café? [color=red]Now[/color].'}]")?;
/// let line = World::new(&book, 1).respond(Query::new()).unwrap();
/// let span = &line.spans()[0];
/// assert_eq!((line.plain_text(), &*span.name, span.value.as_deref()), (Some("Café? Now."), "color", Some("red")));
/// assert_eq!((span.start..span.end, span.bytes.clone()), (6..9, 7..10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// The tag's name, as it is written.
    pub name: String,
    /// What follows a `=` straight after the name, as in `[color=red]`.
    pub value: Option<String>,
    /// Its other keys and values, as in `[wave amp=50 freq=5]`.
    #[serde(serialize_with = "as_object")]
    pub attributes: Vec<(String, String)>,
    /// Where it starts, in Unicode code points, as Godot and Python count.
    pub start: usize,
    /// Where it ends, in the same.
    pub end: usize,
    /// Where it starts, in UTF-16 code units, as C# and JavaScript count.
    pub start_utf16: usize,
    /// Where it ends, in the same.
    pub end_utf16: usize,
    /// Where it is in bytes, as Rust counts.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

fn as_object<S: serde::Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

/// What a tag does.
#[derive(Clone, Copy, PartialEq)]
enum TagKind {
    Open,
    Close,
    Mark,
    /// A backslash that keeps a bracket as it is.
    Escape,
}

/// Something that has the shape of a tag. Its ranges are in the text as typed.
#[derive(Clone)]
struct Tag {
    kind: TagKind,
    whole: Range<usize>,
    name: Range<usize>,
    /// Its value and its attributes.
    rest: Range<usize>,
    /// The tag that closes it, or that it closes. A mark is its own.
    partner: Option<usize>,
    /// Where it falls in the plain text.
    offset: usize,
}

/// The markup of one line. It keeps its memory from one line to the next.
#[derive(Clone, Default)]
pub struct Markup {
    tags: Vec<Tag>,
    /// Empty unless some tag counts.
    plain: String,
    /// Where facts have been filled in. Nothing there is markup.
    pub filled: Vec<Range<usize>>,
}

/// Whether text is worth reading for markup.
pub fn may_have_markup(text: &str) -> bool {
    text.contains(['[', '<'])
}

impl Reusable for Markup {
    fn empty(&mut self) -> (usize, usize) {
        self.tags.clear();
        self.filled.clear();
        (self.tags.capacity(), size_of::<Tag>())
    }
}

impl Markup {
    /// Every other method has to be given this same text.
    pub fn read(&mut self, text: &str) {
        self.tags.clear();
        let mut at = 0;
        while at < text.len() {
            let tag = self.tag_at(text, at);
            at = tag.as_ref().map_or(at + 1, |tag| tag.whole.end + usize::from(tag.kind == TagKind::Escape));
            if let Some(tag) = tag {
                self.add(tag, text);
            }
        }
        self.plain.clear();
        let mut copied = 0;
        for tag in self.tags.iter_mut().filter(|tag| tag.partner.is_some()) {
            self.plain.push_str(&text[copied..tag.whole.start]);
            (tag.offset, copied) = (self.plain.len(), tag.whole.end);
        }
        self.plain.push_str(&text[copied..]);
    }

    fn is_typed(&self, at: usize) -> bool {
        self.filled.get(self.filled.partition_point(|value| value.end <= at)).is_none_or(|value| value.start > at)
    }

    fn tag_at(&self, text: &str, start: usize) -> Option<Tag> {
        let (bytes, is_typed) = (text.as_bytes(), |at: usize| self.is_typed(at));
        let tag = |kind, whole, name, rest| Some(Tag { kind, whole, name, rest, partner: None, offset: 0 });
        let closer = match bytes[start..] {
            [b'\\', b'[' | b']' | b'<', ..] if is_typed(start) && is_typed(start + 1) => {
                return tag(TagKind::Escape, start..start + 1, 0..0, 0..0);
            }
            [b'[', ..] if is_typed(start) => b']',
            [b'<', ..] if is_typed(start) => b'>',
            _ => return None,
        };
        let mut is_quoted = false;
        let end = (start + 1..text.len().min(start + limits::TAG_BYTES)).filter(|at| is_typed(*at)).find(|at| {
            is_quoted ^= bytes[*at] == b'"';
            !is_quoted && [bytes[start], closer].contains(&bytes[*at])
        })?;
        let is_slash = |at: usize| bytes[at] == b'/' && is_typed(at);
        let first = start + 1 + usize::from(is_slash(start + 1));
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        let name = first..end - text[first..end].trim_start_matches(is_in_name).len();
        if bytes[end] != closer || !name.clone().all(is_typed) {
            return None;
        }
        if first > start + 1 {
            // `[/]` closes whatever is open.
            let is_whole = name.end == end && (!name.is_empty() || closer == b']');
            return if is_whole { tag(TagKind::Close, start..end + 1, name, 0..0) } else { None };
        }
        let rest = name.end..end - usize::from(is_slash(end - 1));
        if !text[name.clone()].starts_with(char::is_alphabetic)
            || !(rest.is_empty() || b"= ".contains(&bytes[name.end]))
        {
            return None;
        }
        let is_named = |word: &str| text[name.clone()].eq_ignore_ascii_case(word);
        let has_value = text[rest.clone()].contains('=');
        let is_mark = rest.end < end || is_named("br") || (has_value && (is_named("pause") || is_named("sprite")));
        tag(if is_mark { TagKind::Mark } else { TagKind::Open }, start..end + 1, name, rest)
    }

    fn add(&mut self, mut tag: Tag, text: &str) {
        let (own, name) = (self.tags.len(), &text[tag.name.clone()]);
        match tag.kind {
            TagKind::Mark | TagKind::Escape => tag.partner = Some(own),
            TagKind::Open => {}
            TagKind::Close => {
                let bracket = |tag: &Tag| text.as_bytes()[tag.whole.start];
                for (position, open) in self.tags.iter_mut().enumerate().rev().take(limits::TAGS_BETWEEN) {
                    let is_open =
                        open.kind == TagKind::Open && open.partner.is_none() && bracket(open) == bracket(&tag);
                    if is_open && (name.is_empty() || name.eq_ignore_ascii_case(&text[open.name.clone()])) {
                        (open.partner, tag.partner) = (Some(own), Some(position));
                        if !name.is_empty() {
                            break;
                        }
                    }
                }
            }
        }
        self.tags.push(tag);
    }

    #[inline]
    pub fn plain<'a>(&'a self, text: &'a str) -> &'a str {
        if self.tags.is_empty() { text } else { &self.plain }
    }

    /// Where its tags are in the text as typed.
    pub fn tags(&self) -> impl Iterator<Item = Range<usize>> {
        self.tags.iter().filter(|tag| tag.partner.is_some()).map(|tag| tag.whole.clone())
    }

    /// In the order in which they start.
    pub fn spans(&self, text: &str) -> Vec<Span> {
        let span = |tag: &Tag| {
            let bytes = tag.offset..self.tags[tag.partner?].offset;
            let before = [&self.plain[..bytes.start], &self.plain[..bytes.end]];
            let [start, end] = before.map(|text| text.chars().count());
            let [start_utf16, end_utf16] = before.map(|text| text.encode_utf16().count());
            let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
            let mut attributes: Vec<_> = self.attributes(tag, text).map(owned).collect();
            let has_value = attributes.first().is_some_and(|(key, _)| key.is_empty());
            let value = if has_value { Some(attributes.remove(0).1) } else { None };
            let name = text[tag.name.clone()].to_owned();
            Some(Span { name, value, attributes, start, end, start_utf16, end_utf16, bytes })
        };
        self.tags.iter().filter(|tag| matches!(tag.kind, TagKind::Open | TagKind::Mark)).filter_map(span).collect()
    }

    /// The tag's own value, if it has one, comes first, with an empty key.
    fn attributes<'t>(&self, tag: &Tag, text: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
        let (mut at, end) = (tag.rest.start, tag.rest.end);
        std::iter::from_fn(move || {
            at = end - text[at..end].trim_start_matches(' ').len();
            let (start, mut is_quoted) = (at, false);
            while at < end && (is_quoted || text.as_bytes()[at] != b' ' || !self.is_typed(at)) {
                is_quoted ^= text.as_bytes()[at] == b'"' && self.is_typed(at);
                at += 1;
            }
            let (key, value) = text[start..at].split_once('=').unwrap_or((&text[start..at], ""));
            if start < at { Some((key, value.trim_matches('"'))) } else { None }
        })
    }

    /// The value of each `pause` mark.
    fn pauses<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let is_pause = |tag: &&Tag| tag.kind == TagKind::Mark && text[tag.name.clone()].eq_ignore_ascii_case("pause");
        self.tags.iter().filter(is_pause).filter_map(|tag| Some(self.attributes(tag, text).next()?.1))
    }

    /// How long its pauses take in all.
    pub fn pause(&self, text: &str) -> Nanos {
        self.pauses(text).filter_map(|time| parse_duration(time).ok()).fold(0, Nanos::saturating_add)
    }

    /// What looks like a slip, in words for the writer.
    pub fn slips(&self, text: &str) -> Vec<String> {
        const STYLES: [&str; 9] = ["b", "i", "u", "em", "strong", "center", "wave", "shake", "rainbow"];
        let unbalanced = self.tags.iter().filter(|tag| tag.partner.is_none()).filter_map(|tag| {
            let (whole, name, rest) = (&text[tag.whole.clone()], &text[tag.name.clone()], &text[tag.rest.clone()]);
            let is_style = rest.is_empty() && STYLES.iter().any(|style| style.eq_ignore_ascii_case(name));
            match tag.kind {
                TagKind::Close => Some(format!("`{whole}` closes nothing, so it is shown as text")),
                _ if is_style || rest.contains('=') => {
                    Some(format!("`{whole}` is never closed, so it is shown as text"))
                }
                _ => None,
            }
        });
        let untimed = self.pauses(text).filter_map(|time| parse_duration(time).err());
        unbalanced.chain(untimed.map(|cause| format!("a pause takes no time: {cause}"))).collect()
    }
}
