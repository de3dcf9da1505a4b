//! Facts that the game works out on demand.

use std::sync::{Arc, Mutex};

use quipwright::{Event, Loader, Query, Value, World};

use crate::support::*;

const GUARDS: &str = "
characters: {ann: {}, bob: {}, cy: {}}
facts:
  can_see: {type: flag, args: other, set_by: function}
  world.distance: {type: number, args: [one, other], set_by: function}
  is_watching: {type: flag, args: other, formula: can_see(?other)}
rules:
  - {id: halt, on: noise, when: [can_see($from), alert], say: Halt!}
  - {id: stare, on: noise, when: is_watching($from) and alert and bored, say: '{world.distance(self, $from)} paces.'}
  - {id: who, on: noise, say: Who's there?}
  - {id: pick, on: look, any: other, when: ['can_see(?other)', '?other->wanted'], say: 'There, {?other}!'}
  - {id: scripted, on: measure, say: '{= distance(\"ann\", \"old bob\") + 1} {= can_see(\"cy\")}'}";

/// A world in which everyone sees everyone, and the calls that it has made.
fn watched() -> (World, impl Fn() -> Vec<String>) {
    let (mut world, calls) = (world(GUARDS), Arc::new(Mutex::new(Vec::new())));
    for (name, answer) in [("can_see", Value::Flag(true)), ("Distance", Value::Number(7.0))] {
        let calls = calls.clone();
        let function = move |args: &[Value]| {
            calls.lock().unwrap().push(args.iter().map(Value::to_string).collect::<Vec<_>>().join(" "));
            Ok(answer.clone())
        };
        world.set_function(name, function).unwrap();
    }
    (world, move || std::mem::take(&mut *calls.lock().unwrap()))
}

fn noise() -> Query<'static> {
    Query::on("noise").who("ann").from("bob")
}

#[test]
fn it_is_asked_only_when_a_rule_has_otherwise_matched_and_once_for_a_query() {
    let (mut world, calls) = watched();
    assert_eq!((says(&mut world, noise()), calls()), ("Who's there?".to_owned(), vec![]));
    set_facts(&mut world, "ann", "alert=true bored=true");
    assert_eq!(world.matches(&noise()).unwrap().len(), 3);
    assert_eq!(calls(), ["ann bob"]);
    assert_eq!(world.respond(noise()).unwrap().text(), Some("7 paces."));
    assert_eq!(calls().len(), 2, "each function is asked once, and afresh");
    set_facts(&mut world, "cy", "wanted=true");
    assert_eq!(says(&mut world, Query::on("look").who("bob")), "There, cy!");
    assert_eq!(calls(), ["bob cy"]);
}

#[test]
fn a_script_calls_it_and_a_save_or_a_reload_keeps_it() {
    let (mut world, calls) = watched();
    let save = world.save();
    world.load(&save).unwrap();
    world.reload(&unpacked(book(GUARDS).compile().unwrap()).unwrap());
    assert_eq!(says(&mut world, Query::on("measure").who("ann")), "8 true");
    assert_eq!(calls(), ["ann old bob", "ann cy"]);
}

#[test]
fn a_value_that_is_set_or_passed_or_a_default_stands_in_for_it() {
    let mut world = world(&GUARDS.replace("type: number,", "type: number, default: 2,"));
    set_facts(&mut world, "ann", "alert=true can_see(cy)=true");
    assert_eq!(says(&mut world, noise().fact("can_see(bob)", true)), "Halt!");
    assert_eq!(says(&mut world, Query::on("measure").who("ann")), "3 true");
    assert_eq!(faults(&mut world), [""; 0]);
}

#[test]
fn one_that_is_missing_or_fails_is_a_fault_and_its_rule_is_passed_over() {
    type Function = fn(&[Value]) -> Result<Value, String>;
    let cases: [(Option<Function>, &str); 4] = [
        (None, "the game has not given it"),
        (Some(|_| Err("no eyes".to_owned())), "no eyes"),
        (Some(|args| Ok(args[9].clone())), "it panicked"),
        (Some(|_| Ok(Value::Number(3.0))), "true or false"),
    ];
    for (function, cause) in cases {
        let mut world = world(GUARDS);
        function.inspect(|function| world.set_function("can_see", *function).unwrap());
        set_facts(&mut world, "ann", "alert=true");
        assert_eq!(world.respond(noise()).unwrap().text(), Some("Who's there?"));
        let faults = faults(&mut world).join("\n");
        assert!(faults.contains("the function `can_see` failed") && faults.contains(cause), "{faults}");
    }
}

#[test]
fn minds_ask_it_too_and_the_loader_can_give_it() {
    let rules = "
characters: {ann: {}, bob: {}}
facts: {is_indoors: {type: flag, set_by: function}}
feelings: [{on: rain, when: not is_indoors, remember: wet = true}]";
    let loader = Loader::new().files([("rain.yaml", rules)]);
    let book = loader.function("is_indoors", |args| Ok(Value::Flag(args[0].as_str() == Some("ann")))).load().unwrap();
    let mut world = World::new(&book, 1);
    world.event(Event::on("rain")).unwrap();
    assert_eq!([world.get("ann", "wet").unwrap(), world.get("bob", "wet").unwrap()], [None, Some(Value::Flag(true))]);
    world.set_function("is_indoors", |_| Ok(None)).unwrap();
    assert_eq!(world.get("ann", "is_indoors").unwrap(), None);
}

#[test]
fn slips_are_reported() {
    let error = world(GUARDS).set_function("can_se", |_| Ok(None)).unwrap_err();
    assert!(error.to_string().contains("did you mean `can_see`"), "{error}");
    let declared = "facts: {near: {type: flag, args: other, set_by: function}}";
    assert_eq!(codes_of(&format!("{declared}\nrules: [{{on: go, when: 'near(a, b)'}}]")), ["wrong-arguments"]);
    assert_eq!(codes_of(&format!("{declared}\nrules: [{{on: go, remember: near(a) = true}}]")), ["conflict"]);
    assert_eq!(codes_of("facts: {near: {type: flag, set_by: function, formula: true}}"), ["conflict"]);
}
