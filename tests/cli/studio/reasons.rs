//! The reasons that the studio gives are those that the engine had.

use super::*;

fn at_desk(rules: &str) -> (Desk, Studio) {
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    (desk, studio)
}

#[test]
fn a_rule_that_wins_and_stays_silent_says_why_in_the_studio_the_protocol_and_the_terminal() {
    let (desk, studio) = at_desk(
        "
rules:
  - {id: shy, on: a, silence: 100%, say: One.}
  - {id: spent, on: b, run_out: silence, say: [Two.]}
  - {id: rare, on: c, say: [{text: Three., chance: 0.0001%}]}",
    );
    studio.play(&["raise b", "wait 5s"]);
    for (event, reason, words) in
        [("a", "silence", "`silence` came up"), ("b", "run_out", "run out"), ("c", "chance", "`chance`")]
    {
        assert_eq!(studio.ask(json!({"op": "explain", "on": event}))["best"][0]["reason"], reason);
        studio.play(&[&format!("raise {event}")]);
        let last = studio.view()["total"].as_u64().unwrap() - 1;
        let verdict = &studio.own("why", json!({ "entry": last }))["contest"]["rules"][0];
        assert!(verdict["reason"] == reason && verdict["because"].as_str().unwrap().contains(words), "{verdict}");
    }
    studio.keep("Quiet", false);
    desk.write("inn.yaml", desk.read("inn.yaml").replace("silence: 100%", "silence: 0%"));
    assert!(desk.quip("test inn.yaml").out.contains("but heard One."));
    desk.write("inn.yaml", desk.read("inn.yaml").replace("silence: 0%", "silence: 100%"));
    assert!(desk.quip("ask inn.yaml a --explain").out.contains("it wins, but it says nothing: its `silence` came up"));
}

#[test]
fn a_line_that_was_passed_over_is_blamed_on_luck_only_if_it_was_in_the_draw() {
    let (_desk, studio) = at_desk(
        "
rules:
  - {on: count, order: in_order, say: [First., Second.]}
  - {on: toss, say: [Heads., Tails.]}
  - {on: tell, steps: [Opening., Ending.]}",
    );
    let reason = |words: &str| studio.about("why_not", words)["verdict"]["reason"].clone();
    studio.play(&["raise count", "raise tell", "wait 9s", "raise toss"]);
    assert_eq!(["First.", "Second.", "Ending."].map(reason), ["plays", "out_of_turn", "comes_later"]);
    let heard = studio.said().pop().unwrap();
    let other = if heard == "Heads." { "Tails." } else { "Heads." };
    assert_eq!([reason(&heard), reason(other)], ["plays", "outdrawn"]);
    studio.play(&["raise toss"]);
    assert_eq!([reason(&heard), reason(other)], ["already_dealt", "plays"]);
    for words in [&heard, other] {
        assert_eq!(studio.why(words)["contest"]["rules"][0]["words"], words);
    }
}

#[test]
fn an_empty_room_and_a_removed_speaker_are_named_as_the_cause() {
    let (_desk, studio) = at_desk(
        "
characters: {ann: {facts: {brave: true}}, bo: {}}
rules: [{on: call, when: brave, say: Anyone?, then: {ask: anyone, on: hear}}, {on: hear, say: Me.}]",
    );
    studio.play(&["earshot ann", "raise call who=ann", "wait 5s"]);
    assert_eq!(studio.why("got no answer: nobody is in earshot")["origin"], "unasked");
    studio.play(&["remove ann", "raise call who=ann"]);
    let contest = &studio.why("no answer to `call`")["contest"];
    assert_eq!(picked(&contest["rules"][0], "reason because"), json!(["absent", "`ann` has been removed"]));
}

#[test]
fn why_not_for_a_feeling_is_about_whoever_came_nearest_or_whoever_is_picked() {
    let (_desk, studio) = at_desk(
        "
use: occ
characters: {ann: {}, bo: {}, cy: {}}
feelings: [{id: stung, on: insult, as: target, when: proud, feel: {anger: 3}}]
triggers: [{id: sulks, when: anger > 9, remember: sulking = true}]",
    );
    studio.play(&["event insult from=ann to=bo"]);
    let about = |asked: Value| studio.own("why_not", json!({"rule": "stung", "asked": asked}));
    assert_eq!([&about(Value::Null)["question"]["who"], &about(json!("cy"))["question"]["who"]], ["bo", "cy"]);
    assert_eq!(about(json!("cy"))["was_asked"], true);
    assert_eq!(studio.why("no feeling or norm applies to `insult`")["contest"]["question"]["who"], "bo");
    assert_eq!(studio.own("why_not", json!({"rule": "sulks"}))["verdict"]["reason"], "term_fails");
}

#[test]
fn a_cooldown_is_waited_out_and_a_forced_line_can_be_reworded() {
    let rules = "
rules:
  - {id: lamp, on: light, cooldown: 1m, say: Lit.}
  - {id: ship, on: sail, once: true, order: in_order, say: [First., Second.]}";
    let (desk, studio) = at_desk(rules);
    studio.play(&["raise light", "wait 10s"]);
    assert_eq!(studio.about("summon", "lit.")["commands"], json!(["wait 50s", "raise light"]));
    assert_eq!(studio.about("summon", "second")["is_forced"], true);
    desk.write("inn.yaml", rules.replace("Second.", "Next."));
    assert_eq!(studio.said(), ["Lit.", "Lit.", "Next."]);
}

#[test]
fn what_no_fact_can_bring_about_is_worded_as_a_need() {
    let (_desk, studio) =
        at_desk("rules: [{id: met, on: meet, say: Hello.}, {on: part, when: played(met), say: Bye.}]");
    assert_eq!(
        studio.about("summon", "bye")["reason"],
        "no fact can stand in for what it needs, which is that `met` has played"
    );
    assert_eq!(studio.view()["total"], 0);
}

#[test]
fn making_a_line_play_goes_through_steps_choices_and_groups_and_leaves_the_run_as_it_was() {
    let (_desk, studio) = at_desk(
        "
characters: {ann: {}, bo: {}}
lines: {oaths: [Drat., Blast., Bother.]}
rules:
  - {id: stub, on: stub, say: [{lines: oaths}]}
  - {id: spill, on: spill, when: size > 3, say: [{lines: oaths}]}
  - id: talk
    on: talk
    who: ann
    steps:
      - Well?
      - {who: bo, text: Cheers., when: merry}
      - choices: [Nothing., {text: A word., steps: [Go on., {choices: [Later., {text: I owe you., when: debt > 2}]}]}]",
    );
    studio.play(&["wait 1s", "raise stub who=bo"]);
    studio.own("rewind", json!({"steps": 0}));
    for (words, line) in
        [("cheers", "Cheers."), ("i owe", "I owe you."), ("spill drat", "Drat."), ("spill blast", "Blast.")]
    {
        let reply = studio.about("summon", words);
        let entry = &studio.view()["entries"][reply["entry"].as_u64().unwrap_or_else(|| panic!("{reply}")) as usize];
        assert!(entry["text"] == line && entry["rule"] != "stub", "{reply}: {entry}");
    }
    assert_eq!(studio.ask(json!({"op": "get", "who": "ann", "fact": "size"}))["value"], Value::Null);
    studio.play(&["wait 1m"]);
    assert_eq!(column(&studio.view()["entries"], "/rule").last(), Some(&"stub"));
}

#[test]
fn each_line_of_a_rule_that_a_jump_picked_is_explained_by_that_contest() {
    let (_desk, studio) = at_desk(
        "
rules:
  - {id: host, on: enter, steps: [Come in., call: {on: remark}]}
  - {id: plain, on: remark, say: Nice day.}
  - {id: wet, on: remark, when: world.rain, steps: [Wet out., Wipe your feet.]}",
    );
    studio.play(&["set world.rain=true", "raise enter who=ann", "wait 10s"]);
    for words in ["Wet out.", "Wipe your feet."] {
        assert_eq!(column(&studio.why(words)["contest"]["rules"], "/rule"), ["wet", "plain"], "{words}");
    }
}
