//! A name that the game misspells gets one note.

use quipwright::{Event, Query, World};

use crate::support::*;

const RULES: &str = "
events: [wound]
facts: {stamina: {type: number, set_by: game}}
characters: {ida: {kind: sentry}}
rules: [{on: wound, who: sentry, when: stamina < 5, say: Ow.}]";

fn typos(world: &mut World) -> Vec<String> {
    world.take_notes().iter().filter(|note| note.is_typo()).map(ToString::to_string).collect()
}

#[test]
fn a_near_miss_is_noted_once_with_the_name_that_was_meant() {
    type Call = fn(&mut World);
    let calls: [(Call, &str); 6] = [
        (|world| world.set("ida", "stamnia", 1).unwrap(), "`stamina`"),
        (|world| _ = world.get("ida", "stamnia"), "`stamina`"),
        (|world| _ = world.respond(Query::on("wound").who("ida").fact("stamnia", 1)), "`stamina`"),
        (|world| _ = world.respond(Query::on("wuond").who("ida")), "`wound`"),
        (|world| _ = world.event(Event::on("wuond").from("ida")), "`wound`"),
        (|world| _ = world.spawn("wim", "sentyr"), "`sentry`"),
    ];
    for (call, meant) in calls {
        let mut world = world(RULES);
        call(&mut world);
        call(&mut world);
        let notes = typos(&mut world);
        assert!(notes.len() == 1 && notes[0].contains(meant), "{meant}: {notes:?}");
    }
}

#[test]
fn any_other_unknown_name_is_noted_only_under_strict() {
    for (strict, count) in [(false, 0), (true, 3)] {
        let mut world = world(&format!("strict: {strict}{RULES}"));
        world.spawn("wim", "cook").unwrap();
        world.respond(Query::on("yawn").who("ida").fact("altitude", 1).fact("stamina", 1));
        assert_eq!(typos(&mut world).len(), count);
    }
}

#[test]
fn an_unknown_key_of_a_request_is_noted_once() {
    let mut world = world(RULES);
    let request = r#"{"op": "peek", "on": "wound", "speaker": "ida"}"#;
    assert!(world.dispatch(request).contains("the key `speaker`"));
    assert!(!world.dispatch(request).contains("notes"));
}
