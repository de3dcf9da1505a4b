//! Finds the feelings and the norms that match an event, and plans all that they would do.

use std::cmp::Reverse;

use quipwright_core::changes::{Changes, Scope};
use quipwright_core::dialogue::select::confirm;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan;
use quipwright_core::plan::bindings;
use quipwright_core::plan::bindings::Binding;
use quipwright_core::query::frame::{load_probes, load_resolved_query};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::response::{ActionList, QueuedAction};
use quipwright_core::speech_state::FollowUps;
use quipwright_lang::facts::{Name, NameId};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_matcher::Rank;
use quipwright_program::mind::Part;
use quipwright_program::{Program, Rule, RuleId};

use crate::agent::{Agent, switch_for};
use crate::emotion::feel;
use crate::expectation::store::Expectation;
use crate::suggestion::Suggestion;
use crate::{effects, evaluate_effects, expectation};

/// The feelings and norms that match an event, each with its rank, best first.
pub(crate) type Hits = PooledVec<(RuleId, Rank)>;

/// Everything that the matching feelings and norms would do. None of it has been applied yet.
#[derive(Default)]
pub(crate) struct ReactionPlan {
    pub(crate) changes: Changes,
    /// Each rule that applies, and where its writes end.
    pub(crate) applied: PooledVec<(RuleId, usize)>,
    pub(crate) actions: PooledVec<QueuedAction>,
    pub(crate) follow_ups: FollowUps,
    pub(crate) expected: PooledVec<Expectation>,
    pub(crate) suggestions: PooledVec<Suggestion>,
}

/// The feeling that an event would bring, by the character's own rules. Nothing changes.
pub(crate) fn predict_feeling(agent: &mut Agent<'_>, on: &Name, query: &ResolvedQuery) -> f64 {
    let hits = if on.has_kind_in(&agent.minds.reacted_to) { matches(agent, on, query) } else { Hits::new() };
    let plan = plan(agent, &hits, query).unwrap_or_default();
    let mind_effects = effects::planned(&plan.changes);
    let direct: f64 = mind_effects.iter().map(|effect| feel::balance(agent, &effect.feel)).sum();
    let appraised = &agent.minds.terms.appraised;
    let appraisals = if on == appraised { PooledVec::new() } else { feel::appraisals(agent, mind_effects, query) };
    direct + appraisals.iter().map(|(_, query)| predict_feeling(agent, appraised, query)).sum::<f64>()
}

/// Best first. On equal ranks a rule for the event's name beats one for its kind, and then one
/// for the character's name beats one for its kind.
pub(crate) fn matches(agent: &mut Agent<'_>, on: &Name, query: &ResolvedQuery) -> Hits {
    let program = agent.program;
    let keys = load_resolved_query(query, program, agent.state);
    (agent.found.wants_all, agent.found.confirms_all) = (true, !agent.state.tags_off().is_empty());
    let mut hits = Hits::new();
    for name in on.with_kinds() {
        let roots =
            program.reactions.roots(program.vocabulary.names.id(name).unwrap_or(NameId::NONE), keys.name, keys.kind);
        if program.reactions.has_probes() {
            load_probes(program.reactions.probed_lanes(&roots), query, program, agent.state);
        }
        let context = EvalContext::new(program, agent.state, query);
        program.reactions.search(roots, agent.state.frame(), agent.found, &mut |rule, bound| {
            confirm(&context, &program.rules[rule], bound, agent.notes)
        });
        let applies = |rule: &Rule| {
            let is_norm = rule.reaction.as_ref().is_some_and(|reaction| reaction.is_norm);
            on.with_kinds().find(|name| rule.on.contains(name)) == Some(name)
                && !agent.is_off(switch_for(Some(on), is_norm, &agent.minds.terms))
        };
        hits.extend(agent.found.hits.iter().filter(|(rule, _)| applies(&program.rules[*rule])).copied());
    }
    hits.sort_unstable_by_key(|(rule, rank)| {
        let rule = &program.rules[*rule];
        let draw = rule.group().map(|_| query.rng.of(rule.id.stable_hash()).0);
        (Reverse((*rank, rule.precision(on, query.who.as_ref()))), draw, agent.minds.alphabetical_rank(&rule.id))
    });
    hits
}

/// The best rule goes last, so that what it sets stands. An error has the position of the rule that failed.
pub(crate) fn plan(agent: &Agent<'_>, hits: &Hits, query: &ResolvedQuery) -> Result<ReactionPlan, (usize, String)> {
    let context = EvalContext::new(agent.program, agent.state, query);
    let (mut plan, mut rng) = (ReactionPlan::default(), query.draw_rng);
    for (position, (rule, rank)) in hits.iter().enumerate().rev() {
        let (rules, rule) = (&agent.program.rules, &agent.program.rules[*rule]);
        if rule.group().is_some() && hits[..position].iter().any(|(better, _)| rules[*better].group() == rule.group()) {
            continue;
        }
        let several = rule.variables.as_ref().map(|variables| bindings::bindings(&context, rule, variables));
        for binding in several.as_deref().unwrap_or(&[Binding::default()]) {
            let planned = bindings::with_binding(&context, binding, rule, |bound| {
                let scope = Scope { is_rule: true, line: None };
                plan::effects::plan_changes(
                    bound,
                    rule,
                    scope,
                    bound.speaker,
                    &mut rng,
                    &mut plan.changes,
                    agent.notes,
                )?;
                plan_rest(agent, bound, rule, *rank, &mut plan)
            });
            planned.flatten().map_err(|cause| (position, cause))?;
            let ReactionPlan { changes, expected, suggestions, follow_ups, .. } = &plan;
            if changes.writes.len()
                + changes.acts.len()
                + effects::planned(changes).len()
                + expected.len()
                + suggestions.len()
                + follow_ups.len()
                > limits::EFFECTS
            {
                return Err((position, format!("one event had over {} effects in one character", limits::EFFECTS)));
            }
        }
        plan.applied.push((rule.number, plan.changes.writes.len()));
    }
    Ok(plan)
}

fn plan_rest(
    agent: &Agent<'_>,
    context: &EvalContext<'_>,
    rule: &Rule,
    rank: Rank,
    plan: &mut ReactionPlan,
) -> Result<(), String> {
    let (mut actions, mut at_times) = (ActionList::default(), FollowUps::new());
    plan::effects::plan_outputs(
        context,
        &rule.effects,
        rule,
        &mut actions,
        [&mut at_times, &mut plan.follow_ups],
        agent.notes,
    )?;
    plan.follow_ups.append(&mut at_times);
    if actions.iter().len() > 0 {
        plan.actions.push(QueuedAction {
            rule: rule.number,
            score: Program::score_of(rank),
            who: agent.who.clone(),
            actions,
        });
    }
    let Some(reaction) = &rule.reaction else { return Ok(()) };
    if !agent.is_off(Part::Expectations) {
        for prospect in &reaction.expect {
            expectation::plan_expectation(agent, context, prospect, rule, &mut plan.expected)?;
        }
    }
    if !agent.is_off(Part::Suggestions) {
        for prospect in &reaction.suggest {
            plan.suggestions.extend(evaluate_effects::plan_suggestion(agent, context, prospect, rule)?);
        }
    }
    Ok(())
}
