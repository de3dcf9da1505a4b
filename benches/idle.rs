//! The cost of a tick with nothing due, for a small cast and a large one.
//!
//! `cargo bench --bench idle`

use std::hint::black_box;
use std::time::{Duration, Instant};

use quipwright::{Query, Rulebook, World};

const TICKS: u32 = 100_000;

/// Each character has spoken, and has a fact and a follow-up that are a long way off.
fn world(characters: usize) -> World {
    let rules =
        "rules: [{on: wake, who: guard, say: Hm., remember: awake = true for 300d, then: {on: wake, after: 200d}}]";
    let mut world = World::new(&Rulebook::from_yaml(rules).expect("the rules load"), 1);
    for name in (0..characters).map(|number| format!("guard_{number}")) {
        world.spawn(&name, "guard").expect("a new name");
        assert!(world.respond(Query::on("wake").who(&name)).is_some());
    }
    world.tick(Duration::from_secs(10));
    world
}

fn main() {
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let mut worlds = [10, 10_000].map(|characters| (world(characters), f64::MAX));
    for _ in 0..100 {
        for (world, quickest) in &mut worlds {
            let started = Instant::now();
            (0..TICKS).for_each(|_| assert!(black_box(world.tick(Duration::from_millis(16))).is_empty()));
            *quickest = quickest.min(started.elapsed().as_secs_f64() * 1e9 / f64::from(TICKS));
        }
    }
    let [(_, few), (_, many)] = worlds;
    println!("an idle tick: {few:.1} ns with 10 characters, {many:.1} ns with 10,000 ({:.2}x)", many / few);
}
