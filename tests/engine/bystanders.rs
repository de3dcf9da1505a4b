//! No result depends on how many stand by, on a place in the cast, or on the alphabet.

use quipwright::{Event, Query, Value, World};

use crate::support::*;

const CROWDS: [usize; 4] = [0, 15, 40, 300];

fn extras(count: usize) -> String {
    (0..count).map(|at| format!("extra{at}: {{}}, ")).collect()
}

#[test]
fn the_best_option_is_chosen_wherever_it_stands_in_the_cast() {
    for (before, after) in
        CROWDS.into_iter().flat_map(|count| [(extras(count), String::new()), (String::new(), extras(count))])
    {
        let mut world = world(&format!(
            "characters: {{ida: {{facts: {{care: 1, stranger_affinity: 0.1, attitude(wim): 9}}}}, {before}wim: {{}}, {after}}}
actions: {{feed: {{args: to, remember: '?to->bread += 2', duration: 1s}}}}
goals: {{be_kind: {{perform: feed}}}}
roles: {{default: {{rewards: {{bread: 1}}}}}}"
        ));
        assert_eq!(world.plan("ida", "be_kind").unwrap().steps, ["feed(wim)"]);
    }
}

#[test]
fn another_threat_never_raises_quality_of_life() {
    let mut world = world(&format!(
        "characters: {{ida: {{facts: {{mill: true, hen: true, 'threat(raze, wim)': 0.25}}}}, wim: {{}}, {}}}
resources: {{mill: {{worth: 80}}, hen: {{worth: 2}}}}
actions:
  raze: {{args: to, remember: '?to->mill = false', duration: 0s}}
  filch: {{args: to, remember: '?to->hen = false', duration: 0s}}",
        extras(30)
    ));
    for thieves in 0..30 {
        let wanted = 60.0 + 2.0 * 0.5_f64.powi(thieves);
        assert_facts(&world, "ida", &format!("quality={wanted}"));
        world.set("ida", &format!("threat(filch, extra{thieves})"), 0.5).unwrap();
    }
}

#[test]
fn witnesses_know_what_one_another_saw_in_any_crowd() {
    for count in CROWDS {
        let mut world = world(&format!(
            "use: mind\nfacts: {{lied: {{type: flag, hidden: true}}}}
characters: {{{}ida: {{facts: {{mind.depth: 2}}}}, wim: {{}}, zoe: {{}}}}",
            extras(count)
        ));
        world.event(Event::on("fib").from("zoe").fact("lied", true)).unwrap();
        assert_facts(&world, "ida", "believed.believed.lied(wim,zoe)=true");
    }
}

#[test]
fn a_memory_holds_every_fact_of_its_event() {
    let mut world = world("use: occ\nfeelings: [{on: fire, feel: {distress: 6}}]");
    let details: Vec<_> = (0..200).map(|at| format!("detail{at}")).collect();
    let event = details.iter().fold(Event::on("fire").to("ida"), |event, name| event.fact(name, 1));
    world.event(event.fact("place", "mill")).unwrap();
    assert_facts(&world, "ida", "remembers(fire,mill)=true");
}

fn visit(world: &mut World, kind: &str, count: usize) {
    for at in 0..count {
        let name = format!("{kind}{at}");
        world.spawn(name.as_str(), kind).unwrap();
        world.remove(name.as_str()).unwrap();
    }
}

#[test]
fn a_crowd_of_another_kind_does_not_push_a_removed_character_out_of_memory() {
    let mut world = world("rules: [{on: idle, say: Grr.}]");
    visit(&mut world, "ogre", 1);
    world.set("ida", "fears(ogre0)", true).unwrap();
    visit(&mut world, "bat", 3_000);
    assert_facts(&world, "ida", "fears(ogre0)=true");
    assert!(world.respond(Query::on("idle").who("ogre0")).is_none());
    assert!(world.take_notes().iter().any(|note| note.to_string().contains("world.departed.size")));
}

#[test]
fn removing_someone_who_was_never_spawned_clears_the_facts_about_them() {
    let mut world = world("feelings: [{on: sting, as: target, remember: wary($from) = true}]");
    befall(&mut world, "sting", "wasp", "ida");
    assert_eq!(world.get("ida", "wary(wasp)").unwrap(), Some(Value::Flag(true)));
    world.remove("wasp").unwrap();
    assert_eq!(world.get("ida", "wary(wasp)").unwrap(), None);
}

#[test]
fn a_large_crowd_that_thinks_again_and_again_is_no_fault() {
    let mut world = world(&format!(
        "characters: {{{}}}
actions: {{sign: {{remember: [signed = true, world.names += 1], duration: 0s}}}}
goals: {{enrol: {{when: not signed and not world.names > 1000, achieve: signed}}}}",
        extras(400)
    ));
    assert_eq!(wait(&mut world, 1.0).len(), 400);
    assert_eq!(faults(&mut world), [""; 0]);
}

#[test]
fn characters_act_in_the_order_declared_and_then_in_order_of_arrival() {
    for rules in [
        "feelings: [{on: bell, do: stand}]",
        "norms: [{on: bell, suggest: stand}]",
        "actions: {stand: {remember: up = true, duration: 1s}}\ngoals: {rise: {when: not up, achieve: up}}",
    ] {
        let mut world = world(&format!("characters: {{yann: {{}}, bea: {{}}, mo: {{}}}}\n{rules}"));
        for name in ["zed", "al"] {
            world.spawn(name, None::<&str>).unwrap();
        }
        world.event(Event::on("bell")).unwrap();
        world.load(&world.save()).unwrap();
        let order = ["yann", "bea", "mo", "zed", "al"].map(|who| format!("0 {who}: [stand]"));
        assert_eq!(wait(&mut world, 0.5), order, "{rules}");
    }
}

#[test]
fn a_bystander_does_not_change_who_wins_a_draw() {
    let answers = |count| {
        let book = book(&format!(
            "characters: {{{}ida: {{}}, wim: {{}}, zoe: {{}}}}
rules:
- {{on: ask, then: {{ask: anyone, on: answer}}}}
- {{on: answer, do: shrug}}
- {{on: answer, who: [wim, zoe], do: nod}}",
            extras(count)
        ));
        let answer = |seed| {
            let mut world = World::new(&book, seed);
            world.respond(Query::on("ask").who("ida"));
            wait(&mut world, 1.0).remove(0)
        };
        (0..20).map(answer).collect::<Vec<_>>()
    };
    let alone = answers(0);
    assert!(alone.contains(&"0 wim: [nod]".to_owned()) && alone.contains(&"0 zoe: [nod]".to_owned()));
    assert_eq!(answers(7), alone);
}
