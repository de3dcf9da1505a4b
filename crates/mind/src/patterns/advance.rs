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
use quipwright_lang::facts::{Name, ValueRef};
use quipwright_program::mind::patterns::{EventTest, Pattern, PatternId, Patterns, Wanted};

use super::store::{Bindings, Match, MatchedEvent, Matches, probe_of};
use crate::agent::Agent;
use crate::journal::MindLog;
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

/// The matches that an event has completed.
pub(crate) type Completed = Vec<(PatternId, Match)>;

/// Why an event of the right name does nothing for a pattern.
enum Miss<'a> {
    Fact(&'a Name),
    NothingBefore,
    TooSoon,
    SameValue,
    When,
}

impl Miss<'_> {
    fn describe(&self, pattern: &Pattern, step: usize, exception: Option<usize>) -> String {
        let cause = match self {
            Self::Fact(fact) => format!("its `{fact}` is missing, or does not fit"),
            Self::NothingBefore => {
                "the events before it have not happened to these people, or were too long ago".to_owned()
            }
            Self::TooSoon => "it has come too soon".to_owned(),
            Self::SameValue => "two of the `args` would be the same".to_owned(),
            Self::When => "its `when` does not hold".to_owned(),
        };
        let place = if exception.is_some() { "the `unless` after" } else { "its event" };
        format!("the pattern `{}` did not take it for {place} `{}`: {cause}", pattern.name, pattern.steps[step].id)
    }
}

/// Puts an event to the world's matches, and returns what those who perceive it are to put to their own.
pub(crate) fn advance_world(engine: &mut Engine, on: &Name, event: &ResolvedQuery, targets: &[Name]) -> Vec<Sighting> {
    if !on.has_kind_in(&engine.program.minds().patterns.by_event) {
        return Vec::new();
    }
    let mut remarks = MindLog::of(engine).map(|_| Vec::new());
    let sightings = sightings_of(engine, on, event, targets, remarks.as_mut());
    let Engine { program, state, notes, .. } = engine;
    let completed = advance(program, state, notes, OwnerRef::World, &sightings, remarks.as_mut());
    if let Some(log) = MindLog::of(engine) {
        log.missed.extend(remarks.into_iter().flatten());
        log.stories.extend(completed);
    }
    sightings
}

/// An event with several targets counts once for each.
fn sightings_of(
    engine: &Engine,
    on: &Name,
    event: &ResolvedQuery,
    targets: &[Name],
    mut remarks: Option<&mut Vec<String>>,
) -> Vec<Sighting> {
    let (minds, mut sightings) = (engine.program.minds(), Vec::new());
    let ids = on.entries_in(&minds.patterns.by_event);
    // A secret action has no target who perceives it, but it is still done to someone.
    let unaware =
        event.facts.iter().find(|fact| fact.name == minds.terms.to).and_then(|to| to.value.as_ref()?.as_name());
    for to in targets.iter().map(Some).chain(targets.is_empty().then_some(unaware)) {
        let query = Arc::new(crate::event::as_its_doer_has_it(event, to, &minds.terms));
        let context = engine.context(&query);
        for id in ids.iter().copied() {
            let pattern = &minds.patterns.all[id];
            for (step, exception, test) in
                pattern.tests().filter(|(.., test)| on.with_kinds().any(|kind| test.on.contains(kind)))
            {
                match (bind(&context, test, pattern), &mut remarks) {
                    (Ok(bindings), _) => {
                        let event = Arc::new(record_of(&context, on, to, &pattern.steps[step].keeps));
                        sightings.push(Sighting {
                            pattern: id,
                            step,
                            exception,
                            bindings,
                            event,
                            query: query.clone(),
                        });
                    }
                    (Err(miss), Some(remarks)) => remarks.push(miss.describe(pattern, step, exception)),
                    (Err(_), None) => {}
                }
            }
        }
    }
    sightings
}

fn record_of(context: &EvalContext<'_>, on: &Name, to: Option<&Name>, keeps: &[Name]) -> MatchedEvent {
    let kept = keeps.iter().filter_map(|fact| Some((fact.clone(), context.read(fact, &[])?.to_value()))).collect();
    MatchedEvent { time: context.state.now(), on: on.clone(), from: context.query.from.clone(), to: to.cloned(), kept }
}

/// What the event makes the pattern's variables stand for, if it fits the test.
fn bind<'t>(context: &EvalContext<'_>, test: &'t EventTest, pattern: &Pattern) -> Result<Bindings, Miss<'t>> {
    let mut bindings: Bindings = pattern.variables.iter().map(|_| None).collect();
    for (fact, wanted) in &test.facts {
        let value = context.read(fact, &[]).ok_or(Miss::Fact(fact))?;
        let expected = match wanted {
            Wanted::Variable(at) => {
                bindings.get_mut(*at).ok_or(Miss::Fact(fact))?.get_or_insert_with(|| value.to_value())
            }
            Wanted::Constant(constant) => constant,
        };
        if !expected.by_ref().is_same_key(value) {
            return Err(Miss::Fact(fact));
        }
    }
    Ok(bindings)
}

impl Sighting {
    /// The bindings of a match together with this event's, if the test's `when` holds under them.
    fn joined(&self, earlier: Option<&Match>, context: &EvalContext<'_>) -> Result<Bindings, Miss<'static>> {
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
        if bound.iter().enumerate().any(is_taken) {
            return Err(Miss::SameValue);
        }
        let step = &pattern.steps[self.step];
        let when = self.exception.map_or(&step.test, |at| &step.exceptions[at]).when.as_ref();
        if !context.with_bound(&bound).forwarding(context, |now| when.is_none_or(|when| when.holds(now))) {
            return Err(Miss::When);
        }
        Ok(bindings.clone())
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
    /// The error is why the sighting has changed nothing.
    fn add_sighting(
        &mut self,
        sighting: &Sighting,
        knower: OwnerRef<'_>,
        context: &EvalContext<'_>,
    ) -> Result<(), Miss<'static>> {
        let (id, now) = (sighting.pattern, context.state.now());
        let (pattern, probe) = (&context.program.minds().patterns.all[id], probe_of(&sighting.bindings));
        let progress = sighting.step + usize::from(sighting.exception.is_some());
        if progress == 0 {
            return self.extend(None, sighting, context);
        }
        let matches = super::matches_of(context.state, knower).ok_or(Miss::NothingBefore)?;
        let mut outcome = Err(Miss::NothingBefore);
        for (number, earlier) in
            matches.fitting((id, pattern), progress, &probe, now).take_while(|_| context.can_afford(1))
        {
            let own = match sighting.exception {
                Some(_) => sighting.joined(Some(earlier), context).map(|_| self.undone.push((id, progress, number))),
                None if now.saturating_sub(earlier.time()) < pattern.steps[sighting.step].after => Err(Miss::TooSoon),
                None => self.extend(Some(earlier), sighting, context),
            };
            outcome = outcome.or(own);
        }
        outcome
    }

    /// The earlier match stays too, since another event may take it on in another way.
    fn extend(
        &mut self,
        earlier: Option<&Match>,
        sighting: &Sighting,
        context: &EvalContext<'_>,
    ) -> Result<(), Miss<'static>> {
        let bindings = sighting.joined(earlier, context)?;
        let mut events = earlier.map(|earlier| earlier.events.clone()).unwrap_or_default();
        events.push(sighting.event.clone());
        self.added.push((sighting.pattern, Match { bindings, events, has_restarted: false, is_undone: false }));
        Ok(())
    }

    fn apply(self, matches: &mut Matches, knower: OwnerRef<'_>, patterns: &Patterns, size: usize) -> Completed {
        for (id, progress, number) in self.undone.into_iter().rev() {
            // Nobody tells the world a story.
            if let Some(undone) = matches.remove((id, &patterns.all[id]), progress, number)
                && knower != OwnerRef::World
            {
                matches.add((id, &patterns.all[id]), Match { is_undone: true, ..undone }, size);
            }
        }
        let is_whole = |(id, new): &(PatternId, Match)| new.events.len() == patterns.all[*id].steps.len();
        let (whole, partial): (Vec<_>, Vec<_>) = self.added.into_iter().partition(is_whole);
        // They were found with the latest first, and the latest is the one to keep.
        for (id, new) in partial.into_iter().rev() {
            if new.events.len() == 1 {
                matches.restart((id, &patterns.all[id]), &new);
            }
            matches.add((id, &patterns.all[id]), new, size);
        }
        let mut completed = Completed::new();
        for (id, new) in whole {
            let is_first = !completed.iter().any(|(other, found)| *other == id && found.bindings == new.bindings);
            if is_first && matches.complete((id, &patterns.all[id]), new.clone(), size) {
                completed.push((id, new));
            }
        }
        completed
    }
}

/// With `remarks`, it adds what each sighting has done, or why it has done nothing.
pub(crate) fn advance(
    program: &LinkedProgram,
    state: &mut State,
    notes: &Notes,
    knower: OwnerRef<'_>,
    sightings: &[Sighting],
    mut remarks: Option<&mut Vec<String>>,
) -> Completed {
    let (minds, mut progress) = (program.minds(), Progress::default());
    for sighting in sightings {
        let (context, pattern) =
            (EvalContext::new(program, state, &sighting.query), &minds.patterns.all[sighting.pattern]);
        let outcome = progress.add_sighting(sighting, knower, &context);
        if let Err(cause) = context.checked(()) {
            notes.fault(format_args!("the pattern `{}` missed an event: {cause}", pattern.name));
        }
        if let Some(remarks) = &mut remarks {
            let (name, step) = (&pattern.name, &pattern.steps[sighting.step].id);
            remarks.push(match (outcome, sighting.exception) {
                (Err(miss), _) => miss.describe(pattern, sighting.step, sighting.exception),
                (Ok(()), Some(_)) => format!("the pattern `{name}` was undone by the `unless` after `{step}`"),
                (Ok(()), None) => format!("the pattern `{name}` took it for its event `{step}`"),
            });
        }
    }
    if progress.added.is_empty() && progress.undone.is_empty() {
        return Completed::new();
    }
    let setting = if knower == OwnerRef::World { &minds.terms.world_patterns_size } else { &minds.terms.patterns_size };
    let size = EvalContext::new(program, state, &ResolvedQuery::by(knower.name().cloned())).number(setting, &[]);
    let matches = match knower {
        OwnerRef::World => &mut SharedState::of_mut(state).matches,
        OwnerRef::Character(who) => &mut Mind::find_or_add(&mut state.cast, who).matches,
    };
    progress.apply(matches, knower, &minds.patterns, size.unwrap_or(0.0) as usize)
}

/// Raises the inner event of each pattern that the character has seen completed or been told of, with its variables as facts.
pub(crate) fn notice(agent: &mut Agent<'_>, completed: Completed, doer: Option<&Name>) {
    let (minds, names) = (agent.minds, &agent.program.vocabulary.names);
    for (id, found) in completed {
        let pattern = &minds.patterns.all[id];
        if agent.is_answered(&pattern.noticed) {
            let fact = |(variable, value)| Write::passed(&minds.fact_for(variable, names), value);
            let facts = pattern.variables.iter().zip(found.bindings).map(fact).collect();
            react::raise_own(agent, &pattern.noticed, doer, facts, None);
        }
    }
}
