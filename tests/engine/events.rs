//! Who perceives an event, and which feelings and norms then apply.

use quipwright::{Event, Query, World};
use serde_json::{Value, json};

use crate::support::*;

const CAST: &str = "characters: {ann: {}, bob: {}, cy: {kind: guard}, di: {}}\n";

fn reporting(on: &str, more: &str) -> World {
    world(&format!(
        "{CAST}feelings: [{{on: {on}, as: [doer, target, witness], do: {{saw: {{as: $as, to: $to}}}}}}]\n{more}"
    ))
}

fn reports(world: &mut World) -> String {
    wait(world, 0.0)
        .iter()
        .map(|line| line.split_once(' ').unwrap().1.replace("[saw ", "").replace(']', ""))
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn the_doer_the_targets_and_the_witnesses_each_take_it_in_once() {
    let mut world = reporting("shove", "");
    world.event(Event::on("shove").from("bob").to("cy").to("ann").to("CY")).unwrap();
    assert_eq!(
        reports(&mut world),
        "bob: as=doer to=cy; cy: as=target to=cy; ann: as=target to=ann; di: as=witness to=cy"
    );
    world.event(Event::on("shove").witnesses(["di", "di"])).unwrap();
    assert_eq!(reports(&mut world), "di: as=witness");
    befall(&mut world, "shove", "bob", "bob");
    assert_eq!(reports(&mut world), "bob: as=doer to=bob; bob: as=target to=bob");
}

#[test]
fn the_absent_the_removed_and_those_out_of_earshot_perceive_nothing() {
    let mut world = reporting("shove", "");
    world.set_present("ann", false).unwrap();
    world.remove("cy").unwrap();
    world.set_earshot("bob", Some(&["ann", "cy"])).unwrap();
    world.event(Event::on("shove").from("bob").to("cy")).unwrap();
    assert_eq!(reports(&mut world), "bob: as=doer to=cy");
}

#[test]
fn sight_decides_for_bystanders_but_not_for_words_or_listed_witnesses() {
    let mut world = reporting("[shove, speak]", "use: perception\nrules: [{on: talk, say: Psst.}]");
    for (who, x) in [("bob", 0), ("ann", 5), ("cy", -5), ("di", 99)] {
        world.set(who, "position.x", x).unwrap();
        world.set(who, "position.y", 0).unwrap();
    }
    world.event(Event::on("shove").from("bob")).unwrap();
    assert_eq!(reports(&mut world), "bob: as=doer; cy: as=witness");
    world.event(Event::on("shove").from("bob").witnesses(["ann"])).unwrap();
    assert_eq!(reports(&mut world), "bob: as=doer; ann: as=witness");
    world.respond(Query::on("talk").who("bob")).unwrap();
    assert_eq!(reports(&mut world).matches("witness").count(), 3);
    world.set("ann", "off.perception", true).unwrap();
    world.event(Event::on("shove").from("bob")).unwrap();
    assert!(reports(&mut world).contains("ann"));
}

#[test]
fn a_line_is_an_event_when_it_commits_and_a_choice_is_the_players() {
    let rules = "rules:
- {on: jeer, means: insult, say: Oaf.}
- {on: mutter, means: insult, say: Oaf., commit: at_end}
- {on: talk, say: Well?, choices: [{id: rude, text: Oaf., means: insult}]}";
    let mut world = reporting("insult", rules);
    world.set_earshot("ann", Some(&["bob"])).unwrap();
    world.set_earshot("bob", Some(&["ann"])).unwrap();
    world.peek(Query::on("jeer").who("ann").from("bob")).unwrap();
    assert_eq!(reports(&mut world), "");
    world.respond(Query::on("jeer").who("ann").from("bob")).unwrap();
    assert_eq!(reports(&mut world), "ann: as=doer to=bob; bob: as=target to=bob");
    wait(&mut world, 5.0);
    world.respond(Query::on("jeer").who("ann").from("bob").fact("to", "di")).unwrap();
    assert_eq!(reports(&mut world), "ann: as=doer to=di; bob: as=witness to=di");
    wait(&mut world, 5.0);
    world.respond(Query::on("mutter").who("ann").from("bob")).unwrap();
    world.stop("ann").unwrap();
    assert_eq!(wait(&mut world, 5.0), [""; 0]);
    world.respond(Query::on("talk").who("ann").from("bob")).unwrap();
    world.choose("ann", "rude").unwrap();
    assert_eq!(reports(&mut world), "bob: as=doer to=ann; ann: as=target to=ann");
}

#[test]
fn all_rules_apply_but_of_a_group_only_the_best() {
    let mut world = world(&format!(
        "{CAST}feelings:
- {{id: any, on: greet, group: g, remember: said = general}}
- {{id: wave, on: greet.wave, group: g, remember: said = exact}}
- {{id: tired, on: greet, group: g, when: tired, remember: said = weary}}
- {{id: count, on: [greet, greet.wave], remember: greetings += 1}}
norms:
- {{id: guards, on: greet, who: guard, group: g, remember: said = official}}
- {{id: more, on: greet, remember: greetings += 10}}"
    ));
    world.set("di", "tired", true).unwrap();
    world.event(Event::on("greet.wave").from("bob")).unwrap();
    [("ann", "exact"), ("cy", "official"), ("di", "weary")]
        .iter()
        .for_each(|(who, said)| assert_facts(&world, who, &format!("said={said} greetings=11")));
    befall(&mut world, "greet.bow", "bob", "ann");
    assert_facts(&world, "ann", "said=general");
    assert_eq!(world.get("bob", "greetings").unwrap(), None);
    let verdict = world.why_not(Query::on("greet.wave").who("di"), "wave").unwrap();
    assert_eq!(verdict.because, "`tired` has a higher score, 2");
    assert_eq!(world.why_not(Query::on("greet.wave").who("di"), "more").unwrap().because, "it applies");
}

#[test]
fn feelings_never_answer_a_query_and_dialogue_never_an_event() {
    let mut world = world("feelings: [{id: wince, on: pinch, do: wince}]\nrules: [{on: poke, say: Hey.}]");
    assert!(world.respond(Query::on("pinch").who("ann")).is_none());
    assert!(world.force("wince", Query::new().who("ann")).is_err());
    assert_eq!(world.explain(Query::on("pinch").who("ann")).unwrap().reactions[0].rule, "wince");
    befall(&mut world, "poke", "bob", "ann");
    assert_eq!(wait(&mut world, 5.0), [""; 0]);
}

#[test]
fn a_feeling_can_rest_and_be_switched_off_by_its_tag() {
    let mut world = world("feelings: [{id: sigh, on: rain, cooldown: 10s, tags: gloomy, do: sigh}]");
    let sighs = |world: &mut World| {
        befall(world, "rain", "sky", "ann");
        wait(world, 6.0).len()
    };
    assert_eq!([(); 3].map(|()| sighs(&mut world)), [1, 0, 1]);
    world.set_tag_enabled("gloomy", false).unwrap();
    assert_eq!([(); 3].map(|()| sighs(&mut world)), [0, 0, 0]);
}

#[test]
fn the_protocol_reaches_every_inner_value() {
    let mut world =
        World::new(&quipwright::Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/bar")).unwrap(), 1);
    let mut send = |request: Value| serde_json::from_str::<Value>(&world.dispatch(&request.to_string())).unwrap();
    assert_eq!(send(json!({"op": "event", "on": "bite", "from": "rex", "to": ["mort"], "witnesses": []})), json!({}));
    assert_eq!(send(json!({"op": "tick", "seconds": 15}))["happenings"][0]["do"][0]["action"], "back_away");
    send(json!({"op": "set", "who": "mort", "facts": {"joy": 2, "attitude(bob)": -3}}));
    let facts = send(json!({"op": "facts", "who": "mort"}))["facts"].take();
    assert_eq!([&facts["fear(rex)"], &facts["joy"], &facts["attitude(bob)"]], [4, 2, -3]);
    assert_eq!(send(json!({"op": "explain_mind", "who": "mort"}))["traces"][0]["rules"], json!(["bitten"]));
    let before = send(json!({"op": "save"}));
    for bad in [
        json!({"op": "event", "to": "mort"}),
        json!({"op": "event", "on": "bite", "who": "mort"}),
        json!({"op": "event", "on": "bite", "to": 5}),
        json!({"op": "event", "on": "bite", "to": ["mort", "everyone"]}),
        json!({"op": "event", "on": "bite", "to": "mort", "facts": {"mood": "blue"}}),
        json!({"op": "set", "who": "mort", "facts": {"joy": 11}}),
        json!({"op": "set", "who": "mort", "facts": {"attitude": 1}}),
        json!({"op": "get", "who": "mort", "fact": "friend"}),
    ] {
        assert!(send(bad.clone())["error"].is_object(), "{bad}");
    }
    assert_eq!(send(json!({"op": "save"})), before);
}

#[test]
fn an_event_is_of_a_kind_that_no_rule_names() {
    let mut world = world("{use: occ, feelings: [{on: greet, as: target, feel: {joy: 3}}]}");
    world.set("ann", "ignores(greet.wave)", true).unwrap();
    befall(&mut world, "greet.wave.big", "bob", "ann");
    assert_eq!(number_of(&world, "ann", "joy"), 0.0);
    befall(&mut world, "greet.bow.low", "bob", "ann");
    assert_eq!(number_of(&world, "ann", "joy"), 3.0);
}

#[test]
fn a_fact_can_raise_an_event_when_its_time_runs_out() {
    let mut world = world(
        "characters: {ann: {}, bob: {}}
facts: {fuse: {type: flag, on_expiry: bang}, world.night: {type: flag, on_expiry: dawn}}
rules: [{on: light, remember: [fuse = true for 5s, world.night = true for 9s]}, {on: snuff, remember: forget fuse}]
feelings: [{on: bang, remember: bangs += 1}, {on: dawn, remember: dawns += 1}]",
    );
    for (on, who) in [("light", "ann"), ("light", "bob"), ("snuff", "bob")] {
        world.respond(quipwright::Query::on(on).who(who)).unwrap();
    }
    let save = world.save();
    world.load(&save).unwrap();
    wait(&mut world, 20.0);
    assert_facts(&world, "ann", "bangs=1 dawns=1 fuse=false bob->dawns=1");
    assert_eq!(world.get("bob", "bangs").unwrap(), None);
}
