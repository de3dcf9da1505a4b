//! Taking characters out of the world, and in time out of everyone's memory.

use quipwright_lang::facts::{Name, NameMap, Nanos, Stored, Value};

use crate::Engine;
use crate::cast::{Member, Seniority};
use crate::engine::events::CastChange;
use crate::mentions::Table;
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
        engine.state.agenda.cancel_end(&unset, stored.expires, member.seniority());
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
    let arguments = engine.state.blackboard().facts().iter().flat_map(|fact| fact.args.iter());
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

/// The characters whose facts or earshot may have one of these names, by seniority.
fn characters_who_mention(engine: &Engine, names: &NameMap<()>) -> Vec<Seniority> {
    let (program, cast) = (&engine.program, &engine.state.cast);
    let list_all = |table: &mut Table<Seniority>| {
        for member in cast.members() {
            table.list(member.seniority(), member.earshot().into_iter().flatten());
            for fact in member.blackboard.facts().iter() {
                table.list(member.seniority(), &program.names_in(&fact.name, &fact.args));
            }
        }
    };
    let is_here = |character| cast.by_seniority(character).is_some();
    let mut characters: Vec<_> = names.keys().flat_map(|name| cast.mentions.find(name, list_all, is_here)).collect();
    characters.sort_unstable();
    characters.dedup();
    characters
}

/// Returns whether there were any.
pub(crate) fn forget_facts_about(engine: &mut Engine, gone: &NameMap<()>) -> bool {
    let characters = characters_who_mention(engine, gone);
    let Engine { program, state, .. } = engine;
    let is_about_them =
        |fact: &Stored| program.names_in(&fact.name, &fact.args).iter().any(|name| gone.contains_key(name));
    // Only the world counts plays for a value.
    let had_plays = state.blackboard_mut(&FactOwner::World).forget_plays(is_about_them);
    let members = characters.iter().filter_map(|character| state.cast.by_seniority(*character));
    let owners: Vec<_> = members.map(|member| FactOwner::of(member.name())).collect();
    let mut unsets = Vec::new();
    for whose in owners.iter().chain([&FactOwner::World]) {
        // Unsetting one fact changes no other but its twin, so their order does not matter.
        let facts = state.blackboard_of(whose.by_ref()).into_iter().flat_map(|blackboard| blackboard.facts().iter());
        for fact in facts.filter(|fact| is_about_them(fact) && !fact.has_faded(state.now())) {
            unsets.push(Write { whose: whose.clone(), args: fact.args.clone(), ..Write::passed(&fact.name, None) });
        }
    }
    for unset in &unsets {
        engine.write(unset);
    }
    for who in owners.iter().map(FactOwner::name) {
        let cast = &mut engine.state.cast;
        if let Some(earshot) = cast.get(who).and_then(Member::earshot) {
            cast.set_earshot(who, Some(earshot.iter().filter(|name| !gone.contains_key(*name)).cloned().collect()));
        }
    }
    had_plays || !unsets.is_empty()
}
