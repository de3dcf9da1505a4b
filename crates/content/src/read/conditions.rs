//! Reads `when`, `prefer` and named conditions.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::Name;
use quipwright_lang::{Condition, Score, parse_terms};
use quipwright_program::Term;

use super::fields::Fields;
use super::outline::Section;
use super::{Reader, expressions};
use crate::expansion::{Expansion, check_expansions, measure};
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape, quoted_line};

/// How an item such as `a and b` is scored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scoring {
    /// Each outermost `and` term is a term of its own, as under `when`.
    EachConjunct,
    /// It is one term, as under `prefer`.
    WholeItem,
}

/// The scored terms of a condition or a list of them.
pub(super) fn read_terms(reader: &mut Reader, node: Option<Node<'_>>, scoring: Scoring) -> Vec<Term> {
    let mut terms = Vec::new();
    for item in expression_items(reader, node) {
        if item.shape() == Shape::Map {
            let (condition, weight) = read_weighted_condition(reader, item, Form::Term);
            terms.push(new_term(reader, condition, weight));
        } else if scoring == Scoring::EachConjunct {
            let conditions = read_conjuncts(reader, item);
            terms.extend(conditions.into_iter().map(|condition| new_term(reader, condition, None)));
        } else {
            let condition = Condition::all_of(read_conjuncts(reader, item));
            terms.push(new_term(reader, condition, None));
        }
    }
    terms
}

/// One condition from text, a list or a map, where nothing is scored.
pub(super) fn read_condition(reader: &mut Reader, node: Node<'_>) -> Condition {
    let mut parts = Vec::new();
    for item in expression_items(reader, Some(node)) {
        match item.shape() {
            Shape::Map => parts.push(read_weighted_condition(reader, item, Form::UnscoredTerm).0),
            _ => parts.extend(read_conjuncts(reader, item)),
        }
    }
    Condition::all_of(parts)
}

/// The `if` of a case. With none, the case always applies.
pub(super) fn read_if(reader: &mut Reader, fields: &Fields<'_>) -> Condition {
    fields.get(keys::IF).map_or(Condition::Always(true), |node| read_condition(reader, node))
}

/// The items of a list of conditions, effects or formulas. There are none if YAML has split one in two.
pub(super) fn expression_items<'t>(
    reader: &mut Reader,
    node: Option<Node<'t>>,
) -> impl Iterator<Item = Node<'t>> + use<'t> {
    node.filter(|node| check_not_split(reader, *node)).into_iter().flat_map(Node::items)
}

/// Returns false, with an error, if YAML has split an item at a comma, as it does the first in `[x in (a, b), y]`.
pub(super) fn check_not_split(reader: &mut Reader, list: Node<'_>) -> bool {
    if !list.is_flow() {
        return true;
    }
    let depth = |item: &Node<'_>| {
        item.plain().map_or(0, |text| text.matches('(').count() as isize - text.matches(')').count() as isize)
    };
    let mut items = list.items().skip_while(|item| depth(item) <= 0);
    let Some((first, last)) = items.next().zip(items.find(|item| depth(item) < 0)) else { return true };
    let place = list.source().place(first.place().start as usize..last.place().end as usize);
    let hint = quoted_line(list.source(), place) + "\nor leave out the brackets, and write one `- ` item to a line";
    reader.error("needs-quotes", place, "inside square brackets, YAML splits a value at its comma").hint(hint);
    false
}

fn read_conjuncts(reader: &mut Reader, node: Node<'_>) -> Vec<Condition> {
    if node.shape() == Shape::Tagged {
        let meant = node.written().trim_start_matches('!').trim_start();
        let message = "YAML takes a `!` at the start for a tag, and conditions do not use it";
        reader.error("syntax", node, message).hint(format!("write `not {meant}`"));
        return Vec::new();
    }
    expressions::parse(reader, node, "a condition", parse_terms).unwrap_or_default()
}

/// With no `weight`, a term scores 1, or what the named condition that it is scores.
pub(super) fn new_term(reader: &mut Reader, condition: Condition, weight: Option<Score>) -> Term {
    let own = match condition {
        Condition::Named(_, index) => reader.contents.vocabulary.conditions[index].weight,
        _ => Score::ONE,
    };
    let condition = reader.term_conditions.intern(Compiled::from(condition), &reader.contents.vocabulary.names);
    Term { condition, weight: weight.unwrap_or(own), is_indexed: false, needs: 0 }
}

/// A condition in map form, with its `weight` if it has one.
fn read_weighted_condition(reader: &mut Reader, map: Node<'_>, form: Form) -> (Condition, Option<Score>) {
    let Some(fields) = reader.read_form(map, "a condition in map form", form) else {
        return (Condition::Always(true), None);
    };
    let mut parts: Vec<_> = fields.get(keys::IF).map(|node| read_condition(reader, node)).into_iter().collect();
    let script = fields.get(keys::SCRIPT).and_then(|node| expressions::read_script(reader, node));
    parts.extend(script.map(Condition::Script));
    if parts.is_empty() && fields.is_read_whole(&reader.report) {
        reader.error("missing-key", map, "this needs an `if` or a `script`");
    }
    let weight = if form == Form::UnscoredTerm { None } else { fields.score(keys::TERM_WEIGHT, &mut reader.report) };
    (Condition::all_of(parts), weight)
}

pub(super) fn read_named_conditions(reader: &mut Reader, section: &Section<'_>) {
    let mut places = Vec::new();
    for (text, key, body) in section.named() {
        let (condition, weight) = match body.shape() {
            Shape::Map => read_weighted_condition(reader, body, Form::NamedCondition),
            _ => (read_condition(reader, body), None),
        };
        let vocabulary = &mut reader.contents.vocabulary;
        if let Some(index) = vocabulary.condition_id(&Name::from(text)) {
            let named = &mut vocabulary.conditions[index.index()];
            (named.condition, named.weight) = (condition.into(), weight.unwrap_or(Score::ONE));
            places.push(key.place());
        }
    }
    let conditions = &mut reader.contents.vocabulary.conditions;
    let expansions = conditions.iter().zip(places).map(|(named, place)| {
        let mut expansion = Expansion { name: named.name.as_str(), place, size: 0, depth: 0, refers_to: Vec::new() };
        measure(&named.condition, 1, &mut expansion);
        expansion
    });
    let is_sound = check_expansions(&expansions.collect::<Vec<_>>(), &mut reader.report);
    // Later checks look inside named conditions, and must come to an end.
    for (named, _) in conditions.iter_mut().zip(is_sound).filter(|(_, is_sound)| !is_sound) {
        named.condition = Condition::Always(true).into();
    }
}
