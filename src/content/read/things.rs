//! Reads `things`, and the `tags` that put things, actions and plans on the same scales as characters.

use super::Reader;
use super::outline::Section;
use crate::content::map::{Role, Space};
use crate::content::packs;
use crate::content::yaml::{Fields, Node, Shape};
use crate::facts::{Declaration, FactType, Name, did_you_mean};
use crate::lang::{Condition, Mention, is_word};
use crate::limits;
use crate::mind::agency::{Tag, Thing};

pub(super) const THING_KEYS: &[&str] = &["name", "kind", "tags", "replace", "allow"];
pub(super) const CASE_KEYS: &[&str] = &["if", "is"];

impl Reader {
    pub(super) fn declare_things(&mut self, things: &Section<'_>) {
        for (text, key, body) in things.named() {
            let Some(name) = self.claim(text, key, "a thing") else { continue };
            self.mark_items(Role::Declared(Space::Words, "a kind"), body.given("kind"));
            for kind in self.names(body.given("kind"), "`kind`") {
                self.things.entry(kind).or_default().push(name.clone());
            }
            self.declare_scales(body);
        }
        self.things.values_mut().for_each(|names| names.sort_by(|left, right| left.folded().cmp(right.folded())));
    }

    pub(super) fn thing_bodies(&mut self, things: &Section<'_>) {
        for (text, _, body) in things.named() {
            let Some(fields) = Fields::read(body, "a thing", THING_KEYS, &mut self.report) else { continue };
            let is_a_characters = |kind: Node<'_>| {
                let kind = kind.text().map(Name::from);
                self.contents.characters.iter().any(|character| character.kind.is_some() && character.kind == kind)
            };
            if fields.get("kind").is_some_and(|kinds| kinds.items().any(is_a_characters)) {
                fields.refuse(
                    "kind",
                    "is one that characters have too, so `args` could not tell them apart",
                    &mut self.report,
                );
            }
            let name = self.intern(text);
            let thing = Thing { shown_as: self.shown_name(&name, &fields), tags: self.tags(fields.get("tags")) };
            self.agency_mut().map(|agency| agency.things.insert(name, thing));
        }
    }

    /// The facts behind each tag: the trait, its weight, and the profiles of others.
    pub(super) fn declare_scales(&mut self, tagged: Node<'_>) {
        for (key, _) in tagged.peek("tags").into_iter().flat_map(Node::pairs) {
            let Some(tag) = key.text().filter(|tag| is_word(tag)) else { continue };
            self.check_scale(tag, key);
            for (text, count) in [(tag.to_owned(), 0), (format!("{tag}.weight"), 0), (format!("profile.{tag}"), 1)] {
                let name = self.intern(&text);
                let vocabulary = &mut self.contents.vocabulary;
                if vocabulary.declaration(&name).is_none() && vocabulary.character_index(&name).is_none() {
                    let scale = Declaration {
                        holds: FactType::Number,
                        arguments: Some(count..=count),
                        ..Declaration::default()
                    };
                    vocabulary.declare_fact(name, scale);
                }
            }
        }
    }

    /// Any word makes a new scale, so only a near miss of a declared one is reported, or one of a pack that is not in use.
    fn check_scale(&mut self, tag: &str, key: Node<'_>) {
        let vocabulary = &self.contents.vocabulary;
        if vocabulary.declaration(&Name::from(tag)).is_some() || !self.report.wants_warnings() {
            return;
        }
        let scales = || vocabulary.facts.iter().filter(|(_, fact)| fact.range.is_some()).map(|(name, _)| name.as_str());
        let facet =
            || scales().find(|scale| scale.split_once('.').is_some_and(|(_, facet)| facet.eq_ignore_ascii_case(tag)));
        let near = did_you_mean(tag, scales()).or_else(|| facet().map(|scale| format!("did you mean `{scale}`?")));
        let pack = || {
            packs::declaring_scale(&Name::from(tag))
                .map(|pack| format!("for the scale of that name, add `use: {pack}`"))
        };
        if let Some(hint) = near.or_else(pack) {
            self.report.warning("unknown-fact", key.place(), format!("`{tag}` is not a declared scale")).hint(hint);
        }
    }

    /// `{honesty: 1}`, or for a tag that depends on something, `{honesty: {if: guilty, is: 1}}` or a list of such.
    pub(super) fn tags(&mut self, map: Option<Node<'_>>) -> Vec<Tag> {
        let mut tags = Vec::new();
        for (key, value) in self.pairs_of(map, "`tags`") {
            let Some(name) = self.name_as(Role::Named(Space::Words), key, "a tag") else { continue };
            self.note_use(&name, Mention::Read);
            let [weight, profile] =
                [format!("{name}.weight"), format!("profile.{name}")].map(|text| self.intern(&text));
            let declared = self
                .contents
                .vocabulary
                .declaration(&name)
                .and_then(|scale| scale.range)
                .filter(|(low, high)| low < high);
            let cases = value.items().filter_map(|case| self.tag_case(case, declared)).collect();
            tags.push(Tag { name, weight, profile, cases, range: declared.unwrap_or((0.0, 1.0)) });
        }
        tags
    }

    fn tag_case(&mut self, node: Node<'_>, range: Option<(f64, f64)>) -> Option<(Condition, f64)> {
        let (low, high) = range.unwrap_or((-limits::UTILITY, limits::UTILITY));
        if node.shape() != Shape::Map {
            return Some((Condition::Always(true), node.expect_number("this tag", low..=high, &mut self.report)?));
        }
        let fields = Fields::read(node, "a case of a tag", CASE_KEYS, &mut self.report)?;
        if fields.get("is").is_none() {
            self.report.error("missing-key", node.place(), "this needs `is`, the tag's value");
        }
        Some((
            fields.get("if").map_or(Condition::Always(true), |when| self.condition(when)),
            fields.get("is")?.expect_number("this tag", low..=high, &mut self.report)?,
        ))
    }
}
