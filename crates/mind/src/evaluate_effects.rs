//! Evaluates the formulas in a rule's `feel`, `appraise`, `means`, `expect` and `suggest`.

use quipwright_core::changes::{Act, Changes};
use quipwright_core::eval::EvalContext;
use quipwright_core::notes::Notes;
use quipwright_core::plan::{speakers, text};
use quipwright_core::write::{Write, passed_name};
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Argument, Expr, FactRef, Owner};
use quipwright_program::Rule;
use quipwright_program::mind::{Feel, MindEffects, Prospect};

use crate::agent::Agent;
use crate::effects;
use crate::effects::{Amounts, MindEffect, Utility};
use crate::suggestion::{Suggestion, usual_target};
use crate::will::tasks::within_bounds;

fn amount_of(context: &EvalContext<'_>, amount: &Compiled<Expr>) -> Result<f64, String> {
    match context.checked(amount.evaluate(context).and_then(ValueRef::number))? {
        Some(number) => within_bounds(number, amount),
        None => Err(format!("`{amount}` is not a number")),
    }
}

fn amounts(context: &EvalContext<'_>, feel: &Feel) -> Result<Amounts, String> {
    feel.iter().map(|(emotion, amount)| Ok((*emotion, amount_of(context, amount)?))).collect()
}

pub(super) fn named(context: &EvalContext<'_>, owner: Option<&Compiled<Owner>>) -> Option<Name> {
    speakers::resolve_owner(context, owner?)?.name().cloned()
}

pub(crate) fn plan_mind_effects(
    context: &EvalContext<'_>,
    mind_effects: &MindEffects,
    rule: &Rule,
    changes: &mut Changes,
    notes: &Notes,
) -> Result<(), String> {
    let mut from = context.query.from.clone();
    for (_, argument) in &mind_effects.appraise {
        if let Argument::Value(value) = argument
            && context.checked(value.evaluate(context))?.is_none()
        {
            return Err(format!("`{value}` has no value"));
        }
    }
    let effect = MindEffect {
        who: context.speaker.cloned(),
        rule: Some(rule.number),
        feel: amounts(context, &mind_effects.feel)?,
        toward: named(context, mind_effects.toward.as_ref()),
        trauma: mind_effects.trauma,
        ignores_habit: mind_effects.ignores_habit,
        attitude: mind_effects.attitude.as_ref().map_or(Ok(0.0), |amount| amount_of(context, amount))?,
        appraisal: text::pass(context, &mind_effects.appraise, &mut from, rule, notes)?,
        from,
        recall: mind_effects.recall.iter().cloned().collect(),
        suggestions: PooledVec::new(),
    };
    effects::add_to_plan(changes, effect);
    if let Some((event, facts)) = &mind_effects.means {
        changes.acts.push(plan_act(context, event, facts, rule, notes)?);
    }
    context.checked(())
}

/// A line is said to its `to`, or else to the query's, or else to whoever prompted it.
pub(crate) fn plan_act(
    context: &EvalContext<'_>,
    event: &Name,
    facts: &[(Compiled<FactRef>, Argument)],
    rule: &Rule,
    notes: &Notes,
) -> Result<Act, String> {
    let mut from = context.speaker.cloned();
    let mut facts = text::pass(context, facts, &mut from, rule, notes)?;
    let terms = &context.program.minds().terms;
    let given = |facts: &[Write]| passed_name(facts, &terms.to).cloned();
    let others = [given(&facts), given(&context.query.facts), context.query.from.clone(), context.query.who.clone()];
    let to = others.into_iter().flatten().find(|other| Some(other) != from.as_ref());
    facts.push(Write::passed(&terms.spoken, Some(Value::Flag(true))));
    Ok(Act { on: event.clone(), from, to, facts })
}

/// `None` if its own `when` fails.
pub(super) fn utility(context: &EvalContext<'_>, prospect: &Prospect) -> Result<Option<Utility>, String> {
    if !context.checked(prospect.when.as_ref().is_none_or(|when| when.holds(context)))? {
        return Ok(None);
    }
    let social = prospect.social.as_ref().map_or(Ok(0.0), |amount| amount_of(context, amount))?;
    Ok(Some(Utility { feel: amounts(context, &prospect.feel)?, social }))
}

pub(crate) fn plan_suggestion(
    agent: &Agent<'_>,
    context: &EvalContext<'_>,
    prospect: &Prospect,
    rule: &Rule,
) -> Result<Option<Suggestion>, String> {
    let Some(utility) = utility(context, prospect)? else { return Ok(None) };
    let to = match &prospect.other {
        Some(other) => {
            Some(named(context, Some(other)).ok_or_else(|| format!("nobody is there to do `{}` to", prospect.event))?)
        }
        None => usual_target(context),
    };
    let facts = text::pass(context, &prospect.facts, &mut None, rule, agent.notes)?;
    let (event, delay) = (prospect.event.clone(), prospect.time);
    Ok(Some(Suggestion { event, to, utility, delay, facts, rule: rule.number, seconded_by: None }))
}
