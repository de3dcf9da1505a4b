//! Expectations. A group is the fact `expecting(kind, whom)`, which expires at its last deadline.

pub mod store;

use quipwright_core::Engine;
use quipwright_core::conversations::{Origin, PendingFollowUp};
use quipwright_core::eval::EvalContext;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, to_seconds};
use quipwright_lang::key_of;
use quipwright_program::Rule;
use quipwright_program::mind::{Part, Prospect};
use store::Expectation;

use crate::agent::{Agent, InheritedEffects};
use crate::effects::Utility;
use crate::emotion::feel;
use crate::journal::{JournalEntry, Verb};
use crate::memory::remember;
use crate::state::Mind;
use crate::{agent, evaluate_effects, react, suggest};

/// The write that closes a group.
fn group(agent: &Agent<'_>, kind: &Name, of: &Name) -> Write {
    Write::lasting(agent.who.as_ref(), &agent.minds.terms.expecting, &[kind, of].map(ValueRef::Text), None)
}

/// With no `of`, it is expected of each target, or if the event has none, of anyone.
pub(super) fn plan_expectation(
    agent: &Agent<'_>,
    context: &EvalContext<'_>,
    prospect: &Prospect,
    rule: &Rule,
    planned: &mut Vec<Expectation>,
) -> Result<(), String> {
    let Some(utility) = evaluate_effects::utility(context, prospect)? else { return Ok(()) };
    let terms = &agent.minds.terms;
    let targets = context.query.facts.iter().filter(|fact| fact.name == terms.targeted);
    let mut others: Vec<_> = match &prospect.other {
        Some(other) => vec![
            evaluate_effects::named(context, Some(other))
                .ok_or_else(|| format!("nobody is there to expect `{}` of", prospect.event))?,
        ],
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

/// Closes the groups that the event meets, and says whether there were any.
pub(super) fn meet_expectations(agent: &mut Agent<'_>, topic: &Name, query: &ResolvedQuery) -> bool {
    let mut is_met = false;
    for of in query.from.iter().chain([&agent.minds.terms.anyone]) {
        if agent.is_off(Part::Expectations) {
            break;
        }
        // An option such as `round.buy` can be expected by itself, by setting it as a fact.
        for option in topic.with_kinds().filter(|name| *name != topic.kind()) {
            let fact = group(agent, option, of);
            if agent.state.expiry_of(&fact).is_some() {
                agent.write(&fact);
                conclude(agent, Verb::Met, topic, None, query);
                is_met = true;
            }
        }
        let is_open =
            |now: &EvalContext<'_>| now.flag(&agent.minds.terms.expecting, &[topic.kind(), of].map(ValueRef::Text));
        if !agent.read_facts(query, is_open) {
            continue;
        }
        let group = group(agent, topic.kind(), of);
        let mind = Mind::find(&agent.state.cast, agent.who.as_ref());
        let members = || mind.iter().flat_map(|mind| mind.expectations.in_group(&group));
        let in_time = |name: &Name| members().find(|member| member.event == *name && member.is_open(agent.state.now()));
        let member = topic.with_kinds().find_map(in_time).cloned();
        // A group that was set as a fact has no members, and anything of its kind meets it.
        if member.is_some() || members().next().is_none() {
            agent.write(&group);
            conclude(agent, Verb::Met, topic, member, query);
            is_met = true;
        }
    }
    is_met
}

/// Feels the utility of the member that was met, or the loss of the least, and raises `met.NAME` or `unmet.NAME`.
fn conclude(agent: &mut Agent<'_>, verb: Verb, name: &Name, member: Option<Expectation>, query: &ResolvedQuery) {
    let derived_events = agent.minds.derived_events(name, agent.program);
    let (sign, topic) = if verb == Verb::Met { (1.0, &derived_events.met) } else { (-1.0, &derived_events.unmet) };
    let (event, utility, rule) =
        member.map_or((name.clone(), Utility::default(), None), |member| (member.event, member.utility, member.rule));
    let (worth, parts) = feel::weigh(agent, &utility, query.from.as_ref());
    let entry = JournalEntry::new(verb, &event, query.from.clone().map(Value::Text));
    agent.record(rule, entry.with(sign * worth, &parts.map(|part| sign * part)));
    feel::feel_utility(agent, &utility, sign, query.from.as_ref(), rule);
    let facts = query.facts.iter().filter(|fact| fact.name != agent.minds.terms.part).cloned().collect();
    let outcome = agent.own_event(Some(topic), query.from.as_ref(), facts);
    react::raise(agent, topic, outcome, rule, InheritedEffects::default());
}

/// Starts again each deadline that counts from the end of the character's line.
pub(crate) fn restart_deadlines(engine: &mut Engine, who: Option<&Name>, has_line_ended: bool) {
    let (program, now) = (&engine.program, engine.state.now());
    let (Some(minds), Some(mind)) = (&program.minds, Mind::find_mut(&mut engine.state.cast, who)) else {
        return;
    };
    for group in mind.expectations.restart(who, &minds.terms, has_line_ended, now) {
        engine.write(&group);
    }
}

/// The write that closes whatever the one who is addressed expects of this reply's kind from its giver.
fn group_awaiting(engine: &Engine, reply: &PendingFollowUp) -> Option<Write> {
    let program = &engine.program;
    let (minds, kind) = (program.minds.as_ref()?, reply.on.kind().clone());
    let args = [&kind, reply.issuer.as_ref()?].map(ValueRef::Text);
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

/// The last deadline of a group has come.
pub(crate) fn expire_expectation(engine: &mut Engine, group: &Write) {
    let member = engine.state.cast.get(group.whose.name());
    let who = member.and_then(|member| member.name().cloned());
    if engine.floor().is_awaiting_finished(who.as_ref()) {
        restart_deadlines(engine, who.as_ref(), false);
    }
    if !engine.state.has_expired(group) {
        return;
    }
    let mind = Mind::find_mut(&mut engine.state.cast, group.whose.name());
    let members = mind.map(|mind| mind.expectations.take_group(group)).unwrap_or_default();
    engine.write(group);
    let [Value::Text(kind), Value::Text(of)] = &group.args[..] else { return };
    let (program, minds) = (&engine.program, engine.program.minds());
    if engine.state.cast.is_removed(Some(of)) {
        return engine.notes.remark(format_args!("`{}` was dropped: `{of}` is gone", key_of(&group.name, &group.args)));
    }
    let mut query = ResolvedQuery::by(who);
    query.on = Some(minds.derived_events(kind, program).unmet.clone());
    query.from = Some(of.clone()).filter(|of| *of != minds.terms.anyone);
    let event_context = agent::event_context(engine, engine.state.conversations.next_number(), 0);
    if let Some(mut agent) =
        agent::agent(engine, &query, event_context).filter(|agent| !agent.is_off(Part::Expectations))
    {
        let weighed =
            members.into_iter().map(|member| (feel::weigh(&agent, &member.utility, query.from.as_ref()).0, member));
        let least = weighed.min_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, member)| member);
        conclude(&mut agent, Verb::Unmet, kind, least, &query);
        remember::remember_event(&mut agent, &query);
        suggest::choose(&mut agent);
    }
    engine.state.reschedule(event_context.conversation);
}
