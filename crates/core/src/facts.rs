//! The facts that a game sets and reads.

use quipwright_lang::Error;
use quipwright_lang::facts::{Value, ValueRef};

use crate::query::args::{FactArg, NameArg, PlainName, ValueArg, check_character_name};
use crate::resolved_query::ResolvedQuery;
use crate::typos::NameKind;
use crate::write::Write;
use crate::{Engine, commit, control};

pub fn set(engine: &mut Engine, who: NameArg<'_>, fact: FactArg<'_>, value: ValueArg<'_>) -> Result<(), Error> {
    if overwrite(engine, who, fact, value).is_none() {
        let write = plan_write(engine, who, fact, value)?;
        commit::assign(&engine.program, &mut engine.state, &write);
    }
    Ok(())
}

/// The fast path of `set`. It gives up, with nothing changed, unless the fact is set already and has no side effects.
#[inline]
fn overwrite(engine: &mut Engine, who: NameArg<'_>, fact: FactArg<'_>, value: ValueArg<'_>) -> Option<()> {
    let (program, vocabulary) = (&engine.program, &engine.program.vocabulary);
    let PlainName::Known(name) = fact.plain_name(program) else { return None };
    let (declaration, value) = (vocabulary.declaration_or_any(Some(name)), value.to_value(program)?);
    if !declaration.stands_alone() {
        return None;
    }
    let value = match declaration.accept(value.by_ref())? {
        ValueRef::Text(name) if declaration.names_character => ValueRef::Text(vocabulary.as_declared(name)),
        value => value,
    };
    let who = who.character_id(program, &engine.state.cast)?;
    if engine.state.overwrite(program, who, name, value)? && !program.computed_facts().is_empty() {
        let owner = if name.is_world_fact() { None } else { engine.state.cast.member(who).name().cloned() };
        commit::report_change(program, &mut engine.state, name, owner.as_ref());
    }
    Some(())
}

/// Sets all of the facts, or none.
pub fn set_all(engine: &mut Engine, who: Option<&str>, facts: &[(String, Option<Value>)]) -> Result<(), Error> {
    let writes = facts.iter().map(|(fact, value)| plan_write(engine, who.into(), fact.into(), value.as_ref().into()));
    for write in &writes.collect::<Result<Vec<_>, _>>()? {
        commit::assign(&engine.program, &mut engine.state, write);
    }
    Ok(())
}

fn plan_write(engine: &Engine, who: NameArg<'_>, fact: FactArg<'_>, value: ValueArg<'_>) -> Result<Write, Error> {
    let program = &engine.program;
    let query = ResolvedQuery::by(who.to_speaker(program, &engine.state.cast)?);
    let context = engine.context(&query);
    let (fact, value) = (fact.to_ref(program)?, value.to_value(program));
    if !program.knows_fact(&fact.name) {
        engine.state.typos.suspect(NameKind::Fact, fact.name.as_str());
    }
    if let Some((declaration, value)) = program.vocabulary.declaration(&fact.name).zip(value.as_ref()) {
        declaration.check_range(&fact.name, value).map_err(Error::new)?;
    }
    // With no `who`, `ann->gold` is Ann's, whether or not she is in the cast yet.
    let write =
        if query.who.is_none() { context.plan_passing(&fact, value) } else { context.plan_write(&fact, value, None) };
    let write = write.map_err(Error::new)?;
    if let Some(newcomer) = write.whose.name().filter(|name| !control::has_character(engine, NameArg::from(*name))) {
        check_character_name(newcomer)?;
        engine.state.typos.suspect(NameKind::Character, newcomer.as_str());
    }
    engine.state.cast.require_not_removed(write.whose.name()).map(|()| write)
}

pub fn get(engine: &Engine, who: NameArg<'_>, fact: FactArg<'_>) -> Result<Option<Value>, Error> {
    let program = &engine.program;
    let query = ResolvedQuery::by(who.to_speaker(program, &engine.state.cast)?);
    let context = engine.context(&query);
    let fact = fact.to_ref(program)?;
    let value = fact.evaluate(&context).map(|value| value.to_value());
    if value.is_none() && program.vocabulary.names.id(&fact.name).is_none() {
        engine.state.typos.suspect(NameKind::Fact, fact.name.as_str());
    }
    context.checked(value).map_err(Error::new)
}
