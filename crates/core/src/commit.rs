//! Makes planned changes to facts, with the writes that each implies, and tells the extensions. Only a save's facts, and
//! a game's `set` of a fact that implies nothing, go straight to the [`State`].

use quipwright_lang::Facts;
use quipwright_lang::facts::{Declaration, Name, Nanos, ValueRef};

use crate::changes::Changes;
use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::resolved_query::ResolvedQuery;
use crate::state::State;
use crate::write::{FactOwner, Write};

/// Makes planned writes, and records planned plays.
pub fn apply(program: &LinkedProgram, state: &mut State, changes: &Changes) {
    for extension in program.custom_effects() {
        extension.before_writes(program, state, &changes.writes);
    }
    for planned in &changes.writes {
        write(program, state, planned);
    }
    for play in &changes.plays {
        if !state.cast.is_removed(play.whose.name()) {
            state.record_play(play, state.now());
        }
    }
}

pub fn write(program: &LinkedProgram, state: &mut State, write: &Write) {
    let (declaration, now) = (program.vocabulary.declaration(&write.name), state.now());
    if !declaration.is_some_and(|declaration| is_kept_by_extension(program, state, write, declaration)) {
        state.store(program, write, declaration, now);
        note_mentions(program, state, write);
        for implied in declaration.map(|declaration| write.implied_writes(declaration)).unwrap_or_default() {
            state.store(program, &implied, program.vocabulary.declaration(&implied.name), now);
            note_mentions(program, state, &implied);
            report_change(program, state, &implied.name, implied.whose.name());
        }
    }
    report_change(program, state, &write.name, write.whose.name());
}

/// Makes a write that no plan has had, such as a game's, along with what it means for a fact that drifts.
pub fn assign(program: &LinkedProgram, state: &mut State, assignment: &Write) {
    if program.vocabulary.declaration_or_any(Some(&assignment.name)).drift.is_some()
        && let Some(partner) = EvalContext::new(program, state, &ResolvedQuery::by(None)).drift_write(assignment, false)
    {
        write(program, state, &partner);
    }
    write(program, state, assignment);
}

/// Keeps track of who has facts about whom, for when a removed character is forgotten.
#[inline]
fn note_mentions(program: &LinkedProgram, state: &mut State, write: &Write) {
    if !write.args.is_empty() && write.value.is_some() && state.cast.mentions.is_built() {
        let owner = state.cast.seniority(write.whose.name());
        state.cast.mentions.add(owner, &program.names_in(&write.name, &write.args));
    }
}

/// Shows the extensions a write to a `custom` fact. If one of them keeps the value, it is not to be stored.
#[inline]
pub fn is_kept_by_extension(
    program: &LinkedProgram,
    state: &mut State,
    write: &Write,
    declaration: &Declaration,
) -> bool {
    declaration.custom.is_some()
        && program.computed_facts().iter().any(|extension| extension.take_write(program, state, write))
}

#[inline]
pub(crate) fn report_change(program: &LinkedProgram, state: &mut State, fact: &Name, owner: Option<&Name>) {
    for extension in program.computed_facts() {
        extension.fact_changed(program, state, fact, owner);
    }
}

/// Moves the clock on. Facts whose time is up are gone before anything else happens at that moment.
pub(crate) fn move_on_to(program: &LinkedProgram, state: &mut State, time: Nanos) {
    state.set_now(time);
    while let Some(unset) = state.agenda.take_expired(time) {
        if state.has_expired(&unset) {
            write(program, state, &unset);
        }
    }
}

/// `character` is a position among the declared ones.
pub(crate) fn give_starting_facts(program: &LinkedProgram, state: &mut State, character: usize) {
    let whose = FactOwner::Character(program.vocabulary.characters[character].clone());
    for (fact, value) in &program.characters[character].facts {
        let args = fact.args.iter().filter_map(|arg| arg.constant().cloned()).collect();
        let (name, value) = (fact.name.clone(), Some(value.clone()));
        assign(program, state, &Write { whose: whose.clone(), name, args, value, expires: Nanos::MAX });
    }
}

/// A fact drains from when it was last written. So a newcomer's are written once, or with no name, the world's.
pub fn start_draining(program: &LinkedProgram, state: &mut State, who: Option<&Name>) {
    for fact in program.vocabulary.draining.iter().filter(|fact| fact.is_world_fact() == who.is_none()) {
        let query = ResolvedQuery::by(who.cloned());
        let context = EvalContext::new(program, state, &query);
        let rate = program.vocabulary.declaration(fact).and_then(|own| context.number(own.drain.as_ref()?, &[]));
        let at = || context.location(fact, &[]);
        let is_waiting = rate.is_some_and(|rate| rate != 0.0) && context.given(&at()).is_none();
        let full = context.write_to(Some(at()), context.base(&at()).map(ValueRef::to_value));
        if is_waiting && let Some(full) = full {
            write(program, state, &full);
        }
    }
}
