//! Checks that both matchers pick the same winners, and then times them turn about.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use quipwright::{Fact, FactArg, Name, NameArg, Query, Rulebook, Value, ValueArg, World};

use crate::JOBS;
use crate::partitioned::Partitioned;
use crate::workloads::{Event, Facts, Round, Workload};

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
        let mut query = Query::on(*on).who(*who).from(*from).without_chance();
        for (fact, value) in facts {
            query.add(*fact, *value);
        }
        query
    }
}

impl<'a> Handles<'a> {
    fn new(round: &'a Round, rulebook: &Rulebook) -> Self {
        let mut handles = Self::default();
        for event in &round.events {
            let state = &round.states[event.state];
            let facts = || event.facts.iter().chain(&state.facts);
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

/// Seconds for each of the [`JOBS`].
pub fn time(round: &Round, workload: &Workload, rulebook: &Rulebook, baseline: &mut Partitioned) -> [f64; JOBS.len()] {
    let (handles, theirs) = (Handles::new(round, rulebook), baseline.load(round));
    let parts = [true, false].map(|by_handle| {
        round.events.iter().map(|event| handles.parts(event, &event.facts, round, by_handle)).collect::<Vec<_>>()
    });
    let [by_handle, by_name] = parts.each_ref().map(|parts| parts.iter().map(Parts::query).collect::<Vec<_>>());
    // Each state is written over with what it holds, as a game does that sets its facts every frame.
    let writes = [true, false].map(|by_handle| {
        let events = &round.events[..round.states.len()];
        events
            .iter()
            .map(|event| handles.parts(event, &round.states[event.state].facts, round, by_handle))
            .collect::<Vec<_>>()
    });
    let mut worlds = worlds(round, rulebook);
    let (mut portable, mut speaking) = (worlds.clone(), worlds.clone());
    portable.iter_mut().for_each(quipwright_tools::use_portable_search);
    let world_of: Vec<_> = round.events.iter().map(|event| round.states[event.state].world).collect();

    for (number, query) in theirs.iter().enumerate() {
        let mut expected = baseline.best(query).to_vec();
        expected.sort_unstable();
        let expected: Vec<_> = expected.iter().map(|rule| &workload.rules[*rule as usize].id).collect();
        for (worlds, query) in [(&mut worlds, &by_handle), (&mut portable, &by_handle), (&mut speaking, &by_name)] {
            let found = worlds[world_of[number]].best(&query[number]).expect("a good query");
            assert_eq!(found.map(|found| found.rule()).collect::<Vec<_>>(), expected, "for {:?}", query[number]);
        }
    }

    let best = |world: &mut World, query: &Query<'_>| _ = black_box(world.best(query).map_or(0, |best| best.len()));
    let ask = |worlds: &mut [World], queries: &[Query<'_>]| {
        world_of.iter().zip(queries).for_each(|(world, query)| best(&mut worlds[*world], query));
    };

    let seconds: [f64; JOBS.len()] = race(TIME_FOR_A_WORKLOAD / workload.rounds.len() as u32, |job| match job {
        0 => ask(&mut worlds, &by_handle),
        1 => theirs.iter().for_each(|query| _ = black_box(baseline.best(query).len())),
        2 => ask(&mut portable, &by_handle),
        3 => ask(&mut worlds, &by_name),
        4 | 5 => {
            world_of.iter().zip(&parts[job - 4]).for_each(|(world, parts)| best(&mut worlds[*world], &parts.query()))
        }
        // Each line is finished at once, or the next would find its speaker busy.
        6 => world_of.iter().zip(&by_handle).zip(&parts[0]).for_each(|((world, query), Parts([_, who, _], _))| {
            black_box(speaking[*world].respond(query).is_some());
            _ = speaking[*world].finished(*who);
        }),
        _ => world_of.iter().zip(&writes[job - 7]).for_each(|(world, Parts([_, who, _], facts))| {
            facts.iter().for_each(|(fact, value)| speaking[*world].set(*who, *fact, *value).expect("the fact fits"));
        }),
    });
    let facts: usize = writes[0].iter().map(|parts| parts.1.len()).sum();
    std::array::from_fn(|job| seconds[job] / if job < 7 { round.events.len() } else { facts } as f64)
}
