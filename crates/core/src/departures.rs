//! Taking characters out of the world, and in time out of everyone's memory.

use quipwright_lang::facts::{Name, NameMap, Nanos, Stored, Value};

use crate::Engine;
use crate::engine::events::CastChange;
use crate::removed::DEPARTED_SIZE;
use crate::write::{FactOwner, Write, by_ref};

const DEFAULT_DEPARTED_SIZE: usize = 1_024;

impl Engine {
    /// Forgets all that is kept on the character. What others know of it stays.
    pub fn take_out(&mut self, who: &Name) {
        self.forget_timers(who);
        self.report_cast_change(who, CastChange::Leaving);
        self.state.cast.remove(&self.program, who);
    }

    /// They would do nothing, but each would use up a step of a capped tick.
    fn forget_timers(&mut self, who: &Name) {
        let Some(member) = self.state.cast.get(Some(who)) else { return };
        for stored in member.blackboard.facts().iter().filter(|stored| stored.expires != Nanos::MAX) {
            let unset = Write::lasting(Some(who), &stored.name, &by_ref(&stored.args), None);
            self.state.agenda.cancel_end(&unset, stored.expires);
        }
    }

    /// Notes that a spawned character has gone, and forgets the oldest of its kind if there are too many.
    /// Otherwise a world that visitors pass through would grow without end.
    pub(crate) fn note_departure(&mut self, who: &Name, kind: Option<&Name>) {
        let program = &self.program;
        self.state.cast.departed.add(who, kind);
        let setting = Name::from(DEPARTED_SIZE);
        let stored = self.state.blackboard().facts().get(&setting, &[]).map(|stored| stored.value.by_ref());
        let size = stored.or_else(|| program.vocabulary.default_of(&setting)).and_then(|size| size.number());
        let most = size.map_or(DEFAULT_DEPARTED_SIZE, |size| size as usize);
        let oldest = self.state.cast.departed.take_surplus(kind, most);
        if oldest.is_empty() {
            return;
        }
        let arguments = self.state.blackboard().facts().iter().flat_map(|fact| &fact.args);
        let in_world_facts: NameMap<()> = arguments.map(|arg| (Name::from(arg.to_string().as_str()), ())).collect();
        let mut forgotten = NameMap::default();
        for name in &oldest {
            if program.vocabulary.names.id(name).is_some() || in_world_facts.contains_key(name) {
                self.state.cast.departed.add_unforgettable(name);
            } else {
                forgotten.insert(name.clone(), ());
            }
        }
        if let Some(first) = oldest.iter().find(|name| forgotten.contains_key(*name)) {
            self.notes.remark(format_args!(
                "{} removed characters, from `{first}` on, were forgotten with the facts about them: `{DEPARTED_SIZE}` is {most}",
                forgotten.len()
            ));
            self.forget_facts_about(&forgotten);
        }
    }

    /// Returns whether there were any.
    pub(crate) fn forget_facts_about(&mut self, gone: &NameMap<()>) -> bool {
        let program = &self.program;
        let is_about_them = |stored: &Stored| {
            stored.args.iter().filter_map(Value::as_name).any(|name| gone.contains_key(name))
                || program.computed_facts().iter().any(|extension| extension.is_about(program, stored, gone))
        };
        let (had_plays, mut unsets) = (self.state.forget_plays(is_about_them), Vec::new());
        let members = self.state.cast.members().iter().map(|member| (FactOwner::of(member.name()), &member.blackboard));
        for (whose, blackboard) in std::iter::once((FactOwner::World, self.state.blackboard())).chain(members) {
            for stored in blackboard.facts().in_order(self.state.now(), is_about_them) {
                let unset = Write::lasting(None, &stored.name, &by_ref(&stored.args), None);
                unsets.push(Write { whose: whose.clone(), ..unset });
            }
        }
        for unset in &unsets {
            self.write(unset);
        }
        for earshot in self.state.cast.members_mut().filter_map(|member| member.earshot.as_mut()) {
            *earshot = earshot.iter().filter(|name| !gone.contains_key(*name)).cloned().collect();
        }
        had_plays || !unsets.is_empty()
    }
}
