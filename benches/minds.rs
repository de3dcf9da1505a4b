//! The cost of an event beside that of a match, as unrelated rules grow; and of time passing over feelings.
//!
//! `cargo bench --bench minds`

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use quipwright::{Event, Query, Rulebook, World};

const ROUNDS: u32 = 2_000;

/// One rule of each kind is for the event. The others are on 300 other events, or on this one in other places.
fn rulebook(unrelated: usize) -> Rulebook {
    let mut yaml = "use: occ
characters: {ann: {facts: {place: home}}, bob: {}}
rules:
- {on: talk, when: place == home and distance < 5, say: Hello.}
"
    .to_owned();
    let other = |number: usize, own: &str| {
        let on = if number.is_multiple_of(10) { own.to_owned() } else { format!("event_{}", number % 300) };
        format!("on: {on}, when: place == place_{} and distance < {}", number % 97, number % 23)
    };
    (0..unrelated).for_each(|number| _ = writeln!(yaml, "- {{{}, say: Line {number}.}}", other(number, "talk")));
    yaml += "feelings:
- {on: note, when: place == home and distance < 5, remember: noted = true}
- {on: shove, when: place == home and distance < 5, feel: {reproach: 3}}
- {on: steal, when: place == home and distance < 5, appraise: {good_for_me: -4, praise: -6}}
";
    for number in 0..unrelated {
        let own = ["note", "shove", "steal"][number / 10 % 3];
        _ = writeln!(yaml, "- {{id: other_{number}, {}, feel: {{joy: 1}}}}", other(number, own));
    }
    Rulebook::from_yaml(&yaml).expect("the rules load")
}

/// Nanoseconds for a match, and for each of three events that only Ann perceives.
fn time_events(world: &mut World) -> [f64; 4] {
    let book = world.rulebook().clone();
    let ([ann, bob, talk], distance) =
        (["ann", "bob", "talk"].map(|name| book.name(name)), book.fact("distance").expect("a fact"));
    let query = Query::on(&talk).who(&ann).from(&bob).fact(&distance, 2);
    let started = Instant::now();
    (0..ROUNDS).for_each(|_| assert_eq!(black_box(world.best(&query)).map(|best| best.len()), Ok(1)));
    let matching = started.elapsed();
    let [note, shove, steal] = [("note", "noted"), ("shove", "reproach"), ("steal", "anger")].map(|(on, sign)| {
        let on = book.name(on);
        let event = Event::on(&on).witnesses([&ann]).fact(&distance, 2);
        let started = Instant::now();
        for _ in 0..ROUNDS {
            // A day apart, so that each is as fresh as the first.
            world.tick(Duration::from_secs(86_400));
            world.event(black_box(&event)).expect("a good event");
        }
        let elapsed = started.elapsed();
        assert!(world.get(&ann, sign).is_ok_and(|value| value.and_then(|value| value.as_number()) > Some(0.0)));
        elapsed
    });
    [matching, note, shove, steal].map(|time| time.as_secs_f64() * 1e9 / f64::from(ROUNDS))
}

/// Each character has an emotion, a mood and a habit that are all fading.
fn crowd(book: &Rulebook, characters: usize) -> World {
    let mut world = World::new(book, 1);
    let names: Vec<_> = (0..characters).map(|number| format!("extra_{number}")).collect();
    world.event(Event::on("steal").witnesses(&names).fact("place", "home").fact("distance", 1)).expect("a good event");
    assert!(
        world.get(&names[characters - 1], "mood").is_ok_and(|mood| mood.and_then(|mood| mood.as_number()) < Some(0.0))
    );
    world
}

fn time_ticks(world: &mut World) -> f64 {
    let started = Instant::now();
    (0..ROUNDS).for_each(|_| assert!(black_box(world.tick(Duration::from_millis(1))).is_empty()));
    started.elapsed().as_secs_f64() * 1e9 / f64::from(ROUNDS)
}

fn main() {
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let books = [1_000, 100_000].map(rulebook);
    let (mut events, mut ticks) = ([[f64::MAX; 4]; 2], [f64::MAX; 2]);
    let mut crowds = [10, 10_000].map(|characters| crowd(&books[0], characters));
    for _ in 0..100 {
        for size in 0..2 {
            let times = time_events(&mut World::new(&books[size], 1));
            events[size] = std::array::from_fn(|job| events[size][job].min(times[job]));
            ticks[size] = ticks[size].min(time_ticks(&mut crowds[size]));
        }
    }
    println!("{:<34}{:>24}{:>24}{:>9}", "with one witness", "1,000 unrelated rules", "100,000", "growth");
    let jobs =
        ["a match", "an event that sets a fact", "an event that stirs an emotion", "an event appraised by `occ`"];
    for (job, name) in jobs.iter().enumerate() {
        let [few, many] = events.map(|times| format!("{:.0} ns, {:.1} matches", times[job], times[job] / times[0]));
        println!("{name:<34}{few:>24}{many:>24}{:>8.2}x", events[1][job] / events[0][job]);
    }
    let [few, many] = ticks;
    println!(
        "a tick while feelings fade: {few:.1} ns with 10 characters, {many:.1} ns with 10,000 ({:.2}x)",
        many / few
    );
}
