//! The packs that come with the engine, and replacing them.

use quipwright::{Event, Loader, World};

use crate::support::*;

const PACKS: [&str; 16] = [
    "beliefs",
    "gossip",
    "consensus",
    "imitation",
    "mind",
    "plans",
    "learning",
    "quality",
    "transactions",
    "reiss",
    "occ",
    "ekman",
    "mood",
    "big-five",
    "manners",
    "perception",
];
const PROJECT: &str = "use: manners\nfeelings: [{on: steal, as: target, appraise: {good_for_me: -4, praise: -6}}]";

#[test]
fn another_emotion_model_takes_the_place_of_occ_in_yaml_alone() {
    let mut usual = world(PROJECT);
    befall(&mut usual, "steal", "bob", "ann");
    assert_facts(&usual, "ann", "anger(bob)=5");

    let files = [("project.yaml", PROJECT), ("humours.yaml", include_str!("../fixtures/humours.yaml"))];
    let book = Loader::new().files(files).load().unwrap();
    assert!(!book.rule_ids().any(|id| id.starts_with("occ.")));
    let mut other = World::new(&book, 1);
    other.set("ann", "strength", 3).unwrap();
    other.event(Event::on("steal").from("bob").to("ann").to("cy")).unwrap();
    assert_facts(&other, "ann", "choler(bob)=24 melancholy=0 enemy(bob)=true");
    assert_facts(&other, "cy", "choler=0 melancholy=4");
    assert_eq!(other.get("ann", "anger").unwrap(), None);
    // `manners` goes on working, on the new emotions.
    other.set("cy", "off.norms", true).unwrap();
    befall(&mut other, "greet.wave", "di", "cy");
    wait(&mut other, 6.0);
    assert_facts(&other, "di", "melancholy=0.5");
}

#[test]
fn a_project_replaces_one_rule_or_one_formula_of_a_pack() {
    let mut world = world(
        "use: occ
script: 'fn blunt(repeats) { 1.0 / (1.0 + repeats) }'
facts: {mind.novelty: {replace: true, args: repeats, formula: {script: 'blunt(get(\"?repeats\"))'}}}
moods: {mood: {replace: true}}
feelings:
- {id: occ.love, replace: true, on: appraised, when: liking > 0, feel: {love: $liking}}
- {on: smile, appraise: {liking: 3}}",
    );
    (0..3).for_each(|_| befall(&mut world, "smile", "bob", "ann"));
    assert_facts(&world, "ann", "love(bob)=5.5 mood=0");
}

#[test]
fn appraisals_add_up_unless_they_are_about_different_people() {
    let mut world = world(
        "use: occ\ncharacters: {ann: {facts: {attitude(cy): 9, attitude(di): 9}}, bob: {}, cy: {}, di: {}}\nfeelings:
- {on: steal, appraise: {good_for_me: -1}}
- {on: steal, appraise: {good_for_me: -3, praise: -6}}
- {on: flood, each: x, when: friend(?x), appraise: {other: ?x, good_for_me: -2, good_for_other: -6}}",
    );
    befall(&mut world, "flood", "bob", "ann");
    assert_facts(&world, "ann", "pity(cy)=4");
    assert!(world.get("ann", "pity(di)").unwrap().unwrap().as_number() >= Some(4.0));
    befall(&mut world, "steal", "bob", "cy");
    assert_facts(&world, "cy", "anger=5 distress=0");
}

#[test]
fn the_packs_load_alone_and_together_beside_a_projects_own_words() {
    let words = "facts: {public: flag, none: flag, target: text, doer: text, neutral: flag, wave: flag}";
    for list in PACKS.iter().map(ToString::to_string).chain([PACKS.join(", ")]) {
        assert_eq!(codes_of(&format!("strict: true\nuse: [{list}]\n{words}")), [""; 0], "{list}");
    }
}

#[test]
fn the_packs_declare_every_fact_that_they_read() {
    let text =
        |name: &str| std::fs::read_to_string(format!("{}/rules/std/{name}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let files = PACKS.map(|name| (format!("{name}.yaml"), text(name) + "\nstrict: true"));
    assert!(Loader::new().files(files.clone()).load().unwrap().warnings().is_empty());
    let misspelt = files.map(|(name, text)| (name, text.replace("$gloating", "$gloting")));
    assert_eq!(Loader::new().files(misspelt).load().unwrap_err().diagnostics()[0].code(), "unknown-fact");
}

#[test]
fn likelihoods_do_not_add_up_and_a_default_object_is_not_a_named_one() {
    let mut world = world(
        "use: occ\nfeelings:
- {on: news, appraise: {goal: win, likelihood: 0.6}}
- {on: news, bonus: 1, appraise: {goal: win, likelihood: 0.8}}
- {on: show, appraise: {liking: 5}}
- {on: show, appraise: {liking: -8, object: hat}}",
    );
    world.set("ann", "off.mood", true).unwrap();
    ["news", "show"].iter().for_each(|event| befall(&mut world, event, "bob", "ann"));
    assert_facts(&world, "ann", "hope(win)=4 relief=0 love(bob)=3.5 hate(hat)=5.6");
}

#[test]
fn a_copy_of_a_pack_keeps_the_formulas_that_the_engine_calls_and_the_copy_lacks() {
    let own = "pack: mind\nfacts: {mind.novelty: {type: number, args: repeats, formula: 0.25}}";
    let rules = "{use: occ, feelings: [{on: gift, feel: {joy: 4}}]}";
    let book = quipwright::Loader::new().files([("mind.yaml", own), ("rules.yaml", rules)]).load().unwrap();
    let mut world = quipwright::World::new(&book, 1);
    befall(&mut world, "gift", "bob", "ann");
    assert_facts(&world, "ann", "joy=1");
    assert_eq!(faults(&mut world), [""; 0]);
}
