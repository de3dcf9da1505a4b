use quipwright::{Query, Silence, Value, World};

use crate::support::*;

const BEFORE: &str = "
facts: {mood: text, gold: number}
characters: {a: {facts: {hat: true}}, gone: {}}
rules:
  - {id: intro, on: greet, once: true, bonus: 1, say: Hello., remember: [mood = glad, gold = 5 for 1m, forget hat]}
  - {id: cut, on: other, once: true, say: Cut.}
  - {id: count, on: count, order: in_order, say: [One., Two., Three., Four.]}
  - {id: tale, on: tale, steps: [First., Second., Third.], then: {ask: guard, on: count, facts: {n: 1}}}";

const AFTER: &str = "
facts: {mood: number, gold: number}
characters: {new: {}, a: {facts: {hat: true, boots: true}}}
rules:
  - {id: tale, on: tale, steps: [Preface., First., Secondly., Third.]}
  - {id: count, on: count, order: in_order, say: [Zero., One., Two., Three!, Four.]}
  - {id: intro, on: greet, once: true, bonus: 1, say: Reworded.}
  - {id: again, on: greet}";

fn played() -> World {
    let mut world = world(BEFORE);
    for event in ["greet", "other", "count", "count", "tale"] {
        wait(&mut world, 2.0);
        world.respond(Query::on(event).who("a")).unwrap();
    }
    wait(&mut world, 1.5);
    world
}

fn assert_carries_on(world: &mut World, dropped: &[String]) {
    for part in ["`mood`", "`cut`", "`gone`"] {
        assert_eq!(dropped.iter().filter(|entry| entry.contains(part)).count(), 1, "{dropped:?}");
    }
    assert_eq!(dropped.len(), 3);
    assert_eq!(
        ["mood", "gold", "hat", "boots"].map(|fact| world.get("a", fact).unwrap()),
        [None, Some(Value::Number(5.0)), None, Some(Value::Flag(true))]
    );
    assert_eq!(world.try_respond(Query::on("count").who("a")).unwrap_err(), Silence::Busy);
    assert_eq!(wait(world, 60.0), ["12 a: Third.", "13 guard: Three!"]);
    assert_eq!(
        (world.respond(Query::on("greet").who("a")).unwrap().rule(), world.get("a", "gold").unwrap()),
        ("again", None)
    );
}

#[test]
fn a_save_outlives_edits_and_lists_what_it_dropped() {
    let mut loaded = world(AFTER);
    let dropped = loaded.load(&played().save()).unwrap();
    assert_carries_on(&mut loaded, &dropped);
}

#[test]
fn rules_reload_into_a_running_world() {
    let mut world = played();
    let dropped = world.reload(&book(AFTER));
    assert_carries_on(&mut world, &dropped);
}

#[test]
fn a_save_of_version_1_opens() {
    let save = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/save-1.json")).unwrap();
    assert_eq!(world(BEFORE).load(&save).unwrap(), [""; 0]);
    let mut loaded = world(AFTER);
    let dropped = loaded.load(&save).unwrap();
    assert_carries_on(&mut loaded, &dropped);
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_changes_nothing() {
    let mut world = played();
    let save = world.save();
    for (bad, cause) in [
        (save[..save.len() / 2].to_owned(), "damaged"),
        (save.replace("\"value\":5", "\"value\":6"), "checksum"),
        (save.replace("\"version\":1", "\"version\":2"), "newer engine"),
        (save.replace("quipwright-save", "other"), "not a Quipwright save"),
        ("[]".to_owned(), "damaged"),
        ("[".repeat(100_000), "damaged"),
    ] {
        assert!(world.load(&bad).unwrap_err().to_string().contains(cause), "{cause}");
        assert_eq!(world.save(), save);
    }
}
