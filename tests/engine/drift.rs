//! Facts that drift back to a resting point, and are harder to move near their ends.

use quipwright::{Query, World};

use crate::support::*;

const RULES: &str = "
facts:
  regard: {args: other, range: -10..10, drifts: 1h}
  world.unrest: {range: 0..100, default: 20, drifts: 1h}
characters: {ann: {facts: {regard(bob): 4}}, bob: {}}
rules:
  - {on: add, remember: regard($from) += $by}
  - {on: take, remember: regard($from) -= $by}
  - {on: halve, remember: regard($from) *= 0.5}
  - {on: put, remember: regard($from) = $by}
  - {on: scar, remember: regard.rest($from) -= $by}
  - {on: both, remember: [regard.rest($from) -= 3, regard($from) -= 1]}
  - {on: drop, remember: forget regard($from)}
  - {on: riot, remember: world.unrest += 30}";

fn change(world: &mut World, on: &str, by: f64) -> f64 {
    world.respond(Query::on(on).who("ann").from("bob").fact("by", by)).unwrap();
    number_of(world, "ann", "regard(bob)")
}

#[test]
fn a_move_toward_the_nearer_end_counts_for_less_and_one_toward_the_middle_in_full() {
    for (on, by, from, to) in [
        ("add", 2.0, 0.0, 2.0),
        ("add", 2.0, 5.0, 6.0),
        ("add", 2.0, 9.0, 9.2),
        ("add", 2.0, -9.0, -7.0),
        ("add", -2.0, -5.0, -6.0),
        ("take", 2.0, -5.0, -6.0),
        ("take", -2.0, 5.0, 6.0),
        ("take", 2.0, 9.0, 7.0),
        ("add", 20.0, 5.0, 10.0),
        ("halve", 0.0, 8.0, 4.0),
    ] {
        let mut world = world(RULES);
        world.set("ann", "regard(bob)", from).unwrap();
        assert_eq!(change(&mut world, on, by), to, "{on} {by} at {from}");
    }
}

#[test]
fn it_drifts_back_to_what_the_writer_the_game_or_a_rule_has_set() {
    let mut world = world(RULES);
    change(&mut world, "take", 4.0);
    wait(&mut world, 3600.0);
    assert_facts(&world, "ann", "regard(bob)=2 regard.rest(bob)=4");
    world.set("ann", "regard(bob)", -2).unwrap();
    change(&mut world, "add", 4.0);
    wait(&mut world, 7200.0);
    assert_facts(&world, "ann", "regard(bob)=-1");
    change(&mut world, "put", 7.0);
    change(&mut world, "take", 1.0);
    wait(&mut world, 1e6);
    assert_eq!(number_of(&world, "ann", "regard(bob)"), 7.0);
    assert_eq!(change(&mut world, "drop", 0.0), 0.0);
    assert_facts(&world, "ann", "regard.rest(bob)=0");
}

#[test]
fn with_nothing_set_it_rests_at_its_default_or_at_a_traits() {
    let mut world = world(&format!("{RULES}\ntraits: {{snob: {{facts: {{regard(cy): -6}}}}}}"));
    world.set("ann", "snob", true).unwrap();
    world.respond(Query::on("add").who("ann").from("cy").fact("by", 4)).unwrap();
    world.respond(Query::on("riot")).unwrap();
    wait(&mut world, 3600.0);
    assert_facts(&world, "ann", "regard(cy)=-4 regard.rest(cy)=-6 world.unrest=35");
}

#[test]
fn moving_the_resting_point_moves_the_fact_as_far_and_lasts() {
    let mut world = world(RULES);
    change(&mut world, "take", 2.0);
    wait(&mut world, 3600.0);
    assert_eq!(change(&mut world, "scar", 5.0), -2.0);
    wait(&mut world, 3600.0);
    assert_facts(&world, "ann", "regard(bob)=-1.5 regard.rest(bob)=-1");
    assert_eq!(change(&mut world, "both", 0.0), -5.05);
    world.set("ann", "regard.rest(bob)", 0).unwrap();
    assert_facts(&world, "ann", "regard(bob)=-1.05");
}

#[test]
fn a_save_keeps_both_through_a_rename_and_one_from_before_it_drifted_rests_where_it_was_left() {
    let mut drifting = world(RULES);
    change(&mut drifting, "put", 6.0);
    change(&mut drifting, "take", 4.0);
    assert_eq!(
        drifting.reload(&book(
            "characters: {ann: {}, bob: {}}\nfacts: {esteem: {was: regard, range: -10..10, drifts: 1h}}"
        )),
        [""; 0]
    );
    wait(&mut drifting, 3600.0);
    assert_facts(&drifting, "ann", "esteem(bob)=4");

    let mut plain = world(&RULES.replace("10, drifts: 1h", "10"));
    change(&mut plain, "add", 3.0);
    assert_eq!(plain.reload(&book(RULES)), [""; 0]);
    wait(&mut plain, 1e5);
    assert_facts(&plain, "ann", "regard(bob)=7");
}

#[test]
fn the_planner_counts_on_the_damped_amounts() {
    let mut world = world(
        "characters: {ann: {}}
facts: {fame: {range: -10..10, drifts: 1d}}
actions: {boast: {remember: fame += 5}}
goals: {renown: {achieve: fame >= 9}}",
    );
    // 5, 7.5, 8.75, and then 9.375.
    assert_eq!(world.plan("ann", "renown").unwrap().steps.len(), 4);
}

#[test]
fn why_says_how_much_of_a_move_counted() {
    let mut world = world("use: relationships\nfeelings: [{on: help, attitude: 4}]");
    world.set("ann", "attitude(bob)", 5).unwrap();
    befall(&mut world, "help", "bob", "ann");
    let traces = world.explain_fact("ann", "attitude(bob)").unwrap();
    assert!(traces.last().unwrap().to_string().ends_with("damped attitude(bob) to a move of 2"), "{traces:?}");
    assert_facts(&world, "ann", "attitude(bob)=7");
}

#[test]
fn what_cannot_drift_is_refused() {
    for fact in
        ["{drifts: 0s}", "{type: flag, drifts: 1h}", "{drifts: 1h, half_life: 1h}", "{drifts: 1h, mutual: true}"]
    {
        assert!(!codes_of(&format!("facts: {{x: {fact}}}")).is_empty(), "{fact}");
    }
    assert_eq!(codes_of("facts: {x: {drifts: 1h}, x.rest: number}"), ["name-clash"]);
    assert_eq!(codes_of("facts: {x: {drifts: 1h, formula: $x.rest}}"), ["cycle"]);
}
