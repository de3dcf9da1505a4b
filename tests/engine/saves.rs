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
    let save =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/talk.json")).unwrap();
    assert_eq!(world(BEFORE).load(&save).unwrap(), [""; 0]);
    let mut loaded = world(AFTER);
    let mut dropped = loaded.load(&save).unwrap();
    // Version 1 does not hold the words of a step, so the load says what it had to guess.
    assert!(dropped.pop().unwrap().contains("said in other words"));
    assert_carries_on(&mut loaded, &dropped);
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_changes_nothing() {
    let mut world = played();
    let save = world.save();
    for (bad, cause) in [
        (save[..save.len() / 2].to_owned(), "damaged"),
        (save.replace("\"value\":5", "\"value\":6"), "checksum"),
        (save.replace("\"version\":5", "\"version\":6"), "newer engine"),
        (save.replace("quipwright-save", "other"), "not a Quipwright save"),
        ("[]".to_owned(), "damaged"),
        ("[".repeat(100_000), "damaged"),
    ] {
        assert!(world.load(&bad).unwrap_err().to_string().contains(cause), "{cause}");
        assert_eq!(world.save(), save);
    }
}

const MINDFUL: &str = "
use: occ
characters: {ann: {}, bob: {}}
emotions: {awe: {pleasant: true}}
feelings: [{id: scarred, on: bite, as: target, feel: {fear: 8, awe: 2}, trauma: 50%, do: yelp}]
norms:
- {id: wants_sorry, on: bite, as: target, suggest: {complain: {after: 1s}}}
- {id: awaits, on: bite, expect: {forgive: {timeout: 5s, feel: {joy: 2}}}}
";

fn bitten() -> World {
    let mut world = world(MINDFUL);
    befall(&mut world, "bite", "bob", "ann");
    world
}

#[test]
fn a_save_of_version_1_with_minds_opens() {
    let mut loaded = world(MINDFUL);
    assert_eq!(loaded.load(include_str!("../fixtures/format-1/minds.json")).unwrap(), [""; 0]);
    assert_eq!(wait(&mut loaded, 5.0), ["0 ann: [yelp]", "1 ann: [complain to=bob]"]);
    assert_facts(&loaded, "bob", "distress=1");
    wait(&mut loaded, 55.0);
    assert_facts(&loaded, "ann", "fear=4 awe=1 mood=0.3");
    assert_eq!(loaded.explain_fact("ann", "fear").unwrap()[0].rules, ["scarred"]);
}

#[test]
fn a_mind_outlives_edits_to_its_emotions_and_norms() {
    let mut edited = bitten();
    let dropped = edited.reload(&book("use: occ\ncharacters: {ann: {}, bob: {}}"));
    assert_eq!(dropped.len(), 3, "{dropped:?}");
    assert_eq!(wait(&mut edited, 5.0), [""; 0]);
    assert_facts(&edited, "bob", "distress=1");
    assert!(edited.get("ann", "fear").unwrap().unwrap().as_number() > Some(4.0));

    let mut mindless = bitten();
    mindless.reload(&book("characters: {ann: {}, bob: {}}"));
    assert_eq!(wait(&mut mindless, 1e6), [""; 0]);
    assert_eq!(mindless.explain_mind("ann").unwrap(), []);
}
