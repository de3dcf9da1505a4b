//! Times the index beside the partitioned baseline, on the same queries in one run.
//!
//! `cargo bench --bench matcher -- [--json] [--quick] [--plot] [game] [stateful] [flat] [mixed] [l4d2] [RULES ...]`

mod conditions;
#[path = "../workloads/l4d2.rs"]
mod l4d2;
mod partitioned;
mod plot;
mod rounds;
#[path = "../workloads/mod.rs"]
mod workloads;

use partitioned::Partitioned;
use quipwright::Loader;
use workloads::Workload;
use workloads::synthetic::{self, Shape};

/// What is timed, as `--json` names it. Each is in nanoseconds for one query, but the last two are for one fact.
const JOBS: [&str; 7] =
    ["ns", "partitioned_ns", "portable_ns", "whole_ns", "whole_by_name_ns", "set_ns", "set_by_name_ns"];

fn run(name: &'static str, workload: &Workload, is_json: bool) -> plot::Point {
    let rulebook = Loader::new().files(workload.files.clone()).load().expect("the workload loads");
    let (mut baseline, mut totals) = (Partitioned::new(workload), [0.0; JOBS.len()]);
    for round in &workload.rounds {
        let times = rounds::time(round, workload, &rulebook, &mut baseline);
        totals = std::array::from_fn(|job| totals[job] + times[job] * round.events.len() as f64);
    }
    let queries: usize = workload.rounds.iter().map(|round| round.events.len()).sum();
    let times = totals.map(|seconds| (seconds * 1e10 / queries as f64).round() / 10.0);
    let (rules, bytes) = (workload.rules.len(), rulebook.index_bytes() / workload.rules.len());
    if is_json {
        let mut row = serde_json::json!({ "workload": name, "rules": rules, "index_bytes_per_rule": bytes });
        JOBS.iter().zip(times).for_each(|(job, ns)| row[job] = ns.into());
        println!("{row}");
        return (name, rules, [times[0], times[1]]);
    }
    let [ns, theirs, portable, whole, whole_by_name, set, set_by_name] = times;
    println!(
        "{name:<8} {rules:>8} {whole:>7.0} {whole_by_name:>8.0} {ns:>7.0} {theirs:>9.0} {:>6.1}x {:>8.2}x {set:>5.0} {set_by_name:>7.0} {bytes:>11}",
        theirs / ns,
        portable / ns,
    );
    (name, rules, [ns, theirs])
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !has("--bench") {
        return;
    }
    let wants = |workload: &str| has(workload) || !args.iter().any(|arg| arg.starts_with(char::is_alphabetic));
    let mut sizes: Vec<usize> = args.iter().filter_map(|arg| arg.parse().ok()).collect();
    if sizes.is_empty() {
        sizes.extend(&[1_000, 10_000, 100_000, 1_000_000][..if has("--quick") { 2 } else { 4 }]);
    }
    if !has("--json") {
        println!("workload    rules   whole  by name   match  baseline   ratio  portable   set by name  bytes/rule");
    }
    let mut points = Vec::new();
    for (name, shape) in Shape::ALL.into_iter().filter(|(name, _)| wants(name)) {
        let sizes = sizes.iter().filter(|size| matches!(shape, Shape::Game | Shape::Flat) || **size <= 100_000);
        points.extend(sizes.map(|size| run(name, &synthetic::generate(*size, shape), has("--json"))));
    }
    if has("--plot") {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/matching.svg"), plot::draw(&points))
            .expect("the plot is written");
    }
    if wants("l4d2") {
        match l4d2::import() {
            Some(workload) => _ = run("l4d2", &workload, has("--json")),
            None => eprintln!("skipped l4d2: its scripts are not beside this checkout"),
        }
    }
}
