//! Fills facts into text and into the arguments of actions.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{FactType, Name, Value, ValueRef, rounded, work_to_name};
use quipwright_lang::pool::Pooled;
use quipwright_lang::{Argument, Builtin, Expr, FactRef, Facts, Locale, Piece, Template, command_words, limits};
use quipwright_program::{Effects, LanguageId, LineRef, Rule};

use crate::eval::EvalContext;
use crate::notes::Notes;
use crate::plan::voice;
use crate::response::ActionList;
use crate::words::Words;
use crate::write::Writes;

/// Gives empty `words` those of a line, in the world's language.
#[inline]
pub(crate) fn say(context: &EvalContext<'_>, line: LineRef, words: &mut Words, rule: &Rule, notes: &Notes) {
    let language = context.state.language;
    let Some((template, locale)) = context.program.words_of(line, language) else { return };
    let own = context.program.line(line);
    match &own.options().speaker {
        Some(Template::Plain(name)) => words.speaker.push_str(context.program.shown(&Name::from(&**name), language)),
        Some(name) => {
            fill(context, name, (locale, language), words, rule, notes);
            std::mem::swap(&mut words.text, &mut words.speaker);
        }
        None => {}
    }
    words.markup = own.may_have_markup.then(Pooled::default);
    fill(context, template, (locale, language), words, rule, notes);
    context.state.budget.count_bytes(words.text.len());
    if let Some(markup) = &mut words.markup {
        markup.read(&words.text);
    }
    if own.varies || !own.options().recordings.is_empty() {
        voice::find_recording(context, line, rule, words);
    }
}

/// A fact with no value leaves a gap, and a note. `language` gives the plurals, and the names.
fn fill(
    context: &EvalContext<'_>,
    template: &Template,
    language: (&Locale, LanguageId),
    into: &mut Words,
    rule: &Rule,
    notes: &Notes,
) {
    let pieces = match template {
        Template::Plain(text) => return into.text.push_str(text),
        Template::Pieces(pieces) => pieces,
    };
    for piece in pieces {
        if !has_room_after(context, &into.text) {
            return;
        }
        match piece {
            Piece::Text(text) | Piece::Quoted { shown: text, .. } => into.text.push_str(text),
            Piece::Custom(id) => {
                if let Some(value) = context.custom_value(*id) {
                    show(context, value.by_ref(), None, language.1, into);
                }
            }
            Piece::Variants(variants) => {
                let wording = variants.pick(variants.value.evaluate(context), language.0);
                fill(context, wording.words, language, into, rule, notes)
            }
            Piece::Value(value) | Piece::Number(value) => match value.evaluate(context) {
                Some(ValueRef::Number(number)) if matches!(piece, Piece::Number(_)) => {
                    into.add_value(format_args!("{}", language.0.format_number(number)))
                }
                Some(shown) => show(context, shown, Some(value), language.1, into),
                // The line will not play, and that failure is what the writer is told.
                None if context.has_failed() => {}
                None => notes.fault(format_args!(
                    "{} left a gap in its text: `{value}` has no value",
                    context.program.describe(rule)
                )),
            },
        }
    }
    has_room_after(context, &into.text);
}

/// Fails if the text has grown too long, as it does where a rule feeds its own text back to itself.
fn has_room_after(context: &EvalContext<'_>, text: &str) -> bool {
    text.len() <= limits::FILLED_TEXT_BYTES
        || context.fail(format!("its text is over {} KiB once facts are filled in", limits::FILLED_TEXT_BYTES >> 10))
}

/// Whether text stands for a character or a thing. What a player has typed must not turn into somebody's name.
fn is_a_name(context: &EvalContext<'_>, text: &Name, source: Option<&Expr>) -> bool {
    let vocabulary = &context.program.vocabulary;
    let Some(Expr::Fact(fact)) = source else { return context.program.is_spelled_as_declared(text) };
    let declaration = vocabulary.declaration_or_any(Some(&fact.name));
    match declaration.holds {
        FactType::Text => declaration.names_character,
        FactType::OneOf(_) => true,
        _ if fact.name.is_variable() || vocabulary.builtin(&fact.name).is_some() => true,
        _ => context.program.is_spelled_as_declared(text),
    }
}

fn show(context: &EvalContext<'_>, value: ValueRef<'_>, source: Option<&Expr>, language: LanguageId, into: &mut Words) {
    match value {
        ValueRef::Text(text)
            if let Some(Expr::Fact(fact)) = source
                && let Some(translated) = context.program.languages.translated_value(&fact.name, text, language) =>
        {
            into.add_value(format_args!("{translated}"))
        }
        ValueRef::Text(text) if !into.shows_keys && is_a_name(context, text, source) => {
            into.add_value(format_args!("{}", context.program.shown(text, language)))
        }
        ValueRef::Text(text) => into.add_value(format_args!("{}", text.as_str())),
        ValueRef::Flag(flag) => into.add_value(format_args!("{flag}")),
        ValueRef::Number(number) => into.add_value(format_args!("{}", rounded(number))),
    }
}

pub(crate) fn evaluate_argument(
    context: &EvalContext<'_>,
    argument: &Argument,
    rule: &Rule,
    notes: &Notes,
) -> Option<Value> {
    match argument {
        Argument::Value(value) => value.evaluate(context).map(ValueRef::to_value),
        Argument::Text(template) => {
            let mut words = Words::default();
            // It may become a fact, and facts are the same in every language.
            fill(context, template, (&context.program.languages.source, None), &mut words, rule, notes);
            let text = words.text;
            context.state.budget.count_bytes(text.len());
            let is_usable = !context.has_failed() && context.can_afford(work_to_name(&text));
            is_usable.then(|| Value::Text(context.program.vocabulary.names.resolve(&text)))
        }
    }
}

pub(crate) fn add_actions(
    context: &EvalContext<'_>,
    effects: &Effects,
    actions: &mut ActionList,
    rule: &Rule,
    notes: &Notes,
) {
    for action in &effects.actions {
        if let Some(command) = &action.command {
            add_command(context, command, actions, rule, notes);
            continue;
        }
        let arg = |(key, argument): &(Name, Argument)| {
            Some((key.clone(), evaluate_argument(context, argument, rule, notes)?))
        };
        actions.add(&action.name, action.args.iter().filter_map(arg));
    }
}

fn add_command(context: &EvalContext<'_>, command: &Template, actions: &mut ActionList, rule: &Rule, notes: &Notes) {
    let (names, mut filled) = (&context.program.vocabulary.names, Words { shows_keys: true, ..Words::default() });
    fill(context, command, (&context.program.languages.source, None), &mut filled, rule, notes);
    context.state.budget.count_bytes(filled.text.len());
    if let Some((name, words)) = command_words(&filled.text).split_first()
        && context.can_afford(work_to_name(&filled.text))
    {
        let argument = |(word, position): (&String, usize)| {
            (names.resolve(&position.to_string()), Value::Text(word.as_str().into()))
        };
        actions.add(&name.as_str().into(), words.iter().zip(1..).map(argument));
    }
}

/// Works out facts for another event. Among them, `from` replaces the one given.
pub fn pass(
    context: &EvalContext<'_>,
    facts: &[(Compiled<FactRef>, Argument)],
    from: &mut Option<Name>,
    rule: &Rule,
    notes: &Notes,
) -> Result<Writes, String> {
    let mut writes = Writes::new();
    for (fact, argument) in facts {
        let value = evaluate_argument(context, argument, rule, notes);
        if context.program.vocabulary.builtin(&fact.name) == Some(Builtin::From) {
            *from = value.and_then(|value| value.as_name().cloned());
            continue;
        }
        writes.push(context.plan_passing(fact, value)?);
    }
    Ok(writes)
}
