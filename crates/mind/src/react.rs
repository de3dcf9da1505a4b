//! Applies the feelings and the norms that match an event: all of them, but of a group only the best.

use quipwright_core::notes::describe_cycle;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::speech_state::Origin;
use quipwright_core::tracer::Ruling;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::Part;
use quipwright_program::{Rule, RuleId};

use crate::agent::{Agent, InheritedEffects};
use crate::effects::{MindEffect, Utility};
use crate::emotion::feel;
use crate::journal::{JournalEntry, Verb};
use crate::reaction_plan::{Hits, ReactionPlan};
use crate::{effects, expectation, reaction_plan};

/// `reward` is an appraisal that no rule has given. It joins the first that any does.
pub(super) fn react_with(
    agent: &mut Agent<'_>,
    on: &Name,
    query: &ResolvedQuery,
    inherited: InheritedEffects,
    reward: Option<MindEffect>,
) {
    if !on.has_kind_in(&agent.minds.reacted_to) {
        return apply_effects(agent, reward.as_slice(), query, inherited);
    }
    let hits = reaction_plan::matches(agent, on, query);
    note_for_trace(agent, query, &hits);
    apply(agent, hits, query, inherited, reward);
}

#[inline]
fn note_for_trace(agent: &mut Agent<'_>, query: &ResolvedQuery, hits: &Hits) {
    if let Some(trace) = &mut agent.trace {
        trace.add(agent.program, agent.state, query, None);
        trace.decide(Ruling::Applied(hits.iter().map(|(rule, _)| *rule).collect()));
    }
}

/// Leaves out the rules in `applied`, and adds the others that match to it.
pub(super) fn react_once(
    agent: &mut Agent<'_>,
    on: &Name,
    query: &ResolvedQuery,
    inherited: InheritedEffects,
    applied: &mut PooledVec<RuleId>,
) {
    let mut hits = reaction_plan::matches(agent, on, query);
    let is_spent = |rule: &Rule| {
        applied.iter().any(|old| {
            *old == rule.number || (rule.group().is_some() && rule.group() == agent.program.rules[*old].group())
        })
    };
    // Triggers are tested after everything, so a trace of all the misses would have no room for anything else.
    if hits.is_empty() {
        if agent.trace.as_ref().is_some_and(|trace| trace.follows_one_rule()) {
            note_for_trace(agent, query, &hits);
        }
        return;
    }
    hits.edit().retain(|(rule, _)| !is_spent(&agent.program.rules[*rule]));
    applied.extend(hits.iter().map(|(rule, _)| *rule));
    if !hits.is_empty() {
        note_for_trace(agent, query, &hits);
    }
    apply(agent, hits, query, inherited, None);
}

fn apply(
    agent: &mut Agent<'_>,
    mut hits: Hits,
    query: &ResolvedQuery,
    inherited: InheritedEffects,
    reward: Option<MindEffect>,
) {
    while !hits.is_empty() {
        match reaction_plan::plan(agent, &hits, query) {
            Ok(mut plan) => {
                if let Some(reward) = reward {
                    effects::add_to_plan(&mut plan.changes, reward);
                }
                return commit(agent, plan, query, inherited);
            }
            Err((position, cause)) => {
                let rule = agent.program.describe(&agent.program.rules[hits.edit().remove(position).0]);
                agent.notes.fault(format_args!("{rule} was passed over: {cause}"));
            }
        }
    }
    apply_effects(agent, reward.as_slice(), query, inherited);
}

fn commit(agent: &mut Agent<'_>, mut plan: ReactionPlan, query: &ResolvedQuery, inherited: InheritedEffects) {
    agent.commit(&mut plan.changes);
    let mut start = 0;
    for (rule, end) in plan.applied {
        agent.record_writes(Some(rule), &plan.changes.writes[std::mem::replace(&mut start, end)..end]);
        if let Some(watch) = &mut agent.watch {
            watch.applied.push(rule);
        }
    }
    if agent.state.agenda.actions().len() < limits::WAITING_ACTIONS {
        agent.state.agenda.queue_actions(plan.actions);
    } else if !plan.actions.is_empty() {
        let most = limits::WAITING_ACTIONS;
        agent.notes.fault(format_args!("an action was dropped: {most} are waiting for the game to call `tick`"));
    }
    for pending in plan.follow_ups {
        agent.schedule(pending);
    }
    agent.suggestions.append(&mut plan.suggestions);
    apply_effects(agent, effects::planned(&plan.changes), query, inherited);
    for expected in plan.expected {
        expectation::open(agent, expected);
    }
}

/// Raises an event that `rule` has brought about inside the character. Feelings, norms and lines can answer it.
pub(super) fn raise(
    agent: &mut Agent<'_>,
    on: &Name,
    mut query: ResolvedQuery,
    rule: Option<RuleId>,
    inherited: InheritedEffects,
) {
    if agent.is_stopped() {
        return;
    }
    agent.inner_events += 1;
    agent.chain.push(rule);
    if agent.chain.len() > limits::INNER_DEPTH || agent.is_stopped() {
        let id = |rule: &RuleId| &agent.program.rules[*rule].id;
        let trail = agent.chain[agent.chain.len() / 2..].iter().flatten().map(id);
        agent.notes.fault(format_args!(
            "the mind of `{}` was stopped at `{}`: these rules may set each other off for ever: {}",
            agent.name(),
            on,
            describe_cycle(trail)
        ));
        agent.inner_events = limits::INNER_EVENTS + 1;
    } else {
        query.facts.push(Write::passed(&agent.minds.terms.cause, agent.cause.event.clone().map(Value::Text)));
        react_with(agent, on, &query, inherited, None);
        if on.has_kind_in(&agent.minds.spoken_about) && !agent.is_stopped() {
            agent.prompt(on, query.from, query.facts, 0, Origin::Inner);
        }
    }
    agent.chain.pop();
}

/// Raises an event about the mind's own working. Habituation does not apply to it.
pub(super) fn raise_own(agent: &mut Agent<'_>, on: &Name, from: Option<&Name>, facts: Writes, rule: Option<RuleId>) {
    let query = agent.own_event(Some(on), from, facts);
    raise(agent, on, query, rule, InheritedEffects { trauma: 0.0, ignores_habit: true });
}

/// Applies what rules do to a mind, and raises the inner events that come of it.
pub(crate) fn apply_effects(
    agent: &mut Agent<'_>,
    mind_effects: &[MindEffect],
    query: &ResolvedQuery,
    inherited: InheritedEffects,
) {
    if mind_effects.is_empty() {
        return;
    }
    let terms = &agent.minds.terms;
    for (emotion, intensity, toward, rule) in feel::begin_emotions(agent, mind_effects, query, inherited) {
        let event = &agent.minds.emotions[emotion].felt;
        if agent.is_answered(event) && !agent.is_off(Part::Tendencies) {
            let facts = Writes::from([
                Write::passed(&terms.intensity, Some(Value::Number(intensity))),
                Write::passed(&terms.toward, toward),
            ]);
            // Habituation is already applied.
            raise_own(agent, event, query.from.as_ref(), facts, rule);
        }
    }
    for effect in mind_effects {
        if !agent.is_off(Part::Suggestions) {
            agent.suggestions.extend(effect.suggestions.iter().cloned());
        }
        for Write { name, args, value, .. } in &effect.appraisal {
            let entry = JournalEntry::new(Verb::Appraised, name, args.iter().cloned());
            agent.record(effect.rule, JournalEntry { value: value.clone(), ..entry });
        }
    }
    for (sum, appraised) in feel::appraisals(agent, mind_effects, query) {
        let (trauma, ignores_habit) = (sum.trauma.max(inherited.trauma), sum.ignores_habit || inherited.ignores_habit);
        raise(agent, &terms.appraised, appraised, sum.rule, InheritedEffects { trauma, ignores_habit });
    }
}

/// Feels a utility, or with a `sign` of -1 its loss, as far as the character's personality lets it.
pub(crate) fn feel_utility(
    agent: &mut Agent<'_>,
    utility: &Utility,
    sign: f64,
    other: Option<&Name>,
    rule: Option<RuleId>,
) {
    let (terms, event) = (&agent.minds.terms, agent.cause.event.clone());
    let query = agent.own_event(event.as_ref(), other, Writes::new());
    let [emotional, social] = agent.read_facts(&query, |now| {
        [&terms.emotional, &terms.social].map(|side| sign * now.number(side, &[]).unwrap_or(1.0))
    });
    let feel = utility.feel.iter().map(|(emotion, amount)| (*emotion, amount * emotional)).collect();
    let effect =
        MindEffect { rule, feel, attitude: utility.social * social, from: other.cloned(), ..MindEffect::default() };
    apply_effects(agent, &[effect], &query, InheritedEffects::default());
}
