//! What a character makes of an expectation that is met, or that lapses.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::key_of;
use quipwright_program::mind::Part;

use crate::agent::{Agent, InheritedEffects};
use crate::effects::Utility;
use crate::emotion::feel;
use crate::expectation::store::Expectation;
use crate::journal::{JournalEntry, Verb};
use crate::memory::remember;
use crate::state::Mind;
use crate::will::adopt;
use crate::{agent, expectation, react};

/// Closes the groups that the event meets, and says whether there were any. Unless it `is_addressed` to the character or
/// to nobody, it can meet only what the character expects as an onlooker.
pub(crate) fn meet_expectations(agent: &mut Agent<'_>, on: &Name, query: &ResolvedQuery, is_addressed: bool) -> bool {
    let is_met_by = |member: &Expectation| is_addressed || member.is_onlookers;
    let mind = || Mind::find(&agent.state.cast, agent.who.as_ref());
    if !is_addressed && !mind().is_some_and(|mind| mind.expectations.iter().any(is_met_by)) {
        return false;
    }
    let mut is_met = false;
    for of in query.from.iter().chain([&agent.minds.terms.anyone]) {
        if agent.is_off(Part::Expectations) {
            break;
        }
        // An option such as `round.buy` can be expected by itself, by setting it as a fact.
        for option in on.with_kinds().filter(|name| is_addressed && *name != on.kind()) {
            let fact = expectation::group(agent, option, of);
            if agent.state.expiry_of(&fact).is_some() {
                agent.write(&fact);
                conclude(agent, Verb::Met, on, None, query);
                is_met = true;
            }
        }
        let is_open =
            |now: &EvalContext<'_>| now.flag(&agent.minds.terms.expecting, &[on.kind(), of].map(ValueRef::Text));
        if !agent.read_facts(query, is_open) {
            continue;
        }
        let group = expectation::group(agent, on.kind(), of);
        let mind = Mind::find(&agent.state.cast, agent.who.as_ref());
        let members = || mind.iter().flat_map(|mind| mind.expectations.in_group(&group));
        if !is_addressed && !members().any(is_met_by) {
            continue;
        }
        let in_time = |name: &Name| members().find(|member| member.event == *name && member.is_open(agent.state.now()));
        let member = on.with_kinds().find_map(in_time).cloned();
        // A group that was set as a fact has no members, and anything of its kind meets it.
        if member.is_some() || members().next().is_none() {
            agent.write(&group);
            conclude(agent, Verb::Met, on, member, query);
            is_met = true;
        } else {
            agent.mind().expectations.note_lateness(&group, on);
        }
    }
    is_met
}

/// Feels the utility of the member that was met, or the loss of the least, and raises `met.NAME` or `unmet.NAME`.
pub(crate) fn conclude(
    agent: &mut Agent<'_>,
    verb: Verb,
    name: &Name,
    member: Option<Expectation>,
    query: &ResolvedQuery,
) {
    let derived_events = agent.minds.derived_events(name, &agent.program.vocabulary.names);
    let (sign, on) = if verb == Verb::Met { (1.0, &derived_events.met) } else { (-1.0, &derived_events.unmet) };
    let (event, utility, rule) =
        member.map_or((name.clone(), Utility::default(), None), |member| (member.event, member.utility, member.rule));
    let (worth, parts) = feel::weigh(agent, &utility, query.from.as_ref());
    let entry = JournalEntry::new(verb, &event, query.from.clone().map(Value::Text));
    agent.record(rule, entry.with(sign * worth, &parts.map(|part| sign * part)));
    react::feel_utility(agent, &utility, sign, query.from.as_ref(), rule);
    let facts = query.facts.iter().filter(|fact| fact.name != agent.minds.terms.part).cloned().collect();
    let outcome = agent.own_event(Some(on), query.from.as_ref(), facts);
    react::raise(agent, on, outcome, rule, InheritedEffects::default());
}

/// The last deadline of a group has come.
pub(crate) fn expire_expectation(engine: &mut Engine, group: &Write) {
    let member = engine.state.cast.get(group.whose.name());
    let who = member.and_then(|member| member.name().cloned());
    if engine.floor().is_awaiting_finished(who.as_ref()) {
        expectation::restart_deadlines(engine, who.as_ref(), false);
    }
    if !engine.state.has_expired(group) {
        return;
    }
    let mind = Mind::find_mut(&mut engine.state.cast, group.whose.name());
    let members = mind.map(|mind| mind.expectations.take_group(group)).unwrap_or_default();
    engine.write(group);
    let [Value::Text(kind), Value::Text(of)] = &group.args[..] else { return };
    let (program, minds) = (&engine.program, engine.program.minds());
    if members.iter().any(|member| member.came_late) {
        return;
    }
    if engine.state.cast.is_removed(Some(of)) {
        return engine.notes.remark(format_args!("`{}` was dropped: `{of}` is gone", key_of(&group.name, &group.args)));
    }
    let mut query = ResolvedQuery::by(who);
    query.on = Some(minds.derived_events(kind, &program.vocabulary.names).unmet.clone());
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
        adopt::choose_suggestions(&mut agent);
    }
    engine.state.reschedule(event_context.conversation);
}
