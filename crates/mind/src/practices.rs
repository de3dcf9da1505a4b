//! Runs practices: it casts their roles, and takes them from stage to stage. What anyone does in one comes of ordinary
//! norms, which are on the event of each stage.

use std::fmt::Display;

use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::plan::speakers::{self, Speaker};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::{Write, Writes, by_ref};
use quipwright_core::{Engine, commit};
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::Prospect;
use quipwright_program::mind::practices::{Casting, Practice, PracticeId, PracticeRole, Stage};
use quipwright_program::{Program, RuleId};

use crate::aftermath::aftermath;
use crate::agent;
use crate::event::{self, Occurrence};
use quipwright_core::speech_state::Origin;

/// An event that has just been perceived, with the conversation that it is in and how long its line lasts.
pub(crate) struct Occasion<'a> {
    /// As its doer has it.
    pub(crate) event: &'a ResolvedQuery,
    pub(crate) conversation: u64,
    pub(crate) lasts: Nanos,
}

/// Lets an event move on the practices that its doer is in, and start those that are `on` it.
pub(crate) fn follow_event(engine: &mut Engine, occasion: &Occasion<'_>, targets: &[Name], witnesses: &[Name]) {
    let (program, Some(on)) = (engine.program.shared().clone(), &occasion.event.on) else { return };
    let practices = &program.minds().practices;
    for practice in on.entries_in(&practices.by_event).into_iter().map(|id| &practices.all[id]) {
        let place =
            occasion.event.from.as_ref().and_then(|doer| Some((doer, stage_of(&engine.state, practice, doer)?)));
        match place {
            Some((doer, position)) => follow_member(engine, practice, position, (doer, on), occasion),
            None if on.with_kinds().any(|kind| practice.on.contains(kind)) => {
                begin(engine, practice, occasion, targets, witnesses)
            }
            None => {}
        }
    }
}

/// One of those who are at the stage in this position has done something.
fn follow_member(
    engine: &mut Engine,
    practice: &Practice,
    position: usize,
    (doer, on): (&Name, &Name),
    occasion: &Occasion<'_>,
) {
    let (stage, members) = (&practice.stages[position], members_with(&engine.state, practice, doer));
    let is_it = |event: &Name| on.with_kinds().any(|kind| kind == event);
    let duty = duty_of(&engine.state, practice, stage, doer).filter(|_| is_due(&engine.state, practice, doer));
    let is_done = duty.is_some_and(|duty| options_of(&engine.program, duty).any(|option| is_it(&option.event)));
    if is_done {
        engine.write(&Write::lasting(Some(doer), &practice.facts.is_due, &[], None));
    }
    let role = role_of(&engine.state, practice, doer);
    let is_ending = stage.until.iter().any(|(by, event)| is_it(event) && (by.is_none() || by.as_ref() == role));
    if is_ending || (is_done && awaits_nobody(&engine.state, practice, stage, &members)) {
        go_on(engine, practice, position, &members, occasion);
    }
}

fn awaits_nobody(state: &State, practice: &Practice, stage: &Stage, members: &[Name]) -> bool {
    stage.until.is_empty() && !members.iter().any(|member| is_due(state, practice, member))
}

/// Whether some role that it cannot do without has nobody left who is present.
fn lacks_a_role(state: &State, practice: &Practice, members: &[Name]) -> bool {
    let is_held = |role: &PracticeRole| {
        members.iter().any(|who| state.cast.is_present(Some(who)) && role_of(state, practice, who) == Some(&role.name))
    };
    practice.roles.iter().any(|role| !matches!(role.casting, Casting::Witnesses) && !is_held(role))
}

/// A stage has run out for one of those who are in it, and so for all. The others perceive who has not done their part.
pub(crate) fn time_out(engine: &mut Engine, id: PracticeId, unset: &Write) {
    let program = engine.program.shared().clone();
    let practice = &program.minds().practices.all[id];
    let place = unset.whose.name().and_then(|who| Some((who, stage_of(&engine.state, practice, who)?)));
    let Some((who, position)) = place else { return engine.write(unset) };
    let (members, conversation) =
        (members_with(&engine.state, practice, who), engine.floor().conversation_for(Some(who)));
    let occasion = Occasion { event: &ResolvedQuery::by(Some(who.clone())), conversation, lasts: 0 };
    if lacks_a_role(&engine.state, practice, &members) {
        enter(engine, practice, practice.stages.len(), &members, &occasion);
    } else {
        for shirker in &members {
            if is_due(&engine.state, practice, shirker) && engine.state.cast.is_present(Some(shirker)) {
                let others: PooledVec<_> = members.iter().filter(|member| *member != shirker).cloned().collect();
                announce(engine, practice, (&practice.neglected, Some(shirker)), &others, &occasion);
            }
        }
        go_on(engine, practice, position, &members, &occasion);
    }
    aftermath(engine, None, None, conversation, 0);
    engine.state.reschedule(conversation);
}

/// Takes a character who is about to be removed out of all practices.
pub(crate) fn leave_all(program: &LinkedProgram, state: &mut State, who: &Name) {
    for practice in &program.minds().practices.all {
        if role_of(state, practice, who).is_some() {
            commit::write(program, state, &Write::lasting(Some(who), &practice.facts.role, &[], None));
        }
    }
}

/// Unsets the rest of what someone has as a member, when its role is forgotten. If the others cannot go on without that one,
/// or were only waiting for that one, their stage runs out at once.
pub(crate) fn leave(program: &LinkedProgram, state: &mut State, id: PracticeId, who: &Name) {
    let practice @ Practice { facts, roles, stages, .. } = &program.minds().practices.all[id];
    let (mut others, was_due) = (members_with(state, practice, who), is_due(state, practice, who));
    others.edit().retain(|member| member != who);
    if let Some((first, position)) = others.first().and_then(|first| Some((first, stage_of(state, practice, first)?)))
        && (lacks_a_role(state, practice, &others)
            || (was_due && awaits_nobody(state, practice, &stages[position], &others)))
    {
        let stage = Write::lasting(Some(first), &facts.stage, &[], Some(Value::Text(stages[position].name.clone())));
        commit::write(program, state, &Write { expires: state.after(1), ..stage });
    }
    let is_its = |name: &Name| {
        [&facts.stage, &facts.with, &facts.is_due].contains(&name) || roles.iter().any(|role| role.fact == *name)
    };
    let own = state.cast.facts_of(Some(who)).filter(|fact| is_its(&fact.name));
    let unsets: Writes = own.map(|fact| Write::lasting(Some(who), &fact.name, &by_ref(&fact.args), None)).collect();
    for unset in &unsets {
        commit::write(program, state, unset);
    }
}

fn stored<'s>(state: &'s State, who: &Name, fact: &Name, args: &[ValueRef<'_>]) -> Option<&'s Value> {
    Some(&state.cast.get(Some(who))?.blackboard.facts().get(fact, args)?.value)
}

fn role_of<'s>(state: &'s State, practice: &Practice, who: &Name) -> Option<&'s Name> {
    stored(state, who, &practice.facts.role, &[])?.as_name()
}

/// The position of the stage that a character is at. `None` if it is not taking part.
fn stage_of(state: &State, practice: &Practice, who: &Name) -> Option<usize> {
    role_of(state, practice, who)?;
    let name = stored(state, who, &practice.facts.stage, &[])?.as_name()?;
    practice.stages.iter().position(|stage| stage.name == *name)
}

fn is_due(state: &State, practice: &Practice, who: &Name) -> bool {
    stored(state, who, &practice.facts.is_due, &[]) == Some(&Value::Flag(true))
}

/// The norm that says what the character's role is expected to do at this stage.
fn duty_of(state: &State, practice: &Practice, stage: &Stage, who: &Name) -> Option<RuleId> {
    let role = role_of(state, practice, who)?;
    stage.duties.iter().find(|(own, _)| own == role).map(|(_, norm)| *norm)
}

fn options_of(program: &Program, duty: RuleId) -> impl Iterator<Item = &Prospect> {
    program.rules[duty].reaction.iter().flat_map(|reaction| &reaction.suggest)
}

/// The character and all who are in the practice with it, by seniority.
fn members_with(state: &State, practice: &Practice, who: &Name) -> PooledVec<Name> {
    let with = &practice.facts.with;
    let others = state.cast.facts_of(Some(who)).filter(|fact| fact.name == *with).flat_map(|fact| fact.args.names());
    let still_in = others.filter(|other| stored(state, other, with, &[ValueRef::Text(who)]).is_some());
    let mut members: PooledVec<_> = still_in.chain([who]).cloned().collect();
    members.sort_unstable_by_key(|member| state.cast.seniority(Some(member)));
    members
}

/// Gives out the roles, one to a character. The error is a role that nobody is free for.
fn cast_roles<'p>(
    engine: &Engine,
    practice: &'p Practice,
    event: &ResolvedQuery,
    [targets, witnesses]: [&[Name]; 2],
) -> Result<Vec<(Name, &'p PracticeRole)>, &'p Name> {
    let (context, mut cast) = (engine.context(event), Vec::<(Name, _)>::new());
    // One who is named for a role gets that, although he is a target or a witness too.
    let mut roles: Vec<_> = practice.roles.iter().collect();
    roles.sort_by_key(|role| (!matches!(role.casting, Casting::One(_)), matches!(role.casting, Casting::Witnesses)));
    for role in roles {
        let candidates = match &role.casting {
            Casting::Targets => targets,
            Casting::Witnesses => witnesses,
            Casting::One(owner) => {
                speakers::resolve_owner(&context, owner).and_then(Speaker::name).map_or(&[][..], std::slice::from_ref)
            }
        };
        let before = cast.len();
        for who in candidates {
            let is_free = engine.state.cast.is_present(Some(who)) && stage_of(&engine.state, practice, who).is_none();
            if !is_free || cast.iter().any(|(other, _)| other == who) {
                continue;
            }
            if cast.len() == limits::PRACTICE_MEMBERS {
                let (name, most) = (&practice.name, limits::PRACTICE_MEMBERS);
                engine.notes.remark(format_args!("the practice `{name}` has {most} in it, so the rest were left out"));
                break;
            }
            cast.push((who.clone(), role));
        }
        if cast.len() == before && !matches!(role.casting, Casting::Witnesses) {
            return Err(&role.name);
        }
    }
    Ok(cast)
}

fn begin(engine: &mut Engine, practice: &Practice, occasion: &Occasion<'_>, targets: &[Name], witnesses: &[Name]) {
    let not_begun = |engine: &Engine, cause: &dyn Display| {
        engine.notes.remark(format_args!("the practice `{}` did not begin: {cause}", practice.name));
    };
    if let Some(when) = practice.when.as_ref().filter(|when| !when.holds(&engine.context(occasion.event))) {
        return not_begun(engine, &format_args!("`{when}` does not hold"));
    }
    let cast = match cast_roles(engine, practice, occasion.event, [targets, witnesses]) {
        Ok(cast) => cast,
        Err(role) => {
            return not_begun(
                engine,
                &format_args!("nobody who is present, and has no role in it yet, can be its `{role}`"),
            );
        }
    };
    let text = |name: &Name| Some(Value::Text(name.clone()));
    for (position, (who, role)) in cast.iter().enumerate() {
        engine.write(&Write::lasting(Some(who), &practice.facts.role, &[], None));
        engine.write(&Write::lasting(Some(who), &practice.facts.role, &[], text(&role.name)));
        for (other, _) in &cast[..position] {
            engine.write(&Write::lasting(
                Some(who),
                &practice.facts.with,
                &[ValueRef::Text(other)],
                Some(Value::Flag(true)),
            ));
        }
        for (holder, role) in cast.chunk_by(|left, right| left.1.name == right.1.name).map(|holders| &holders[0]) {
            engine.write(&Write::lasting(Some(who), &role.fact, &[], text(holder)));
        }
    }
    if let Some((first, _)) = cast.first() {
        enter(engine, practice, 0, &members_with(&engine.state, practice, first), occasion);
    }
}

/// Leaves the stage at this position for the next, or ends the practice.
fn go_on(engine: &mut Engine, practice: &Practice, position: usize, members: &[Name], occasion: &Occasion<'_>) {
    let context = engine.context(occasion.event);
    let chosen = practice.stages[position].next.iter().find(|(when, _)| when.holds(&context));
    let next = chosen.map_or(position + 1, |(_, next)| *next);
    drop(context);
    enter(engine, practice, next, members, occasion);
}

fn enter(engine: &mut Engine, practice: &Practice, position: usize, members: &[Name], occasion: &Occasion<'_>) {
    let facts = &practice.facts;
    // Someone may have left over what has just happened.
    let has_role = |member: &&Name| role_of(&engine.state, practice, member).is_some();
    let members: PooledVec<_> = members.iter().filter(has_role).cloned().collect();
    let Some(stage) = practice.stages.get(position) else {
        announce(engine, practice, (&practice.ended, None), &members, occasion);
        for member in &members {
            engine.write(&Write::lasting(Some(member), &facts.role, &[], None));
        }
        return;
    };
    let expires = engine.state.after(occasion.lasts.saturating_add(stage.timeout));
    for member in &members {
        engine.write(&Write {
            expires,
            ..Write::lasting(Some(member), &facts.stage, &[], Some(Value::Text(stage.name.clone())))
        });
        let query = ResolvedQuery::by(Some(member.clone()));
        let is_open = |option: &Prospect| option.when.as_ref().is_none_or(|when| when.holds(&engine.context(&query)));
        let duty = duty_of(&engine.state, practice, stage, member);
        let is_due = duty.is_some_and(|duty| options_of(&engine.program, duty).any(is_open));
        engine.write(&Write::lasting(Some(member), &facts.is_due, &[], is_due.then_some(Value::Flag(true))));
    }
    announce(engine, practice, (&stage.event, None), &members, occasion);
}

/// An event of the practice's own, which only its members perceive, and on which each is asked for a line. It starts no
/// practice and moves none on.
fn announce(
    engine: &mut Engine,
    practice: &Practice,
    (on, from): (&Name, Option<&Name>),
    members: &[Name],
    occasion: &Occasion<'_>,
) {
    if on.has_kind_in(&engine.program.minds().spoken_about) {
        for member in members {
            // The practice may be over by the time that the line is asked for.
            let roles = practice.roles.iter().map(|role| &role.fact).chain([&practice.facts.role]);
            let facts =
                roles.map(|fact| Write::passed(fact, stored(&engine.state, member, fact, &[]).cloned())).collect();
            let event_context = agent::event_context(engine, occasion.conversation, occasion.lasts);
            if let Some(mut agent) = agent::agent(engine, &ResolvedQuery::by(Some(member.clone())), event_context) {
                agent.prompt(on, from.cloned(), facts, 0, Origin::Inner);
            }
        }
    }
    let event = ResolvedQuery { on: Some(on.clone()), from: from.cloned(), ..ResolvedQuery::by(None) };
    let occurrence = Occurrence { targets: members, witnesses: Some(PooledVec::new()), findings: None };
    event::put_to_audience(engine, event, occurrence, occasion.conversation, occasion.lasts, None);
}
