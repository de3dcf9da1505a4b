//! Times the index beside the partitioned baseline, on the same queries in one run.
//!
//! `cargo bench --bench matcher -- [--json] [--quick] [game] [flat] [l4d2]`

mod conditions;
mod l4d2;
mod measure;
mod partitioned;
mod synthetic;
mod workload;

use measure::Row;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !has("--bench") {
        return;
    }
    let wants = |workload: &str| has(workload) || args.iter().all(|arg| arg.starts_with("--"));
    let sizes: &[usize] = if has("--quick") { &[1_000, 10_000] } else { &[1_000, 10_000, 100_000, 1_000_000] };
    let print = |row: Row| if has("--json") { println!("{}", row.to_json()) } else { println!("{row}") };
    if !has("--json") {
        println!("{}", Row::HEADER);
    }
    for (name, is_flat) in [("game", false), ("flat", true)].into_iter().filter(|(name, _)| wants(name)) {
        sizes.iter().for_each(|size| print(measure::run(name, &synthetic::generate(*size, is_flat))));
    }
    if wants("l4d2") {
        match l4d2::import() {
            Some(workload) => print(measure::run("l4d2", &workload)),
            None => eprintln!("skipped l4d2: its scripts are not beside this checkout"),
        }
    }
}
