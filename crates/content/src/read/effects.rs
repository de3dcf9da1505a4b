//! Reads `do`, `remember`, `then` and `script`.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{FactType, Name, Value, did_you_mean, flag_word, fold};
use quipwright_lang::{
    Argument, Builtin, Change, Effect, Expr, FactRef, Mention, Operator, Owner, Template, parse_effect,
    parse_expression, parse_fact, parse_number_expression, parse_template, reserved_because, starts_with_fact,
};
use quipwright_program::mind::Purpose;
use quipwright_program::{Action, Ask, Due, Effects, FollowUp, Passing};

use super::fields::Fields;
use super::{Reader, conditions, expressions, facts, reactions, values, variables};
use crate::forms::{Form, keys};
use crate::map::Role;
use crate::yaml::{Node, Shape};

/// Whether it has a `$fact` or a `?variable`, and is not text to fill in.
fn names_a_fact(text: &str) -> bool {
    // In `scenes/$gender`, it is part of a word.
    let is_start = |at: usize| {
        let before = text[..at].rsplit([' ', '(', ',']).next().unwrap_or_default();
        !before.contains(char::is_alphabetic) && text[at + 1..].starts_with(char::is_alphabetic)
    };
    !text.contains('{') && text.match_indices(['$', '?']).any(|(at, _)| is_start(at))
}

pub(super) fn read_effects(reader: &mut Reader, fields: &Fields<'_>) -> Effects {
    let items = |key| fields.get_if_allowed(key).into_iter().flat_map(Node::items);
    let remember = conditions::expression_items(reader, fields.get(keys::REMEMBER));
    Effects {
        actions: items(keys::DO).filter_map(|node| read_game_action(reader, node)).collect(),
        remember: remember.filter_map(|node| read_effect(reader, node)).map(Compiled::from).collect(),
        then: items(keys::THEN).filter_map(|node| read_follow_up(reader, node)).collect(),
        script: fields.get(keys::SCRIPT).and_then(|node| expressions::read_script(reader, node)),
        stirring: reactions::read_mind_effects(reader, fields),
    }
}

pub(super) fn read_effect(reader: &mut Reader, node: Node<'_>) -> Option<Effect> {
    if let Some((key, value)) = node.pairs().next() {
        reader.report.error("wrong-shape", node.place(), "an effect should be text, but this is a map").hint(format!(
            "write `{} = {}`",
            key.written(),
            value.written()
        ));
        return None;
    }
    let effect = expressions::parse(reader, node, "an effect", parse_effect)?;
    let purpose = reader.contents.purposes.of(&effect.fact.name);
    if effect.lasts.is_some() && matches!(purpose, Purpose::Emotion(_)) {
        let message = format!("`{}` is an emotion, which fades by itself and takes no `for`", effect.fact.name);
        reader.report.error("conflict", node.place(), message);
    }
    if let (Purpose::Expectation, Some(Expr::Constant(Value::Text(kind)))) = (purpose, effect.fact.args.first()) {
        reactions::add_expectation_events(reader, kind);
    }
    if let (Change::Set(Expr::Constant(value)), Some(fact)) =
        (&effect.change, reader.contents.vocabulary.declaration(&effect.fact.name))
        && let Err(message) = fact.check_range(&effect.fact.name, value)
    {
        let nearest = fact.clamp(value.by_ref()).to_value();
        reader.report.warning("out-of-range", node.place(), message).hint(format!("it will be set to {nearest}"));
    }
    if let Change::Count(Operator::Add | Operator::Subtract, amount) = &effect.change {
        check_increment(reader, &effect.fact.name, amount, node);
    }
    Some(effect)
}

/// Warns of an amount to add to a fact that is more than the whole of its range.
pub(super) fn check_increment(reader: &mut Reader, fact: &Name, amount: &Expr, node: Node<'_>) {
    let range = reader.contents.vocabulary.declaration(fact).and_then(|declaration| declaration.range);
    if let Some(((low, high), amount)) = range.zip(amount.constant().and_then(Value::as_number))
        && amount.abs() > high - low
    {
        reader
            .report
            .warning(
                "out-of-range",
                node.place(),
                format!("`{fact}` runs from {low} to {high}, so it cannot move by {amount}"),
            )
            .advise("it will stop at the end of its range");
    }
}

/// `wave`, `{wave: {at: $from}}`, or `{action: wave, args: {at: $from}}` as an answer has it.
fn read_game_action(reader: &mut Reader, node: Node<'_>) -> Option<Action> {
    let (name, args) = if node.shape() != Shape::Map {
        (node, None)
    } else if node.verbatim(keys::ACTION).is_some() {
        let fields = Fields::read(node, "an action", Form::GameAction.keys(), &mut reader.report)?;
        (fields.verbatim(keys::ACTION)?, fields.get(keys::GAME_ACTION_ARGS))
    } else if let Some((name, args)) = node.only_pair() {
        (name, Some(args))
    } else {
        reader
            .report
            .error("wrong-shape", node.place(), "this should be one action")
            .advise("list actions with `- `, each as `name` or `name: {argument: value}`");
        return None;
    };
    if let Some((bare, _)) = name.plain().filter(|text| text.ends_with(')')).and_then(|text| text.split_once('(')) {
        reader
            .report
            .error("wrong-shape", name.place(), "the brackets would be part of the action's name")
            .hint(format!("name each argument, as in `{bare}: {{at: $from}}`"));
    }
    let name = values::read_name(reader, name, "an action")?;
    if let Some(args) = args {
        args.expect_map("an action's arguments", &mut reader.report)?;
    }
    let mut read = Vec::new();
    let mut seen = std::collections::BTreeMap::new();
    let has_several = args.is_some_and(|args| args.pairs().nth(1).is_some());
    for (key, value) in args.into_iter().flat_map(Node::pairs) {
        let text = key.expect_text("the name of an argument", &mut reader.report)?;
        if has_several && let Some(first) = seen.insert(fold(text), key.place()) {
            reader.report.error("duplicate-key", key.place(), format!("`{text}` is given twice")).first_at(first);
        }
        if value.is_missing() {
            reader
                .report
                .error("wrong-shape", key.place(), format!("`{text}` has no value"))
                .advise("inside braces, text with a comma takes quotes");
            continue;
        }
        read.extend(read_argument(reader, value, None).map(|argument| (reader.intern(text), argument)));
    }
    Some(Action { name, args: read.into() })
}

/// A number, true or false, a `$fact` or a sum of them, or else text to fill in.
fn read_argument(reader: &mut Reader, node: Node<'_>, fact: Option<&Name>) -> Option<Argument> {
    let is_number = fact.is_some_and(|fact| *reader.contents.vocabulary.type_of(fact) == FactType::Number);
    if let Some(fact) = fact
        && is_number
        && node.text().is_some_and(|text| !text.contains('{'))
    {
        let value = expressions::parse(reader, node, "a number", parse_number_expression)?;
        let declaration = reader.contents.vocabulary.declaration(fact).cloned().unwrap_or_default();
        facts::check_range(reader, &declaration, fact, value.constant(), Some(node));
        return Some(Argument::Value(value.into()));
    } else if node.plain().is_some_and(|text| starts_with_fact(text) || names_a_fact(text)) {
        return expressions::parse(reader, node, "a value", parse_expression)
            .map(|value| Argument::Value(value.into()));
    } else if node.text().is_some_and(names_a_fact) {
        reader
            .report
            .warning("bare-word", node.place(), "in quotes this is text, and no fact is read")
            .advise("for a value, write it on a line of its own with no quotes; in text, write `{fact}`");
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
        reader
            .report
            .warning("bare-word", node.place(), format!("this passes the word `{word}`, and not a fact's value"))
            .hint(format!("for the fact, write `${fact}`; for the text, write `\"{word}\"`"));
    }
    let constant = match fact {
        Some(fact) if node.text() == Some(plain) => {
            values::read_fact_value(reader, node, fact, &reader.contents.vocabulary.type_of(fact).clone())?
        }
        _ => node.plain().and_then(|plain| FactType::Any.read_scalar(plain)).unwrap_or_else(|| {
            reader.mark_node(Role::Text, node);
            values::check_decimal_comma(reader, node);
            if let Some(flag) = node.plain().and_then(flag_word) {
                reader
                    .report
                    .warning("bare-word", node.place(), format!("the game gets the text `{word}`, and not `{flag}`"))
                    .hint(format!("write `{flag}`; for the text, write `\"{word}\"`"));
            }
            Value::Text(word)
        }),
    };
    Some(Argument::Value(Expr::Constant(constant).into()))
}

/// Whether this is the word `to`. With no minds, a character may have that name.
pub(super) fn is_target(reader: &Reader, name: &Name) -> bool {
    name.folded() == "to"
        && (reader.contents.minds.is_some() || reader.contents.vocabulary.character_index(name).is_none())
}

/// `self`, `from`, a name or a `$fact`.
pub(super) fn read_character_ref(reader: &mut Reader, node: Node<'_>, what: &str) -> Option<Owner> {
    if node.text().is_some_and(starts_with_fact) {
        return expressions::parse(reader, node, what, |text, scope| parse_fact(text, Mention::Read, scope))
            .map(|fact| Owner::NamedBy(Box::new(fact)));
    }
    let name = values::read_name(reader, node, what)?;
    if name.folded() == "self" {
        return Some(Owner::Speaker);
    }
    let is_target = is_target(reader, &name);
    if let Some(variable) = reader.variables.called(&name)
        && is_target
    {
        return Some(Owner::NamedBy(Box::new(FactRef::plain(variable.clone()))));
    }
    if is_target || reader.contents.vocabulary.builtin(&name) == Some(Builtin::From) {
        return Some(Owner::NamedBy(Box::new(FactRef::plain(name))));
    }
    if reserved_because(&name).is_some() {
        reader
            .report
            .error("reserved-name", node.place(), format!("{what} cannot be `{name}` here"))
            .advise("write `self`, `from`, a name or a `$fact`");
        return None;
    }
    reader.mark_node(Role::Speaker, node);
    if node.shape() == Shape::Plain {
        variables::check_bare_word(reader, &name, node.place());
    }
    if reader.contents.vocabulary.character_index(&name).is_none() {
        check_undeclared_character(reader, &name, node);
    }
    Some(Owner::Character(name))
}

/// A character may be spawned in play, so only a kind or a near miss is reported.
fn check_undeclared_character(reader: &mut Reader, name: &Name, node: Node<'_>) {
    let hint = if variables::is_kind(reader, name) {
        Some("that is a kind; ask `anyone`, and give the answering rule that `who`".to_owned())
    } else {
        did_you_mean(name.as_str(), reader.contents.vocabulary.characters.iter().map(Name::as_str))
    };
    if hint.is_some() {
        reader
            .report
            .warning("unknown-character", node.place(), format!("no declared character is called `{name}`"))
            .hint(hint);
    }
}

/// The facts that are passed with another event, each with its value.
pub(super) fn read_passed_facts(reader: &mut Reader, map: Option<Node<'_>>) -> Passing {
    let passed = values::read_facts_map(reader, map, Mention::Passed).into_iter();
    passed
        .filter_map(|(fact, _, value)| read_argument(reader, value, Some(&fact.name)).map(|value| (fact, value)))
        .collect()
}

fn read_follow_up(reader: &mut Reader, node: Node<'_>) -> Option<FollowUp> {
    if let Some(event) = node.text() {
        reader
            .report
            .error("wrong-shape", node.place(), "a follow-up should be a map of keys and values, but this is text")
            .hint(format!("write `{{ask: self, on: {event}}}`"));
        return None;
    }
    let errors = reader.report.errors();
    let fields = Fields::read(node, "a follow-up", Form::FollowUp.keys(), &mut reader.report)?;
    if fields.get(keys::FOLLOW_UP_ON).is_none() && reader.report.errors() == errors {
        reader.report.error("missing-key", node.place(), "a follow-up needs `on`, the event to raise");
    }
    let ask = match fields.get(keys::ASK) {
        None => Some(Ask::One(Owner::Speaker)),
        Some(ask) if ask.text().is_some_and(|text| text.eq_ignore_ascii_case("anyone")) => Some(Ask::Anyone),
        Some(ask) if ask.text().is_some_and(|text| text.eq_ignore_ascii_case("everyone")) => Some(Ask::Everyone),
        Some(ask) => read_character_ref(reader, ask, "`ask`").map(Ask::One),
    };
    let after = fields.duration(keys::AFTER, &mut reader.report);
    let due = match fields.duration(keys::AT, &mut reader.report) {
        Some(at) => {
            fields.refuse(
                keys::AFTER,
                "does not go with `at`: one counts from the line's end, the other from its start",
                &mut reader.report,
            );
            Due::FromStart(at)
        }
        None => Due::AfterEnd(after.unwrap_or(0)),
    };
    let facts = read_passed_facts(reader, fields.get(keys::FACTS));
    let on = reader.read_name_as(Role::FollowedUp, fields.get(keys::FOLLOW_UP_ON)?, "an event")?;
    reader.events.add(on.clone());
    Some(FollowUp { ask: ask?, on, due, facts })
}
