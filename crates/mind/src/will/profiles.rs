//! Theory of mind: what a character thinks others are like, and so what it expects them to do.

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::RuleId;
use quipwright_program::mind::agency::{Action, Outcome, TraitScale};
use quipwright_program::mind::{GoalId, Minds, VAST};

use super::intention::Task;
use super::{tasks, values};
use crate::agent::Agent;
use crate::evaluate_effects;
use crate::viewpoint::Viewpoint;

/// The categories of the speaker's world views that an action is in.
fn categories(context: &EvalContext<'_>, action: GoalId, minds: &Minds) -> PooledVec<Name> {
    let mut names = PooledVec::new();
    for (name, _) in values::roles(context, minds)
        .iter()
        .flat_map(|held| &held.role.categories)
        .filter(|(_, actions)| actions.contains(&action))
    {
        names.extend((!names.contains(name)).then(|| name.clone()));
    }
    names
}

/// The speaker is the doer, and has the action's arguments bound.
pub(super) fn answerer(context: &EvalContext<'_>, action: &Action) -> Option<Name> {
    let other = evaluate_effects::named(context, Some(&action.answer.as_ref()?.by))?;
    if context.state.cast.is_present(Some(&other)) { Some(other) } else { None }
}

/// Who answers an action, and what they could do.
pub(super) fn answers(context: &EvalContext<'_>, action: &Action) -> Option<(Name, PooledVec<Task>)> {
    let other = answerer(context, action)?;
    let mut tasks = PooledVec::new();
    for option in action.answers() {
        let theirs = &context.program.minds().agency.actions[*option];
        let rule = &context.program.rules[theirs.rule];
        let bindings =
            context.rebind(Some(&other), context.staged, &[]).forwarding(context, |now| tasks::fitting(now, rule));
        let is_ready = |task: &Task| {
            task.read_as(Some(&other), context, context.staged, |now| tasks::all_hold(now, &theirs.needs.terms))
        };
        let to = rule.parameters().iter().position(|name| name.folded() == "?to");
        let is_to_doer = |task: &Task| to.is_some_and(|at| task.args.get(at) == context.speaker);
        let all: PooledVec<_> =
            bindings.into_iter().map(|binding| Task { goal: *option, args: binding.characters }).collect();
        // An answer that can be made to the doer is not made to a bystander.
        let is_reply = all.iter().any(is_to_doer);
        tasks.extend(all.into_iter().filter(|task| !is_reply || is_to_doer(task)).filter(is_ready));
    }
    Some((other, tasks))
}

/// By the speaker's profile of the other, and by the categories of what it has seen them do.
pub(super) fn odds_by_profile(context: &EvalContext<'_>, other: &Name, options: &[Task]) -> PooledVec<f64> {
    let minds = context.program.minds();
    let fit = |option: &Task| {
        let rated_values = option
            .read_as(Some(other), context, context.staged, |theirs| values::rated_values_of(theirs, option, minds));
        let fits = rated_values.iter().filter_map(|(scale, value)| {
            context.formula_number(
                &minds.terms.fit,
                &[values::profile(context, scale, other)?, *value].map(|value| scale.share(value)),
            )
        });
        fits.reduce(|sum, fit| sum + fit)
    };
    let seen = |option: &Task| {
        let categories = categories(context, option.goal, minds).into_iter();
        categories
            .filter_map(|name| context.number(&minds.terms.seen, &[other, &name].map(ValueRef::Text)))
            .reduce(|sum, count| sum + count)
    };
    let fits: PooledVec<_> = options.iter().map(fit).collect();
    let is_rated = f64::from(fits.iter().any(Option::is_some));
    let weight = |(option, fit): (&Task, &Option<f64>)| {
        let numbers = [is_rated, fit.unwrap_or(0.0), seen(option).unwrap_or(0.0)];
        context.formula_number(&minds.terms.odds_of_move, &numbers).unwrap_or(0.0).clamp(0.0, VAST)
    };
    let weights: PooledVec<_> = options.iter().zip(&fits).map(weight).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| if total > 0.0 { weight / total } else { 1.0 / options.len() as f64 }).collect()
}

pub(super) fn likely_answers(context: &EvalContext<'_>, action: &Action) -> PooledVec<(Name, Task, f64)> {
    let Some((other, options)) = answers(context, action) else { return PooledVec::new() };
    let odds = odds_by_profile(context, &other, &options);
    options.into_iter().zip(odds).map(|(option, odds)| (other.clone(), option, odds)).collect()
}

/// The outcomes whose `when` holds, with chances that add up to 1.
pub(super) fn outcomes(context: &EvalContext<'_>, action: &Action) -> PooledVec<(usize, f64)> {
    let holds = |rule: RuleId| context.program.rules[rule].when.iter().all(|term| term.condition.holds(context));
    let weight = |outcome: &Outcome| {
        if holds(outcome.rule) { outcome.chance * tasks::product(context, &outcome.odds) } else { 0.0 }
    };
    let open: PooledVec<_> =
        action.outcomes.iter().map(weight).enumerate().filter(|(_, weight)| *weight > 0.0).collect();
    let total: f64 = open.iter().map(|(_, weight)| weight).sum();
    open.into_iter().map(|(at, weight)| (at, weight / total)).collect()
}

/// Of outcomes with equal chances, the first.
pub(super) fn likeliest(outcomes: &[(usize, f64)]) -> Option<usize> {
    outcomes.iter().rev().max_by(|left, right| left.1.total_cmp(&right.1)).map(|(at, _)| *at)
}

pub(super) fn has_failures(context: &EvalContext<'_>) -> bool {
    let minds = context.program.minds();
    context.flag(&minds.terms.failures, &[&minds.terms.anyone; 2].map(ValueRef::Text))
}

/// How likely a step is to work, by how often it has lately failed.
pub(super) fn reliability(context: &EvalContext<'_>, step: &Task) -> f64 {
    let minds = context.program.minds();
    let args = [&minds.agency.goals[step.goal].name, step.args.first().unwrap_or(&minds.terms.anyone)];
    let failures = context.number(&minds.terms.failures, &args.map(ValueRef::Text)).filter(|failures| *failures > 0.0);
    failures
        .and_then(|failures| context.formula_number(&minds.terms.reliability, &[failures]))
        .map_or(1.0, |share| share.clamp(0.0, 1.0))
}

/// Moves the profile of whoever did an action toward its ratings.
pub(crate) fn update_profile(agent: &mut Agent<'_>, action: GoalId, query: &ResolvedQuery) {
    let (minds, terms) = (agent.minds, &agent.minds.terms);
    let Some((me, doer)) = agent.who.clone().zip(query.from.as_ref()).filter(|(me, doer)| me != *doer) else {
        return;
    };
    let (profiles, categories) = agent.read_facts(query, |truth| {
        Viewpoint::own(&me).read(truth, |now| {
            let done = &minds.agency.actions[action];
            let rule = &agent.program.rules[done.rule];
            let given = |parameter: &Name| {
                let fact = minds.fact_for(parameter, &now.program.vocabulary.names);
                now.read(&fact, &[]).or_else(|| now.read(&terms.to, &[]))?.text().cloned()
            };
            let step = Task { goal: action, args: rule.parameters().iter().map_while(given).collect() };
            let rated_values =
                step.read_as(Some(doer), now, &[], |theirs| values::rated_values_of(theirs, &step, minds));
            let learned = |(scale, value): (TraitScale, f64)| {
                let first = || now.formula_number(&terms.first_impression, &[scale.range.0.midpoint(scale.range.1)]);
                let before = values::profile(now, &scale, doer).or_else(first)?;
                Some((scale.profile, now.formula_number(&terms.learn, &[before, value])?))
            };
            (rated_values.into_iter().filter_map(learned).collect::<PooledVec<_>>(), categories(now, action, minds))
        })
    });
    for (profile, value) in profiles {
        let write = Write::lasting(
            Some(&me),
            &profile,
            &[ValueRef::Text(doer)],
            Some(quipwright_lang::facts::Value::Number(value)),
        );
        agent.write(&write);
        agent.record_writes(None, &[write]);
    }
    for name in categories {
        agent.add(&terms.seen, &[doer, &name].map(ValueRef::Text), 1.0);
    }
}
