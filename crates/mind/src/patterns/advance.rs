//! Puts one event to the patterns that name it.

use std::sync::Arc;

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::notes::Notes;
use quipwright_core::plan::bindings::Pairs;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::{OwnerRef, Write};
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_program::mind::patterns::{EventTest, Pattern, PatternId, Wanted};

use super::store::{Bindings, Match, MatchedEvent, probe_of};
use crate::agent::Agent;
use crate::react;
use crate::state::{Mind, SharedState};

/// That an event fits one step of a pattern, or one exception, as far as can be told from the event alone.
pub(crate) struct Sighting {
    pattern: PatternId,
    step: usize,
    /// Its position among the step's exceptions, if it is one.
    exception: Option<usize>,
    bindings: Bindings,
    event: Arc<MatchedEvent>,
    /// The event as its doer has it, with one of its targets as `to`.
    query: Arc<ResolvedQuery>,
}

/// The patterns that an event has completed, each with its bindings.
pub(crate) type Completed = Vec<(PatternId, Bindings)>;

/// An event with several targets counts once for each.
pub(crate) fn sightings_of(engine: &Engine, on: &Name, event: &ResolvedQuery, targets: &[Name]) -> Vec<Sighting> {
    let (minds, mut sightings) = (engine.program.minds(), Vec::new());
    if !on.has_kind_in(&minds.patterns.by_event) {
        return sightings;
    }
    let mut ids: Vec<_> = on.with_kinds().filter_map(|kind| minds.patterns.by_event.get(kind)).flatten().collect();
    ids.sort_unstable();
    ids.dedup();
    for to in targets.iter().map(Some).chain(targets.is_empty().then_some(None)) {
        let mut query = ResolvedQuery { who: event.from.clone(), ..event.clone() };
        query.facts.push(Write::passed(&minds.terms.to, to.cloned().map(Value::Text)));
        let query = Arc::new(query);
        let context = engine.context(&query);
        for (id, (position, step)) in
            ids.iter().flat_map(|id| minds.patterns.all[**id].steps.iter().enumerate().map(|step| (**id, step)))
        {
            let exceptions = step.exceptions.iter().enumerate().map(|(at, test)| (Some(at), test));
            for (exception, test) in exceptions.chain([(None, &step.test)]) {
                let Some(bindings) = bind(&context, on, test, &minds.patterns.all[id]) else { continue };
                let kept =
                    step.keeps.iter().filter_map(|fact| Some((fact.clone(), context.read(fact, &[])?.to_value())));
                let (time, from) = (engine.state.now(), event.from.clone());
                let event =
                    Arc::new(MatchedEvent { time, on: on.clone(), from, to: to.cloned(), kept: kept.collect() });
                sightings.push(Sighting {
                    pattern: id,
                    step: position,
                    exception,
                    bindings,
                    event,
                    query: query.clone(),
                });
            }
        }
    }
    sightings
}

/// What the event makes the pattern's variables stand for, if it fits the test.
fn bind(context: &EvalContext<'_>, on: &Name, test: &EventTest, pattern: &Pattern) -> Option<Bindings> {
    if !on.with_kinds().any(|kind| test.on.contains(kind)) {
        return None;
    }
    let mut bindings: Bindings = pattern.variables.iter().map(|_| None).collect();
    for (fact, wanted) in &test.facts {
        let value = context.read(fact, &[])?;
        let expected = match wanted {
            Wanted::Variable(at) => bindings.get_mut(*at)?.get_or_insert_with(|| value.to_value()),
            Wanted::Constant(constant) => constant,
        };
        if !expected.by_ref().is_same_key(value) {
            return None;
        }
    }
    Some(bindings)
}

impl Sighting {
    /// The bindings of a match together with this event's, if the test's `when` holds under them.
    fn joined(&self, earlier: Option<&Match>, context: &EvalContext<'_>) -> Option<Bindings> {
        let pattern = &context.program.minds().patterns.all[self.pattern];
        let mut bindings = self.bindings.clone();
        for (own, known) in bindings.iter_mut().zip(earlier.iter().flat_map(|earlier| &earlier.bindings)) {
            *own = known.clone().or(own.take());
        }
        let values = pattern.variables.iter().zip(probe_of(&bindings));
        let bound: Pairs<'_> = values.filter_map(|(variable, value)| Some((variable, value?))).collect();
        // As in a rule, two variables are never the same character.
        let is_taken = |(at, (_, value)): (usize, &(&Name, ValueRef<'_>))| {
            value.text().is_some() && bound[..at].iter().any(|(_, other)| other.is_same_key(*value))
        };
        let step = &pattern.steps[self.step];
        let when = self.exception.map_or(&step.test, |at| &step.exceptions[at]).when.as_ref();
        let holds = !bound.iter().enumerate().any(is_taken)
            && context.with_bound(&bound).forwarding(context, |now| when.is_none_or(|when| when.holds(now)));
        drop(bound);
        holds.then_some(bindings)
    }
}

/// What an event does to one knower's matches. All of it is worked out first, so that one event fills only one step of a match.
#[derive(Default)]
struct Progress {
    /// Each by its pattern, its progress and its number.
    undone: Vec<(PatternId, usize, u64)>,
    added: Vec<(PatternId, Match)>,
}

impl Progress {
    fn add_sighting(&mut self, sighting: &Sighting, knower: OwnerRef<'_>, context: &EvalContext<'_>) {
        let (id, now) = (sighting.pattern, context.state.now());
        let (pattern, probe) = (&context.program.minds().patterns.all[id], probe_of(&sighting.bindings));
        let progress = sighting.step + usize::from(sighting.exception.is_some());
        if progress == 0 {
            return self.extend(None, sighting, context);
        }
        let Some(matches) = super::matches_of(context.state, knower) else { return };
        for (number, earlier) in
            matches.fitting((id, pattern), progress, &probe, now).take_while(|_| context.can_afford(1))
        {
            if sighting.exception.is_none() && now - earlier.time() >= pattern.steps[sighting.step].after {
                self.extend(Some(earlier), sighting, context);
            } else if sighting.exception.is_some() && sighting.joined(Some(earlier), context).is_some() {
                self.undone.push((id, progress, number));
            }
        }
    }

    /// The earlier match stays too, since another event may take it on in another way.
    fn extend(&mut self, earlier: Option<&Match>, sighting: &Sighting, context: &EvalContext<'_>) {
        let Some(bindings) = sighting.joined(earlier, context) else { return };
        let mut events = earlier.map(|earlier| earlier.events.clone()).unwrap_or_default();
        events.push(sighting.event.clone());
        self.added.push((sighting.pattern, Match { bindings, events }));
    }
}

pub(crate) fn advance(
    program: &LinkedProgram,
    state: &mut State,
    notes: &Notes,
    knower: OwnerRef<'_>,
    sightings: &[Sighting],
) -> Completed {
    let (minds, mut progress, mut completed) = (program.minds(), Progress::default(), Completed::new());
    if sightings.is_empty() {
        return completed;
    }
    for sighting in sightings {
        let context = EvalContext::new(program, state, &sighting.query);
        progress.add_sighting(sighting, knower, &context);
        if let Err(cause) = context.checked(()) {
            notes.fault(format_args!(
                "the pattern `{}` missed an event: {cause}",
                minds.patterns.all[sighting.pattern].name
            ));
        }
    }
    let setting = if knower == OwnerRef::World { &minds.terms.world_patterns_size } else { &minds.terms.patterns_size };
    let size = EvalContext::new(program, state, &ResolvedQuery::by(knower.name().cloned())).number(setting, &[]);
    let matches = match knower {
        OwnerRef::World => &mut SharedState::of_mut(state).matches,
        OwnerRef::Character(who) => &mut Mind::find_or_add(&mut state.cast, who).matches,
    };
    for (id, steps, number) in progress.undone {
        matches.remove((id, &minds.patterns.all[id]), steps, number);
    }
    // They were found with the latest first, and the latest is the one to keep.
    for (id, new) in progress.added.into_iter().rev() {
        let pattern = &minds.patterns.all[id];
        if new.events.len() == pattern.steps.len() && !completed.iter().any(|own| own.0 == id && own.1 == new.bindings)
        {
            completed.push((id, new.bindings.clone()));
        }
        matches.add((id, pattern), new, size.unwrap_or(0.0) as usize);
    }
    completed
}

/// Raises the inner event of each pattern that the character has seen completed, with its variables as facts.
pub(crate) fn notice(agent: &mut Agent<'_>, completed: Completed, doer: Option<&Name>) {
    let (minds, names) = (agent.minds, &agent.program.vocabulary.names);
    for (id, bindings) in completed {
        let pattern = &minds.patterns.all[id];
        if agent.is_answered(&pattern.noticed) {
            let fact = |(variable, value)| Write::passed(&minds.fact_for(variable, names), value);
            react::raise_own(
                agent,
                &pattern.noticed,
                doer,
                pattern.variables.iter().zip(bindings).map(fact).collect(),
                None,
            );
        }
    }
}
