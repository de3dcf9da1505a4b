//! Reads `do`, `remember`, `then` and `script`.

use std::sync::Arc;

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, fold};
use quipwright_lang::{Change, Effect, Expr, Operator, Owner, parse_effect};
use quipwright_program::mind::Purpose;
use quipwright_program::{Action, Ask, Due, Effects, FollowUp};
use smallvec::SmallVec;

use super::fields::Fields;
use super::{Reader, arguments, conditions, expressions, facts, names, reactions, values};
use crate::forms::{Form, keys};
use crate::map::Role;
use crate::yaml::{Node, Shape};
use quipwright_lang::{Argument, Template, command_words, parse_template};

pub(super) fn read_effects(reader: &mut Reader, fields: &Fields<'_>) -> Effects {
    let items = |key| fields.all(key).flat_map(Node::items);
    let remember: SmallVec<[_; 4]> =
        fields.all(keys::REMEMBER).flat_map(|list| conditions::expression_items(reader, Some(list))).collect();
    Effects {
        actions: items(keys::DO).filter_map(|node| read_game_action(reader, node)).collect(),
        remember: read_effect_list(reader, remember.into_iter()),
        then: items(keys::THEN).filter_map(|node| read_follow_up(reader, node)).collect(),
        script: fields.get_if_allowed(keys::SCRIPT).and_then(|node| expressions::read_script(reader, node)),
        mind_effects: reactions::read_mind_effects(reader, fields),
    }
}

/// A list of what to remember, with no other effects.
pub(super) fn read_remembered(reader: &mut Reader, list: Node<'_>) -> Effects {
    let items = conditions::expression_items(reader, Some(list));
    Effects { remember: read_effect_list(reader, items), ..Effects::default() }
}

fn read_effect_list<'t>(reader: &mut Reader, items: impl Iterator<Item = Node<'t>>) -> Arc<[Compiled<Effect>]> {
    let effects: Vec<_> = items.filter_map(|node| read_effect(reader, node)).map(Compiled::from).collect();
    reader.effect_lists.intern(effects, &reader.contents.vocabulary.names)
}

pub(super) fn read_effect(reader: &mut Reader, node: Node<'_>) -> Option<Effect> {
    if let Some((key, value)) = node.pairs().next() {
        let hint = format!("write `{} = {}`", key.written(), value.written());
        reader.error("wrong-shape", node, "an effect should be text, but this is a map").hint(hint);
        return None;
    }
    let effect = expressions::parse(reader, node, "an effect", parse_effect)?;
    let purpose = reader.contents.purposes.of(&effect.fact.name);
    if effect.lasts.is_some() && matches!(purpose, Purpose::Emotion(_)) {
        let message = format!("`{}` is an emotion, which fades by itself and takes no `for`", effect.fact.name);
        reader.error("conflict", node, message);
    }
    if let (Purpose::Expectation, Some(Expr::Constant(Value::Text(kind)))) = (purpose, effect.fact.args.first()) {
        reactions::add_expectation_events(reader, kind);
    }
    if let (Change::Set(Expr::Constant(value)), Some(fact)) =
        (&effect.change, reader.contents.vocabulary.declaration(&effect.fact.name))
        && let Err(message) = fact.check_range(&effect.fact.name, value)
    {
        let nearest = fact.clamp(value.by_ref()).to_value();
        reader.warning("out-of-range", node, message).hint(format!("it will be set to {nearest}"));
    }
    if let Change::Count(Operator::Add | Operator::Subtract, amount) = &effect.change {
        facts::check_increment(reader, &effect.fact.name, amount, node);
    }
    Some(effect)
}

/// `wave`, `{wave: {at: $from}}`, or `{action: wave, args: {at: $from}}` as an answer has it.
fn read_game_action(reader: &mut Reader, node: Node<'_>) -> Option<Action> {
    if let Some(words) = node.get(keys::COMMAND).filter(|words| words.text().is_some()) {
        reader.read_form(node, "a command", Form::GameCommand)?;
        return read_command(reader, words);
    }
    let (name, args) = if node.shape() != Shape::Map {
        (node, None)
    } else if node.verbatim(keys::ACTION).is_some() {
        let fields = reader.read_form(node, "an action", Form::GameAction)?;
        (fields.verbatim(keys::ACTION)?, fields.get(keys::GAME_ACTION_ARGS))
    } else if let Some((name, args)) = node.only_pair() {
        (name, Some(args))
    } else {
        let hint = "list actions with `- `, each as `name` or `name: {argument: value}`";
        reader.error("wrong-shape", node, "this should be one action").advise(hint);
        return None;
    };
    if let Some((bare, _)) = name.plain().filter(|text| text.ends_with(')')).and_then(|text| text.split_once('(')) {
        let message = "the brackets would be part of the action's name";
        reader.error("wrong-shape", name, message).hint(format!("name each argument, as in `{bare}: {{at: $from}}`"));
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
            reader.error("duplicate-key", key, format!("`{text}` is given twice")).first_at(first);
        }
        if value.is_missing() {
            let message = format!("`{text}` has no value");
            reader.error("wrong-shape", key, message).advise("inside braces, text with a comma takes quotes");
            continue;
        }
        read.extend(arguments::read_argument(reader, value, None).map(|argument| (reader.intern(text), argument)));
    }
    Some(Action { name, args: read.into(), command: None })
}

fn read_command(reader: &mut Reader, node: Node<'_>) -> Option<Action> {
    let command = expressions::parse(reader, node, keys::COMMAND.quoted, parse_template)?;
    let Template::Plain(text) = &command else {
        let name = reader.intern(node.text()?.split_whitespace().next()?);
        return Some(Action { name, args: Box::default(), command: Some(command) });
    };
    let words: Vec<_> = command_words(text).iter().map(|word| reader.intern(word)).collect();
    let Some((name, words)) = words.split_first() else {
        reader.error("bad-value", node, "this command has no words in it");
        return None;
    };
    let argument = |(word, position): (&Name, usize)| {
        (reader.intern(&position.to_string()), Argument::Value(Expr::Constant(Value::Text(word.clone())).into()))
    };
    Some(Action { name: name.clone(), args: words.iter().zip(1..).map(argument).collect(), command: None })
}

fn read_follow_up(reader: &mut Reader, node: Node<'_>) -> Option<FollowUp> {
    if let Some(event) = node.text() {
        let message = "a follow-up should be a map of keys and values, but this is text";
        reader.error("wrong-shape", node, message).hint(format!("write `{{ask: self, on: {event}}}`"));
        return None;
    }
    let fields = reader.read_form(node, "a follow-up", Form::FollowUp)?;
    read_question(reader, &fields)
}

/// The keys of a follow-up, which a step that asks has too.
pub(super) fn read_question(reader: &mut Reader, fields: &Fields<'_>) -> Option<FollowUp> {
    let on = fields.require(keys::FOLLOW_UP_ON, "this needs `on`, the event to raise", &mut reader.report);
    let ask = match fields.get(keys::ASK) {
        None => Some(Ask::One(Owner::Speaker.into())),
        Some(ask) if ask.is_word("anyone") => Some(Ask::Anyone),
        Some(ask) if ask.is_word("everyone") => Some(Ask::Everyone),
        Some(ask) => names::read_character_ref(reader, ask, keys::ASK.quoted).map(|who| Ask::One(who.into())),
    };
    let after = fields.duration(keys::AFTER, &mut reader.report);
    let due = match fields.get_if_allowed(keys::AT).and_then(|_| fields.duration(keys::AT, &mut reader.report)) {
        Some(at) => {
            let because = "does not go with `at`: one counts from the line's end, the other from its start";
            fields.refuse(keys::AFTER, because, &mut reader.report);
            Due::FromStart(at)
        }
        None => Due::AfterEnd(after.unwrap_or(0)),
    };
    let facts = arguments::read_passed_facts(reader, fields.get(keys::FACTS));
    let on = reader.read_name_as(Role::FollowedUp, on?, "an event")?;
    reader.events.add(on.clone());
    Some(FollowUp { ask: ask?, on, due, facts })
}
