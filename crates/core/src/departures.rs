//! Taking characters out of the world, and in time out of everyone's memory.

use quipwright_lang::facts::{Name, NameMap, Nanos, Stored, Value};
use quipwright_program::Program;

use crate::extension::CastChange;
use crate::notes::Notes;
use crate::removed::DEPARTED_SIZE;
use crate::state::State;
use crate::write::{FactOwner, Write, by_ref};

const DEFAULT_DEPARTED_SIZE: usize = 1_024;

impl State {
    /// Forgets all that is kept on the character. What others know of it stays.
    pub fn remove(&mut self, program: &Program, who: &Name) {
        self.forget_timers(who);
        self.report_cast_change(program, who, CastChange::Leaving);
        self.cast.remove(program, who);
    }

    /// They would do nothing, but each would use up a step of a capped tick.
    fn forget_timers(&mut self, who: &Name) {
        let Some(member) = self.cast.get(Some(who)) else { return };
        for stored in member.blackboard.facts().iter().filter(|stored| stored.expires != Nanos::MAX) {
            let unset = Write::lasting(Some(who), &stored.name, &by_ref(&stored.args), None);
            self.expiries.cancel(&unset, stored.expires);
            self.agenda.cancel_deadline(&unset, stored.expires);
        }
    }

    /// Notes that a spawned character has gone, and forgets the oldest of its kind if there are too many.
    /// Otherwise a world that visitors pass through would grow without end.
    pub(crate) fn note_departure(&mut self, program: &Program, who: &Name, kind: Option<&Name>, notes: &Notes) {
        self.cast.departed.add(who, kind);
        let setting = Name::from(DEPARTED_SIZE);
        let stored = self.blackboard.facts().get(&setting, &[]).map(|stored| stored.value.by_ref());
        let size = stored.or_else(|| program.vocabulary.default_of(&setting)).and_then(|size| size.number());
        let most = size.map_or(DEFAULT_DEPARTED_SIZE, |size| size as usize);
        let oldest = self.cast.departed.take_surplus(kind, most);
        if oldest.is_empty() {
            return;
        }
        let arguments = self.blackboard.facts().iter().flat_map(|fact| &fact.args);
        let in_world_facts: NameMap<()> = arguments.map(|arg| (Name::from(arg.to_string().as_str()), ())).collect();
        let mut forgotten = NameMap::default();
        for name in &oldest {
            if program.vocabulary.names.id(name).is_some() || in_world_facts.contains_key(name) {
                self.cast.departed.add_unforgettable(name);
            } else {
                forgotten.insert(name.clone(), ());
            }
        }
        if let Some(first) = oldest.iter().find(|name| forgotten.contains_key(*name)) {
            notes.remark(format_args!(
                "{} removed characters, from `{first}` on, were forgotten with the facts about them: `{DEPARTED_SIZE}` is {most}",
                forgotten.len()
            ));
            self.forget_facts_about(program, &forgotten);
        }
    }

    /// Returns whether there were any.
    pub(crate) fn forget_facts_about(&mut self, program: &Program, gone: &NameMap<()>) -> bool {
        let extension = self.extension;
        let is_about_them = |stored: &Stored| {
            stored.args.iter().filter_map(Value::as_name).any(|name| gone.contains_key(name))
                || extension.is_some_and(|extension| extension.is_about(program, stored, gone))
        };
        let members = self.cast.members_mut().map(|member| (FactOwner::of(member.name()), &mut member.blackboard));
        let (mut unsets, mut had_plays) = (Vec::new(), false);
        for (whose, blackboard) in std::iter::once((FactOwner::World, &mut self.blackboard)).chain(members) {
            had_plays |= blackboard.forget_plays(is_about_them);
            for stored in blackboard.facts().in_order(self.now, is_about_them) {
                let unset = Write::lasting(None, &stored.name, &by_ref(&stored.args), None);
                unsets.push(Write { whose: whose.clone(), ..unset });
            }
        }
        for unset in &unsets {
            self.write(program, unset);
        }
        for earshot in self.cast.members_mut().filter_map(|member| member.earshot.as_mut()) {
            *earshot = earshot.iter().filter(|name| !gone.contains_key(*name)).cloned().collect();
        }
        had_plays || !unsets.is_empty()
    }
}
