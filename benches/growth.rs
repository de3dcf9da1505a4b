//! Jobs whose time should grow in step with their size, each at two sizes.
//!
//! `cargo bench --bench growth`

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use quipwright::{Event, Rulebook, Value, World};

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

const CROWD: &str = "
use: occ
characters: {watchman: {}}
facts: {is_cross: flag}
actions:
  praise: {args: to, offer: true, duration: 2s, outcomes: {accepted: {remember: praised += 1}, refused: {attitude: -1}}}
influences: [{on: praise, as: target, weight: 1}]
feelings:
  - {on: shove, as: target, feel: {anger: 3}}
  - {on: shove, as: witness, who: watchman, remember: shoves_seen += 1}
triggers: [{when: anger > 1 and not is_cross, remember: [is_cross = true, world.cross += 1]}]";

/// People who each have a feeling for the next, and that next one's name.
fn crowd(count: usize) -> (World, Vec<[String; 2]>) {
    let mut world = World::new(&Rulebook::from_yaml(CROWD).expect("the rules load"), 1);
    let pairs: Vec<_> = (0..count).map(|at| [at, (at + 1) % count].map(|at| format!("person_{at}"))).collect();
    for [who, _] in &pairs {
        world.spawn(who, "extra").expect("the character is new");
    }
    for [who, next] in &pairs {
        world.set(who, &format!("attitude({next})"), 2).expect("the fact fits");
    }
    world.tick(Duration::from_secs(1));
    (world, pairs)
}

fn remove(count: usize) -> Duration {
    let (mut world, pairs) = crowd(count);
    // So that nearly all are forgotten as well, at either size.
    world.set(None::<&str>, "world.departed.size", 64).expect("it is a setting");
    let started = Instant::now();
    for [who, _] in &pairs {
        world.remove(who).expect("the character is there");
    }
    started.elapsed()
}

/// Everyone is in earshot of each shove, but only its target and the watchman have a rule for it.
fn shove(count: usize) -> Duration {
    let (mut world, pairs) = crowd(count);
    let started = Instant::now();
    for [who, next] in &pairs {
        world.event(Event::on("shove").from(who).to(next)).expect("the characters are there");
    }
    let time = started.elapsed();
    for (who, fact) in [(Some("watchman"), "shoves_seen"), (None, "world.cross")] {
        assert_eq!(world.get(who, fact).expect("it is a fact"), Some(Value::Number(count as f64)));
    }
    time
}

/// Every other person praises the next, in earshot of everyone. One starts each second.
fn play_games(count: usize) -> Duration {
    let (mut world, pairs) = crowd(count);
    let started = Instant::now();
    for [who, next] in pairs.iter().step_by(2) {
        world.set(who, &format!("wants.praise({next})"), true).expect("the fact fits");
        world.tick(Duration::from_secs(1));
    }
    world.tick(Duration::from_secs(10));
    let time = started.elapsed();
    for [who, _] in pairs.iter().step_by(2) {
        assert_eq!(world.get(who, "praised").expect("it is a fact"), Some(Value::Number(1.0)));
    }
    time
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
    compare("an event and a trigger for each character", 20_000, shove);
    compare("a social game for each two characters", 20_000, play_games);
}
