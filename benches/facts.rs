//! What a match costs, by the sort of fact that tells 10,000 rules for one event apart.
//!
//! `cargo bench --bench facts`

use std::hint::black_box;
use std::time::{Duration, Instant};

use quipwright::{Query, Rulebook, World};

const RULES: usize = 10_000;
const VALUES: usize = 100;
const ROUNDS: u32 = 200;

/// A sort of fact, the term that asks for value N of it, and the fact and value that make that hold for N = 7.
const SORTS: [(&str, &str, (&str, &str)); 8] = [
    ("one flag", "flag == IS_SEVEN", ("flag", "1")),
    ("100 flags", "flag_N", ("flag_7", "1")),
    ("a text of 100 values", "place == place_N", ("place", "place_7")),
    ("100 constant arguments", "carries(item_N)", ("carries(item_7)", "1")),
    ("an argument of `from`", "liking($from) == N", ("liking(bob)", "7")),
    ("a fact of `from`", "from->place == place_N", ("bob->place", "place_7")),
    ("a fact that fades", "heat in N..N.9", ("heat", "7.5")),
    ("an emotion", "anger in N..N.9", ("anger", "7.5")),
];

/// Each rule asks for one of the values, and for one of as many distances.
fn world_for(term: &str, (fact, value): (&str, &str)) -> World {
    let rule = |number: usize| {
        let term =
            term.replace("IS_SEVEN", &(number % VALUES == 7).to_string()).replace('N', &(number % VALUES).to_string());
        format!("- {{on: talk, when: '{term} and distance < {}', say: Hello.}}\n", 1 + number / VALUES)
    };
    let rules: String = (0..RULES).map(rule).collect();
    let declarations = "characters: {ann: {}, bob: {}}
facts: {heat: {half_life: 1h}}
emotions: {anger: {pleasant: false, range: 0..100}}";
    let mut world =
        World::new(&Rulebook::from_yaml(&format!("{declarations}\nrules:\n{rules}")).expect("the rules load"), 1);
    match value.parse::<f64>() {
        Ok(number) => world.set("ann", fact, number),
        Err(_) => world.set("ann", fact, value),
    }
    .expect("the fact fits");
    world.tick(Duration::from_millis(10));
    world
}

/// Nanoseconds for one match, which a tenth of the distances pass.
fn time_match(world: &mut World) -> f64 {
    let book = world.rulebook().clone();
    let ([ann, bob, talk], distance) =
        (["ann", "bob", "talk"].map(|name| book.name(name)), book.fact("distance").expect("a fact"));
    let query = Query::on(&talk).who(&ann).from(&bob).fact(&distance, VALUES - VALUES / 10);
    let started = Instant::now();
    for _ in 0..ROUNDS {
        assert_eq!(black_box(world.best(&query)).map(|best| best.len()), Ok(VALUES / 10));
    }
    started.elapsed().as_secs_f64() * 1e9 / f64::from(ROUNDS)
}

fn main() {
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let (mut worlds, mut quickest) =
        (SORTS.map(|(_, term, setting)| world_for(term, setting)), [f64::MAX; SORTS.len()]);
    for _ in 0..20 {
        for (world, quickest) in worlds.iter_mut().zip(&mut quickest) {
            *quickest = quickest.min(time_match(world));
        }
    }
    for ((sort, ..), time) in SORTS.iter().zip(quickest) {
        println!("{sort:<24} {time:>9.0} ns {:>7.1}x", time / quickest[0]);
    }
}
