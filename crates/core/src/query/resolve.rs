//! Resolves a query's names and checks its facts, no sooner than something needs them.

use std::cell::OnceCell;

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Builtin, Error};

use super::Query;
use super::args::{PlainName, RawValue, ValueArg, check_character_name};
use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::resolved_query::ResolvedQuery;
use crate::state::State;
use crate::typos::NameKind;
use crate::write::Write;

impl ResolvedQuery {
    pub(crate) fn without_facts(query: &Query<'_>, program: &LinkedProgram, state: &State) -> Result<Self, Error> {
        let [on, who, from] = query.names;
        let mut resolved = Self::by(who.to_speaker(program, &state.cast)?);
        resolved.on = on.to_name(program).map(std::borrow::Cow::into_owned);
        resolved.from = from.to_name_in(program, &state.cast).map(|from| program.vocabulary.as_declared(&from).clone());
        if let Some(on) = &resolved.on
            && program.vocabulary.names.id(on).is_none()
        {
            state.typos.suspect(NameKind::Event, on.as_str());
        }
        (resolved.rng, resolved.draw_rng, resolved.uses_chance) = (state.rng, state.rng, !query.encoded.ignores_chance);

        Ok(resolved)
    }

    pub fn new(query: &Query<'_>, program: &LinkedProgram, state: &State) -> Result<Self, Error> {
        let mut resolved = Self::without_facts(query, program, state)?;
        // `from->weapon` and `attitude($target)` depend on other facts, so those come first.
        let mut has_dependent = false;
        for (key, value) in query.facts() {
            // A name that the rulebook knows needs no parsing, and is no typo.
            if let PlainName::Known(name) = key.plain_name(program)
                && name.numbering().is_some_and(|(stamp, _)| stamp == program.vocabulary.names.stamp())
            {
                check_range(name, *value, program)?;
                resolved.add_plain(name, value.to_value(program), program)?;
                continue;
            }
            let fact = key.to_ref(program)?;
            has_dependent |= !fact.is_plain();
            if program.vocabulary.names.id(&fact.name).is_none() {
                state.typos.suspect(NameKind::Fact, fact.name.as_str());
            }
            check_range(&fact.name, *value, program)?;
            if fact.is_plain() {
                resolved.add_plain(&fact.name, value.to_value(program), program)?;
            }
        }
        if !has_dependent {
            return Ok(resolved);
        }
        for (key, value) in query.facts() {
            let fact = key.to_ref(program)?;
            if !fact.is_plain() {
                let write = EvalContext::new(program, state, &resolved).plan_passing(&fact, value.to_value(program));
                resolved.facts.push(write.map_err(Error::new)?);
            }
        }
        Ok(resolved)
    }

    pub(crate) fn add_plain(
        &mut self,
        name: &Name,
        value: Option<Value>,
        program: &LinkedProgram,
    ) -> Result<(), Error> {
        let Some(builtin) = program.vocabulary.builtin(name) else {
            let admitted = value
                .as_ref()
                .map(|value| program.vocabulary.admit(name, value.by_ref()))
                .transpose()
                .map_err(Error::new)?;
            self.facts.push(Write::passed(name, admitted.map(|value| value.to_value())));
            return Ok(());
        };
        let field = match builtin {
            Builtin::On => &mut self.on,
            Builtin::Who => &mut self.who,
            Builtin::From => &mut self.from,
        };
        match value {
            Some(Value::Text(text))
                if builtin == Builtin::Who
                    && let Err(error) = check_character_name(&text) =>
            {
                return Err(error);
            }
            Some(Value::Text(text)) => _ = field.get_or_insert(program.vocabulary.as_declared(&text).clone()),
            Some(other) => return Err(Error::new(format!("`{name}` should be a name, not `{other}`"))),
            None => {}
        }
        Ok(())
    }
}

#[inline]
fn check_range(fact: &Name, value: ValueArg<'_>, program: &LinkedProgram) -> Result<(), Error> {
    match (value.0, program.vocabulary.declaration(fact)) {
        (RawValue::Number(number), Some(declaration)) => {
            declaration.check_range(fact, &Value::Number(number)).map_err(Error::new)
        }
        _ => Ok(()),
    }
}

/// A query that is only resolved in full if something beyond the index needs it.
pub(crate) struct LazyQuery<'a> {
    query: Option<&'a Query<'a>>,
    full: OnceCell<Result<ResolvedQuery, Error>>,
    /// With its names alone.
    names_only: OnceCell<Result<ResolvedQuery, Error>>,
}

impl<'a> LazyQuery<'a> {
    #[inline(always)]
    pub(crate) fn new(query: &'a Query<'a>) -> Self {
        Self { query: Some(query), full: OnceCell::new(), names_only: OnceCell::new() }
    }

    pub(crate) fn resolved(resolved: ResolvedQuery) -> Self {
        Self { query: None, full: OnceCell::from(Ok(resolved)), names_only: OnceCell::new() }
    }

    /// The query as the game gave it, if it came from the game.
    #[inline(always)]
    pub(crate) fn unresolved(&self) -> Option<&'a Query<'a>> {
        self.query
    }

    pub(crate) fn take(&mut self) -> Option<ResolvedQuery> {
        self.full.take().or_else(|| self.names_only.take())?.ok()
    }

    /// Once a search has begun, which checks the facts: the query with at least its names.
    #[inline]
    pub(crate) fn names_only(&self, program: &LinkedProgram, state: &State) -> Result<&ResolvedQuery, Error> {
        match self.query {
            Some(query) if self.full.get().is_none() => self
                .names_only
                .get_or_init(|| ResolvedQuery::without_facts(query, program, state))
                .as_ref()
                .map_err(Error::clone),
            _ => self.resolve(program, state),
        }
    }

    pub(crate) fn resolve(&self, program: &LinkedProgram, state: &State) -> Result<&ResolvedQuery, Error> {
        let resolve = || {
            self.query.map_or_else(|| Ok(ResolvedQuery::by(None)), |query| ResolvedQuery::new(query, program, state))
        };
        self.full.get_or_init(resolve).as_ref().map_err(Error::clone)
    }
}
