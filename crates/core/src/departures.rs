//! Taking characters out of the world, and in time out of everyone's memory.

use quipwright_lang::facts::{Name, NameMap, Nanos, Stored, Value};

use crate::Engine;
use crate::engine::events::CastChange;
use crate::write::{FactOwner, Write, by_ref};

const DEFAULT_DEPARTED_SIZE: usize = 1_024;

/// Forgets all that is kept on the character. What others know of it stays.
pub fn take_out(engine: &mut Engine, who: &Name) {
    forget_timers(engine, who);
    engine.report_cast_change(who, CastChange::Leaving);
    engine.state.cast.remove(&engine.program, who);
}

/// They would do nothing, but each would use up a step of a capped tick.
fn forget_timers(engine: &mut Engine, who: &Name) {
    let Some(member) = engine.state.cast.get(Some(who)) else { return };
    for stored in member.blackboard.facts().iter().filter(|stored| stored.expires != Nanos::MAX) {
        let unset = Write::lasting(Some(who), &stored.name, &by_ref(&stored.args), None);
        engine.state.agenda.cancel_end(&unset, stored.expires);
    }
}

/// Notes that a spawned character has gone, and forgets the oldest of its kind if there are too many.
/// Otherwise a world that visitors pass through would grow without end.
pub(crate) fn note_departure(engine: &mut Engine, who: &Name, kind: Option<&Name>) {
    let program = &engine.program;
    engine.state.cast.departed.add(who, kind);
    let setting = &program.departed_size;
    let stored = engine.state.blackboard().facts().get(setting, &[]).map(|stored| stored.value.by_ref());
    let size = stored.or_else(|| program.vocabulary.default_of(setting)).and_then(|size| size.number());
    let most = size.map_or(DEFAULT_DEPARTED_SIZE, |size| size as usize);
    let oldest = engine.state.cast.departed.take_surplus(kind, most);
    if oldest.is_empty() {
        return;
    }
    let arguments = engine.state.blackboard().facts().iter().flat_map(|fact| &fact.args);
    let name_of = |arg: &Value| arg.as_name().cloned().unwrap_or_else(|| arg.to_string().as_str().into());
    let in_world_facts: NameMap<()> = arguments.map(|arg| (name_of(arg), ())).collect();
    let mut forgotten = NameMap::default();
    for name in &oldest {
        if program.vocabulary.names.id(name).is_some() || in_world_facts.contains_key(name) {
            engine.state.cast.departed.add_unforgettable(name);
        } else {
            forgotten.insert(name.clone(), ());
        }
    }
    if let Some(first) = oldest.iter().find(|name| forgotten.contains_key(*name)) {
        engine.notes.remark(format_args!(
            "{} removed characters, from `{first}` on, were forgotten with the facts about them: `{setting}` is {most}",
            forgotten.len()
        ));
        forget_facts_about(engine, &forgotten);
    }
}

/// Returns whether there were any.
pub(crate) fn forget_facts_about(engine: &mut Engine, gone: &NameMap<()>) -> bool {
    let program = &engine.program;
    let is_about_them = |stored: &Stored| {
        stored.args.iter().filter_map(Value::as_name).any(|name| gone.contains_key(name))
            || program.computed_facts().iter().any(|extension| extension.is_about(program, stored, gone))
    };
    let (had_plays, mut unsets) = (engine.state.forget_plays(is_about_them), Vec::new());
    let members = engine.state.cast.members().map(|member| (FactOwner::of(member.name()), &member.blackboard));
    for (whose, blackboard) in std::iter::once((FactOwner::World, engine.state.blackboard())).chain(members) {
        // Unsetting one fact changes no other but its twin, so their order does not matter.
        for stored in
            blackboard.facts().iter().filter(|fact| is_about_them(fact) && !fact.has_faded(engine.state.now()))
        {
            let unset = Write::lasting(None, &stored.name, &by_ref(&stored.args), None);
            unsets.push(Write { whose: whose.clone(), ..unset });
        }
    }
    for unset in &unsets {
        engine.write(unset);
    }
    for earshot in engine.state.cast.members_mut().filter_map(|member| member.earshot.as_mut()) {
        *earshot = earshot.iter().filter(|name| !gone.contains_key(*name)).cloned().collect();
    }
    had_plays || !unsets.is_empty()
}
