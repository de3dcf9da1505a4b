//! Reads `things`, and the `scales` that put things, actions and plans on the same scales as characters.

use quipwright_lang::facts::{FactType, Name, Value, did_you_mean, offer};
use quipwright_lang::{Condition, Mention, is_word};
use quipwright_program::mind::agency::{Rating, Thing, TraitScale};

use super::outline::Section;
use super::{Reader, characters, conditions, make, names, tasks, values, variables};
use crate::forms::{Form, keys};
use crate::map::{Role, Space};
use crate::packs;
use crate::yaml::{Node, Shape};

/// Sorts the things into their kinds. This comes before the facts, which can hold a kind.
pub(super) fn declare_kinds(reader: &mut Reader, things: &Section<'_>) {
    for (text, _, body) in things.named() {
        reader.mark_items(Role::Declared(Space::Words, "a kind"), body.get(keys::KIND));
        for kind in values::read_names(reader, body.get(keys::KIND), keys::KIND.quoted) {
            let name = reader.intern(text);
            reader.things.entry(kind).or_default().push(name);
        }
    }
    for names in reader.things.values_mut() {
        names.sort_by(|left, right| left.folded().cmp(right.folded()));
    }
}

pub(super) fn declare_things(reader: &mut Reader, things: &Section<'_>) {
    for (text, key, body) in things.named() {
        if names::declare_name(reader, text, key, "a thing").is_some() {
            declare_scales(reader, body);
        }
    }
}

/// The type of a fact that holds one of the things of a kind.
pub(super) fn read_kind_as_type(reader: &mut Reader, node: Node<'_>) -> Option<FactType> {
    let kind = reader.read_name_as(Role::Named(Space::Words), node, "a kind")?;
    if let Some(things) = reader.things.get(&kind) {
        return Some(FactType::OneOf(things.iter().cloned().map(Value::Text).collect()));
    }
    let hint = did_you_mean(kind.as_str(), reader.things.keys().map(Name::as_str));
    let hint = hint.unwrap_or_else(|| "for a fact that holds a character, write `type: character`".to_owned());
    reader.error("bad-value", node, format!("nothing under `things` is of the kind `{kind}`")).hint(hint);
    None
}

pub(super) fn read_things(reader: &mut Reader, things: &Section<'_>) {
    for (text, _, body) in things.named() {
        let Some(fields) = reader.read_form(body, "a thing", Form::Thing) else { continue };
        let is_a_characters = |kind: Node<'_>| kind.text().is_some_and(|kind| variables::is_kind(reader, &kind.into()));
        if fields.items(keys::KIND).any(is_a_characters) {
            let because = "is one that characters have too, so `args` could not tell them apart";
            fields.refuse(keys::KIND, because, &mut reader.report);
        }
        let name = reader.intern(text);
        let thing = Thing {
            shown_as: characters::read_shown_name(reader, &name, &fields),
            ratings: read_ratings(reader, fields.get(keys::SCALES)),
        };
        tasks::agency_mut(reader).map(|agency| agency.things.insert(name, thing));
    }
}

/// The facts behind each rating: the trait, its weight, and the profiles of others.
pub(super) fn declare_scales(reader: &mut Reader, rated: Node<'_>) {
    for (key, _) in rated.verbatim(keys::SCALES).into_iter().flat_map(Node::pairs) {
        let Some(rating) = key.text().filter(|rating| is_word(rating)) else { continue };
        check_scale(reader, rating, key);
        for (text, count) in [(rating.to_owned(), 0), (format!("{rating}.weight"), 0), (format!("profile.{rating}"), 1)]
        {
            let name = reader.intern(&text);
            let vocabulary = &mut reader.contents.vocabulary;
            if vocabulary.declaration(&name).is_none() && vocabulary.character_index(&name).is_none() {
                vocabulary.declare_fact(name, make::declaration(FactType::Number, None, count));
            }
        }
    }
}

/// Any word makes a new scale, so only a near miss of a known one is reported, or one of a pack that is not in use.
fn check_scale(reader: &mut Reader, rating: &str, key: Node<'_>) {
    let vocabulary = &reader.contents.vocabulary;
    if vocabulary.declaration(&Name::from(rating)).is_some() || !reader.report.wants_warnings() {
        return;
    }
    let scales = || {
        vocabulary.facts.iter().filter_map(|(name, fact)| {
            fact.range.map(|_| name.as_str()).or_else(|| name.as_str().strip_prefix("profile."))
        })
    };
    let facet =
        || scales().find(|scale| scale.split_once('.').is_some_and(|(_, facet)| facet.eq_ignore_ascii_case(rating)));
    let near = did_you_mean(rating, scales()).or_else(|| facet().map(offer));
    let pack = || {
        packs::declaring_scale(&Name::from(rating)).map(|pack| format!("for the scale of that name, add `use: {pack}`"))
    };
    if let Some(hint) = near.or_else(pack) {
        reader.warning("unknown-fact", key, format!("`{rating}` is not a declared scale")).hint(hint);
    }
}

/// `{honesty: 1}`, or for a rating that depends on something, `{honesty: {if: guilty, is: 1}}` or a list of such.
pub(super) fn read_ratings(reader: &mut Reader, map: Option<Node<'_>>) -> Vec<Rating> {
    let mut ratings = Vec::new();
    for (key, value) in values::read_pairs(reader, map, keys::SCALES.quoted) {
        let Some(name) = reader.read_name_as(Role::Read, key, "a scale") else { continue };
        reader.record_fact_use(&name, Mention::Read);
        let [weight, profile] = [format!("{name}.weight"), format!("profile.{name}")].map(|text| reader.intern(&text));
        let declared = reader.contents.vocabulary.declaration(&name).and_then(|scale| scale.range);
        let range = declared.filter(|(low, high)| low < high).unwrap_or((0.0, 1.0));
        let cases = value.items().filter_map(|case| read_rating_case(reader, case, range));
        let cases = cases.map(|(when, value)| (when.into(), value)).collect();
        ratings.push(Rating { scale: TraitScale { name, weight, profile, range }, cases });
    }
    ratings
}

fn read_rating_case(reader: &mut Reader, node: Node<'_>, (low, high): (f64, f64)) -> Option<(Condition, f64)> {
    if node.shape() != Shape::Map {
        return Some((Condition::Always(true), node.expect_number("this rating", low..=high, &mut reader.report)?));
    }
    let fields = reader.read_form(node, "a case of a rating", Form::RatingCase)?;
    if fields.get(keys::IS).is_none() {
        reader.error("missing-key", node, "this needs `is`, the rating's value");
    }
    let when = conditions::read_if(reader, &fields);
    Some((when, fields.get(keys::IS)?.expect_number("this rating", low..=high, &mut reader.report)?))
}
