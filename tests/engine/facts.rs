use std::collections::HashSet;

use quipwright::{Query, Rulebook, Silence, Value, World};

use crate::support::*;

const RULES: &str = "
facts:
  health: {type: number, default: 100}
  weapon: {one_of: [Pistol, Axe]}
  seen: flag
  code: text
characters: {mara: {}}
rules:
  - {id: hurt, when: health < 40}
  - {id: axe, when: weapon == axe and not seen and code != a}
  - {id: near, when: x <= 0.3, priority: 1}
  - {id: alarm, when: world.alarm, priority: 2}";

#[test]
fn query_facts_last_for_one_query() {
    let mut world = world(RULES);
    world.set("mara", "health", 10).unwrap();
    assert_eq!(best(&mut world, Query::new().who("mara").fact("world.alarm", true)), "alarm: 1");
    assert_eq!(best(&mut world, Query::new().who("mara").fact("health", 20).fact("health", 90)), "");
    assert_eq!(best(&mut world, Query::new().who("mara").fact("health", None)), "");
    assert_eq!(best(&mut world, Query::new().who("mara")), "hurt: 1");
    assert_eq!(best(&mut world, Query::new().who("otis")), "");
    world.set("mara", "health", None).unwrap();
    assert_eq!(world.get("mara", "health").unwrap(), Some(Value::Number(100.0)));
}

#[test]
fn facts_that_no_rule_reads_are_kept_and_spelled_as_declared() {
    let mut world = world(RULES);
    world.set("guard_17", "Motto", "Stay Sharp").unwrap();
    world.set(None, "mara->weapon", "AXE").unwrap();
    assert_eq!(world.get("GUARD_17", "motto").unwrap().unwrap().as_str(), Some("Stay Sharp"));
    assert_eq!(world.get("mara", "weapon").unwrap().unwrap().as_str(), Some("Axe"));
    assert_eq!(world.get("mara", "motto").unwrap(), None);
}

#[test]
fn a_value_of_the_wrong_type_is_refused_by_name_and_by_handle() {
    let book = book(RULES);
    let mut world = World::new(&book, 1);
    let text = |text| Value::Text(book.name(text));
    let (nan, infinity) = (Value::Number(f64::NAN), Value::Number(f64::INFINITY));
    let wrong = [
        ("health", text("axe")),
        ("health", Value::Flag(true)),
        ("weapon", text("a")),
        ("weapon", text("spoon")),
        ("seen", Value::Number(2.0)),
    ];
    for (fact, value) in wrong.into_iter().chain([("code", Value::Number(1.0)), ("x", nan), ("unread", infinity)]) {
        let handle = book.fact(fact).unwrap();
        assert!(world.set("mara", fact, &value).unwrap_err().to_string().contains(fact));
        assert!(matches!(world.peek(Query::new().fact(fact, &value)), Err(Silence::BadQuery(_))), "{fact}={value}");
        assert!(world.best(Query::new().fact(&handle, &value)).is_err(), "{fact}={value}");
    }
    assert_eq!(world.get("mara", "weapon").unwrap(), None);
    assert!(world.respond(Query::new().fact("weapon", "axxe")).is_none());
    assert!(world.take_notes()[0].to_string().contains("did you mean `Axe`?"));
    assert!(world.set("anyone", "x", 1).is_err() && world.set("mara", "from", "otis").is_err());
}

/// A handle gives most codes by itself, and the rest are looked up. They come in any order, and past what a query holds inline.
#[test]
fn any_number_of_facts_by_handle_gives_what_the_scan_does() {
    let book = book(
        "
facts: {size: {range: 0..500}, untested: number, label: text}
rules:
  - {id: one, when: count == 1}
  - {id: many, when: has count and count != 1 and count != 3}
  - {id: odd, when: 'odd in (0.5, -2, 900)'}
  - {id: near, when: distance < 20.5}
  - {id: big, when: size == 300}
  - {id: inn, when: place == inn}
  - {id: elsewhere, when: has place and place != inn and place != mill}",
    );
    let numbers = [0.0, 1.0, 3.0, 0.5, -2.0, 20.25, 300.0, 900.0, 1e12].map(Value::Number);
    let texts = ["inn", "MILL", "label", "nowhere"].map(|text| Value::Text(book.name(text)));
    let values: Vec<_> =
        numbers.into_iter().chain(texts).chain([Value::Text("inn".into()), Value::Flag(true)]).collect();
    let keys = ["count", "odd", "distance", "place", "unknown", "size", "untested", "label"];
    let handles = keys.map(|key| book.fact(key).unwrap());
    let (mut world, mut seed, mut outcomes) = (World::new(&book, 1), 5_u64, HashSet::new());
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % count
    };
    for round in 0..2_000 {
        let (mut by_handle, mut by_name) = (Query::new(), Query::new());
        for _ in 0..round % 40 {
            // The last three can refuse a value, so they come seldom.
            let keys_to_draw = if below(20) == 0 { keys.len() } else { 5 };
            let (key, value) = (below(keys_to_draw), &values[below(values.len())]);
            by_handle.add(&handles[key], value);
            by_name.add(keys[key], value);
        }
        let is_refused = world.explain(&by_name).is_err();
        assert_eq!([&by_handle, &by_name].map(|query| world.best(query).is_err()), [is_refused; 2], "{by_name:?}");
        if is_refused {
            outcomes.insert("refused".to_owned());
        } else {
            let found = best(&mut world, by_handle);
            assert_eq!(found, best(&mut world, by_name));
            outcomes.extend(found.split([' ', ':']).map(str::to_owned));
        }
    }
    for outcome in ["refused", "one", "many", "odd", "near", "big", "inn", "elsewhere"] {
        assert!(outcomes.contains(outcome), "{outcome}");
    }
}

#[test]
fn an_f32_means_the_decimal_that_the_game_wrote() {
    assert_eq!(best(&mut world(RULES), Query::new().fact("x", 0.3f32)), "near: 1");
}

#[test]
fn handles_work_with_another_rulebook() {
    let other = book("rules: [{when: z == 1 and q == pistol and weapon == axe}]");
    let (weapon, axe, mara) = (other.fact("weapon").unwrap(), other.name("axe"), other.name("mara"));
    let mut world = world(RULES);
    let health = world.rulebook().fact("health").unwrap();
    assert_eq!(best(&mut world, Query::new().who(&mara).fact(&weapon, &axe)), "axe: 3");
    assert_eq!(best(&mut world, Query::new().fact(&health, 5).fact(&weapon, &axe)), "axe: 3");
}

#[test]
fn worlds_on_several_threads_share_a_rulebook() {
    let book: Rulebook = book(RULES);
    let worlds = [10, 90].map(|health| {
        let mut world = World::new(&book, 1);
        std::thread::spawn(move || best(&mut world, Query::new().fact("health", health)))
    });
    assert_eq!(worlds.map(|thread| thread.join().unwrap()), ["hurt: 1", ""]);
}

#[test]
fn a_value_out_of_range_is_refused_in_a_query_too() {
    let rulebook = book("facts: {n: {range: 0..10}}\nrules: [{when: n > 5}]");
    let (mut world, n) = (World::new(&rulebook, 1), rulebook.fact("n").unwrap());
    for value in [11.0, 10.5, -1.0, 500.0] {
        for query in
            [Query::new().fact("n", value), Query::new().fact(&n, value), Query::new().from("a").fact("from->n", value)]
        {
            assert!(world.peek(query).unwrap_err().to_string().contains("runs from 0 to 10"));
        }
    }
    assert!(world.peek(Query::new().fact(&n, 10)).is_ok());
}

#[test]
fn a_fact_that_drains_falls_from_the_start_with_no_write() {
    let mut world =
        world("characters: {ann: {}}\nfacts: {world.oil: {range: 0..10, drains: 1}, fuel: {range: 0..10, drains: 2}}");
    wait(&mut world, 3600.0);
    world.spawn("bob", "guard").unwrap();
    wait(&mut world, 3600.0);
    assert_facts(&world, "ann", "world.oil=8 fuel=6 bob->fuel=8");
}
