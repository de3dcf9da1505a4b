//! Groups of rules, arcs, and cooldowns that count in a fact.

use quipwright::{Query, World};

use crate::support::*;

fn next_run(world: &mut World, run: u32) -> [String; 2] {
    world.set(None::<&str>, "world.runs", run).unwrap();
    [talk(world), talk(world)]
}

#[test]
fn a_group_shares_its_keys_and_some_add_up() {
    let mut world = world(
        "rules:
  - {on: talk, who: al, when: home, tags: hub, duration: 3s, remember: talks += 1, rules: [
      {id: plain, say: Plain.},
      {when: sad, tags: sad, rules: [{id: own, when: cold, duration: 5s, remember: sighs += 1, say: Brr.}]}]}",
    );
    assert_eq!(best(&mut world, Query::on("talk").who("al")), "");
    set_facts(&mut world, "al", "home=true sad=true");
    assert_eq!(best(&mut world, Query::on("talk").who("al")), "plain: 3");
    let line = world.respond(Query::on("talk").who("al").fact("cold", true)).unwrap();
    assert_eq!((line.rule(), line.score(), line.duration().as_secs()), ("own", 5.0, 5));
    assert!(line.tags().eq(["hub", "sad"]));
    assert_facts(&world, "al", "talks=1 sighs=1");
}

#[test]
fn an_arc_plays_once_each_in_order_and_rests_between() {
    let mut world = world(
        "rules:
  - on: talk
    arc: true
    bonus: 1
    cooldown: {in: world.runs}
    rules: [{id: one, say: One.}, {id: two, when: world.runs >= 3, say: Two.}, {id: three, say: Three.}]
  - {on: talk, say: Hm.}",
    );
    let runs = [1, 2, 3, 4, 5].map(|run| next_run(&mut world, run).join(" ").replace("al: ", ""));
    assert_eq!(runs, ["One. Hm.", "Hm. Hm.", "Two. Hm.", "Three. Hm.", "Hm. Hm."]);
}

#[test]
fn a_cooldown_counts_in_a_fact_and_says_what_is_left() {
    let mut world = world(
        "rules: [{id: tip, on: talk, bonus: 1, cooldown: {for: 3, in: world.runs}, say: Tip.}, {on: talk, say: Hm.}]",
    );
    assert_eq!(next_run(&mut world, 4), ["al: Tip.", "al: Hm."]);
    assert_eq!(next_run(&mut world, 6)[0], "al: Hm.");
    let because = world.why_not(Query::on("talk").who("al"), "tip").unwrap().because;
    assert_eq!(because, "it is resting until `world.runs` has risen by another 1");
    assert_eq!(next_run(&mut world, 7), ["al: Tip.", "al: Hm."]);
    // A count that has gone back has started again.
    assert_eq!(next_run(&mut world, 0)[0], "al: Tip.");
}

#[test]
fn slips_in_a_group_are_refused_once() {
    for (yaml, code) in [
        ("rules: [{arc: true, rules: [{say: A}]}]", "missing-key"),
        ("rules: [{say: A, rules: [{say: B}, {say: C}]}]", "unknown-key"),
        ("rules: [{chance: often, rules: [{say: B}, {say: C}]}]", "bad-value"),
        ("rules: [{arc: true, rules: [{arc: true, rules: [{id: a}]}]}]", "conflict"),
        ("rules: [{id: a, cooldown: {for: 2}}]", "missing-key"),
        ("{facts: {x: flag}, rules: [{id: a, cooldown: {in: x}}]}", "bad-value"),
    ] {
        assert_eq!(codes_of(yaml), [code], "{yaml}");
    }
}
