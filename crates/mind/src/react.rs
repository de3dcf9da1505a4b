//! Applies the feelings and the norms that match an event: all of them, but of a group only the best.

use std::cmp::Reverse;

use quipwright_core::changes::{Changes, Scope};
use quipwright_core::conversations::{Origin, PendingFollowUp};
use quipwright_core::dialogue::select::confirm;
use quipwright_core::eval::EvalContext;
use quipwright_core::notes::describe_cycle;
use quipwright_core::plan::bindings;
use quipwright_core::plan::bindings::Binding;
use quipwright_core::query::frame::load_resolved_query;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_core::response::{ActionList, QueuedAction};
use quipwright_core::write::Write;
use quipwright_core::{commit, plan};
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::limits;
use quipwright_matcher::{ANY, Found, Rank};
use quipwright_program::mind::Part;
use quipwright_program::{Program, Rule, RuleId};
use smallvec::SmallVec;

use crate::agent::{Agent, InheritedEffects};
use crate::effects::MindEffect;
use crate::emotion::feel;
use crate::expectation::store::Expectation;
use crate::suggestion::Suggestion;
use crate::{effects, evaluate_effects, expectation};

/// The feelings and norms that match an event, each with its rank, best first.
type Hits<'a> = SmallVec<[(&'a Rule, Rank); 8]>;

/// Everything that the matching feelings and norms would do. None of it has been applied yet.
#[derive(Default)]
struct ReactionPlan {
    changes: Changes,
    /// Each rule that applies, and where its writes end.
    applied: SmallVec<[(RuleId, usize); 8]>,
    actions: Vec<QueuedAction>,
    follow_ups: Vec<PendingFollowUp>,
    expected: Vec<Expectation>,
    suggestions: Vec<Suggestion>,
}

pub(super) fn react<'a>(agent: &mut Agent<'a>, topic: &Name, query: &ResolvedQuery, inherited: InheritedEffects) {
    react_with(agent, topic, query, inherited, None);
}

/// The feeling that an event would bring, by the character's own rules. Nothing changes.
pub(super) fn predict_feeling<'a>(agent: &mut Agent<'a>, topic: &Name, query: &ResolvedQuery) -> f64 {
    let hits = if topic.has_kind_in(&agent.minds.reacted_to) { matches(agent, topic, query) } else { Hits::new() };
    let plan = plan(agent, &hits, query).unwrap_or_default();
    let mind_effects = effects::planned(&plan.changes);
    let direct: f64 = mind_effects.iter().map(|effect| feel::balance(agent, &effect.feel)).sum();
    let appraisals =
        if *topic == agent.minds.terms.appraised { Vec::new() } else { feel::appraisals(agent, mind_effects, query) };
    direct + appraisals.iter().map(|(_, topic, appraised)| predict_feeling(agent, topic, appraised)).sum::<f64>()
}

/// `reward` is an appraisal that no rule has given. It joins the first that any does.
pub(super) fn react_with<'a>(
    agent: &mut Agent<'a>,
    topic: &Name,
    query: &ResolvedQuery,
    inherited: InheritedEffects,
    reward: Option<MindEffect>,
) {
    if !topic.has_kind_in(&agent.minds.reacted_to) {
        return feel::apply_effects(agent, reward.as_slice(), query, inherited);
    }
    if let Some(trace) = &mut agent.trace {
        trace.add(agent.program, agent.state, query, true);
    }
    let hits = matches(agent, topic, query);
    apply(agent, hits, query, inherited, reward);
}

/// Leaves out the rules in `applied`, and adds the others that match to it.
pub(super) fn react_once<'a>(
    agent: &mut Agent<'a>,
    topic: &Name,
    query: &ResolvedQuery,
    inherited: InheritedEffects,
    applied: &mut Vec<RuleId>,
) {
    let mut hits = matches(agent, topic, query);
    let is_spent = |rule: &Rule| {
        applied.iter().any(|old| {
            *old == rule.number || (rule.group().is_some() && rule.group() == agent.program.rules[*old].group())
        })
    };
    hits.retain(|(rule, _)| !is_spent(rule));
    applied.extend(hits.iter().map(|(rule, _)| rule.number));
    apply(agent, hits, query, inherited, None);
}

fn apply<'a>(
    agent: &mut Agent<'a>,
    mut hits: Hits<'_>,
    query: &ResolvedQuery,
    inherited: InheritedEffects,
    reward: Option<MindEffect>,
) {
    while !hits.is_empty() {
        match plan(agent, &hits, query) {
            Ok(mut plan) => {
                if let Some(reward) = reward {
                    effects::add_to_plan(&mut plan.changes, reward);
                }
                return commit(agent, plan, query, inherited);
            }
            Err((position, cause)) => {
                let rule = agent.program.describe(hits.remove(position).0);
                agent.notes.fault(format_args!("{rule} was passed over: {cause}"));
            }
        }
    }
    feel::apply_effects(agent, reward.as_slice(), query, inherited);
}

/// Best first. On equal ranks a rule for the event's name beats one for its kind, and then one
/// for the character's name beats one for its kind.
fn matches<'a>(agent: &mut Agent<'a>, topic: &Name, query: &ResolvedQuery) -> Hits<'a> {
    let program = agent.program;
    let keys = load_resolved_query(query, program, agent.state);
    let context = EvalContext::new(program, agent.state, query);
    let mut found = Found::all();
    found.confirms_all = !agent.state.tags_off().is_empty();
    let mut hits = Hits::new();
    for name in topic.with_kinds() {
        let roots = program.reactions.roots(program.vocabulary.names.id(name).unwrap_or(ANY), keys.name, keys.kind);
        program.reactions.search(roots, agent.state.frame(), &mut found, &mut |rule, bound| {
            confirm(&context, &program.rules[rule], bound, agent.notes)
        });
        let rules = found.hits.iter().map(|(rule, rank)| (&program.rules[*rule], *rank));
        hits.extend(rules.filter(|(rule, _)| topic.with_kinds().find(|name| rule.on.contains(name)) == Some(name)));
    }
    let is_norm = |rule: &Rule| rule.reaction.as_ref().is_some_and(|reaction| reaction.is_norm);
    hits.retain(|(rule, _)| !agent.is_off(if is_norm(rule) { Part::Norms } else { Part::Feelings }));
    if hits.len() > 1 {
        hits.sort_by_cached_key(|(rule, rank)| {
            let draw = rule.group().map(|_| query.rng.of(rule.id.stable_hash()).0);
            (Reverse((*rank, rule.precision(topic, query.who.as_ref()))), draw, rule.id.folded())
        });
    }
    hits
}

/// The best rule goes last, so that what it sets stands. An error has the position of the rule that failed.
fn plan<'a>(agent: &Agent<'a>, hits: &Hits<'_>, query: &ResolvedQuery) -> Result<ReactionPlan, (usize, String)> {
    let context = EvalContext::new(agent.program, agent.state, query);
    let (mut plan, mut rng) = (ReactionPlan::default(), query.draw_rng);
    for (position, (rule, rank)) in hits.iter().enumerate().rev() {
        if rule.group().is_some() && hits[..position].iter().any(|(better, _)| better.group() == rule.group()) {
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

fn plan_rest<'a>(
    agent: &Agent<'a>,
    context: &EvalContext<'_>,
    rule: &Rule,
    rank: Rank,
    plan: &mut ReactionPlan,
) -> Result<(), String> {
    let (mut actions, mut at_times) = (ActionList::default(), Vec::new());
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

fn commit<'a>(agent: &mut Agent<'a>, mut plan: ReactionPlan, query: &ResolvedQuery, inherited: InheritedEffects) {
    commit::apply(agent.program, agent.state, &plan.changes);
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
    feel::apply_effects(agent, effects::planned(&plan.changes), query, inherited);
    for expected in plan.expected {
        expectation::open(agent, expected);
    }
}

/// Raises an event that `rule` has brought about inside the character. Feelings, norms and lines can answer it.
pub(super) fn raise(
    agent: &mut Agent<'_>,
    topic: &Name,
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
        let id = |rule: &RuleId| agent.program.rules[*rule].id.to_string();
        let trail: Vec<_> = agent.chain[agent.chain.len() / 2..].iter().flatten().map(id).collect();
        agent.notes.fault(format_args!(
            "the mind of `{}` was stopped at `{}`: these rules may set each other off for ever: {}",
            agent.name(),
            topic,
            describe_cycle(&trail)
        ));
        agent.inner_events = limits::INNER_EVENTS + 1;
    } else {
        query.facts.push(Write::passed(&agent.minds.terms.cause, agent.cause.event.clone().map(Value::Text)));
        react(agent, topic, &query, inherited);
        if topic.has_kind_in(&agent.minds.spoken_about) && !agent.is_stopped() {
            agent.prompt(topic, query.from, query.facts, 0, Origin::Inner);
        }
    }
    agent.chain.pop();
}

/// Raises an event about the mind's own working. Habituation does not apply to it.
pub(super) fn raise_own(
    agent: &mut Agent<'_>,
    topic: &Name,
    from: Option<&Name>,
    facts: Vec<Write>,
    rule: Option<RuleId>,
) {
    let query = agent.own_event(Some(topic), from, facts);
    raise(agent, topic, query, rule, InheritedEffects { trauma: 0.0, ignores_habit: true });
}
