//! The parts of a query that no rule knows, and that are likely to be typos.

use quipwright_lang::facts::{FactType, Name, Value, decimal_comma_hint, did_you_mean, fold, with_hint};
use quipwright_lang::{Error, Owner};
use quipwright_program::Program;
use quipwright_runtime::protocol::{Command, OwnedQuery};
use quipwright_runtime::world::{Query, World};

/// What an unknown name was used as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NameKind {
    Event,
    /// An event that only feelings and norms answer.
    Query,
    Character,
    Fact,
}

/// A name that the rules do not know, with the message for the writer.
pub(crate) struct UnknownName {
    pub(crate) text: String,
    pub(crate) kind: NameKind,
    /// A known name is spelled nearly the same.
    pub(crate) is_near_miss: bool,
}

/// The names in a command that no rule knows.
pub(crate) fn unknown_in_command(world: &World, command: &Command) -> Result<Vec<UnknownName>, Error> {
    match command {
        Command::Respond(query) => unknown_in(world, &query.as_query()),
        Command::Set { facts, .. } => {
            unknown_among_facts(world, &OwnedQuery { facts: facts.clone(), ..OwnedQuery::default() }.as_query())
        }
        Command::Event(event) => {
            let mut unknowns = unknown_in(world, &event.query.as_query())?;
            unknowns.retain(|unknown| unknown.kind != NameKind::Query);
            let names = [&event.to, &event.witnesses].into_iter().flatten().flatten();
            unknowns.extend(names.filter_map(|name| unknown_character(world, &name.as_str().into())));
            Ok(unknowns)
        }
        _ => Ok(Vec::new()),
    }
}

/// An event that nothing answers, an unknown character, or a fact that nothing reads.
pub(crate) fn unknown_in(world: &World, query: &Query<'_>) -> Result<Vec<UnknownName>, Error> {
    let asked = world.engine.resolve(query)?;
    let event = asked.on.as_ref().and_then(|event| unknown_event(event, &world.rulebook.program));
    let who = asked.who.as_ref().and_then(|who| unknown_character(world, who));
    let from = asked.from.as_ref().and_then(|from| unknown_character(world, from)).filter(|own| own.is_near_miss);
    Ok([event, who, from].into_iter().flatten().chain(unknown_among_facts(world, query)?).collect())
}

fn unknown_among_facts(world: &World, query: &Query<'_>) -> Result<Vec<UnknownName>, Error> {
    let (program, mut unknowns) = (&*world.rulebook.program, Vec::new());
    for (key, value) in query.facts() {
        let fact = key.to_ref(program)?;
        if let Some(Value::Text(text)) = value.to_value(program)
            && *program.vocabulary.type_of(&fact.name) == FactType::Any
            && decimal_comma_hint(text.as_str()).is_some()
        {
            let text = format!("`{fact}` is given the text `{text}`; a number takes a decimal point, as in `0.5`");
            unknowns.push(UnknownName { text, kind: NameKind::Fact, is_near_miss: true });
        }
        unknowns.extend(unknown_fact(&fact.name, program));
        // Before a `->`, any name but a declared character's parses as a fact.
        if let Owner::NamedBy(owner) = &fact.owner
            && !program.knows_fact(&owner.name)
            && program.vocabulary.builtin(&owner.name).is_none()
        {
            unknowns.extend(unknown_character(world, &owner.name).filter(|unknown| unknown.is_near_miss));
        }
    }
    Ok(unknowns)
}

pub(crate) fn unknown_character(world: &World, who: &Name) -> Option<UnknownName> {
    if world.has_character(who) || world.engine.state.cast.require_not_removed(Some(who)).is_err() {
        return None;
    }
    misspelt_character(who, &world.rulebook.program)
}

pub(crate) fn misspelt_character(who: &Name, program: &Program) -> Option<UnknownName> {
    if program.characters.is_empty() {
        return None;
    }
    let speakers = program.vocabulary.characters.iter().chain(program.rules.iter().flat_map(|rule| &rule.who));
    unknown_name(who, speakers, NameKind::Character, "there is no character called")
}

fn unknown_event(event: &Name, program: &Program) -> Option<UnknownName> {
    if !event.has_kind_in(&program.minds().reacted_to) {
        // Patterns and practices wait for events too.
        let answered = program.rules.iter().flat_map(|rule| &rule.on).chain(program.minds().reacted_to.keys());
        return unknown_name(event, answered, NameKind::Event, "no rule is `on` the event");
    }
    if program.minds().spoken_about.contains_key(event) {
        return None;
    }
    let text =
        format!("only feelings and norms are `on` `{event}`, and they answer an event: use `event`, or `ask --to`");
    Some(UnknownName { text, kind: NameKind::Query, is_near_miss: false })
}

pub(crate) fn unknown_fact(name: &Name, program: &Program) -> Option<UnknownName> {
    let is_known = |name: &&Name| {
        program.facts_read.contains_key(*name)
            || program.vocabulary.builtin(name).is_some()
            || (program.minds.is_some() && program.knows_fact(name))
    };
    let known = program.vocabulary.names.all().iter().filter(is_known);
    let unknown = unknown_name(name, known, NameKind::Fact, "no rule reads the fact")?;
    let is_in_script = program.scripts.sources().any(|script| fold(script).contains(name.folded()));
    if is_in_script { None } else { Some(unknown) }
}

fn unknown_name<'a>(
    name: &Name,
    known: impl Iterator<Item = &'a Name> + Clone,
    kind: NameKind,
    cause: &str,
) -> Option<UnknownName> {
    if known.clone().any(|known| known == name) {
        return None;
    }
    // `alarm` for `world.alarm` is a likelier mistake than its spelling suggests.
    let on_world = Name::from(format!("world.{name}").as_str());
    let word = if known.clone().any(|known| *known == on_world) { &on_world } else { name };
    let hint = did_you_mean(word.as_str(), known.map(Name::as_str));
    Some(UnknownName { kind, is_near_miss: hint.is_some(), text: with_hint(format!("{cause} `{name}`"), hint) })
}
