//! A query with its names resolved and its values checked, which can outlive the call.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Builtin, Error};
use quipwright_program::{Book, Luck};

use super::args::{Given, check_character_name};
use super::situation::Situation;
use super::state::{State, Write};
use super::{Query, Sort};

#[derive(Clone)]
pub struct Asked {
    pub on: Option<Name>,
    pub who: Option<Name>,
    pub from: Option<Name>,
    /// Of two for one fact, the later counts.
    pub(super) facts: Vec<Write>,
    /// For rolled facts and `chance`, which stay the same for the whole answer.
    pub(super) luck: Luck,
    /// For dealing lines and for scripts. It moves on with each draw.
    pub(super) draws: Luck,
    pub(super) is_chancy: bool,
}

impl Asked {
    /// A speaker and nothing else: enough to read and write facts.
    #[inline]
    pub fn by(who: Option<Name>) -> Self {
        Self { on: None, who, from: None, facts: Vec::new(), luck: Luck(0), draws: Luck(0), is_chancy: false }
    }

    pub(super) fn without_facts(query: &Query<'_>, book: &Book, state: &State) -> Result<Self, Error> {
        let [on, who, from] = query.names;
        let mut asked = Self::by(who.to_speaker(book)?);
        asked.on = on.to_name(book).map(std::borrow::Cow::into_owned);
        asked.from = from.to_name(book).map(|from| book.vocabulary.as_declared(&from).clone());
        if let Some(on) = &asked.on
            && book.vocabulary.names.id(on).is_none()
        {
            state.typos.suspect(Sort::Event, on.as_str());
        }
        (asked.luck, asked.draws, asked.is_chancy) = (state.luck, state.luck, !query.brief.is_chanceless);

        Ok(asked)
    }

    pub fn new(query: &Query<'_>, book: &Book, state: &State) -> Result<Self, Error> {
        let mut asked = Self { facts: state.spare_facts.take(), ..Self::without_facts(query, book, state)? };
        // `from->weapon` and `attitude($target)` depend on other facts, so those come first.
        let mut has_dependent = false;
        for (key, value) in query.facts() {
            let fact = key.to_ref(book)?;
            has_dependent |= !fact.is_plain();
            if book.vocabulary.names.id(&fact.name).is_none() {
                state.typos.suspect(Sort::Fact, fact.name.as_str());
            }
            if let (Some(declaration), Given::Number(number)) = (book.vocabulary.declaration(&fact.name), value.0) {
                declaration.check_range(&fact.name, &Value::Number(number)).map_err(Error::new)?;
            }
            if fact.is_plain() {
                asked.add_plain(&fact.name, value.to_value(book), book)?;
            }
        }
        for (key, value) in query.facts().filter(|_| has_dependent) {
            let fact = key.to_ref(book)?;
            if !fact.is_plain() {
                let write = Situation::new(book, state, &asked).plan_passing(&fact, value.to_value(book));
                asked.facts.push(write.map_err(Error::new)?);
            }
        }
        Ok(asked)
    }

    pub(super) fn add_plain(&mut self, name: &Name, value: Option<Value>, book: &Book) -> Result<(), Error> {
        let Some(builtin) = book.vocabulary.builtin(name) else {
            let admitted = value
                .as_ref()
                .map(|value| book.vocabulary.admit(name, value.by_ref()))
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
            Some(Value::Text(text)) => _ = field.get_or_insert(book.vocabulary.as_declared(&text).clone()),
            Some(other) => return Err(Error::new(format!("`{name}` should be a name, not `{other}`"))),
            None => {}
        }
        Ok(())
    }
}
