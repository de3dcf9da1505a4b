//! The commands that run a world: `new`, `test`, `play` and `serve`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_example_worlds_pass_their_scenes_and_match_their_transcripts() {
    let desk = Desk::new(&[]);
    desk.copy("rules");
    for (world, scenes) in [
        ("survivors", 29),
        ("bar", 16),
        ("mystery", 7),
        ("prisoners", 6),
        ("tales", 4),
        ("rumours", 5),
        ("school", 7),
        ("town", 2),
        ("village", 4),
        ("homestead", 18),
    ] {
        let run = desk.quip(&format!("test rules/{world}"));
        assert!(run.status == 0 && run.out.ends_with(&format!("\n{scenes} passed, 0 failed\n")), "{}", run.out);
    }
}

#[test]
fn the_packs_pass_their_scenes_alone_and_together_and_every_rule_plays() {
    let desk = Desk::new(&[]);
    desk.copy("rules");
    let run = desk.quip("test rules/std");
    assert!(run.out.ends_with(" rules played\n83 passed, 0 failed\n") && !run.out.contains("never"), "{}", run.out);
    for pack in [
        "occ",
        "ekman",
        "mood",
        "big-five",
        "manners",
        "perception",
        "reiss",
        "learning",
        "quality",
        "transactions",
        "relationships",
    ] {
        let run = desk.quip(&format!("test rules/std/{pack}.yaml"));
        assert!(run.status == 0 && !run.out.contains("\n0 passed"), "{}", run.out);
    }
}

#[test]
fn a_failed_expectation_about_a_feeling_shows_where_it_came_from() {
    let scene = "- steps: [event gift from=bob to=ann, {expect: {that: ann->joy > 5}}]\n- steps: [event gift to=ann, {expect: {facts: ann->joy=2.001}}]";
    let desk =
        Desk::new(&[("a.yaml", "use: occ\nfeelings: [{id: glad, on: gift, feel: {joy: 2}}]"), ("a.scene.yaml", scene)]);
    let run = desk.quip("test a.yaml");
    assert!(
        run.out
            .contains("no  that: ann->joy > 5  <- ann->joy is 2\n  0.0s  gift from bob > glad: felt joy 2 (amount 2,"),
        "{}",
        run.out
    );
    assert!(run.out.ends_with("0 passed, 2 failed\n"));
}

#[test]
fn a_rule_that_only_leads_on_to_another_counts_as_played() {
    let rules = "rules:
      - {id: start, on: go, steps: [Hi., {call: fork}, Bye.]}
      - {id: fork, steps: [{goto: last}]}
      - {id: last, say: There.}
      - {id: unused, steps: [{goto: last}]}";
    let desk = Desk::new(&[("inn/inn.yaml", rules), ("inn/inn.scene.yaml", "- steps: [raise go, wait 20s]")]);
    assert!(desk.quip("test inn").out.contains("3 of 4 rules played; never played: unused\n"));
}

#[test]
fn a_scene_knows_the_events_of_patterns_and_the_variables_of_yarn() {
    let desk = Desk::new(&[
        ("inn/inn.yaml", "patterns: {debt: {args: [a], events: [{on: lend, from: a}, {on: gamble, from: a}]}}"),
        ("inn/inn.yarn", "title: Start\n---\n<<declare $gold = 5>>\n{$gold}.\n==="),
        ("inn/inn.scene.yaml", "- steps: [event lendd from=ann]\n- steps: [set $gold=9, expect: {facts: $gold=9}]"),
    ]);
    let tested = desk.quip("test inn").out;
    assert!(tested.contains("did you mean `lend`?") && tested.ends_with("1 passed, 1 failed\n"), "{tested}");
}

#[test]
fn a_new_project_works_and_is_never_overwritten() {
    let desk = Desk::new(&[]);
    assert_eq!([desk.quip("new game").status, desk.quip("new game").status], [0, 2]);
    assert!(desk.quip("test game").out.ends_with("3 of 3 rules played\n1 passed, 0 failed\n"));
}

#[test]
fn a_recorded_transcript_catches_a_change() {
    let desk = Desk::new(&[("r.yaml", "rules: [{on: go, say: Old.}]"), ("r.scene.yaml", "steps: [raise go]")]);
    assert_eq!([desk.quip("test r.yaml --record").status, desk.quip("test r.yaml").status], [0, 0]);
    desk.write("r.yaml", "rules: [{on: go, say: New.}]");
    let run = desk.quip("test r.yaml");
    assert!(
        run.status == 1 && run.out.contains("recorded: 0.0s  Old.") && run.out.ends_with("0 passed, 1 failed\n"),
        "{}",
        run.out
    );
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let rules = "characters: {a: {}, b: {}}\nrules: [{id: go, on: go, say: Go., then: {ask: b, on: reply}}, {id: reply, on: reply, when: awake, say: Yes.}, {on: bad, say: '{x}'}]";
    for (steps, cause) in [
        ("{expect: silence}", "expected silence"),
        ("{expect: {who: b}}", "expected who `b`"),
        ("{expect: {do: wave}}", "expected do `wave`"),
        ("{expect: {cut_off: b}}", "cut_off"),
        ("{expect: {reason: busy}}", "but got an answer"),
        ("{expect: {facts: a->x=1}}", "but it is unset"),
        ("{expect: {choices: [Yes.]}}", "but they are []"),
        ("{expect: {rule: go}}, {expect: {rule: reply}}", "needs a `wait`"),
        ("wait 5s, {expect: {rule: go}}, {expect: {say: Yes.}}", "awake is not set"),
        ("raise replx, {expect: silence}", "did you mean `reply`?"),
        ("wait 5s, set b->awake=true, raise go who=a, wait 5s, {expect: {rule: reply}}", "it came later"),
        ("raise go who=a, {expect: {rule: go}}", "the speaker was busy"),
        ("wait 5s, event reply, {expect: {rule: reply}}", "an `event` asks nobody for a line"),
        ("set aa->awake=true", "did you mean `a`?"),
        ("{expect: {that: not aa->awake}}", "did you mean `a`?"),
        ("{expect: {facts: [a->x=, b->x=1]}}", "`b->x` to be `1`"),
        ("spawn g kind=guard", "spawn NAME KIND"),
        ("'earshot a g,b', set b->awake=true, wait 5s, {expect: {rule: go}}, {expect: silence}", "but heard b: Yes."),
        ("raise bad", "has no value"),
        ("wiat 5s", "did you mean `wait`?"),
        ("{expect: {rule: replu}}", "did you mean `reply`?"),
        ("{expect: {}}", "expects nothing"),
    ] {
        let run = Desk::new(&[("r.yaml", rules), ("r.scene.yaml", &format!("steps: [raise go who=a, {steps}]"))])
            .quip("test r.yaml");
        assert!(
            run.status == 1 && (run.out.clone() + run.err.as_str()).contains(cause),
            "{steps}: {}{}",
            run.out,
            run.err
        );
    }
}

/// Sends each line once the one before is answered, saving any new rules first.
fn converse(desk: &Desk, command: &str, turns: &[(Option<&str>, &str)]) -> Vec<Value> {
    let mut child = desk.command(command).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let replies = turns.iter().map(|(rules, line)| {
        if let Some(rules) = rules {
            // As an editor saves, so that the file is never seen half written.
            desk.write("r.tmp", rules);
            std::fs::rename(desk.path("r.tmp"), desk.path("r.yaml")).unwrap();
        }
        writeln!(input, "{line}").unwrap();
        json_lines(&output.next().unwrap().unwrap()).remove(0)
    });
    let replies = replies.collect();
    drop(input);
    assert!(child.wait().unwrap().success());
    replies
}

const COUNTING: &str = "rules: [{id: r, on: go, say: 'Old {n}.', remember: n += 1}]\nfacts: {n: {default: 0}}";

#[test]
fn play_reloads_on_save_and_survives_a_broken_edit() {
    let edited = COUNTING.replace("Old", "New");
    let replies = converse(
        &Desk::new(&[("r.yaml", COUNTING)]),
        "play r.yaml --json",
        &[(None, "go"), (Some("rules: ["), "go"), (Some(&edited), "raise go")],
    );
    let said: Vec<_> =
        replies.iter().map(|reply| reply["text"].as_str().unwrap().split("  ").nth(1).unwrap()).collect();
    assert_eq!(said, ["Old 0.", "Old 1.", "New 2."]);
}

#[test]
fn serve_reloads_on_request_and_survives_a_broken_edit() {
    let (go, reload, edited) =
        (r#"{"op": "respond", "on": "go"}"#, r#"{"op": "reload"}"#, COUNTING.replace("Old", "New"));
    let turns = [(None, go), (Some("rules: ["), reload), (None, go), (Some(&*edited), reload), (None, go)];
    let replies = converse(&Desk::new(&[("r.yaml", COUNTING)]), "serve r.yaml", &turns);
    assert_eq!(
        [&replies[1]["error"]["diagnostics"][0]["code"], &replies[2]["say"], &replies[4]["say"]],
        [&json!("yaml"), &json!("Old 1."), &json!("New 2.")]
    );
}

#[test]
fn serve_loads_a_save_given_as_an_object_with_its_keys_in_any_order() {
    let desk = Desk::new(&[("r.yaml", COUNTING)]);
    let go = r#"{"op": "respond", "on": "go"}"#;
    let replies = converse(&desk, "serve r.yaml", &[(None, go), (None, r#"{"op": "save"}"#)]);
    let mut save: Value = serde_json::from_str(replies[1]["save"].as_str().unwrap()).unwrap();
    save.sort_all_objects();
    let load = json!({ "op": "load", "save": save }).to_string();
    let replies = converse(&desk, "serve r.yaml", &[(None, &load), (None, r#"{"op": "get", "fact": "n"}"#)]);
    assert_eq!(replies, [json!({ "dropped": [] }), json!({ "value": 1 })]);
}

#[test]
fn imported_contexts_follow_ups_decks_and_odds_run() {
    let script = r#"
criterion Go concept go required
criterion Next concept next required
criterion Dice concept dice required
criterion Fresh worldSaid "!=1" required
response Opening { sequential norepeat
  scene a.vcd then pip next mood:glad -0.5 // 3.0 First.
  print Second.
}
response Reply { print Glad. }
response Rare { print Hit. odds 25 }
rule Opening { criteria Go Fresh
  response Opening
  applycontext "Said:1:10,Count:++2,Flip:!"
  applycontexttoworld }
rule Reply { criteria Next
  mood glad required
  response Reply }
rule Rare { criteria Dice
  response Rare }"#;
    let scene = "steps:
  - raise go who=ann
  - wait 0.5s
  - expect: {say: First., facts: world.count=2 world.flip=1}
  - expect: {who: pip, say: Glad.}
  - wait 9s
  - raise go who=ann
  - expect: {reason: no_match}
  - wait 1s
  - raise go who=ann
  - expect: {say: Second., facts: world.count=4 world.flip=0}
  - wait 11s
  - raise go who=ann
  - expect: {rule: Opening, say: '', facts: world.count=4}";
    let desk = Desk::new(&[("a.txt", script)]);
    let hits = |folder: &str| {
        desk.feed(&format!("serve {folder}"), &"{\"op\": \"respond\", \"on\": \"dice\"}\n".repeat(1_000))
            .out
            .matches("\"say\":\"Hit.")
            .count()
    };
    desk.quip("import talker a.txt --out new");
    desk.quip("import talker a.txt --out old --old-engine");
    desk.write("new/a.scene.yaml", scene);
    let run = desk.quip("test new");
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
    assert!((200..300).contains(&hits("new")) && (700..800).contains(&hits("old")));
}

#[test]
fn a_number_takes_the_choice_that_was_shown_with_it() {
    let desk =
        Desk::new(&[("r.yaml", "rules: [{on: go, say: Well?, choices: [{text: Pay., when: world.rich}, No.]}]")]);
    let run = desk.feed("play r.yaml", "go who=a from=b\nset world.rich=true\n1\n");
    let shown: Vec<_> = run.out.lines().map(|line| line[7..].split("  #").next().unwrap().trim()).collect();
    assert_eq!(shown, ["a: Well?", "1. No.", "(the choices change)", "1. Pay.", "2. No.", "b: Pay."]);
    let run = desk.feed("play r.yaml --paused", "go who=a from=b\nwait 2s\nset world.rich=true\n1\n");
    assert!(run.out.contains("1. No.") && run.out.contains("b: No."), "{}", run.out);
}

#[test]
fn play_as_a_character_shows_only_the_words_that_reach_them() {
    let rules = "facts: {room: {type: text, limits_earshot: true}}
characters: {ann: {name: Ann, facts: {room: hall}}, bob: {name: Bob, facts: {room: attic}}, me: {facts: {room: hall}}}
rules: [{on: hum, say: '[b]La[/b] la.', do: sway}]";
    let desk = Desk::new(&[("r.yaml", rules)]);
    let run = desk.feed("play r.yaml --as me", "hum who=ann\nhum who=bob\nset me->room=attic\nhum who=bob\n");
    assert_eq!(run.out, "Ann: La la.\nBob: La la.\n");
    assert_eq!(desk.feed("play r.yaml --as mee", "").status, 2);
}

#[test]
fn coverage_lists_the_lines_that_no_scene_hears() {
    let rules = "rules: [{id: hi, on: greet, order: in_order, say: ['Hello. {#first}', 'You again. {#second}']}]";
    let desk = Desk::new(&[("r.yaml", rules), ("r.scene.yaml", "[{name: Once, steps: [raise greet who=a]}]")]);
    let out = desk.quip("test r.yaml --coverage").out;
    assert!(out.contains("1 of 2 lines heard\n  never heard: You again.  # second\n"), "{out}");
    let summary = json_lines(&desk.quip("test r.yaml --json").out).pop().unwrap();
    assert_eq!(summary["never_heard"], serde_json::json!(["second"]));
}

#[test]
fn a_scene_about_minds_cannot_pass_by_a_slip() {
    let rules = "use: [occ, perception]\ncharacters: {ann: {facts: {position.x: 5, position.y: 0}}, bosun: {facts: {position.x: 0, position.y: 0}}}\nfeelings: [{id: cowed, on: flog, feel: {fear: 8}}]";
    for (steps, cause) in [
        ("{expect: {that: fear < 1}}", "say whose `fear` it is"),
        ("{expect: {that: not ann->feer}}", "did you mean `fear`?"),
        ("event flog to=anne", "did you mean `ann`?"),
        ("raise flog who=ann", "use `event`"),
        ("{expect: {rule: cowed}}", "write `applies: cowed`"),
        ("event flog from=bosun, {expect: {applies: cowed}}", "ann neither saw nor sensed `flog`"),
    ] {
        let run = Desk::new(&[("a.yaml", rules), ("a.scene.yaml", &format!("- steps: [{steps}]"))]).quip("test a.yaml");
        assert!(
            run.status == 1 && (run.out.clone() + run.err.as_str()).contains(cause),
            "{steps}: {}{}",
            run.out,
            run.err
        );
    }
}

#[test]
fn a_printed_pack_can_stand_in_for_the_real_one() {
    let desk = Desk::new(&[("game/a.yaml", "use: manners\nfeelings: [{on: gift, appraise: {good_for_me: 4}}]")]);
    desk.write("game/occ.yaml", desk.quip("pack occ").out.replace("{joy: $good_for_me}", "{joy: 2 * $good_for_me}"));
    assert_eq!(desk.quip("ask game gift --to ann").out, "(ann: felt joy 8)\n");
}

#[test]
fn a_line_that_a_goal_led_to_is_explained_though_the_scene_raised_nothing() {
    let rules = "characters: {ann: {}}\nactions: {sing: {}}\nrules: [{on: sing, say: La.}, {id: aria, on: sing, when: trained, say: Laaa.}]";
    let desk = Desk::new(&[
        ("a.yaml", rules),
        ("a.scene.yaml", "steps: [set ann->wants.sing=true, wait 1s, {expect: {rule: aria}}]"),
    ]);
    assert!(desk.quip("test a.yaml").out.contains("no  when: trained  <- trained is not set"));
}

#[test]
fn why_says_what_a_step_waits_for_and_that_no_offer_was_answered() {
    let rules = "
characters: {ann: {}, bob: {}, cy: {}}
actions: {invite: {args: to, offer: true, duration: 1m}, wave: {duration: 1s}}
rules: [{on: hum, say: La la la.}]";
    let desk = Desk::new(&[("r.yaml", rules)]);
    let after = |commands: &str| desk.feed("play r.yaml", commands).out;
    let rivals = "set ann->wants.invite(cy)=true\nwait 5s\nset bob->wants.invite(cy)=true\n";
    let held_up = after(&format!("{rivals}why bob->invite\n"));
    assert!(held_up.contains("invite(cy) waits for a step of `ann` that has one of the same players"), "{held_up}");
    assert!(!after(&format!("{rivals}why ann\nwait 1m\nwhy bob\n")).contains("waits for"));
    let interrupted =
        desk.feed("play r.yaml --paused", "hum who=ann\nset ann->wants.wave=true\nwait 0.1s\nwhy ann\n").out;
    assert!(interrupted.contains("wave waits for a line to end"), "{interrupted}");
    assert!(after("why cy->invite\n").contains("`cy` has answered no such offer lately"));
    assert!(!after("why cy->wave\n").contains("offer"));
}

#[test]
fn why_explains_a_follow_up_an_option_and_a_step_that_awaits_a_report() {
    let rules = "
characters: {ann: {}, bob: {}}
actions: {unlock: {}}
norms: [{id: polite, on: greet, suggest: {wave: {when: has_hands}}}]
rules:
  - {id: go, on: go, say: Go., then: {ask: bob, on: reply}}
  - {id: reply, on: reply, when: awake, say: Yes.}
  - {id: never, on: other, say: No.}";
    let desk = Desk::new(&[("r.yaml", rules)]);
    for (commands, cause) in [
        ("go who=ann\nwhy reply", "no  when: awake  <- awake is not set"),
        ("go who=ann\nwhy never", "the event of `never` has not been asked"),
        ("event greet from=ann to=bob\nwhy polite", "no  option: wave needs has_hands"),
        ("set ann->wants.unlock=true\nwait 1s\nwhy ann", "unlock waits for the game to `report` it"),
    ] {
        let shown = desk.feed("play r.yaml", commands).out;
        assert!(shown.contains(cause), "{commands}: {shown}");
    }
}

#[test]
fn a_test_run_says_why_a_choice_is_missing_and_that_it_found_no_scenes() {
    let desk = Desk::new(&[("r.yaml", "rules: [{on: go, say: Well?, choices: [{text: Pay., when: rich}, No.]}]")]);
    assert!(desk.quip("test r.yaml").err.contains("there are no scenes"));
    desk.write("r.scene.yaml", "steps: [raise go who=a from=b, wait 5s, {expect: {choices: [Pay., No.]}}]");
    let run = desk.quip("test r.yaml");
    assert!(run.out.contains("no  choice: \"Pay.\" needs rich") && !run.err.contains("no scenes"), "{}", run.out);
}
