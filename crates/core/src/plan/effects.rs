//! Plans what a rule or a line does besides speaking: its writes, plays, actions and follow-ups.

use quipwright_lang::facts::{Name, ValueRef};
use quipwright_program::{Ask, Cooldown, Due, Effects, FollowUp, Per, RngKey, Rule};

use crate::blackboard::Play;
use crate::changes::{Changes, Scope};
use crate::eval::EvalContext;
use crate::notes::Notes;
use crate::plan::{blockers, speakers, text};
use crate::response::ActionList;
use crate::speech_state::{Addressee, FollowUps, Origin, PendingFollowUp, Thread};
use crate::write::{FactOwner, Write};

/// Actions, and follow-ups: those timed from the start, and those from the end.
pub fn plan_outputs(
    context: &EvalContext<'_>,
    effects: &Effects,
    rule: &Rule,
    actions: &mut ActionList,
    [at_times, afterwards]: [&mut FollowUps; 2],
    notes: &Notes,
) -> Result<(), String> {
    text::add_actions(context, effects, actions, rule, notes);
    for follow_up in &effects.then {
        if let Some(pending) = plan_follow_up(context, follow_up, rule, notes)? {
            if pending.may_overlap { &mut *at_times } else { &mut *afterwards }.push(pending);
        }
    }
    context.checked(())
}

/// Whom the speaker is talking to. In a step that is spoken by `from`, that is the one who was asked.
pub(crate) fn partner(context: &EvalContext<'_>) -> Option<Name> {
    let is_from_speaking = context.query.from.as_ref() == context.speaker && context.query.who.is_some();
    if is_from_speaking { context.query.who.clone() } else { context.query.from.clone() }
}

/// The `to` that came with the query, if it names someone else.
pub(crate) fn target_fact<'a>(context: &EvalContext<'a>) -> Option<&'a Write> {
    let fact = context.query.facts.iter().rfind(|fact| fact.name == context.program.target_fact)?;
    (Some(fact.value.as_ref()?.as_name()?) != context.speaker).then_some(fact)
}

fn plan_follow_up(
    context: &EvalContext<'_>,
    follow_up: &FollowUp,
    rule: &Rule,
    notes: &Notes,
) -> Result<Option<PendingFollowUp>, String> {
    let to = match &follow_up.ask {
        Ask::Anyone => Addressee::Anyone,
        Ask::Everyone => Addressee::Everyone,
        Ask::One(owner) if let Some(who) = speakers::resolve_owner(context, owner) => {
            Addressee::One(who.name().cloned())
        }
        Ask::One(owner) => {
            let fact = owner.to_string();
            notes.remark(format_args!(
                "the follow-up `{}` was dropped: `{}` names nobody",
                follow_up.on,
                fact.trim_end_matches("->")
            ));
            return Ok(None);
        }
    };
    let (due, may_overlap) = match follow_up.due {
        Due::AfterEnd(delay) => (delay, false),
        Due::FromStart(delay) => (delay, true),
    };
    let (on, issuer) = (follow_up.on.clone(), context.speaker.cloned());
    // Someone who goes on by himself is still talking to the same person.
    let is_to_self = to == Addressee::One(issuer.clone());
    let mut from = if is_to_self && context.query.from.is_some() { partner(context) } else { issuer.clone() };
    let mut facts = text::pass(context, &follow_up.facts, &mut from, rule, notes)?;
    if is_to_self && let Some(target) = target_fact(context) {
        facts.edit().insert(0, target.clone());
    }
    let (origin, thread) = (Origin::Then, Thread::NEW);
    Ok(Some(PendingFollowUp { to, on, from, issuer, facts, due, may_overlap, is_waiting: false, origin, thread }))
}

/// Plans `remember`, the custom effects and the record of the play. A rule's effects are for the query's `who`, and a line's for `speaker`.
pub fn plan_changes(
    context: &EvalContext<'_>,
    rule: &Rule,
    scope: Scope,
    speaker: Option<&Name>,
    rng: &mut RngKey,
    changes: &mut Changes,
    notes: &Notes,
) -> Result<(), String> {
    let line = scope.line.map(|at| context.program.line(at));
    let parts = [
        scope.is_rule.then_some((&rule.effects, context.query.who.as_ref())),
        line.map(|line| (&line.options().effects, speaker)),
    ];
    for (effects, who) in parts.into_iter().flatten() {
        let theirs = context.spoken_by(who);
        for effect in effects.remember.iter() {
            theirs.plan_effect(effect, changes.writes.edit()).map_err(|cause| format!("`{effect}` failed: {cause}"))?;
        }
        for extension in context.program.custom_effects() {
            extension.plan(&theirs, effects, rule, rng, changes, notes)?;
        }
    }
    if let Some(at) = scope.line
        && context.program.line(at).text.is_some()
    {
        for extension in context.program.custom_effects() {
            extension.plan_speech(&context.spoken_by(speaker), rule, at, changes, notes)?;
        }
    }
    if scope.is_rule && rule.counts_plays() {
        add_play(context, rule, &rule.id, false, changes);
    }
    if let Some(id) = line.and_then(|line| line.options().once.as_ref()) {
        add_play(context, rule, id, true, changes);
    }
    Ok(())
}

/// Plans the record that a rule, or its line of this `id`, has played. With `per: earshot`, each listener gets one too.
pub(crate) fn add_play(context: &EvalContext<'_>, rule: &Rule, id: &Name, is_line: bool, changes: &mut Changes) {
    let play = play(context, rule, id, is_line);
    if let Per::Earshot = rule.per {
        for listener in context.state.cast.listeners(play.whose.name()) {
            changes.plays.push(Play { whose: FactOwner::Character(listener), ..play.clone() });
        }
    }
    changes.plays.push(play);
}

pub(crate) fn play(context: &EvalContext<'_>, rule: &Rule, id: &Name, is_line: bool) -> Play {
    let own = context.spoken_by(context.query.who.as_ref());
    let counter = own.counter(rule, own.speaker);
    let whose = counter.owner.to_owner();
    let (rest, count) = match &rule.cooldown {
        Some(Cooldown::Time(rest)) => (*rest, None),
        Some(Cooldown::Count(fact, _)) if !is_line => (0, Some(blockers::count_of(&own, fact))),
        _ => (0, None),
    };
    let rests_until = context.state.after(rest);
    let (per, matters_after_rest) =
        (counter.value.map(ValueRef::to_value).into_iter().collect(), is_line || rule.remembers_playing());
    Play { whose, is_line, id: id.clone(), per, rests_until, count, matters_after_rest }
}
