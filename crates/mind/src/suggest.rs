//! Chooses among suggestions, and carries out the ones that are accepted.

use std::cmp::Ordering;

use quipwright_core::Engine;
use quipwright_core::conversations::{Origin, PendingFollowUp};
use quipwright_core::dialogue::plan::Act;
use quipwright_core::eval::EvalContext;
use quipwright_core::response::{Response, Silence};
use quipwright_core::tick::Happening;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_program::mind::Prospect;
use quipwright_program::{Effects, Rule, RuleId, Topic};

use crate::agent::Agent;
use crate::effects::Utility;
use crate::emotion::feel;
use crate::journal::{JournalEntry, Verb};
use crate::will::intention::Task;
use crate::will::joint_plans;
use crate::will::joint_plans::Adoption;
use crate::{event, plan_effects};

/// Something that a rule proposes for the character to do, with its utility.
pub(super) struct Suggestion {
    pub(super) event: Topic,
    pub(super) to: Option<Name>,
    utility: Utility,
    pub(super) delay: Nanos,
    pub(super) facts: Vec<Write>,
    rule: RuleId,
    /// Another rule that suggested the same thing.
    seconded_by: Option<RuleId>,
}

/// With no `to`, it is done to the doer; by the doer, to the target.
pub(super) fn plan_suggestion(
    agent: &Agent<'_>,
    context: &EvalContext<'_>,
    prospect: &Prospect,
    rule: &Rule,
) -> Result<Option<Suggestion>, String> {
    let Some(utility) = plan_effects::utility(context, prospect)? else { return Ok(None) };
    let target = || context.read(&agent.minds.terms.to, &[]).and_then(ValueRef::text);
    let to = match &prospect.other {
        Some(other) => Some(
            plan_effects::named(context, Some(other))
                .ok_or_else(|| format!("nobody is there to do `{}` to", prospect.event.name))?,
        ),
        None => context.query.from.iter().chain(target()).find(|other| Some(*other) != agent.who.as_ref()).cloned(),
    };
    let facts = context.pass(&prospect.facts, &mut None, rule, agent.notes)?;
    let (event, delay) = (prospect.event.clone(), prospect.time);
    Ok(Some(Suggestion { event, to, utility, delay, facts, rule: rule.number, seconded_by: None }))
}

/// Takes the best of each group. What that stirs may suggest more.
pub(super) fn choose(agent: &mut Agent<'_>) {
    let mut taken = Vec::new();
    while !agent.is_stopped()
        && let Some(first) = agent.suggestions.first()
    {
        let (kind, to) = (first.event.kind.clone(), first.to.clone());
        let mut options: Vec<Suggestion> = Vec::new();
        for mut new in agent.suggestions.extract_if(.., |option| option.event.kind == kind && option.to == to) {
            let Some(old) = options.iter_mut().find(|old| old.event == new.event) else {
                options.push(new);
                continue;
            };
            old.utility.feel.append(&mut new.utility.feel);
            old.facts.append(&mut new.facts);
            (old.utility.social, old.delay) = (old.utility.social + new.utility.social, old.delay.max(new.delay));
            old.seconded_by = Some(std::mem::replace(&mut old.rule, new.rule)).filter(|earlier| *earlier != new.rule);
        }
        if options.iter().any(|option| !option.event.is_nothing) {
            choose_among(agent, options, kind, to, &mut taken);
        }
    }
}

/// Doing nothing is worth 0 unless a rule says otherwise, and loses a tie.
fn choose_among(
    agent: &mut Agent<'_>,
    mut options: Vec<Suggestion>,
    kind: Name,
    to: Option<Name>,
    taken: &mut Vec<Task>,
) {
    let terms = &agent.minds.terms;
    if !options.iter().any(|option| option.event.is_nothing) {
        let event = agent.minds.sequels(&kind, agent.program).nothing.clone();
        let (utility, rule) = (Utility::default(), options[0].rule);
        options.push(Suggestion {
            event,
            to: to.clone(),
            utility,
            delay: 0,
            facts: Vec::new(),
            rule,
            seconded_by: None,
        });
    }
    let rng = agent.event_context.rng.advance();
    let mut weighed: Vec<_> =
        options.into_iter().map(|option| (feel::weigh(agent, &option.utility, to.as_ref()), option)).collect();
    // Rounded, so that 0.1 + 0.2 ties with 0.3.
    weighed.sort_by_cached_key(|((worth, _), option)| {
        ((-worth * 1e9).round() as i128, option.event.is_nothing, rng.of(option.event.name.stable_hash()).0)
    });
    // The best that can be done. One that is an action or a goal goes to the planner.
    let mut is_planned = false;
    let is_in_reach = |(_, option): &(_, Suggestion)| {
        let adoption = joint_plans::adopt_suggestion(agent, option, taken);
        is_planned = adoption != Adoption::NotATask;
        adoption != Adoption::OutOfReach
    };
    let best = weighed.iter().position(is_in_reach).unwrap_or(0);
    for (place, ((worth, parts), option)) in weighed.iter().enumerate() {
        let verb = match place.cmp(&best) {
            Ordering::Less => Verb::OutOfReach,
            Ordering::Equal => Verb::Chose,
            Ordering::Greater => Verb::PassedOver,
        };
        let entry = JournalEntry::new(verb, &option.event.name, to.clone().map(Value::Text));
        agent.chain.push(option.seconded_by);
        agent.record(Some(option.rule), entry.with(*worth, parts));
        agent.chain.pop();
    }
    let Suggestion { event, utility, delay, mut facts, rule, seconded_by, .. } = weighed.swap_remove(best).1;
    if !event.is_nothing
        && let Some(watch) = &mut agent.watch
    {
        watch.decisive.extend(seconded_by.into_iter().chain([rule]));
    }
    agent.set(&terms.chose, &[ValueRef::Text(&kind)], ValueRef::Text(&event.way));
    if !event.is_nothing && !is_planned {
        facts.insert(0, Write::passed(&terms.to, to.clone().map(Value::Text)));
        agent.prompt(&event.name, to.clone(), facts, delay, Origin::Action(rule));
    }
    feel::feel_utility(agent, &utility, 1.0, to.as_ref(), Some(rule));
}

/// Does what a character chose to, for others to see.
pub(crate) fn perform_suggestion(
    engine: &mut Engine,
    number: u64,
    pending: &PendingFollowUp,
    rule: RuleId,
    happenings: &mut Vec<Happening>,
) -> Result<(), Silence> {
    let (program, who) = (&*engine.program, pending.issuer.as_ref());
    if !engine.state.cast.is_present(program, who) || !engine.state.cast.is_present(program, pending.from.as_ref()) {
        return Err(Silence::Absent);
    }
    let kind = program.topic(&pending.on).kind.clone();
    let response = perform_action(engine, number, pending, rule, pending.facts.len());
    let (is_told, lasts) = (means(&response, &kind), response.data().duration);
    happenings.push(Happening::Line(response));
    if !is_told {
        let act =
            Act { on: pending.on.clone(), from: who.cloned(), to: pending.from.clone(), facts: pending.facts.clone() };
        let earlier = engine.follow_ups_in(number);
        event::perform(engine, act, number, lasts);
        engine.hold_for_finished(number, earlier);
    }
    Ok(())
}

/// The action, with the first `args` of the facts, and with a line if there is one and the doer is free to speak.
pub(super) fn perform_action(
    engine: &mut Engine,
    number: u64,
    pending: &PendingFollowUp,
    rule: RuleId,
    args: usize,
) -> Response {
    let (program, who) = (&*engine.program, pending.issuer.as_ref());
    let (topic, score) = (program.topic(&pending.on), program.rules[rule].base_score());
    let has_lines = program.minds.as_ref().is_some_and(|minds| topic.is_in(&minds.spoken_about));
    let rng = engine.state.rng.advance();
    let line =
        has_lines.then(|| engine.answer_pending(number, pending, who, rng)).transpose().unwrap_or_else(|silence| {
            engine.notes.remark(format_args!("`{}` was done without a line: {silence}", pending.on));
            None
        });
    let mut response = line.unwrap_or_else(|| engine.blank_response(rule, score));
    let data = response.data_mut();
    data.actions.add(
        &pending.on,
        pending.facts[..args].iter().filter_map(|fact| Some((fact.name.clone(), fact.value.clone()?))),
    );
    data.actions.put_last_first();
    data.who = data.who.take().or_else(|| who.cloned());
    response
}

/// Whether the line, or its rule, is itself an event of this kind.
fn means(response: &Response, kind: &Name) -> bool {
    let program = &*response.data().program;
    let is_meant = |effects: &Effects| {
        let meant = effects.stirring.as_ref().and_then(|stirring| stirring.means.as_ref());
        meant.is_some_and(|(event, _)| program.topic(event).kind == *kind)
    };
    response.data().line.is_some_and(|line| {
        is_meant(&program.line(line).effects) || is_meant(&program.rules[response.data().rule].effects)
    })
}
