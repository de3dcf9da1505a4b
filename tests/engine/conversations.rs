//! Memory, follow-ups, turns and control. `rules/survivors/scenes` has the ordinary cases.

use std::time::Duration;

use quipwright::{Query, Silence, Value};

use crate::support::*;

const CAST: &str = "characters: {a: {}, b: {}, c: {}}\n";

#[test]
fn a_fact_expires_exactly_and_a_later_write_replaces_its_time() {
    let mut world = world("rules: [{on: go, remember: x += 2 for 0.3s}, {on: keep, remember: x -= 1}]");
    world.respond(Query::on("go").who("a").fact("x", 50));
    wait(&mut world, 0.1);
    wait(&mut world, 0.199_999_999);
    assert_eq!(world.get("a", "x").unwrap(), Some(Value::Number(2.0)));
    world.tick(Duration::from_nanos(1));
    assert_eq!(world.get("a", "x").unwrap(), None);
    ["go", "keep"].into_iter().for_each(|event| _ = world.respond(Query::on(event).who("a")));
    wait(&mut world, 5.0);
    assert_eq!(world.get("a", "x").unwrap(), Some(Value::Number(1.0)));
}

#[test]
fn chance_and_rolls_come_up_as_often_as_they_should() {
    let mut world = world(
        "facts: {die: {roll: 1..4}}\nrules: [{id: lucky, on: a, chance: 30%}, {id: four, on: b, when: die == 4, do: {show: {die: $die}}}]",
    );
    let lucky = (0..2_000).filter_map(|_| world.respond(Query::on("a"))).count();
    let fours: Vec<_> = (0..2_000).filter_map(|_| world.respond(Query::on("b"))).map(|line| line.to_string()).collect();
    assert!((540..660).contains(&lucky) && (440..560).contains(&fours.len()), "{lucky}, {}", fours.len());
    assert!(fours.iter().all(|line| line == "[show die=4]"));
}

#[test]
fn peeking_uses_nothing_up_and_foretells_the_answer() {
    let mut world = world("rules: [{id: a, chance: 50%, say: [A., B., C.], remember: n += 1}, {id: b, say: [D., E.]}]");
    for _ in 0..50 {
        let before = world.save();
        let foretold = world.peek(Query::new()).unwrap().to_string();
        assert_eq!(world.save(), before);
        assert_eq!(world.respond(Query::new()).unwrap().to_string(), foretold);
    }
}

#[test]
fn only_the_one_who_speaks_uses_anything_up() {
    let mut world = world(&format!(
        "{CAST}rules: [{{on: go, then: {{ask: anyone, on: reply}}}}, {{id: r, on: reply, once: true, say: Me.}}]"
    ));
    let mut round = || {
        world.respond(Query::on("go").who("a"));
        wait(&mut world, 5.0)
    };
    let mut speakers = [round(), round(), round()]
        .concat()
        .iter()
        .map(|line| line.split(' ').nth(1).unwrap().to_owned())
        .collect::<Vec<_>>();
    speakers.sort();
    assert_eq!(speakers, ["b:", "c:"]);
}

#[test]
fn a_follow_up_is_matched_when_it_falls_due() {
    let mut world = world(&format!(
        "{CAST}rules:
  - {{on: go, say: Hi., duration: 2s, then: [{{ask: b, on: reply, after: 1s}}, {{ask: c, on: reply, at: 0.5s}}, {{on: more, at: 1s}}]}}
  - {{on: reply, say: Calm., duration: 1s}}
  - {{on: reply, when: world.alarm, say: Alarmed., duration: 1s}}
  - {{on: more, say: More., duration: 4s}}"
    ));
    world.respond(Query::on("go").who("a"));
    assert_eq!(wait(&mut world, 1.0), ["0.5 c: Calm."]);
    world.set(None, "world.alarm", true).unwrap();
    // `a` does not talk over itself, and `b` waits for the floor.
    assert_eq!(wait(&mut world, 10.0), ["2 a: More.", "6 b: Alarmed."]);
}

#[test]
fn only_a_higher_urgency_cuts_in() {
    let mut world = world(&format!(
        "{CAST}rules:
  - {{id: chat, on: chat, once: true, commit: at_end, say: So., remember: told = true, then: {{ask: b, on: chat}}}}
  - {{on: important, priority: 9, say: Listen.}}
  - {{on: nod, do: nod}}
  - {{on: warn, urgency: 1, say: Run!}}"
    ));
    world.respond(Query::on("chat").who("a"));
    assert_eq!(world.try_respond(Query::on("important").who("a")).unwrap_err(), Silence::Busy);
    assert!(world.explain(Query::on("important").who("a")).unwrap().obstacle.unwrap().contains("busy"));
    assert_eq!(world.respond(Query::on("nod").who("a")).unwrap().cut_off().len(), 0);
    assert_eq!(world.respond(Query::on("warn").who("a")).unwrap().cut_off().collect::<Vec<_>>(), ["a"]);
    assert_eq!(world.try_respond(Query::on("warn").who("a")).unwrap_err(), Silence::Busy);
    assert_eq!((wait(&mut world, 5.0).len(), world.get("a", "told").unwrap()), (0, None));

    world.respond(Query::on("chat").who("a")).unwrap();
    assert_eq!(wait(&mut world, 1.5), ["6 b: So."]);
    assert_eq!(world.get("a", "told").unwrap(), Some(Value::Flag(true)));
    assert_eq!(
        world.try_respond(Query::on("important").who("a")).unwrap_err(),
        Silence::Busy,
        "its conversation has the floor"
    );
    assert!(world.respond(Query::on("important").who("c")).is_some());
}

#[test]
fn a_follow_up_to_someone_busy_removed_or_far_away_says_why_it_was_dropped() {
    let rules = "rules: [{on: go, then: {ask: guard_1, on: talk, after: 0.5s}}, {on: talk, say: Yes?}]";
    for reason in ["busy", "absent", "out of earshot", "muted"] {
        let mut world = world(rules);
        world.spawn("guard_1", "guard").unwrap();
        world.respond(Query::on("go").who("a"));
        match reason {
            "busy" => _ = world.respond(Query::on("talk").who("guard_1")),
            "absent" => world.remove("guard_1").unwrap(),
            "muted" => world.set_muted("guard_1", true).unwrap(),
            _ => world.set_earshot("a", Some(&["b"])).unwrap(),
        }
        assert_eq!(wait(&mut world, 5.0), [""; 0]);
        assert!(world.take_notes()[0].to_string().ends_with(reason));
    }
}

#[test]
fn a_removed_character_is_forgotten_and_can_come_back() {
    let mut world =
        world("characters: {a: {facts: {x: 1}}}\nrules: [{id: r, once: true, say: Hi., remember: x = 2 for 1s}]");
    for who in ["a", "guard"] {
        world.respond(Query::new().who(who)).unwrap();
        world.remove(who).unwrap();
        assert_eq!(world.try_respond(Query::new().who(who)).unwrap_err(), Silence::Absent);
        assert!(world.set(who, "x", 1).is_err() && world.remove(who).is_err());
        assert!(!world.has_character(who) && !world.has_character(None));
        world.spawn(who, "kind").unwrap();
        assert!(world.has_character(&who.to_uppercase()));
        assert!(world.spawn(who, "kind").is_err() && world.peek(Query::new().who(who)).is_ok());
    }
    wait(&mut world, 2.0);
    assert_eq!(["a", "guard"].map(|who| world.get(who, "x").unwrap()), [Some(Value::Number(1.0)), None]);
}

#[test]
fn a_line_can_be_forced_by_its_id() {
    let mut world = world(
        "rules: [{on: never, when: false, say: [One., {id: second, text: Two.}]}, {on: warn, urgency: 999, say: Run!}]",
    );
    world.respond(Query::on("warn").who("a"));
    let forced = world.force("second", Query::new().who("a")).unwrap();
    assert_eq!((forced.text(), forced.cut_off().len()), (Some("Two."), 1));
    assert_eq!(world.try_respond(Query::on("warn").who("a")).unwrap_err(), Silence::Busy);
}

#[test]
fn cycles_and_storms_are_stopped_and_reported() {
    for rule in [
        "then: {on: go}",
        "then: {on: go, after: 1ms}",
        "then: {ask: everyone, on: go}",
        "say: Hey!, then: [{ask: everyone, on: go}, {on: go, at: 0s}]",
    ] {
        let mut world = world(&format!("{CAST}rules: [{{on: go, {rule}}}]"));
        world.respond(Query::on("go").who("a"));
        assert!(wait(&mut world, 1e6).len() < 1_000, "{rule}");
        assert!(world.take_notes().iter().any(|note| note.is_fault() && note.to_string().contains("`go`")), "{rule}");
    }
    let mut slow = world("rules: [{on: go, then: {on: go, after: 1s}}]");
    slow.respond(Query::on("go"));
    assert_eq!((wait(&mut slow, 3_600.0).len(), slow.take_notes().len()), (3_600, 0));
    assert_eq!((wait(&mut slow, 1e9).len(), slow.take_notes().len()), (100_000, 1));
}

#[test]
fn a_mod_adds_rules_and_replaces_them_only_when_it_says_so() {
    let base = [("base.yaml", "conditions: {hurt: health < 40}\nrules: [{id: a, when: hurt, say: Old.}]")];
    let load = |layer: &str| quipwright::Loader::new().files(base).files([("mod.yaml", layer)]).load();
    let modded = load("conditions: {hurt: {if: health < 90, replace: true}}\nrules: [{id: A, replace: true, when: hurt, say: New.}, {id: b}]").unwrap();
    assert_eq!(says(&mut quipwright::World::new(&modded, 1), Query::new().fact("health", 80)), "New.");
    for (layer, code) in
        [("rules: [{id: a}]", "duplicate-id"), ("rules: [{id: z, replace: true}]", "nothing-to-replace")]
    {
        assert_eq!(load(layer).unwrap_err().diagnostics()[0].code(), code);
    }
}

#[test]
fn a_rule_that_is_spent_at_its_end_cannot_start_twice() {
    let mut world = world("rules: [{id: sword, once: true, per: world, commit: at_end, say: Take it.}]");
    assert!(world.respond(Query::new().who("a")).is_some() && world.respond(Query::new().who("b")).is_none());
    world.stop("a").unwrap();
    assert!(world.respond(Query::new().who("b")).is_some());
}

#[test]
fn a_speech_or_an_offer_that_ends_early_says_why() {
    let mut world = world(&format!(
        "{CAST}rules: [{{on: tell, steps: [One., Two.]}}, {{on: ask, choices: [{{text: Yes., when: not shy}}]}}]"
    ));
    world.respond(Query::on("tell").who("a"));
    world.set_muted("a", true).unwrap();
    world.respond(Query::on("ask").who("b").from("c"));
    world.remove("c").unwrap();
    world.respond(Query::on("ask").who("b").fact("shy", true)).unwrap();
    wait(&mut world, 1.0);
    let notes: Vec<_> =
        world.take_notes().iter().map(|note| note.to_string().split(") ").nth(1).unwrap().to_owned()).collect();
    assert_eq!(
        notes,
        [
            "broke off: `a` is muted",
            "withdrew its choices: `c` is gone",
            "offered nothing: none of its choices applies"
        ]
    );
}

#[test]
fn a_second_speaker_who_cannot_take_part_is_named_with_the_cause() {
    type Change = fn(&mut quipwright::World);
    let causes: [(&str, Change); 4] = [
        ("is muted", |world| world.set_muted("b", true).unwrap()),
        ("is absent", |world| world.set_present("b", false).unwrap()),
        ("has been removed", |world| world.remove("b").unwrap()),
        ("is out of earshot", |world| world.set_earshot("a", Some(&["c"])).unwrap()),
    ];
    for (cause, bring_about) in causes {
        let mut world = world(&format!("{CAST}rules: [{{id: duet, on: duet, steps: [a: One., b: Two.]}}]"));
        world.respond(Query::on("duet").who("a")).unwrap();
        bring_about(&mut world);
        wait(&mut world, 5.0);
        let note = world.take_notes().pop().unwrap().to_string();
        assert!(note.ends_with(&format!("broke off: `b` {cause}")), "{note}");
        let verdict = world.why_not(Query::on("duet").who("a"), "duet").unwrap();
        assert!(verdict.because.ends_with(&format!("`b` has a step in it, and {cause}")), "{}", verdict.because);
    }
}

#[test]
fn an_explanation_says_what_stops_a_winner() {
    let mut world = world(&format!(
        "{CAST}rules: [{{id: duet, on: duet, steps: [a: One., b: Two.]}}, {{id: bad, on: bad, remember: x = $y}}, {{on: solo, say: La.}}]"
    ));
    world.respond(Query::on("solo").who("b"));
    let because = ["duet", "bad"].map(|rule| world.why_not(Query::on(rule).who("a"), rule).unwrap().because);
    assert_eq!(because[0], "it wins, but `b` is busy, and only an urgency over 0 cuts in");
    assert_eq!(because[1], "it wins, but `bad` is passed over, since `x = $y` failed: `$y` has no value");
}

#[test]
fn a_line_that_plays_once_and_commits_at_its_end_is_spent_while_it_plays() {
    let mut world = world("rules: [{per: world, commit: at_end, say: [{text: Take it., once: true}]}]");
    let ask = |world: &mut quipwright::World, who| world.respond(Query::on("greet").who(who)).is_some();
    assert!(ask(&mut world, "a") && !ask(&mut world, "b"));
    world.stop("a").unwrap();
    assert!(ask(&mut world, "b"));
    wait(&mut world, 5.0);
    assert!(!ask(&mut world, "a"));
}

#[test]
fn follow_ups_from_feelings_do_not_pile_up_behind_an_open_menu() {
    let mut world = world(
        "
use: occ
feelings: [{id: itches, on: itch, as: target, then: {on: scratch}}]
rules: [{on: talk, say: Well?, choices: [Bye.]}, {on: scratch, do: scratch}]",
    );
    talk(&mut world);
    let mut sizes = Vec::new();
    for _ in 0..3 {
        for _ in 0..500 {
            world.event(quipwright::Event::on("itch").from("al").to("al")).unwrap();
            wait(&mut world, 10.0);
        }
        sizes.push(world.save().len());
    }
    assert!(sizes[2] < sizes[1] * 11 / 10, "{sizes:?}");
    pick(&mut world, "Bye.");
    assert_eq!(faults(&mut world), [""; 0]);
}
