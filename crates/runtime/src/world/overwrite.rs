//! The quick path of `set`, for the facts that a game writes again in every frame.

use quipwright_lang::facts::{Nanos, ValueRef};
use quipwright_program::Program;

use super::query::args::{FactArg, NameArg, RawValue, ValueArg};
use super::state::State;

impl State {
    /// Gives up, with nothing changed, unless the fact is set already and writing it does nothing more.
    #[inline]
    pub(crate) fn overwrite(
        &mut self,
        program: &Program,
        who: NameArg<'_>,
        fact: FactArg<'_>,
        value: ValueArg<'_>,
    ) -> Option<()> {
        let (vocabulary, name) = (&program.vocabulary, fact.plain_name(program)??);
        let declaration =
            Some(vocabulary.declaration_or_any(Some(name))).filter(|declaration| declaration.stands_alone())?;
        let text;
        let value = declaration.accept(match value.0 {
            RawValue::Flag(flag) => ValueRef::Flag(flag),
            RawValue::Number(number) => ValueRef::Number(number),
            RawValue::Handle(name) => ValueRef::Text(name),
            RawValue::Text(spelling) => {
                text = vocabulary.names.resolve(spelling);
                ValueRef::Text(&text)
            }
            RawValue::Unset => return None,
        })?;
        let value = match value {
            ValueRef::Text(name) if declaration.names_character => ValueRef::Text(vocabulary.as_declared(name)),
            _ => value,
        };
        let (position, is_worlds) = (who.position(program, &self.cast)?, name.is_world_fact());
        let member = &mut self.cast.members[position];
        let facts = if is_worlds { &mut self.memory.facts } else { &mut member.memory.facts };
        let stored = facts.plain_mut(name).filter(|stored| stored.expires == Nanos::MAX)?;
        let is_same = stored.value.by_ref() == value;
        stored.value = value.to_value();
        if is_same {
            return Some(());
        }
        if let Some(lane) = program.lane_of(name) {
            let code = program.lanes.code(lane, Some(value), vocabulary);
            if is_worlds { self.frame.set_for_world(lane, code) } else { member.row.set(lane, code, &program.lanes) }
        }
        if program.has_goals() {
            let whose = member.name.clone().filter(|_| !is_worlds);
            self.note_change(program, name, whose.as_ref());
        }
        Some(())
    }
}
