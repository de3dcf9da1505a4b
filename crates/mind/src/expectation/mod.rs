//! Expectations. A group is the fact `expecting(kind, whom)`, which expires at its last deadline.

pub(crate) mod outcomes;
pub mod store;

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::speech_state::{Origin, PendingFollowUp};
use quipwright_core::write::{Write, passed_name};
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, to_seconds};
use quipwright_lang::pool::PooledVec;
use quipwright_program::Rule;
use quipwright_program::mind::Prospect;
use store::Expectation;

use crate::agent::Agent;
use crate::emotion::feel;
use crate::evaluate_effects;
use crate::journal::{JournalEntry, Verb};
use crate::state::Mind;

/// The write that closes a group.
fn group(agent: &Agent<'_>, kind: &Name, of: &Name) -> Write {
    Write::lasting(agent.who.as_ref(), &agent.minds.terms.expecting, &[kind, of].map(ValueRef::Text), None)
}

/// With no `of`, the doer expects it of each target, and others of the doer. With nobody of that sort, it is of anyone.
pub(super) fn plan_expectation(
    agent: &Agent<'_>,
    context: &EvalContext<'_>,
    prospect: &Prospect,
    rule: &Rule,
    planned: &mut PooledVec<Expectation>,
) -> Result<(), String> {
    let Some(utility) = evaluate_effects::utility(context, prospect)? else { return Ok(()) };
    let terms = &agent.minds.terms;
    let part = passed_name(&context.query.facts, &terms.part);
    let targets = context.query.facts.iter().filter(|fact| fact.name == terms.targeted);
    let mut others: PooledVec<_> = match &prospect.other {
        Some(other) => {
            let nobody = || format!("nobody is there to expect `{}` of", prospect.event);
            [evaluate_effects::named(context, Some(other)).ok_or_else(nobody)?].into()
        }
        None if part != Some(&terms.doer) => context.query.from.iter().cloned().collect(),
        None => targets.filter_map(|fact| fact.args.first()?.as_name().cloned()).collect(),
    };
    others.extend(others.is_empty().then(|| terms.anyone.clone()));
    let until = agent.state.after(agent.event_context.lasts).saturating_add(prospect.time).min(Nanos::MAX - 1);
    let after_line =
        (agent.state.conversations.waits_for_finished() && agent.event_context.lasts > 0).then_some(prospect.time);
    let member = |of| Expectation {
        after_line,
        event: prospect.event.clone(),
        of,
        until,
        utility: utility.clone(),
        rule: Some(rule.number),
        is_onlookers: part == Some(&terms.witness),
        came_late: false,
    };
    planned.extend(others.into_iter().map(member));
    Ok(())
}

pub(super) fn open(agent: &mut Agent<'_>, member: Expectation) {
    let group = group(agent, member.event.kind(), &member.of);
    let expires = agent.state.expiry_of(&group).unwrap_or(0).max(member.until);
    agent.write(&Write { value: Some(Value::Flag(true)), expires, ..group });
    let (worth, [emotional, social]) = feel::weigh(agent, &member.utility, Some(&member.of));
    let seconds = to_seconds(member.until - agent.state.now());
    let entry = JournalEntry::new(Verb::Expected, &member.event, [Value::Text(member.of.clone())]);
    agent.record(member.rule, entry.with(worth, &[emotional, social, seconds]));
    agent.mind().expectations.insert(member);
}

/// Starts again each deadline that counts from the end of the character's line.
pub(crate) fn restart_deadlines(engine: &mut Engine, who: Option<&Name>, has_line_ended: bool) {
    let (program, now) = (&engine.program, engine.state.now());
    let Some(mind) = Mind::find_mut(&mut engine.state.cast, who) else { return };
    for group in mind.expectations.restart(who, &program.minds().terms, has_line_ended, now) {
        engine.write(&group);
    }
}

/// The write that closes whatever the one who is addressed expects of this reply's kind from its giver.
fn group_awaiting(engine: &Engine, reply: &PendingFollowUp) -> Option<Write> {
    let minds = engine.program.minds();
    let args = [reply.on.kind(), reply.issuer.as_ref()?].map(ValueRef::Text);
    let group = Write::lasting(Some(reply.from.as_ref()?), &minds.terms.expecting, &args, None);
    (matches!(reply.origin, Origin::Action(_)) && engine.state.expiry_of(&group).is_some()).then_some(group)
}

/// A reply that only waits for its turn to speak is not late.
pub(crate) fn extend_deadlines_for(engine: &mut Engine, reply: &PendingFollowUp, until: Nanos) {
    let Some(group) = group_awaiting(engine, reply) else { return };
    let now = engine.state.now();
    let expires = engine.state.expiry_of(&group).unwrap_or(0).max(until);
    Mind::find_or_add(&mut engine.state.cast, reply.from.as_ref()).expectations.extend(&group, until, now);
    engine.write(&Write { value: Some(Value::Flag(true)), expires, ..group });
}

/// Nobody is blamed for a reply that never got its turn.
pub(crate) fn stop_expecting(engine: &mut Engine, reply: &PendingFollowUp) {
    if let Some(group) = group_awaiting(engine, reply) {
        engine.write(&group);
    }
}
