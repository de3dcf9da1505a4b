//! Times loads, each in a process of its own, as a game has them: with cold caches and a new heap.
//!
//! `cargo bench --bench loading -- [l4d2] [growth]`

#[path = "workloads/l4d2.rs"]
mod l4d2;
#[expect(dead_code, reason = "only the files are needed here")]
#[path = "workloads/mod.rs"]
mod workloads;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use quipwright::Rulebook;
use workloads::Workload;
use workloads::synthetic::{self, Shape};

/// Prints milliseconds, and then the megabytes that the process holds and the most that it has held. Those need Linux.
fn load(path: &str) {
    let started = Instant::now();
    let rulebook = Rulebook::load(path).expect("the workload loads");
    let (elapsed, status) = (started.elapsed(), std::fs::read_to_string("/proc/self/status").unwrap_or_default());
    let megabytes = |key| {
        let kilobytes = status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok());
        kilobytes.unwrap_or(f64::NAN) / 1024.0
    };
    println!("{} {} {}", elapsed.as_secs_f64() * 1e3, megabytes("VmRSS:"), megabytes("VmHWM:"));
    std::mem::forget(rulebook);
}

/// The least of each figure. The paths take turns.
fn race(paths: [&Path; 2], turns: usize) -> [[f64; 3]; 2] {
    let mut least = [[f64::MAX; 3]; 2];
    for _ in 0..turns {
        for (path, least) in paths.iter().zip(&mut least) {
            let output = Command::new(std::env::current_exe().expect("this program")).arg("--load").arg(path).output();
            let output = String::from_utf8(output.expect("it starts").stdout).expect("text");
            let figures: Vec<f64> = output.split_whitespace().map(|figure| figure.parse().expect("a number")).collect();
            *least = std::array::from_fn(|at| figures[at].min(least[at]));
        }
    }
    least
}

fn write(workload: &Workload, folder: PathBuf) -> PathBuf {
    std::fs::create_dir(&folder).expect("a scratch folder");
    for (name, text) in &workload.files {
        std::fs::write(folder.join(Path::new(name).file_name().expect("a file")), text).expect("room on the disk");
    }
    folder
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path] = &args[..]
        && flag == "--load"
    {
        return load(path);
    }
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    // `cargo test --all-targets` starts this too, without `--bench`.
    let wants = |part| has("--bench") && (args.len() == 1 || has(part));
    let scratch = tempfile::tempdir().expect("a scratch folder");
    match wants("l4d2").then(l4d2::import) {
        Some(Some(workload)) => {
            let (rules, pack) = (write(&workload, scratch.path().join("l4d2")), scratch.path().join("l4d2.quip"));
            let bytes = Rulebook::load(&rules).expect("the import loads").compile().expect("it compiles");
            std::fs::write(&pack, &bytes).expect("room on the disk");
            let [[yaml, ..], [packed, held, _]] = race([&rules, &pack], 15);
            let size = bytes.len() as f64 / 1024.0 / 1024.0;
            println!(
                "l4d2: YAML {yaml:.0} ms, pack {packed:.1} ms: {:.1}x; the pack is {size:.1} MB, and takes {held:.0} MB",
                yaml / packed
            );
        }
        Some(None) => eprintln!("skipped l4d2: its scripts are not beside this checkout"),
        None => {}
    }
    if wants("growth") {
        let folders = [100_000, 1_000_000]
            .map(|size| write(&synthetic::generate(size, Shape::Game), scratch.path().join(size.to_string())));
        let [few, many] = race([&folders[0], &folders[1]], 2);
        for (at, what) in ["ms to load", "MB held", "MB at the peak"].into_iter().enumerate() {
            println!(
                "game, 100,000 to 1,000,000 rules: {:.0} to {:.0} {what}: {:.1}x",
                few[at],
                many[at],
                many[at] / few[at]
            );
        }
    }
}
