//! Jobs whose time should grow in step with their size, each at two sizes.
//!
//! `cargo bench --bench growth`

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use quipwright::{Rulebook, World};

fn time_quip(words: &[&str], rules: &str) -> Duration {
    let folder = tempfile::tempdir().expect("there is a folder to work in");
    std::fs::write(folder.path().join("rules.yaml"), rules).expect("the rules are written");
    let mut command = Command::new(env!("CARGO_BIN_EXE_quip"));
    let started = Instant::now();
    let output = command.args(words).arg(folder.path()).stdout(Stdio::null()).output().expect("quip runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    started.elapsed()
}

/// They all answer one event, and all tie.
fn once_rules(count: usize) -> String {
    let rule = |number| format!("  - {{id: tale_{number}, on: talk, once: true, say: Tale {number}.}}\n");
    format!("rules:\n{}", (0..count).map(rule).collect::<String>())
}

/// Any of the characters can say any of the lines.
fn export(lines: usize) -> Duration {
    let characters: String = (0..lines / 20).map(|number| format!("  person_{number}: {{}}\n")).collect();
    time_quip(&["lines", "export"], &format!("characters:\n{characters}{}", once_rules(lines)))
}

fn remove(count: usize) -> Duration {
    let rulebook = Rulebook::from_yaml("rules: [{on: greet, who: extra, when: coins > 1, say: Hello.}]");
    let mut world = World::new(&rulebook.expect("the rules load"), 1);
    let people: Vec<_> = (0..count).map(|number| format!("person_{number}")).collect();
    for who in &people {
        world.spawn(who, "extra").and_then(|()| world.set(who, "coins", 2)).expect("the character is new");
    }
    let started = Instant::now();
    for who in &people {
        world.remove(who).expect("the character is there");
    }
    started.elapsed()
}

fn compare(job: &str, size: usize, time: fn(usize) -> Duration) {
    let mut quickest = [f64::MAX; 2];
    for _ in 0..3 {
        for (size, quickest) in [size / 10, size].into_iter().zip(&mut quickest) {
            *quickest = quickest.min(time(size).as_secs_f64() * 1e3);
        }
    }
    let [small, large] = quickest;
    println!("{job}: {large:.1} ms for {size}, which is {:.1}x the time for a tenth of that", large / small);
}

fn main() {
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    compare("check, on `once` rules", 20_000, |count| time_quip(&["check"], &once_rules(count)));
    compare("reach, on `once` rules", 20_000, |count| time_quip(&["reach"], &once_rules(count)));
    compare("export, on lines", 20_000, export);
    compare("remove, on characters", 20_000, remove);
}
