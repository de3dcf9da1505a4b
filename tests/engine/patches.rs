//! A save that is loaded under edited rules loses nothing in silence.

use quipwright::{Query, World};
use serde_json::{Value, json};

use crate::support::*;

/// The world under other rules, and what the load reported.
fn patched(world: &World, yaml: &str) -> (World, Vec<String>) {
    let mut loaded = World::new(&book(yaml), 0);
    let dropped = loaded.load(&world.save()).unwrap();
    (loaded, dropped)
}

#[test]
fn deleting_the_step_that_is_being_spoken_skips_no_other() {
    let rules = |steps| format!("rules: [{{id: song, duration: 1s, steps: [{steps}]}}]");
    let mut world = world(&rules("Hey., Nonny., {text: Ho., remember: sung = true}, End."));
    world.respond(Query::new().who("ida"));
    wait(&mut world, 1.5);
    let (mut world, _) = patched(&world, &rules("Hey., {text: Ho., remember: sung = true}, End."));
    assert_eq!(wait(&mut world, 9.0), ["2 ida: Ho.", "3 ida: End."]);
    assert_facts(&world, "ida", "sung=true");
}

#[test]
fn what_a_load_cannot_place_returns_with_its_rules() {
    const WITH_ISLAND: &str = "characters: {ida: {}, hermit: {facts: {trust: 1}}}
facts: {shells: number}
rules: [{id: chart, on: ask, once: true, say: Take it.}]";
    let mut world = world(WITH_ISLAND);
    set_facts(&mut world, "hermit", "trust=7");
    set_facts(&mut world, "ida", "shells=12");
    world.respond(Query::on("ask").who("hermit")).unwrap();
    wait(&mut world, 5.0);

    let (without, dropped) = patched(&world, "characters: {ida: {}}\nfacts: {shells: text}");
    assert!(dropped[0].contains("`shells`") && dropped[1].contains("`hermit`"), "{dropped:?}");
    assert!(!without.has_character("hermit"));

    let (mut again, dropped) = patched(&without, WITH_ISLAND);
    assert_eq!(dropped, [""; 0]);
    assert_facts(&again, "hermit", "trust=7");
    assert_facts(&again, "ida", "shells=12");
    assert!(again.respond(Query::on("ask").who("hermit")).is_none());
}

#[test]
fn a_fact_goes_on_fading_while_its_rules_are_away() {
    const RULES: &str = "facts: {hex: {type: number, half_life: 1h}, bread: {range: 0..100, drains: 10}}";
    let mut world = world(RULES);
    set_facts(&mut world, "ida", "hex=16 bread=90");
    wait(&mut world, 3_600.0);
    let (mut without, dropped) = patched(&world, "");
    assert!(dropped.iter().filter(|entry| entry.contains("was fading")).count() == 2, "{dropped:?}");
    wait(&mut without, 3_600.0);
    assert_facts(&patched(&without, RULES).0, "ida", "hex=4 bread=70");
}

const BEFORE: &str = "characters: {ida: {}, wim: {}}
facts: {coin: {range: 0..500}, rival: character}
rules: [{id: gift, on: ask, once: true, say: Here., remember: [coin = 400, rival = wim, 'owes(wim) = 2']}]";

fn after_the_gift() -> World {
    let mut world = world(BEFORE);
    world.respond(Query::on("ask").who("ida")).unwrap();
    wait(&mut world, 5.0);
    world
}

#[test]
fn a_rename_with_was_loses_nothing() {
    let (mut world, dropped) = patched(
        &after_the_gift(),
        "characters: {adi: {was: ida}, willem: {was: wim}}
facts: {gold: {range: 0..500, was: coin}, rival: character, debt: {was: owes}}
rules: [{id: present, was: gift, on: ask, once: true, say: Here.}]",
    );
    assert_eq!(dropped, [""; 0]);
    assert_facts(&world, "adi", "gold=400 rival=willem debt(willem)=2");
    assert!(world.respond(Query::on("ask").who("adi")).is_none());
}

#[test]
fn a_rename_leaves_alone_the_plain_text_that_plays_are_counted_by() {
    let rules = |cast| {
        format!(
            "characters: {cast}
facts: {{ship: text}}
rules:
- {{id: dock, on: dock, once: true, per: $ship, say: New.}}
- {{id: hail, on: hail, per: $ship, say: [{{id: ahoy, text: Ahoy., once: true}}]}}"
        )
    };
    let plays = |world: &mut World, ship| {
        ["dock", "hail"].map(|on| {
            wait(world, 5.0);
            world.respond(Query::on(on).fact("ship", ship)).is_some()
        })
    };
    let mut world = world(&rules("{gull: {}}"));
    assert_eq!(plays(&mut world, "gull"), [true; 2]);
    let (mut world, _) = patched(&world, &rules("{tern: {was: gull}}"));
    assert_eq!(plays(&mut world, "gull"), [false; 2]);
    assert_eq!(plays(&mut world, "tern"), [true; 2]);
}

#[test]
fn a_rule_with_no_id_is_the_same_rule_with_more_lines_or_with_an_id() {
    const KEY: &str = "{text: Take this key., once: true}";
    let mut world = world(&format!("rules: [{{on: ask, say: [{KEY}]}}]"));
    world.respond(Query::on("ask")).unwrap();
    wait(&mut world, 5.0);
    for rule in [format!("say: [{KEY}, No., Go.]"), format!("id: keys, say: [{KEY}]")] {
        let (mut world, dropped) = patched(&world, &format!("rules: [{{on: ask, {rule}}}]"));
        assert_eq!(dropped, [""; 0]);
        for _ in 0..3 {
            let answer = world.respond(Query::on("ask"));
            assert!(answer.is_none_or(|answer| answer.text() != Some("Take this key.")), "{rule}");
            wait(&mut world, 5.0);
        }
    }
}

#[test]
fn an_edit_that_changes_what_was_saved_is_reported() {
    for (old, new, words) in
        [("coin", "gold", "was: coin"), ("500", "50", "now 50"), ("once: true", "once: true, per: from", "`per")]
    {
        let (_, dropped) = patched(&after_the_gift(), &BEFORE.replace(old, new));
        assert!(dropped.len() == 1 && dropped[0].contains(words), "{dropped:?}");
    }
}

#[test]
fn mending_a_typo_does_not_hand_out_a_reward_again() {
    let rules = |text| format!("rules: [{{id: offer, choices: [{{text: {text}, once: true}}, Farewell.]}}]");
    let offers = |world: &mut World| {
        world.respond(Query::new().who("ida").from("wim")).unwrap();
        wait(world, 5.0);
        world.choices("ida").unwrap()
    };
    let mut world = world(&rules("I claim teh bounty."));
    let claim = offers(&mut world).remove(0);
    world.choose("ida", &claim.id).unwrap();
    wait(&mut world, 5.0);
    assert_eq!(offers(&mut patched(&world, &rules("I claim the bounty.")).0).len(), 1);
    assert_eq!(offers(&mut patched(&world, &rules("Which way is north?")).0).len(), 2);
}

#[test]
fn the_protocol_gives_a_save_as_text_and_takes_whole_numbers_with_a_point() {
    let mut world = after_the_gift();
    let mut send = |request: Value| serde_json::from_str::<Value>(&world.dispatch(&request.to_string())).unwrap();
    let save = send(json!({"op": "save"}))["save"].take();
    assert!(save.is_string());
    assert_eq!(send(json!({"op": "load", "save": save})), json!({"dropped": []}));
    assert_eq!(send(json!({"op": "tick", "seconds": 1.0, "most_steps": 400.0}))["happenings"], json!([]));
}

#[test]
fn writing_a_save_takes_a_few_times_its_size() {
    let mut world = world("");
    for at in 0..20_000 {
        world.set(format!("c{}", at % 500).as_str(), &format!("f{}", at / 500), at).unwrap();
    }
    let mut size = 0;
    let peak = allocation_counter::measure(|| size = world.save().len()).bytes_max;
    assert!(peak < 6 * size as u64, "{peak} bytes for a save of {size}");
}
