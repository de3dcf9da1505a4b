//! A query with its names resolved and its values checked, which can outlive the call.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Builtin, Error};
use quipwright_program::{Program, RngKey};

use super::Query;
use super::args::{RawValue, check_character_name};
use crate::world::eval::EvalContext;
use crate::world::state::{State, Write};
use crate::world::typos::Sort;

/// A query that owns its names and facts, all of which have been checked against the rulebook.
#[derive(Clone)]
pub struct ResolvedQuery {
    pub on: Option<Name>,
    pub who: Option<Name>,
    pub from: Option<Name>,
    /// Of two for one fact, the later counts.
    pub(crate) facts: Vec<Write>,
    /// The random key for rolled facts and `chance`, which stay the same for the whole answer.
    pub(crate) rng: RngKey,
    /// The random key for dealing lines and for scripts. It advances with each draw.
    pub(crate) draw_rng: RngKey,
    /// If false, no fact is rolled and every `chance` passes.
    pub(crate) uses_chance: bool,
}

impl ResolvedQuery {
    /// A speaker and nothing else: enough to read and write facts.
    #[inline]
    pub fn by(who: Option<Name>) -> Self {
        Self { on: None, who, from: None, facts: Vec::new(), rng: RngKey(0), draw_rng: RngKey(0), uses_chance: false }
    }

    pub(crate) fn without_facts(query: &Query<'_>, program: &Program, state: &State) -> Result<Self, Error> {
        let [on, who, from] = query.names;
        let mut resolved = Self::by(who.to_speaker(program)?);
        resolved.on = on.to_name(program).map(std::borrow::Cow::into_owned);
        resolved.from = from.to_name(program).map(|from| program.vocabulary.as_declared(&from).clone());
        if let Some(on) = &resolved.on
            && program.vocabulary.names.id(on).is_none()
        {
            state.typos.suspect(Sort::Event, on.as_str());
        }
        (resolved.rng, resolved.draw_rng, resolved.uses_chance) = (state.rng, state.rng, !query.encoded.ignores_chance);

        Ok(resolved)
    }

    pub fn new(query: &Query<'_>, program: &Program, state: &State) -> Result<Self, Error> {
        let mut resolved = Self { facts: state.spare_facts.take(), ..Self::without_facts(query, program, state)? };
        // `from->weapon` and `attitude($target)` depend on other facts, so those come first.
        let mut has_dependent = false;
        for (key, value) in query.facts() {
            let fact = key.to_ref(program)?;
            has_dependent |= !fact.is_plain();
            if program.vocabulary.names.id(&fact.name).is_none() {
                state.typos.suspect(Sort::Fact, fact.name.as_str());
            }
            if let (Some(declaration), RawValue::Number(number)) = (program.vocabulary.declaration(&fact.name), value.0)
            {
                declaration.check_range(&fact.name, &Value::Number(number)).map_err(Error::new)?;
            }
            if fact.is_plain() {
                resolved.add_plain(&fact.name, value.to_value(program), program)?;
            }
        }
        for (key, value) in query.facts().filter(|_| has_dependent) {
            let fact = key.to_ref(program)?;
            if !fact.is_plain() {
                let write = EvalContext::new(program, state, &resolved).plan_passing(&fact, value.to_value(program));
                resolved.facts.push(write.map_err(Error::new)?);
            }
        }
        Ok(resolved)
    }

    pub(crate) fn add_plain(&mut self, name: &Name, value: Option<Value>, program: &Program) -> Result<(), Error> {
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
