//! Tells whether a trigger is ruled out for a character, and for how long.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::code::{Code, Input, Op, Operation};
use quipwright_lang::facts::{Name, Nanos, SECOND};
use quipwright_lang::{Facts, Location};
use quipwright_program::mind::Trigger;

use crate::trigger_candidates::Outlook;

/// How far ahead a guard on something that fades is tried, if it does not fail for ever.
const HORIZONS: [Nanos; 4] = [1_024 * SECOND, 64 * SECOND, 4 * SECOND, SECOND / 4];

pub(crate) fn outlook(engine: &Engine, who: &Name, first_to_try: usize) -> Outlook {
    let (triggers, query) = (&engine.program.minds().triggers, ResolvedQuery::by(Some(who.clone())));
    let (context, mut until) = (engine.context(&query), Nanos::MAX);
    for position in (first_to_try..triggers.len()).chain(0..first_to_try) {
        match closed_until(&context, &triggers[position]) {
            Some(time) => until = until.min(time),
            None => return Outlook::Open(position),
        }
    }
    Outlook::ClosedUntil(until)
}

/// `None` if the trigger may apply now, or very soon.
fn closed_until(context: &EvalContext<'_>, trigger: &Trigger) -> Option<Nanos> {
    if !context.is_for_speaker(&context.program.rules[trigger.rule]) {
        return Some(Nanos::MAX);
    }
    // Round times, so that a character who is looked at again and again has few of them waiting.
    let now = context.state.now();
    let horizons = HORIZONS.map(|step| (now - now % step).saturating_add(step));
    let sooner = if trigger.reads_what_fades { &horizons[..] } else { &[] };
    [Nanos::MAX].iter().chain(sooner).copied().find(|until| !may_apply(context, trigger, *until))
}

/// Whether all of its guards could hold at some time up to `until`, with no write.
fn may_apply(context: &EvalContext<'_>, trigger: &Trigger, until: Nanos) -> bool {
    let rule = &context.program.rules[trigger.rule];
    let guards = || trigger.guards.iter().map(|guard| &rule.when[*guard]);
    let later = if trigger.reads_what_fades { Some(until.min(Nanos::MAX - 1)) } else { None };
    let passes = |bound: &EvalContext<'_>, variables: usize| {
        let mut due = guards().filter(|term| usize::from(term.needs) == variables);
        due.all(|term| may_come_to(true, term.condition.code(bound), bound, later))
    };
    let may_apply = match &rule.variables {
        Some(variables) if guards().any(|term| term.needs > 0) => bindings::has_binding(context, variables, &passes),
        _ => passes(context, 0),
    };
    // A guard that fails with an error is left for the matcher, which reports it.
    context.checked(may_apply).unwrap_or(true)
}

/// Each single test in a guard changes its answer once at most as things fade, so its two ends say what it can be.
fn may_come_to(answer: bool, code: Code<'_, Input>, context: &EvalContext<'_>, later: Option<Nanos>) -> bool {
    let part_may = |answer, part| may_come_to(answer, part, context, later);
    match (code.op(), answer) {
        (Op::Apply(Operation::Not), _) => code.operands().all(|part| part_may(!answer, part)),
        (Op::Apply(Operation::All), true) | (Op::Apply(Operation::Any), false) => {
            code.operands().all(|part| part_may(answer, part))
        }
        (Op::Apply(Operation::All | Operation::Any), _) => code.operands().any(|part| part_may(answer, part)),
        (Op::Input(Input::Condition(id)), _) => {
            part_may(answer, context.vocabulary().conditions[*id].condition.code(context))
        }
        _ => {
            let is_so_later = |later| context.state.supposing_time(later, || code.holds(context)) == answer;
            code.holds(context) == answer
                || later.is_some_and(|later| is_so_later(later) || reads_a_refill(code, context))
        }
    }
}

/// A fact that drains, and was set to last a while, is full again after that. So it moves both ways.
fn reads_a_refill(code: Code<'_, Input>, context: &EvalContext<'_>) -> bool {
    let expires = |Location { holder, name, args, .. }: Location<'_>| {
        let stored = context.state.blackboard_of(context.owner(holder)).and_then(|own| own.facts().get(name, &args));
        stored.is_some_and(|stored| stored.expires != Nanos::MAX)
    };
    let mut refills = false;
    code.each_read(&mut |read, name| {
        let drains = context.vocabulary().declaration(name).is_some_and(|fact| fact.drain.is_some());
        refills |= drains && read.locate(context).is_some_and(expires);
    });
    refills
}
