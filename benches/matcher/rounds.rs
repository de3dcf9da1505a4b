//! Checks that both matchers pick the same winners, and then times them turn about.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use quipwright::{Fact, FactArg, Name, NameArg, Query, Rulebook, Value, ValueArg, World};

use crate::JOBS;
use crate::partitioned::Partitioned;
use crate::workloads::{Call, Event, Facts, Round, Workload};

const TIME_FOR_A_WORKLOAD: Duration = Duration::from_secs(4);

/// Seconds for the quickest run of each job. They take turns, so that noise falls on all alike.
fn race<const N: usize>(budget: Duration, mut job: impl FnMut(usize)) -> [f64; N] {
    let (started, mut turns, mut quickest) = (Instant::now(), 0, [f64::MAX; N]);
    while turns < 2 || started.elapsed() < budget {
        for (number, quickest) in quickest.iter_mut().enumerate() {
            // A first run refills the caches that the job before emptied. Slow jobs skip it.
            for _ in 0..if *quickest < 0.05 { 3 } else { 1 } {
                let run = Instant::now();
                job(number);
                *quickest = quickest.min(run.elapsed().as_secs_f64());
            }
        }
        turns += 1;
    }
    quickest
}

/// One handle for each name, as a game would keep them.
#[derive(Default)]
struct Handles<'a> {
    names: HashMap<&'a str, Name>,
    facts: HashMap<&'a str, Fact>,
}

/// What a game has in hand before it builds a query: `on`, `who` and `from`, and the facts.
struct Parts<'a>([NameArg<'a>; 3], Vec<(FactArg<'a>, ValueArg<'a>)>);

impl<'a> Parts<'a> {
    #[inline(always)]
    fn query(&self) -> Query<'a> {
        let Self([on, who, from], facts) = self;
        let mut query = Query::on(*on).who(*who).from(*from);
        for (fact, value) in facts {
            query.add(*fact, *value);
        }
        query
    }
}

impl<'a> Handles<'a> {
    fn new(round: &'a Round, changed: &'a [Facts], rulebook: &Rulebook) -> Self {
        let mut handles = Self::default();
        for event in &round.events {
            let state = &round.states[event.state];
            let facts = || event.facts.iter().chain(&state.facts).chain(&changed[event.state]);
            let names = [&event.on, &event.from, &state.character].into_iter().filter_map(Option::as_deref);
            for name in names.chain(facts().filter_map(|(_, value)| value.as_str())) {
                handles.names.entry(name).or_insert_with(|| rulebook.name(name));
            }
            for (fact, _) in facts() {
                handles.facts.entry(fact).or_insert_with(|| rulebook.fact(fact).expect("a fact's name"));
            }
        }
        handles
    }

    /// With handles, or with the strings that they stand for.
    fn parts(&self, event: &Event, facts: &'a Facts, round: &Round, by_handle: bool) -> Parts<'_> {
        let name = |name: &Option<String>| match name.as_deref().and_then(|name| self.names.get_key_value(name)) {
            Some((_, handle)) if by_handle => NameArg::from(handle),
            found => found.map(|(text, _)| *text).into(),
        };
        let fact = |(fact, value): &'a (String, Value)| {
            let (text, handle) = self.facts.get_key_value(fact.as_str()).expect("a handle for each");
            let value = match value.as_str().and_then(|value| self.names.get_key_value(value)) {
                Some((_, handle)) if by_handle => handle.into(),
                Some((text, _)) => (*text).into(),
                None => value.into(),
            };
            (if by_handle { handle.into() } else { (*text).into() }, value)
        };
        Parts(
            [&event.on, &round.states[event.state].character, &event.from].map(name),
            facts.iter().map(fact).collect(),
        )
    }
}

fn worlds(round: &Round, rulebook: &Rulebook) -> Vec<World> {
    let mut worlds: Vec<World> = Vec::new();
    for state in &round.states {
        worlds.resize_with(worlds.len().max(state.world + 1), || World::new(rulebook, 1));
        let set = |(fact, value): &(String, Value)| {
            worlds[state.world].set(state.character.as_deref(), fact, value).expect("the fact fits")
        };
        state.facts.iter().for_each(set);
    }
    worlds
}

/// Each state with another value in each of its facts. A text that no other state has another value for stays as it is.
fn changed_states(round: &Round) -> Vec<Facts> {
    let mut texts = HashMap::<&str, Vec<&Value>>::new();
    for (fact, value) in round.states.iter().flat_map(|state| &state.facts) {
        texts.entry(fact).or_default().push(value);
    }
    let changed = |(fact, value): &(String, Value)| {
        let other = match value {
            Value::Flag(flag) => Value::Flag(!flag),
            Value::Number(number) => Value::Number((number - 1.0).abs()),
            _ => texts[fact.as_str()].iter().find(|other| **other != value).map_or(value, |other| other).clone(),
        };
        (fact.clone(), other)
    };
    round.states.iter().map(|state| state.facts.iter().map(changed).collect()).collect()
}

fn passed<'a>(event: &'a Event, round: &'a Round, passes_state: bool) -> &'a Facts {
    if passes_state { &round.states[event.state].facts } else { &event.facts }
}

/// Seconds for each of the [`JOBS`].
pub fn time(round: &Round, workload: &Workload, rulebook: &Rulebook, baseline: &mut Partitioned) -> [f64; JOBS.len()] {
    let changed = changed_states(round);
    let (handles, theirs) = (Handles::new(round, &changed, rulebook), baseline.load(round));
    let parts = |by_handle: bool, passes_state: bool| -> Vec<Parts<'_>> {
        let of = |event| handles.parts(event, passed(event, round, passes_state), round, by_handle);
        round.events.iter().map(of).collect()
    };
    let for_matches = [true, false].map(|by_handle| parts(by_handle, false));
    let [by_handle, by_name] = for_matches
        .each_ref()
        .map(|parts| parts.iter().map(|parts| parts.query().without_chance()).collect::<Vec<_>>());
    let passes_state = workload.call == Call::PassingTheState;
    let for_calls = [true, false].map(|by_handle| parts(by_handle, passes_state));
    // Each state is written in its two forms by turns, so that every write is a change.
    let writes = [true, false].map(|by_handle| {
        let forms = |event: &Event| {
            [&changed[event.state], &round.states[event.state].facts]
                .map(|facts| handles.parts(event, facts, round, by_handle))
        };
        round.events[..round.states.len()].iter().map(forms).collect::<Vec<_>>()
    });

    let mut worlds = worlds(round, rulebook);
    let (mut portable, mut written) = (worlds.clone(), worlds.clone());
    let mut speaking = if passes_state { World::new(rulebook, 1) } else { worlds[0].clone() };
    portable.iter_mut().for_each(quipwright_tools::use_portable_search);
    let world_of: Vec<_> = round.events.iter().map(|event| round.states[event.state].world).collect();

    for (number, query) in theirs.iter().enumerate() {
        let mut expected = baseline.best(query).to_vec();
        expected.sort_unstable();
        let expected: Vec<_> = expected.iter().map(|rule| &workload.rules[*rule as usize].id).collect();
        for (worlds, query) in [(&mut worlds, &by_handle), (&mut portable, &by_handle), (&mut written, &by_name)] {
            let found = worlds[world_of[number]].best(&query[number]).expect("a good query");
            assert_eq!(found.map(|found| found.rule()).collect::<Vec<_>>(), expected, "for {:?}", query[number]);
        }
    }

    let best = |world: &mut World, query: &Query<'_>| _ = black_box(world.best(query).map_or(0, |best| best.len()));
    let ask = |worlds: &mut [World], queries: &[Query<'_>]| {
        world_of.iter().zip(queries).for_each(|(world, query)| best(&mut worlds[*world], query));
    };

    let (mut passes, mut rewrites) = (0, 0);
    let seconds: [f64; JOBS.len()] = race(TIME_FOR_A_WORKLOAD / workload.rounds.len() as u32, |job| match job {
        0 => ask(&mut worlds, &by_handle),
        1 => theirs.iter().for_each(|query| _ = black_box(baseline.best(query).len())),
        2 => ask(&mut portable, &by_handle),
        3 | 4 => {
            for (number, (parts, event)) in for_calls[job - 3].iter().zip(&round.events).enumerate() {
                let who = parts.0[1];
                if workload.call == Call::AfterAChange {
                    let (fact, value) = writes[job - 3][event.state][passes % 2].1[number / round.states.len()];
                    speaking.set(who, fact, value).expect("the fact fits");
                }
                black_box(speaking.respond(parts.query()).is_some());
                // Or else the next line would find its speaker busy.
                _ = speaking.finished(who);
            }
            // Cooldowns end, and what follows a line is said, as they would be in a game.
            passes += 1;
            black_box(speaking.tick(Duration::from_secs(10)));
        }
        _ => {
            for (world, forms) in world_of.iter().zip(&writes[job - 5]) {
                let Parts([_, who, _], facts) = &forms[rewrites % 2];
                facts.iter().for_each(|(fact, value)| written[*world].set(*who, *fact, *value).expect("the fact fits"));
            }
            rewrites += 1;
        }
    });
    let facts: usize = round.states.iter().map(|state| state.facts.len()).sum();
    std::array::from_fn(|job| seconds[job] / if job < 5 { round.events.len() } else { facts } as f64)
}
