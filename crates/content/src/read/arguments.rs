//! Reads the values that are passed to an action or to another event.

use quipwright_lang::facts::{FactType, Name, Value, flag_word};
use quipwright_lang::{
    Argument, Builtin, Expr, Mention, Passing, Template, parse_expression, parse_number_expression, parse_template,
    starts_with_fact,
};

use super::{Reader, expressions, facts, values};
use crate::map::Role;
use crate::yaml::{Node, Shape};

/// The facts that are passed with another event, each with its value.
pub(super) fn read_passed_facts(reader: &mut Reader, map: Option<Node<'_>>) -> Passing {
    let mut passed = Vec::new();
    for (fact, _, node) in values::read_facts_map(reader, map, Mention::Passed) {
        passed.extend(read_argument(reader, node, Some(&fact.name)).map(|value| (fact.into(), value)));
    }
    passed.into()
}

/// A number, true or false, a `$fact` or a sum of them, or else text to fill in.
pub(super) fn read_argument(reader: &mut Reader, node: Node<'_>, fact: Option<&Name>) -> Option<Argument> {
    if let Some(fact) = fact
        && *reader.contents.vocabulary.type_of(fact) == FactType::Number
        && node.text().is_some_and(|text| !text.contains('{'))
    {
        let value = expressions::parse(reader, node, "a number", parse_number_expression)?;
        let declaration = reader.contents.vocabulary.declaration_or_any(Some(fact));
        facts::check_range(declaration, fact, value.constant(), Some(node), &mut reader.report);
        return Some(Argument::Value(value.into()));
    } else if node.plain().is_some_and(|text| starts_with_fact(text) || names_a_fact(text)) {
        return Some(Argument::Value(expressions::parse(reader, node, "a value", parse_expression)?.into()));
    } else if node.text().is_some_and(names_a_fact) {
        let hint = "for a value, write it on a line of its own with no quotes; in text, write `{fact}`";
        reader.warning("bare-word", node, "in quotes this is text, and no fact is read").advise(hint);
    }
    let text = expressions::parse(reader, node, "a value", parse_template)?;
    let Template::Plain(plain) = &text else { return Some(Argument::Text(text)) };
    let (word, vocabulary) = (Name::from(&**plain), &reader.contents.vocabulary);
    if node.shape() == Shape::Plain
        && (word.folded() == "self"
            || vocabulary.builtin(&word).is_some_and(|fact| fact != Builtin::On)
            || vocabulary.declaration(&word).is_some())
    {
        let fact = if word.folded() == "self" { "who" } else { word.as_str() };
        let hint = format!("for the fact, write `${fact}`; for the text, write `\"{word}\"`");
        reader.warning("bare-word", node, format!("this passes the word `{word}`, and not a fact's value")).hint(hint);
    }
    let constant = match fact {
        Some(fact) if node.text() == Some(plain) => {
            values::read_fact_value(reader, node, fact, &reader.contents.vocabulary.type_of(fact).clone())?
        }
        _ if node.plain().is_some_and(|text| reader.contents.vocabulary.is_numeric_name(text)) => {
            Value::Text(reader.intern(plain))
        }
        _ => node.plain().and_then(|plain| FactType::Any.read_scalar(plain)).unwrap_or_else(|| {
            reader.mark_node(Role::Text, node);
            values::check_decimal_comma(reader, node);
            if let Some(flag) = node.plain().and_then(flag_word) {
                reader
                    .warning("bare-word", node, format!("the game gets the text `{word}`, and not `{flag}`"))
                    .hint(format!("write `{flag}`; for the text, write `\"{word}\"`"));
            }
            Value::Text(word)
        }),
    };
    Some(Argument::Value(Expr::Constant(constant).into()))
}

/// Whether it has a `$fact` or a `?variable`, and is not text to fill in.
fn names_a_fact(text: &str) -> bool {
    // In `scenes/$gender`, it is part of a word.
    let is_start = |at: usize| {
        let before = text[..at].rsplit([' ', '(', ',']).next().unwrap_or_default();
        !before.contains(char::is_alphabetic) && text[at + 1..].starts_with(char::is_alphabetic)
    };
    !text.contains('{') && text.match_indices(['$', '?']).any(|(at, _)| is_start(at))
}
