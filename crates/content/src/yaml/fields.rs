//! Reads maps with known keys and values of simple types, and says what is wrong with them.

use quipwright_lang::facts::{Nanos, did_you_mean, fold, offer, parse_number};
use quipwright_lang::parse_duration;
use smallvec::SmallVec;

use super::{Node, Shape, double_quoted, quoted_line};
use crate::report::Report;
use crate::source::Place;

const DECIMAL_POINT_HINT: &str = "numbers take a decimal point and no separators, as in `0.5` and `1000`";

/// Words that a writer may try, each with the key for that idea.
const SYNONYMS: [(&str, &str); 9] = [
    ("if", "when"),
    ("when", "if"),
    ("takes", "duration"),
    ("within", "timeout"),
    ("social", "attitude"),
    ("tags", "scales"),
    ("rating", "scales"),
    ("traits", "scales"),
    ("target", "toward"),
];

/// One key that a map has, with its value.
struct Entry<'t, K: 'static> {
    known: &'static K,
    key: Node<'t>,
    value: Node<'t>,
}

/// The values of a map whose keys were checked: each is known, and is there only once.
///
/// For the rule format, `K` is [`Key`](crate::forms::Key).
pub struct Fields<'t, K: 'static = &'static str> {
    /// The map itself.
    pub(crate) node: Node<'t>,
    /// The report's count of errors before the map was read.
    errors_before: usize,
    keys: &'static [K],
    entries: SmallVec<[Entry<'t, K>; 8]>,
}

impl<'t, K: Copy + PartialEq + AsRef<str>> Fields<'t, K> {
    /// `what` names the thing that the map is, such as "a rule".
    pub fn read(map: Node<'t>, what: &str, keys: &'static [K], report: &mut Report) -> Option<Self> {
        let mut fields = Self::none(map, keys, report);
        map.expect_map(what, report)?;
        fields.add(map, what, report);
        Some(fields)
    }

    /// As [`Self::read`], for a definition that has to exist even if its body is not a map.
    pub(crate) fn read_or_empty(map: Node<'t>, what: &str, keys: &'static [K], report: &mut Report) -> Self {
        let empty = Self::none(map, keys, report);
        Self::read(map, what, keys, report).unwrap_or(empty)
    }

    /// A map with none of its keys given, which stands at `node`.
    pub(crate) fn none(node: Node<'t>, keys: &'static [K], report: &Report) -> Self {
        Self { node, errors_before: report.errors(), keys, entries: SmallVec::new() }
    }

    fn add(&mut self, map: Node<'t>, what: &str, report: &mut Report) {
        let overriding = self.entries.len();
        let mut earlier_value = None;
        for (key, value) in map.pairs().filter(|(key, _)| key.plain() != Some("<<")) {
            let earlier_value = earlier_value.replace(value);
            let Some(text) = key.expect_text("a key", report) else { continue };
            // YAML 1.1 tools read the key `on` as true, and write it back that way.
            let text = if text.eq_ignore_ascii_case("true") { "on" } else { text.trim() };
            let Some(known) = self.keys.iter().find(|known| known.as_ref().eq_ignore_ascii_case(text)) else {
                match earlier_value.filter(|earlier| map.is_flow() && value.is_missing() && earlier.plain().is_some()) {
                    Some(earlier) => self.report_split_value(map, earlier, key, report),
                    None => self.report_unknown(key, what, report),
                }
                continue;
            };
            match self.entries.iter().position(|entry| entry.known == known) {
                None => self.entries.push(Entry { known, key, value }),
                Some(first) if first >= overriding => {
                    let message = format!("`{}` is given twice", known.as_ref());
                    let hint = "keep one, with a list under it; or start the next item with `- `";
                    report.error("duplicate-key", key, message).first_at(self.entries[first].key.place()).advise(hint);
                }
                Some(_) => {}
            }
        }
        for (_, merged) in map.pairs().filter(|(key, _)| key.plain() == Some("<<")) {
            for merged in merged.items() {
                if merged.expect_map("what `<<` merges", report).is_some() {
                    self.add(merged, what, report);
                }
            }
        }
    }

    /// Takes on the keys of a group that this map lacks. Those that are `cumulative` come in any case, for [`Self::all`].
    pub(crate) fn inherit(&mut self, group: &Self, cumulative: &[K]) {
        for Entry { known, key, value } in group.entries.iter().filter(|entry| self.keys.contains(entry.known)) {
            if cumulative.contains(known) || self.entries.iter().all(|own| own.known != *known) {
                self.entries.push(Entry { known, key: *key, value: *value });
            }
        }
    }

    /// The values of a key: any that it has inherited, and then its own.
    pub(crate) fn all(&self, key: K) -> impl Iterator<Item = Node<'t>> {
        let entries = self.entries.iter().rev().filter(move |entry| *entry.known == key);
        entries.map(|entry| entry.value).filter(|value| !value.is_null())
    }

    /// `{if: x in (a, b)}` reaches us as the value `x in (a` and the key `b)`.
    fn report_split_value(&mut self, map: Node<'t>, value: Node<'t>, fragment: Node<'t>, report: &mut Report) {
        let start = value.place().start;
        let later = map.pairs().skip_while(|(key, _)| key.place().start < fragment.place().start);
        let last = later.take_while(|(_, value)| value.is_missing()).last().map_or(fragment, |(key, _)| key);
        let place = Place { end: last.place().end, ..value.place() };
        if let Some(position) = self.entries.iter().position(|entry| entry.value.place().start == start) {
            // Its first half alone would only raise more errors.
            self.entries.remove(position);
            let hint = quoted_line(map.source(), place) + "\nor leave out the braces, and write one key to a line";
            report.error("needs-quotes", place, "inside braces, YAML splits a value at its comma").hint(hint);
        }
    }

    fn report_unknown(&self, key: Node<'t>, what: &str, report: &mut Report) {
        let text = key.text().unwrap_or_default();
        let names = || self.keys.iter().map(K::as_ref);
        let hint = match text.split_once([':', '：']) {
            Some((key, value)) => format!("write a plain colon and a space after the key: `{key}: {value}`"),
            None => (names().find(|name| SYNONYMS.contains(&(&*fold(text), name))).map(offer))
                .or_else(|| did_you_mean(text, names()))
                .unwrap_or_else(|| format!("it can have: {}", names().collect::<Vec<_>>().join(", "))),
        };
        report.error("unknown-key", key, format!("{what} has no key `{text}`")).hint(hint);
    }

    fn entry(&self, key: K) -> Option<&Entry<'t, K>> {
        debug_assert!(self.keys.contains(&key), "`{}` is not among the keys", key.as_ref());
        self.entries.iter().find(|entry| *entry.known == key)
    }

    /// The value, even if it is empty or `null`.
    pub fn verbatim(&self, key: K) -> Option<Node<'t>> {
        self.entry(key).map(|entry| entry.value)
    }

    /// The value. An empty one is as good as none.
    pub fn get(&self, key: K) -> Option<Node<'t>> {
        self.verbatim(key).filter(|value| !value.is_null())
    }

    /// As [`Self::get`], for code that serves several forms, of which only some have this key.
    pub(crate) fn get_if_allowed(&self, key: K) -> Option<Node<'t>> {
        self.entries.iter().find(|entry| *entry.known == key).map(|entry| entry.value).filter(|value| !value.is_null())
    }

    /// The [items](Node::items) of the value. There are none if it is absent or empty.
    pub(crate) fn items(&self, key: K) -> impl Iterator<Item = Node<'t>> + use<'t, K> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    /// The first key of the map that is among these.
    pub(crate) fn first_of(&self, keys: &[K]) -> Option<K> {
        self.entries.iter().map(|entry| *entry.known).find(|key| keys.contains(key))
    }

    /// Whether there has been no error since the map was read. After one, what seems missing may only be misspelt.
    pub(crate) fn is_read_whole(&self, report: &Report) -> bool {
        report.errors() == self.errors_before
    }

    /// As [`Self::get`], and reports `message` if the key is absent from a map that was read whole.
    pub(crate) fn require(&self, key: K, message: &str, report: &mut Report) -> Option<Node<'t>> {
        let value = self.get(key);
        if value.is_none() && self.is_read_whole(report) {
            report.error("missing-key", self.node, message);
        }
        value
    }

    /// The place of the key itself.
    pub(crate) fn key_place(&self, key: K) -> Option<Place> {
        self.entry(key).map(|entry| entry.key.place())
    }

    /// Reports `key`, if it is there, as out of place.
    pub(crate) fn refuse(&self, key: K, because: &str, report: &mut Report) {
        if let Some(place) = self.key_place(key) {
            report.error("conflict", place, format!("`{}` {because}", key.as_ref()));
        }
    }

    pub(crate) fn refuse_all(&self, keys: &[K], because: &str, report: &mut Report) {
        for key in keys {
            self.refuse(*key, because, report);
        }
    }
}

impl<'t> Node<'t> {
    /// Reports that this node, which is `what`, is not of the `wanted` shape.
    pub(crate) fn report_shape(self, what: &str, wanted: &str, report: &mut Report) {
        let found = match self.shape() {
            Shape::Broken => return,
            Shape::Tagged => {
                let hint = quoted_line(self.source(), self.place());
                report.error("needs-quotes", self, "YAML takes a `!` at the start for a tag").hint(hint);
                return;
            }
            Shape::List => "a list",
            Shape::Map => "a map",
            _ if self.is_missing() => "nothing",
            _ => "text",
        };
        let hint = match self.text() {
            Some(text) if text.contains([':', '：']) => Some("a key ends in a plain colon and a space".to_owned()),
            Some(text) if text.starts_with('-') => Some("a list item starts with a dash and a space".to_owned()),
            _ if wanted == "text" && self.shape() == Shape::Map => Some(quoted_line(self.source(), self.place())),
            _ => None,
        };
        report.error("wrong-shape", self, format!("{what} should be {wanted}, but this is {found}")).hint(hint);
    }

    pub(crate) fn expect_map(self, what: &str, report: &mut Report) -> Option<()> {
        let is_map = self.shape() == Shape::Map || self.is_null();
        if !is_map {
            self.report_shape(what, "a map of keys and values", report);
        }
        if let Some(place) = self.split_number() {
            let message = "inside braces, YAML splits this number at its comma";
            report.error("decimal-comma", place, message).advise(DECIMAL_POINT_HINT);
            return None;
        }
        is_map.then_some(())
    }

    /// `{speed: 0,5}` reaches us as the value `0` and the key `5`.
    fn split_number(self) -> Option<Place> {
        let is_digits = |node: Self| node.plain().is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
        let mut neighbours = self.pairs().zip(self.pairs().skip(1));
        let ((_, whole), (fraction, _)) = neighbours.find(|((_, whole), (fraction, value))| {
            let is_adjacent = whole.place().end + 1 == fraction.place().start;
            value.is_missing() && is_adjacent && is_digits(*fraction) && whole.plain().and_then(parse_number).is_some()
        })?;
        Some(Place { end: fraction.place().end, ..whole.place() })
    }

    pub fn expect_text(self, what: &str, report: &mut Report) -> Option<&'t str> {
        let text = if self.is_missing() { None } else { self.text() };
        if text.is_none() {
            self.report_shape(what, "text", report);
        }
        text
    }

    /// The name of an event, a character, a tag or the like.
    pub(crate) fn expect_name(self, what: &str, report: &mut Report) -> Option<&'t str> {
        let name = self.expect_id(what, report)?;
        if self.shape() != Shape::Plain || !(name.contains([',', '|']) || name.contains(" or ")) {
            return Some(name);
        }
        let several: Vec<_> = name.split([',', '|']).flat_map(|part| part.split(" or ")).map(str::trim).collect();
        let (list, quoted) = (several.join(", "), double_quoted(name));
        let hint = format!("for any of several, write `[{list}]`; for one name, write {quoted}");
        report.error("bad-value", self, format!("`{name}` would be read as one name")).hint(hint);
        None
    }

    /// Any text that is not empty. Curly quotes around it would be part of it, and it would match nothing.
    pub(crate) fn expect_id(self, what: &str, report: &mut Report) -> Option<&'t str> {
        const CURLY: [char; 5] = ['“', '”', '‘', '’', '„'];
        let id = self.expect_text(what, report)?.trim();
        if id.is_empty() {
            report.error("bad-value", self, format!("{what} cannot be empty"));
            return None;
        }
        if self.shape() == Shape::Plain && id.starts_with(CURLY) && id.ends_with(CURLY) {
            let hint = format!("write `{}`", id.trim_matches(CURLY));
            let message = "YAML does not know curly quotes, so they would be part of the name";
            report.error("bad-value", self, message).hint(hint);
            return None;
        }
        Some(id)
    }

    /// Reads text with `parse`, whose error is the message.
    fn expect<T>(self, what: &str, report: &mut Report, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let text = self.expect_text(what, report)?.trim();
        let message = match parse(text) {
            Ok(value) => return Some(value),
            Err(message) => message,
        };
        let finding = report.error("bad-value", self, message);
        if text.split_once(',').is_some_and(|(whole, _)| parse_number(whole).is_some()) {
            finding.advise(DECIMAL_POINT_HINT);
        }
        None
    }

    pub(crate) fn expect_flag(self, what: &str, report: &mut Report) -> Option<bool> {
        self.expect(what, report, |text| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(format!("{what} should be `true` or `false`, not `{text}`")),
        })
    }

    pub fn expect_number(self, what: &str, within: std::ops::RangeInclusive<f64>, report: &mut Report) -> Option<f64> {
        self.expect(what, report, |text| match parse_number(text) {
            Some(number) if within.contains(&number) => Ok(number + 0.0),
            Some(_) => Err(format!("{what} should be from {} to {}, not `{text}`", within.start(), within.end())),
            None => Err(format!("{what} should be a number, not `{text}`")),
        })
    }

    pub(crate) fn expect_duration(self, what: &str, report: &mut Report) -> Option<Nanos> {
        self.expect(what, report, parse_duration)
    }

    /// `30%` or `0.3`.
    pub(crate) fn expect_chance(self, what: &str, report: &mut Report) -> Option<f64> {
        self.expect(what, report, |text| {
            let chance = match text.strip_suffix('%') {
                Some(percent) => parse_number(percent.trim_end()).map(|percent| percent / 100.0),
                None => parse_number(text),
            };
            let message = || format!("{what} should be from `0%` to `100%`, or from 0 to 1, not `{text}`");
            chance.filter(|chance| (0.0..=1.0).contains(chance)).ok_or_else(message)
        })
    }

    pub(crate) fn expect_one_of<T: Copy>(self, what: &str, options: &[(&str, T)], report: &mut Report) -> Option<T> {
        let text = self.expect_text(what, report)?.trim();
        let found = options.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        if found.is_none() {
            let words: Vec<_> = options.iter().map(|(word, _)| *word).collect();
            let message = format!("{what} should be one of `{}`, not `{text}`", words.join("`, `"));
            report.error("bad-value", self, message).hint(did_you_mean(text, words));
        }
        found.map(|(_, value)| *value)
    }
}
