//! A town of minds, each meeting one event a second at 60 ticks a second.
//!
//! `cargo bench --bench crowd -- [growth] [trigger] [cap] [memory] [threads]`

#[path = "../examples/crowd/town.rs"]
mod town;

use std::time::{Duration, Instant};

use quipwright::{Happening, Loader, Rulebook};
use town::{TICKS_IN_A_SECOND, Town};

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rules/town");
/// By then everyone has met every neighbour, and journals and memories are full.
const SETTLING_SECONDS: usize = 40;

/// The town keeps little of anyone's past. A game that has set nothing keeps this much.
const DEFAULT_LIMITS: &str = "
facts:
  memory.size: {replace: true, default: 32}
  mind.episodes: {replace: true, default: 64}
  world.journal.size: {replace: true, default: 48}";

const TRIGGER: &str = "
triggers:
  - {id: feels_rich, when: coins >= 2 and not is_well_off, remember: is_well_off = true for 60s}
facts: {is_well_off: flag}";

fn town_with(files: &[&str]) -> Rulebook {
    let files = files.iter().enumerate().map(|(number, text)| (format!("{number}.yaml"), *text));
    Loader::new().path(RULES).files(files).load().expect("the town loads")
}

fn settled(rulebook: &Rulebook, size: usize, seconds: usize) -> Town {
    let mut town = Town::new(rulebook, size, 1).expect("the rules fit the town");
    run(&mut town, seconds * TICKS_IN_A_SECOND, usize::MAX);
    town
}

/// Milliseconds for each tick, and how many lines and actions there were.
fn run(town: &mut Town, ticks: usize, most_steps: usize) -> (Vec<f64>, usize) {
    let mut lines = 0;
    let tick = |_| {
        let started = Instant::now();
        let happenings = town.tick(most_steps).expect("the rules fit the town");
        lines += happenings.iter().filter(|happening| matches!(happening, Happening::Line(_))).count();
        drop(happenings);
        started.elapsed().as_secs_f64() * 1e3
    };
    let times = (0..ticks).map(tick).collect();
    let faults: Vec<_> = town.world.take_notes().into_iter().filter(|note| note.is_fault()).collect();
    assert!(faults.is_empty(), "{faults:?}");
    (times, lines)
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

/// The sizes take turns, a second of game time each.
fn growth(rulebook: &Rulebook) {
    let mut towns = [1_000, 10_000].map(|size| (settled(rulebook, size, SETTLING_SECONDS), Vec::new(), 0));
    const SECONDS: usize = 20;
    for _ in 0..SECONDS {
        for (town, times, lines) in &mut towns {
            let (more_times, more_lines) = run(town, TICKS_IN_A_SECOND, usize::MAX);
            times.extend(more_times);
            *lines += more_lines;
        }
    }
    let [(few, _), (many, lines)] = towns.map(|(_, times, lines)| (mean(&times), lines / SECONDS));
    println!("mean tick: {few:.2} ms for 1,000 characters, {many:.2} ms for 10,000: {:.1}x", many / few);
    println!("  the 10,000 say or do {lines} things a second");
}

/// A trigger is tested after every event, and may apply to anyone.
fn trigger(rulebook: &Rulebook) {
    let mut town = settled(rulebook, 10_000, SETTLING_SECONDS);
    assert!(town.world.reload(&town_with(&[DEFAULT_LIMITS, TRIGGER])).is_empty());
    let (started, mut times) = (Instant::now(), Vec::new());
    while started.elapsed() < Duration::from_secs(4) || times.len() < 3 {
        times.extend(run(&mut town, 1, usize::MAX).0);
    }
    // In the first tick it is new to everyone.
    println!("mean tick with a trigger: {:.2} ms for 10,000", mean(&times[1..]));
}

/// Every five seconds the game writes a need of everyone's at once, so all 10,000 think again.
fn cap(rulebook: &Rulebook) {
    const SIZE: usize = 10_000;
    const CAP: usize = 900;
    let start = settled(rulebook, SIZE, SETTLING_SECONDS);
    for most_steps in [usize::MAX, CAP] {
        let (mut town, mut times, mut lines, mut longest_wait) = (start.clone(), Vec::new(), 0, Duration::ZERO);
        for tick in 0..20 * TICKS_IN_A_SECOND {
            if tick % (5 * TICKS_IN_A_SECOND) == 0 {
                (0..SIZE)
                    .for_each(|person| town.world.set(&format!("person_{person}"), "vigour", 90).expect("it fits"));
            }
            let (time, more_lines) = run(&mut town, 1, most_steps);
            (lines, longest_wait) = (lines + more_lines, longest_wait.max(town.world.behind()));
            times.extend(time);
        }
        times.sort_by(f64::total_cmp);
        let (mean, high, most) = (mean(&times), times[times.len() * 99 / 100], times[times.len() - 1]);
        let label = if most_steps == CAP { format!("{CAP} steps a tick") } else { "no cap".to_owned() };
        println!(
            "{label}: mean {mean:.2} ms, 99th percentile {:.1}x, slowest {:.1}x; at most {:.2} s behind; {lines} things said or done",
            high / mean,
            most / mean,
            longest_wait.as_secs_f64(),
        );
    }
}

fn memory(rulebook: &Rulebook) {
    const SIZE: usize = 400;
    for (rulebook, label) in [(rulebook, "the default"), (&town_with(&[]), "the town's")] {
        let mut town = None;
        let bytes = allocation_counter::measure(|| town = Some(settled(rulebook, SIZE, 600))).bytes_current;
        println!(
            "one character after ten minutes, with {label} limits on its past: {:.1} KB",
            bytes as f64 / 1024.0 / SIZE as f64
        );
    }
}

fn threads(rulebook: &Rulebook) {
    let start = settled(rulebook, 1_000, SETTLING_SECONDS);
    let live = |town: &mut Town| _ = run(town, 10 * TICKS_IN_A_SECOND, usize::MAX);
    let mut quickest = [f64::MAX; 2];
    for _ in 0..8 {
        for (threads, quickest) in [1, 2].into_iter().zip(&mut quickest) {
            let mut towns = [(); 2].map(|()| settled(rulebook, 1_000, 0));
            towns
                .iter_mut()
                .for_each(|town| assert!(town.world.load(&start.world.save()).expect("a fresh save").is_empty()));
            let started = Instant::now();
            std::thread::scope(|scope| {
                towns.chunks_mut(2 / threads).for_each(|towns| _ = scope.spawn(|| towns.iter_mut().for_each(live)));
            });
            *quickest = quickest.min(started.elapsed().as_secs_f64());
        }
    }
    println!("two worlds of 1,000 on two threads, against one thread: {:.2}x as fast", quickest[0] / quickest[1]);
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !args.iter().any(|arg| arg == "--bench") {
        return;
    }
    let rulebook = town_with(&[DEFAULT_LIMITS]);
    let parts = [
        ("growth", growth as fn(&Rulebook)),
        ("trigger", trigger),
        ("cap", cap),
        ("memory", memory),
        ("threads", threads),
    ];
    for (name, part) in parts {
        if args.len() == 1 || args.iter().any(|arg| arg == name) {
            part(&rulebook);
        }
    }
}
