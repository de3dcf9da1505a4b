//! A fact with `limits_earshot` keeps talk and events to one place, and a fact with a `kind` holds a thing.

use quipwright::{Event, Query, World};

use crate::support::*;

const HOUSE: &str = "
use: occ
things: {hall: {name: the hall, kind: room}, cellar: {name: the cellar, kind: room}, rope: {kind: tool}}
facts: {room: {kind: room, limits_earshot: true, set_by: game}}
characters: {ann: {facts: {room: hall}}, bob: {facts: {room: hall}}, cy: {facts: {room: cellar}}, narrator: {}}
feelings: [{id: jumps, on: crash, remember: starts += 1}]
rules:
  - {on: call_out, say: Anyone there?, then: {ask: everyone, on: reply}}
  - {on: reply, say: 'In {room}.', who: [ann, bob, cy]}
";

fn replies_to_ann(world: &mut World) -> String {
    world.respond(Query::on("call_out").who("ann")).unwrap();
    heard(world)
}

#[test]
fn only_those_in_the_same_place_answer() {
    let mut world = world(HOUSE);
    assert_eq!(replies_to_ann(&mut world), "bob: In the hall.");
    world.set("ann", "room", "cellar").unwrap();
    assert_eq!(replies_to_ann(&mut world), "cy: In the cellar.");
    world.load(&world.save()).unwrap();
    assert_eq!(replies_to_ann(&mut world), "cy: In the cellar.");
    world.set_earshot("ann", Some(&["bob"])).unwrap();
    assert_eq!(replies_to_ann(&mut world), "");
}

#[test]
fn an_event_is_witnessed_in_its_place_and_by_those_who_have_none() {
    let mut world = world(HOUSE);
    world.event(Event::on("crash").from("ann")).unwrap();
    let started = ["bob", "cy", "narrator"].map(|who| world.get(who, "starts").unwrap().is_some());
    assert_eq!(started, [true, false, true]);
    assert_eq!(["bob", "cy", "narrator"].map(|who| world.can_hear(who, "ann")), started);
    assert!(world.can_hear("cy", "narrator"));
    world.set_present("bob", false).unwrap();
    assert!(!world.can_hear("bob", "ann"));
}

#[test]
fn a_fact_of_a_kind_refuses_other_things() {
    assert!(world(HOUSE).set("ann", "room", "rope").is_err());
}

#[test]
fn slips_in_declaring_a_place_are_refused() {
    for (fact, code) in [
        ("room: {kind: rooom}", "bad-value"),
        ("room: {kind: room, type: text}", "conflict"),
        ("room: {limits_earshot: true, args: other}", "conflict"),
        ("world.room: {limits_earshot: true}", "conflict"),
    ] {
        assert_eq!(codes_of(&format!("things: {{hall: {{kind: room}}}}\nfacts: {{{fact}}}")), [code], "{fact}");
    }
}
