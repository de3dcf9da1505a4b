//! Triggers skip the characters for whom they are ruled out, and that changes no result.

use std::time::Duration;

use quipwright::{Event, World};

use crate::support::*;

/// `OPEN` stands where a term can be made to read `from`, after which it rules nobody out.
const RULES: &str = "
characters: {ann: {kind: guard}, bob: {}}
facts: {pal: {type: flag, mutual: true}, luck: {default: 2}, heat: {half_life: 3s}, fuel: {range: 0..10, drains: 3600}, is_poor: {type: flag, formula: not coins > 0}}
conditions: {rich: coins >= 3}
emotions: {joy: {pleasant: true, half_life: 2s}}
feelings: [{on: pay, as: target, remember: coins += 1, feel: {joy: 5}, habituates: false}]
triggers:
  - {when: [joy > 6 OPEN, not sang OPEN], remember: [sang = true for 1s, songs += 1]}
  - {when: [not joy > 1 OPEN, has songs OPEN, not sighed OPEN], remember: [sighed = true for 7s, sighs += 1]}
  - {when: [fuel < 4 OPEN, luck == 1 OPEN], remember: [fuel = 10, refills += 1]}
  - {when: [not has fuel OPEN, luck == 1 OPEN], remember: fuel = 9 for 8s}
  - {when: [is_poor OPEN, not begged OPEN], remember: [begged = true for 9s, pleas += 1]}
  - {any: other, when: [?other->coins > 3 OPEN, pal(?other) OPEN, not asked OPEN], remember: [asked = true for 3s, loans += 1]}
  - {when: [rich OPEN, not proud OPEN], remember: [proud = true for 4s, boasts += 1, world.boasts += 1]}
  - {when: [world.boasts >= 3 OPEN, not tired OPEN], remember: [tired = true for 9s, yawns += 1]}
  - {when: [world.boasts >= 6 OPEN, tired OPEN], remember: [world.boasts = 0, resets += 1]}
  - {when: [pal(ann) OPEN, not greeted OPEN], remember: [greeted = true for 2s, ann->coins += 1]}
  - {when: [luck == 2 OPEN], remember: [luck = 1 for 20s, wishes += 1]}
  - {when: [heat < 1 OPEN, proud OPEN], remember: [heat = 4, shivers += 1]}
  - {who: guard, when: [not alert OPEN], remember: [alert = true for 30s, rounds += 1]}";

const PEOPLE: [&str; 7] = ["ann", "bob", "cy", "di", "ed", "flo", "gus"];
const COUNTS: [&str; 12] = [
    "songs", "sighs", "refills", "pleas", "loans", "coins", "boasts", "yawns", "resets", "wishes", "shivers", "rounds",
];

/// Some steps are refused, such as a write to one who is removed. They are refused in both worlds.
fn take_step(world: &mut World, rules: &str, draw: usize) {
    let (who, other) = (PEOPLE[draw / 16 % PEOPLE.len()], PEOPLE[draw / 256 % PEOPLE.len()]);
    match draw % 16 {
        0 => _ = world.spawn(who, if (draw / 256).is_multiple_of(2) { "guard" } else { "cook" }),
        1 => _ = world.remove(who),
        2 => _ = world.set(who, "coins", draw / 256 % 5),
        3 => _ = world.set("ann", &format!("pal({who})"), (draw / 256).is_multiple_of(2)),
        4 => _ = world.set(who, "world.boasts", draw / 256 % 5),
        5 => _ = world.set_present(who, !(draw / 256).is_multiple_of(4)),
        6 if (draw / 256).is_multiple_of(4) => _ = world.reload(&book(rules)),
        6..=9 => _ = world.tick(Duration::from_secs(1)),
        _ => _ = world.event(Event::on("pay").from(other).to(who)),
    }
}

/// Each trigger by itself too, since one that is open to a character hides that another was wrongly closed.
#[test]
fn triggers_that_skip_characters_do_what_they_would_if_everyone_were_tested() {
    assert_eq!(counts_reached(RULES, 3_000), [true; COUNTS.len()]);
    let (head, triggers) = RULES.split_once("triggers:\n").unwrap();
    for trigger in triggers.lines() {
        let setup = "  - {when: [luck == 2], remember: [luck = 1, songs = 0, fuel = 10, proud = true, heat = 4]}";
        counts_reached(&format!("{head}triggers:\n{setup}\n{trigger}"), 500);
    }
}

/// Plays the same steps with the triggers' guards and without them, and says which counts were ever set.
fn counts_reached(rules: &str, steps: usize) -> [bool; COUNTS.len()] {
    let rules = [rules.replace(" OPEN", ""), rules.replace(" OPEN", " or from == nobody_at_all")];
    let mut worlds = rules.each_ref().map(|rules| world(rules));
    let (mut seed, mut has_counted) = (7_u64, [false; COUNTS.len()]);
    for step in 0..steps {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        for (world, rules) in worlds.iter_mut().zip(&rules) {
            take_step(world, rules, (seed >> 40) as usize);
        }
        for (count, has_counted) in COUNTS.iter().zip(&mut has_counted) {
            let [skipping, plain] = worlds.each_ref().map(|world| PEOPLE.map(|who| world.get(who, *count).unwrap()));
            assert_eq!(skipping, plain, "`{count}` at step {step}");
            *has_counted |= plain.iter().any(Option::is_some);
        }
    }
    has_counted
}
