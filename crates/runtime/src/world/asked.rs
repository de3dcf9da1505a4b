//! A query with its names resolved and its values checked, which can outlive the call.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Builtin, Error};
use quipwright_program::{Program, RngKey};

use super::args::{Given, check_character_name};
use super::situation::EvalContext;
use super::state::{State, Write};
use super::{Query, Sort};

#[derive(Clone)]
pub struct ResolvedQuery {
    pub on: Option<Name>,
    pub who: Option<Name>,
    pub from: Option<Name>,
    /// Of two for one fact, the later counts.
    pub(super) facts: Vec<Write>,
    /// For rolled facts and `chance`, which stay the same for the whole answer.
    pub(super) luck: RngKey,
    /// For dealing lines and for scripts. It moves on with each draw.
    pub(super) draws: RngKey,
    pub(super) is_chancy: bool,
}

impl ResolvedQuery {
    /// A speaker and nothing else: enough to read and write facts.
    #[inline]
    pub fn by(who: Option<Name>) -> Self {
        Self { on: None, who, from: None, facts: Vec::new(), luck: RngKey(0), draws: RngKey(0), is_chancy: false }
    }

    pub(super) fn without_facts(query: &Query<'_>, program: &Program, state: &State) -> Result<Self, Error> {
        let [on, who, from] = query.names;
        let mut asked = Self::by(who.to_speaker(program)?);
        asked.on = on.to_name(program).map(std::borrow::Cow::into_owned);
        asked.from = from.to_name(program).map(|from| program.vocabulary.as_declared(&from).clone());
        if let Some(on) = &asked.on
            && program.vocabulary.names.id(on).is_none()
        {
            state.typos.suspect(Sort::Event, on.as_str());
        }
        (asked.luck, asked.draws, asked.is_chancy) = (state.luck, state.luck, !query.brief.is_chanceless);

        Ok(asked)
    }

    pub fn new(query: &Query<'_>, program: &Program, state: &State) -> Result<Self, Error> {
        let mut asked = Self { facts: state.spare_facts.take(), ..Self::without_facts(query, program, state)? };
        // `from->weapon` and `attitude($target)` depend on other facts, so those come first.
        let mut has_dependent = false;
        for (key, value) in query.facts() {
            let fact = key.to_ref(program)?;
            has_dependent |= !fact.is_plain();
            if program.vocabulary.names.id(&fact.name).is_none() {
                state.typos.suspect(Sort::Fact, fact.name.as_str());
            }
            if let (Some(declaration), Given::Number(number)) = (program.vocabulary.declaration(&fact.name), value.0) {
                declaration.check_range(&fact.name, &Value::Number(number)).map_err(Error::new)?;
            }
            if fact.is_plain() {
                asked.add_plain(&fact.name, value.to_value(program), program)?;
            }
        }
        for (key, value) in query.facts().filter(|_| has_dependent) {
            let fact = key.to_ref(program)?;
            if !fact.is_plain() {
                let write = EvalContext::new(program, state, &asked).plan_passing(&fact, value.to_value(program));
                asked.facts.push(write.map_err(Error::new)?);
            }
        }
        Ok(asked)
    }

    pub(super) fn add_plain(&mut self, name: &Name, value: Option<Value>, program: &Program) -> Result<(), Error> {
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
