//! Checks that both matchers pick the same winners, and then times them turn about.

use std::collections::HashMap;
use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

use quipwright::{Fact, Loader, Name, NameArg, Query, Rulebook, Value, World};
use serde_saphyr::granit_parser::Parser;

use crate::partitioned::Partitioned;
use crate::workload::{Round, Workload};

const TIME_FOR_A_WORKLOAD: Duration = Duration::from_secs(3);

#[derive(serde::Serialize)]
pub struct Row {
    workload: &'static str,
    rules: usize,
    ns: f64,
    partitioned_ns: f64,
    by_name_ns: f64,
    respond_ns: f64,
    index_bytes_per_rule: f64,
    load_ms: f64,
    /// serde-saphyr reading the same files into generic values. Left out for large workloads.
    yaml_ms: Option<f64>,
    /// Its parser alone, with the events thrown away.
    yaml_events_ms: f64,
}

impl Row {
    pub const HEADER: &str = "workload    rules      ns  baseline ns   ratio  by name  respond  bytes/rule   load ms  load/yaml  load/events";

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { workload, rules, ns, partitioned_ns, by_name_ns, respond_ns, index_bytes_per_rule, load_ms, .. } =
            self;
        write!(
            f,
            "{workload:<8} {rules:>8} {ns:>7.0} {partitioned_ns:>12.0} {:>6.1}x {by_name_ns:>8.0} {respond_ns:>8.0}",
            partitioned_ns / ns
        )?;
        let against_yaml = self.yaml_ms.map_or(String::new(), |yaml_ms| format!("{:.2}x", load_ms / yaml_ms));
        write!(
            f,
            " {index_bytes_per_rule:>11.0} {load_ms:>9.1} {against_yaml:>10} {:>11.2}x",
            load_ms / self.yaml_events_ms
        )
    }
}

/// Seconds for the quickest run of each job. They take turns, so that noise falls on all alike.
fn race<const N: usize>(budget: Duration, fewest_turns: usize, mut job: impl FnMut(usize)) -> [f64; N] {
    let (started, mut turns, mut quickest) = (Instant::now(), 0, [f64::MAX; N]);
    while turns < fewest_turns || started.elapsed() < budget {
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

pub fn run(name: &'static str, workload: &Workload) -> Row {
    let loader = Loader::new().files(workload.files.clone());
    let is_small = workload.rules.len() <= 10_000;
    let texts = || workload.files.iter().map(|(_, text)| text);
    let mut loaded = Vec::new();
    let [load, yaml, events] = race(Duration::ZERO, if is_small { 4 } else { 1 }, |job| match job {
        0 => loaded.push(loader.load().expect("the workload loads")),
        1 => texts().filter(|_| is_small).for_each(|text| _ = black_box(crate::l4d2::parse_yaml(text))),
        _ => texts().for_each(|text| _ = black_box(Parser::new_from_str(text).count())),
    });
    let rulebook = loaded.into_iter().next().expect("one load at least");

    let mut baseline = Partitioned::new(workload);
    let mut seconds = [0.0; 4];
    for round in &workload.rounds {
        let times = time_round(round, workload, &rulebook, &mut baseline);
        seconds = std::array::from_fn(|job| seconds[job] + times[job]);
    }
    let queries: usize = workload.rounds.iter().map(|round| round.events.len()).sum();
    let tidy = |number: f64| (number * 10.0).round() / 10.0;
    let [ns, partitioned_ns, by_name_ns, respond_ns] = seconds.map(|seconds| tidy(seconds * 1e9 / queries as f64));
    Row {
        workload: name,
        rules: workload.rules.len(),
        ns,
        partitioned_ns,
        by_name_ns,
        respond_ns,
        index_bytes_per_rule: tidy(rulebook.index_bytes() as f64 / workload.rules.len() as f64),
        load_ms: tidy(load * 1e3),
        yaml_ms: is_small.then(|| tidy(yaml * 1e3)),
        yaml_events_ms: tidy(events * 1e3),
    }
}

/// One handle for each name, as a game would keep them.
#[derive(Default)]
struct Handles<'a> {
    names: HashMap<&'a str, Name>,
    facts: HashMap<&'a str, Fact>,
}

impl<'a> Handles<'a> {
    fn new(round: &'a Round, rulebook: &Rulebook) -> Self {
        let mut handles = Self::default();
        for event in &round.events {
            let names =
                [&event.on, &event.from, &round.states[event.state].character].into_iter().filter_map(Option::as_deref);
            for name in names.chain(event.facts.iter().filter_map(|(_, value)| value.as_str())) {
                handles.names.entry(name).or_insert_with(|| rulebook.name(name));
            }
            for (fact, _) in &event.facts {
                handles.facts.entry(fact).or_insert_with(|| rulebook.fact(fact).expect("a fact's name"));
            }
        }
        handles
    }

    /// Each event's world and query, with handles or with the strings that they stand for.
    fn queries(&self, round: &'a Round, by_handle: bool) -> Vec<Query<'_>> {
        let name = |name: &Option<String>| match name.as_deref().and_then(|name| self.names.get_key_value(name)) {
            Some((_, handle)) if by_handle => NameArg::from(handle),
            found => found.map(|(text, _)| *text).into(),
        };
        let query = |event: &'a crate::workload::Event| {
            let state = &round.states[event.state];
            let mut query = Query::on(name(&event.on)).who(name(&state.character)).from(name(&event.from));
            for (fact, value) in &event.facts {
                let (text, handle) = self.facts.get_key_value(fact.as_str()).expect("a handle for each");
                let fact: quipwright::FactArg<'_> = if by_handle { handle.into() } else { (*text).into() };
                query = match value.as_str().and_then(|value| self.names.get_key_value(value)) {
                    Some((_, handle)) if by_handle => query.fact(fact, handle),
                    Some((text, _)) => query.fact(fact, *text),
                    None => query.fact(fact, value),
                };
            }
            query.without_chance()
        };
        round.events.iter().map(query).collect()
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

/// Seconds for all of the round's events: by handle, on the baseline, by name, and answered in full.
fn time_round(round: &Round, workload: &Workload, rulebook: &Rulebook, baseline: &mut Partitioned) -> [f64; 4] {
    let handles = Handles::new(round, rulebook);
    let (by_handle, by_name, theirs) =
        (handles.queries(round, true), handles.queries(round, false), baseline.load(round));
    let mut worlds = worlds(round, rulebook);
    let world_of: Vec<_> = round.events.iter().map(|event| round.states[event.state].world).collect();
    for (number, query) in theirs.iter().enumerate() {
        let mut expected = baseline.best(query).to_vec();
        expected.sort_unstable();
        for query in [&by_handle[number], &by_name[number]] {
            let found: Vec<_> =
                worlds[world_of[number]].best(query).expect("a good query").map(|found| found.rule()).collect();
            assert_eq!(
                found,
                expected.iter().map(|rule| &workload.rules[*rule as usize].id).collect::<Vec<_>>(),
                "winners differ for {query:?}"
            );
        }
    }
    // Answering changes a world, so it has worlds of its own. Each line is finished at once, or the next would find its speaker busy.
    let mut speaking = worlds.clone();
    let speaker =
        |event: &crate::workload::Event| round.states[event.state].character.as_deref().map(|who| &handles.names[who]);
    let speakers: Vec<_> =
        round.events.iter().map(|event| speaker(event).map_or_else(NameArg::default, NameArg::from)).collect();
    let mut best = |queries: &[Query<'_>]| {
        world_of
            .iter()
            .zip(queries)
            .for_each(|(world, query)| _ = black_box(worlds[*world].best(query).map_or(0, |best| best.len())));
    };
    race(TIME_FOR_A_WORKLOAD / workload.rounds.len() as u32, 2, |job| match job {
        0 => best(&by_handle),
        1 => theirs.iter().for_each(|query| _ = black_box(baseline.best(query).len())),
        2 => best(&by_name),
        _ => world_of.iter().zip(&by_handle).zip(&speakers).for_each(|((world, query), speaker)| {
            black_box(speaking[*world].respond(query).is_some());
            _ = speaking[*world].finished(*speaker);
        }),
    })
}
