use std::collections::BTreeMap;

use quipwright::{Query, Silence, Value, World};

use crate::support::*;

#[test]
fn terms_score_as_the_manual_says() {
    for (keys, score) in [
        ("say: hi", 0.0),
        ("on: go", 1.0),
        ("on: [stop, go], who: [otis, mara]", 2.0),
        ("when: a and b and c", 3.0),
        ("when: [a and b, c]", 3.0),
        ("when: a and b or c", 1.0),
        ("when: (a and b) and c", 2.0),
        ("when: both", 1.0),
        ("when: heavy and a", 6.0),
        ("when: not (not heavy)", 1.0),
        ("when: {if: a and b, weight: 2.5}", 2.5),
        ("when: {if: heavy, weight: 0}", 0.0),
        ("prefer: a and b", 1.0),
        ("prefer: [a, unset, heavy]", 6.0),
        ("prefer: [{if: a, weight: -1}, {if: unset, weight: -4}]", -1.0),
        ("on: go, bonus: -3", -2.0),
    ] {
        let mut world =
            world(&format!("conditions: {{both: a and b, heavy: {{if: c, weight: 5}}}}\nrules: [{{id: r, {keys}}}]"));
        assert_eq!(
            best(&mut world, with(Query::on("go").who("mara"), &facts("a=1 b=1 c=1"))),
            format!("r: {score}"),
            "{keys}"
        );
    }
}

#[test]
fn priority_comes_before_score() {
    let mut world = world(
        "rules: [{id: chatty, when: a and b, bonus: 900}, {id: urgent, priority: 0.5, bonus: -900}, {id: low, priority: -1, bonus: 999}]",
    );
    let facts = facts("a=1 b=1");
    assert_eq!(best(&mut world, with(Query::new(), &facts)), "urgent: -900");
    let all: Vec<_> = world.matches(with(Query::new(), &facts)).unwrap().map(|found| found.rule()).collect();
    assert_eq!(all, ["urgent", "chatty", "low"]);
}

#[test]
fn fractions_tie_exactly() {
    let mut world =
        world("rules: [{id: a, prefer: [{if: x, weight: 0.1}, {if: x, weight: 0.2}]}, {id: b, bonus: 0.3}]");
    assert_eq!(best(&mut world, Query::new().fact("x", true)), "a b: 0.3");
}

#[test]
fn a_name_beats_a_kind_only_on_equal_scores() {
    let mut world = world(
        "
characters: {mara: {kind: survivor}, otis: {kind: survivor}}
rules:
  - {id: kind, who: survivor}
  - {id: name, who: [mara, survivor_2]}
  - {id: anybody, bonus: 1}
  - {id: better_kind, who: survivor, when: x}",
    );
    assert_eq!(best(&mut world, Query::new().who("mara")), "name anybody: 1");
    assert_eq!(best(&mut world, Query::new().who("otis")), "kind anybody: 1");
    assert_eq!(best(&mut world, Query::new().who("mara").fact("x", 1)), "better_kind: 2");
    assert_eq!(best(&mut world, Query::new().who("stranger")), "anybody: 1");
}

#[test]
fn ties_are_drawn_evenly_from_the_seed() {
    let book = book("rules: [{id: a}, {id: b}, {id: c}, {id: worse, bonus: -1}]");
    let winner = |seed| World::new(&book, seed).respond(Query::new()).unwrap().rule().to_owned();
    let mut wins = BTreeMap::<_, u32>::new();
    for seed in 0..900 {
        assert_eq!(winner(seed), winner(seed));
        *wins.entry(winner(seed)).or_default() += 1;
    }
    assert_eq!(wins.keys().collect::<Vec<_>>(), ["a", "b", "c"]);
    assert!(wins.values().all(|wins| (250..350).contains(wins)), "{wins:?}");
}

#[test]
fn an_answer_has_a_line_actions_both_or_neither() {
    let mut world = world(
        r#"
characters: {Mara: {name: Captain Mara}, otis: {name: Otis}}
rules:
  - {id: both, on: a, say: "{from}, {who} has {gold} ({$gold * 0.1}) in {place}. {{ok}}", do: [nod, {point: {at: $from, n: 2, s: "2", t: "to {place}"}}]}
  - {id: acts, on: b, do: {action: wave, args: {big: true}}}
  - {id: silent, on: c}"#,
    );
    let answer =
        world.respond(Query::on("A").who("MARA").from("Otis").fact("gold", 3).fact("place", "The Mill")).unwrap();
    assert_eq!(answer.text(), Some("Otis, Captain Mara has 3 (0.3) in The Mill. {ok}"));
    assert_eq!(answer.who(), Some("Mara"));
    let actions = serde_json::json!([{"action": "nod", "args": {}}, {"action": "point", "args": {"at": "otis", "n": 2, "s": "2", "t": "to The Mill"}}]);
    assert_eq!(serde_json::to_value(&answer).unwrap()["do"], actions);

    let acts = world.respond(Query::on("b")).unwrap();
    assert_eq!((acts.text(), acts.actions().next().unwrap().arg("BIG")), (None, Some(&Value::Flag(true))));
    let silent = world.respond(Query::on("c")).unwrap();
    assert_eq!((silent.rule(), silent.text(), silent.actions().len()), ("silent", None, 0));
    assert_eq!(world.try_respond(Query::on("d")).unwrap_err(), Silence::NoMatch);
    assert_eq!(answer.rule(), "both", "an answer that is kept is not reused");
}

#[test]
fn a_gap_in_a_line_is_reported() {
    let mut world = world("rules: [{id: r, say: 'Hello, {from}.'}]");
    assert_eq!(says(&mut world, Query::new()), "Hello, .");
    let notes = world.take_notes();
    assert!(notes[0].is_fault() && notes[0].to_string().contains("`$from` has no value"), "{notes:?}");
}
