//! Reads the small values that keys all over the format take.

use quipwright_lang::facts::{FactType, Name, NameMap, Value, decimal_comma_hint};
use quipwright_lang::{Expr, FactRef, Mention, limits, parse_number_expression};
use smallvec::SmallVec;

use super::{Reader, expressions, make};
use crate::forms::keys;
use crate::map::Role;
use crate::source::Place;
use crate::yaml::{Node, Shape};

pub(super) fn read_name(reader: &mut Reader, node: Node<'_>, what: &str) -> Option<Name> {
    node.expect_name(what, &mut reader.report).map(|text| reader.intern(text))
}

pub(super) fn read_names(reader: &mut Reader, list: Option<Node<'_>>, what: &str) -> SmallVec<[Name; 1]> {
    list.into_iter().flat_map(Node::items).filter_map(|item| read_name(reader, item, what)).collect()
}

/// Names of which any one may match. An empty list would mean "any of none", which nobody intends.
pub(super) fn read_alternatives(reader: &mut Reader, list: Option<Node<'_>>, what: &str) -> SmallVec<[Name; 1]> {
    if let Some(empty) = list.filter(|list| list.items().next().is_none()) {
        let message = format!("this list needs {what} in it");
        reader.error("bad-value", empty, message).advise("to match any, leave the key out");
    }
    read_names(reader, list, what)
}

/// A number or a formula. A constant has to be within the limit on amounts.
pub(super) fn read_amount(reader: &mut Reader, node: Node<'_>, what: &str) -> Option<Expr> {
    if node.text().is_none() {
        node.report_shape(what, "a number", &mut reader.report);
        return None;
    }
    let is_yaml_number =
        |text: &str| [".inf", ".nan", "inf", "nan", "infinity"].contains(&text.trim_start_matches(['-', '+']));
    let amount = match node.plain().filter(|text| is_yaml_number(&text.to_ascii_lowercase())) {
        Some(_) => None,
        None => Some(expressions::parse(reader, node, what, parse_number_expression)?),
    };
    let is_in_bounds = |amount: &Expr| {
        amount.constant().and_then(Value::as_number).is_none_or(|number| number.abs() <= limits::UTILITY)
    };
    let amount = amount.filter(is_in_bounds);
    if amount.is_none() {
        let most = limits::UTILITY;
        reader.error("bad-value", node, format!("{what} should be a finite number from -{most} to {most}"));
    }
    amount
}

pub(super) fn read_amount_or(reader: &mut Reader, node: Option<Node<'_>>, what: &str, default: f64) -> Expr {
    node.and_then(|node| read_amount(reader, node, what)).unwrap_or(make::number(default))
}

/// A value as written for a fact of this type.
pub(super) fn read_fact_value(reader: &mut Reader, node: Node<'_>, fact: &Name, holds: &FactType) -> Option<Value> {
    match node.plain().and_then(|word| holds.flag_meant_by(word)) {
        Some(flag) => Some(Value::Flag(flag)),
        None => read_literal_value(reader, node, fact, holds),
    }
}

/// Warns of a number that a comma has turned into text.
pub(super) fn check_decimal_comma(reader: &mut Reader, node: Node<'_>) {
    if let Some(text) = node.plain()
        && let Some(hint) = decimal_comma_hint(text)
    {
        reader.warning("decimal-comma", node, format!("`{text}` is text, and not a number")).hint(hint);
    }
}

/// As [`read_fact_value`], where `yes` and `no` are words, as they are under `one_of`.
pub(super) fn read_literal_value(reader: &mut Reader, node: Node<'_>, fact: &Name, holds: &FactType) -> Option<Value> {
    let text = node.expect_text("a fact's value", &mut reader.report)?;
    let value = match node.shape() {
        Shape::Plain if *holds == FactType::Any && reader.contents.vocabulary.is_numeric_name(text) => {
            Value::Text(reader.intern(text))
        }
        Shape::Plain if *holds == FactType::Any => holds.read_label(text, |text| {
            let word = reader.intern(text);
            reader.contents.vocabulary.as_declared(&word).clone()
        }),
        Shape::Plain => holds.read_label(text, |text| reader.intern(text)),
        _ => Value::Text(reader.intern(text)),
    };
    if value.as_name().is_some() {
        reader.mark_node(Role::Text, node);
    }
    if *holds == FactType::Any {
        check_decimal_comma(reader, node);
    }
    let admitted = holds.admit(value.by_ref()).map(|value| value.to_value());
    if admitted.is_none() {
        let misfit = holds.misfit(fact, value.by_ref());
        reader.error("wrong-type", node, misfit.message).hint(misfit.hint);
    }
    admitted
}

/// The pairs of a map whose keys the writer chooses. A key that is given twice is reported, and left out.
pub(super) fn read_pairs<'t>(reader: &mut Reader, map: Option<Node<'t>>, what: &str) -> Vec<(Node<'t>, Node<'t>)> {
    let mut seen = NameMap::default();
    let map = map.filter(|map| !map.is_null() && map.expect_map(what, &mut reader.report).is_some());
    let mut pairs = Vec::new();
    for (key, value) in map.into_iter().flat_map(Node::pairs) {
        let text = key.text().unwrap_or_default();
        if let Some(first) = seen.insert(Name::from(text), key.place()) {
            reader.error("duplicate-key", key, format!("`{text}` is given twice")).first_at(first);
        } else {
            pairs.push((key, value));
        }
    }
    pairs
}

/// The facts that are the keys of a map, each with its key and its value.
pub(super) fn read_facts_map<'t>(
    reader: &mut Reader,
    map: Option<Node<'t>>,
    how: Mention,
) -> Vec<(FactRef, Node<'t>, Node<'t>)> {
    let mut seen = NameMap::default();
    let mut facts = Vec::new();
    let map = map.filter(|map| map.expect_map(keys::FILE_FACTS.quoted, &mut reader.report).is_some());
    let mut pairs = map.into_iter().flat_map(Node::pairs);
    while let Some((key, value)) = pairs.next() {
        // `{owes(jo, kit): 5}` reaches us as the key `owes(jo` with no value, and the key `kit)`.
        if value.is_missing()
            && key.text().is_some_and(|text| text.matches('(').count() > text.matches(')').count())
            && let Some((last, _)) = pairs.find(|(_, value)| !value.is_missing())
        {
            let place = Place { end: last.place().end, ..key.place() };
            reader
                .error("needs-quotes", place, "inside braces, YAML splits a key at its comma")
                .advise("put the key in quotes, or leave out the braces and write one key to a line");
            continue;
        }
        let Some(fact) = expressions::read_fact(reader, key, "the name of a fact", how) else { continue };
        if let Some(first) = seen.insert(Name::from(fact.to_string().as_str()), key.place()) {
            reader.error("duplicate-key", key, format!("`{fact}` is given twice")).first_at(first);
        } else {
            facts.push((fact, key, value));
        }
    }
    facts
}
