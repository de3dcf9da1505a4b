//! An event passes over those who have no rule for it, and that changes no result.

use std::time::Duration;

use quipwright::{Event, World};

use crate::support::*;

const RULES: &str = "
use: occ
characters: {ann: {kind: guard}, bob: {}}
facts: {modesty: {range: 0..10, default: 5}}
actions: {nap: {remember: rested = true for 3s, duration: 2s}, brag: {scales: {modesty: 0}}, trip: {}}
roles: {default: {categories: {rough: trip}}}
goals: {rest: {achieve: rested}}
feelings:
  - {id: hurt, on: shove, as: target, feel: {distress: 2}}
  - {id: alarmed, on: shove, who: guard, as: witness, remember: alarms += 1}
  - {id: nosy, on: [shove.hard, bell], who: [cy, cook], remember: looks += 1}
  - {id: waits, on: shove, as: doer, expect: {bell: {timeout: 4s, feel: {joy: 1}}}}
  - {id: heard, on: met.bell, remember: rings += 1}
";

/// It never applies, but gives everyone a rule to look at.
const FOR_EVERYONE: &str = "  - {id: idle, on: [shove, bell, nap, brag, trip], as: [doer, target, witness], when: alarms < 0, remember: alarms = 0}";

const PEOPLE: [&str; 6] = ["ann", "bob", "cy", "di", "ed", "flo"];

/// Some steps are refused, such as a write to one who is removed. They are refused in both worlds.
fn take_step(world: &mut World, draw: usize) -> String {
    let (who, other, is_even) =
        (PEOPLE[draw / 16 % PEOPLE.len()], PEOPLE[draw / 256 % PEOPLE.len()], (draw / 4096).is_multiple_of(2));
    match draw % 16 {
        0 | 1 => _ = world.spawn(who, if is_even { "guard" } else { "cook" }),
        2 => _ = world.remove(who),
        3 => _ = world.set(who, &format!("ignores({other})"), is_even),
        4 => _ = world.set(who, "wants.rest", true),
        5 => _ = world.set_earshot(who, if is_even { Some(&PEOPLE[..3]) } else { None }),
        6 if is_even => _ = world.load(&world.save()),
        6..=8 => return format!("{:?}", world.tick(Duration::from_secs(1))),
        9 | 10 => _ = world.event(Event::on("bell")),
        12 => _ = world.event(Event::on(["nap", "brag", "trip"][draw / 8192 % 3]).from(other)),
        11 => _ = world.event(Event::on("shove").from(other).witnesses(PEOPLE)),
        _ => _ = world.event(Event::on(if is_even { "shove" } else { "shove.hard" }).from(other).to(who)),
    }
    String::new()
}

#[test]
fn an_event_that_skips_listeners_does_what_it_would_if_it_were_put_to_all() {
    let mut worlds = [RULES.to_owned(), format!("{RULES}{FOR_EVERYONE}")].map(|rules| world(&rules));
    let characters =
        |world: &World| serde_json::from_str::<serde_json::Value>(&world.save()).unwrap()["world"]["characters"].take();
    let (mut seed, mut all_seen) = (11_u64, String::new());
    for step in 0..1_000 {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let [skipping, plain] = worlds.each_mut().map(|world| take_step(world, (seed >> 40) as usize));
        assert_eq!(skipping, plain, "at step {step}");
        if step % 10 == 0 {
            let [skipping, plain] = worlds.each_ref().map(characters);
            assert_eq!(skipping, plain, "at step {step}");
            all_seen += &plain.to_string();
        }
    }
    for sign in ["alarms", "looks", "rings", "ignored", "profile.modesty", "rough", "latest\":{"] {
        assert!(all_seen.contains(sign), "{sign}");
    }
}
