//! Branches, jumps and menus among a rule's steps.

use std::time::Duration;

use quipwright::{Query, World};

use crate::support::*;

const QUESTIONING: &str = "
characters: {al: {}}
rules:
  - id: questioning
    on: talk
    who: al
    steps:
      - al: What do you want?
      - label: hub
      - choices:
          - text: Where were you?
            once: true
            steps:
              - al: Winding the clock.
              - if: from->knows_clock_stopped
                steps: [{from: It stopped at eight.}]
                else: [{from: I see.}]
              - goto: hub
          - {id: bribe, text: Here., when: from->gold >= 10, show: always, say: Put that away.}
          - text: That's all.
      - al: Mind the step.";

#[test]
fn a_conversation_plays_as_it_reads() {
    for (knows, retort) in [(true, "It stopped at eight."), (false, "I see.")] {
        let mut world = world(QUESTIONING);
        world.set("pat", "knows_clock_stopped", knows).unwrap();
        assert_eq!(talk(&mut world), "al: What do you want? / [Where were you?|(Here.)|That's all.]");
        assert_eq!(
            pick(&mut world, "Where were you?"),
            format!("al: Winding the clock. / pat: {retort} / [(Here.)|That's all.]")
        );
        let before = world.save();
        assert!(world.choose("al", "bribe").unwrap_err().to_string().contains("not available"));
        assert_eq!(world.save(), before);
        world.set("pat", "gold", 10).unwrap();
        assert_eq!(pick(&mut world, "Here."), "al: Put that away. / al: Mind the step.");
        assert!(world.under_way().offers.is_empty() && world.take_notes().is_empty());
    }
}

#[test]
fn choices_nest_and_gather_and_two_menus_can_have_the_same_words() {
    const DEPTH: usize = 12;
    let nest = |inner: String, level| format!("[{{choices: [{{text: Yes., steps: {inner}}}, No.]}}, Out {level}.]");
    let mut world = world(&format!("rules: [{{on: talk, steps: {}}}]", (0..DEPTH).fold("[Deep.]".to_owned(), nest)));
    assert_eq!(talk(&mut world), "[Yes.|No.]");
    for _ in 1..DEPTH {
        assert!(world.choices("al").unwrap().iter().all(|choice| !choice.was_taken));
        assert_eq!(pick(&mut world, "Yes."), "[Yes.|No.]");
    }
    let outs: String = (0..DEPTH).map(|level| format!(" / al: Out {level}.")).collect();
    assert_eq!(pick(&mut world, "Yes."), format!("al: Deep.{outs}"));
    talk(&mut world);
    assert!(world.choices("al").unwrap().iter().map(|choice| choice.was_taken).eq([true, false]));
}

#[test]
fn jumps_go_and_calls_come_back() {
    let others = "
  - {id: aside, remember: asides += 1, steps: [Aside., {return: true, when: brief}, More.]}
  - {id: final, steps: [Final., {end: true}, Never.]}
  - {id: spent, on: never, when: false, say: Anyway.}
  - {id: middle, steps: [{call: aside}, {goto: spent}]}";
    for (steps, wanted) in [
        ("[A, {goto: aside}, B]", "A Aside. More."),
        ("[A, {call: aside}, 'B{asides}']", "A Aside. More. B1"),
        ("[{remember: brief = true}, {call: aside}, B]", "Aside. B"),
        ("[{call: final}, B]", "Final."),
        ("[{call: middle}, B]", "Aside. More. Anyway. B"),
        ("[{call: tail}, A, {call: tail}, {end: true}, {label: tail}, T]", "T A T"),
        ("[{label: top}, {text: 'N', remember: n += 1}, {goto: top, when: n < 3}, Done]", "N N N Done"),
        ("[{goto: aside}, A, {label: aside}, Label]", "Label"),
        ("[{if: rich, steps: A}, {if: rich, else: B}, {do: bow}, C]", "B [bow] C"),
    ] {
        let mut world = world(&format!("rules:\n  - {{on: talk, steps: {steps}}}{others}"));
        assert_eq!(talk(&mut world).replace("al: ", "").replace(" / ", " "), wanted, "{steps}");
        assert_eq!(faults(&mut world), [""; 0]);
    }
}

#[test]
fn a_rule_that_is_only_jumped_to_answers_no_query() {
    let mut world = world("rules: [{on: talk, steps: [{goto: rest}]}, {id: rest, say: Rest.}]");
    assert_eq!(best(&mut world, Query::on("sneeze")), "");
    assert!(world.why_not(Query::on("sneeze"), "rest").unwrap().because.contains("`goto`"));
    assert_eq!(talk(&mut world), "al: Rest.");
}

#[test]
fn a_wait_takes_its_time_and_keeps_the_floor() {
    let mut world =
        world("rules: [{on: talk, duration: 1s, steps: [A, {wait: 5s}, {remember: x = 1}, B]}, {on: idle, say: Hm.}]");
    world.respond(Query::on("talk").who("al")).unwrap();
    assert!(wait(&mut world, 3.0).is_empty() && world.respond(Query::on("idle").who("al")).is_none());
    assert_eq!(wait(&mut world, 9.0), ["6 al: B"]);
    assert_facts(&world, "al", "x=1");
}

#[test]
fn a_step_can_ask_and_goes_on_after_the_whole_answer_or_after_none() {
    let rules = "
characters: {al: {}, bo: {}}
rules:
  - {on: talk, steps: [Well?, {ask: anyone, on: remark, facts: {topic: rain}}, So.]}
  - {on: remark, who: bo, when: chatty, steps: ['Ah, {topic}.', {choices: [Go on.]}], then: {ask: from, on: sigh}}
  - {on: sigh, say: Sigh.}";
    assert_eq!(talk(&mut world(rules)), "al: Well? / al: So.");
    let mut world = world(rules);
    world.set("bo", "chatty", true).unwrap();
    assert_eq!(talk(&mut world), "al: Well? / bo: Ah, rain. / [Go on.]");
    let id = world.choices("bo").unwrap().remove(0).id;
    world.choose("bo", &id).unwrap();
    assert_eq!(heard(&mut world), "al: Sigh. / al: So.");
}

#[test]
fn with_no_choice_left_the_flow_goes_on_and_nobody_is_busy() {
    let rules = "rules:
  - on: talk
    steps: [{label: hub}, {choices: [{text: Who?, once: true, goto: hub}, {text: Pay., when: rich, show: always}]}, Bye.]
  - {on: cough, say: Ahem.}";
    let mut spent = world(rules);
    assert_eq!(talk(&mut spent), "[Who?|(Pay.)]");
    assert_eq!(pick(&mut spent, "Who?"), "al: Bye.");
    assert_eq!(talk(&mut spent), "al: Bye.");
    spent.set("al", "rich", true).unwrap();
    assert_eq!(talk(&mut spent), "[Pay.]");
    spent.set("al", "rich", false).unwrap();
    assert_eq!(heard(&mut spent), "al: Bye.");
    assert!(spent.respond(Query::on("cough").who("al")).is_some());
}

#[test]
fn a_voiced_choice_has_a_label_and_the_reply_waits_for_it() {
    let mut world = world(
        "rules: [{on: talk, choices: [{label: Tell her., text: He died in March., duration: 3s, say: Oh., then: {on: more}}]},
                 {on: more, say: Sorry.}]",
    );
    assert_eq!(talk(&mut world), "[Tell her.]");
    let id = world.choices("al").unwrap().remove(0).id;
    let line = world.choose("al", &id).unwrap();
    assert_eq!((line.to_string().as_str(), line.duration()), ("pat: He died in March.", Duration::from_secs(3)));
    assert_eq!(wait(&mut world, 9.0), ["63 al: Oh.", "64 al: Sorry."]);
}

#[test]
fn a_loop_with_no_line_is_a_fault_and_leaves_nobody_busy() {
    for steps in [
        "[Hi., {label: top}, {goto: top}]",
        "[Hi., {label: top}, {remember: n += 1}, {goto: top}]",
        "[Hi., {label: top}, {wait: 0s}, {choices: [{text: No., when: never}]}, {goto: top}]",
        "[Hi., {label: top}, {call: top}]",
        "[Hi., {label: top}, {on: nobody_answers}, {goto: top}]",
        "[Hi., {goto: ping}]",
    ] {
        let others = "{id: ping, steps: [{goto: pong}]}, {id: pong, steps: [{goto: ping}]}";
        let mut world = world(&format!("rules: [{{on: talk, steps: {steps}}}, {others}]"));
        assert_eq!(talk(&mut world), "al: Hi.", "{steps}");
        assert_eq!(faults(&mut world).len(), 1, "{steps}");
        assert!(world.peek(Query::on("talk").who("al")).is_ok(), "{steps}");
    }
    let mut world = world("rules: [{on: talk, bonus: 1, steps: [{label: top}, {goto: top}]}, {on: talk, say: Plain.}]");
    assert_eq!((talk(&mut world).as_str(), faults(&mut world).len()), ("al: Plain.", 1));
}

fn bark_after(world: &mut World, seconds: f64, on: &str) -> Option<String> {
    wait(world, seconds);
    world.respond(Query::on(on).who("al")).map(|line| line.to_string())
}

const BARKS: &str = "{on: idle, say: Nice day.}, {on: stumble, urgency: 1, say: Oof.}";

#[test]
fn urgency_holds_across_gaps_and_jumps() {
    let mut gap = world(&format!(
        "rules: [{{on: talk, urgency: 5, say: Out., then: {{on: more, after: 1s}}}}, {{on: more, say: Round.}}, {BARKS}]"
    ));
    gap.respond(Query::on("talk").who("al"));
    bark_after(&mut gap, 1.5, "idle");
    assert_eq!(wait(&mut gap, 0.6), ["2 al: Round."]);
    assert_eq!(bark_after(&mut gap, 0.0, "stumble"), None);

    let mut jump =
        world(&format!("rules: [{{on: talk, urgency: 5, steps: [A, {{goto: b}}]}}, {{id: b, say: B}}, {BARKS}]"));
    jump.respond(Query::on("talk").who("al"));
    assert_eq!(bark_after(&mut jump, 1.5, "stumble"), None);
}

#[test]
fn a_bark_at_any_moment_loses_no_line_of_a_conversation_that_resumes() {
    let book = book(&format!(
        "rules: [{{id: plot, on: talk, once: true, commit: at_end, resume: true, remember: told += 1,
                   steps: [A, {{wait: 1s}}, {{call: aside}}, {{on: slot}}, D], then: {{on: last, after: 2s}}}},
                 {{id: aside, say: B}}, {{on: slot, say: C}}, {{on: last, steps: [E, F]}}, {BARKS}]"
    ));
    for bark in ["idle", "stumble"] {
        for tenths in 0..90 {
            let mut world = World::new(&book, 1);
            let mut lines = vec![world.respond(Query::on("talk").who("al")).unwrap().to_string()];
            lines.extend(wait(&mut world, f64::from(tenths) / 10.0));
            world.respond(Query::on(bark).who("al"));
            assert_eq!(world.get("al", "told").unwrap(), None, "{bark} at {tenths}");
            lines.extend(wait(&mut world, 60.0));
            let mut letters: Vec<_> = lines.iter().map(|line| line.chars().last().unwrap()).collect();
            letters.dedup();
            assert_eq!(String::from_iter(letters), "ABCDEF", "{bark} at {tenths}");
            assert_facts(&world, "al", "told=1");
        }
    }
}

#[test]
fn a_conversation_that_is_cut_off_for_good_is_not_spent() {
    let mut world = world(&format!(
        "rules: [{{id: plot, on: talk, once: true, commit: at_end, say: A, then: {{on: b, after: 2s}}}}, {{on: b, say: B}}, {BARKS}]"
    ));
    world.respond(Query::on("talk").who("al"));
    assert_eq!(bark_after(&mut world, 2.0, "talk"), None);
    assert_eq!(bark_after(&mut world, 0.0, "stumble").unwrap(), "al: Oof.");
    assert_eq!(heard(&mut world), "");
    assert_eq!(talk(&mut world), "al: A / al: B");
    assert_eq!(bark_after(&mut world, 0.0, "talk"), None);
}

#[test]
fn what_follows_a_rule_sees_the_effects_that_it_put_off() {
    for sequel in [
        "then: {on: b}}, {on: b, when: told, say: B",
        "then: {on: c}}, {on: c, then: {on: b}}, {on: b, when: played(plot), say: B",
        "choices: [{text: B, when: told}]",
    ] {
        let mut world =
            world(&format!("rules: [{{id: plot, on: talk, commit: at_end, say: A, remember: told = true, {sequel}}}]"));
        assert!(talk(&mut world).contains('B'), "{sequel}");
    }
}

#[test]
fn a_menu_that_is_cut_off_opens_again_after_the_lead_in() {
    let mut world =
        world(&format!("rules: [{{on: talk, resume: Anyway., steps: [Tea?, {{choices: [Yes.]}}, Good.]}}, {BARKS}]"));
    talk(&mut world);
    world.respond(Query::on("stumble").who("al")).unwrap();
    assert!(world.choices("al").unwrap().is_empty());
    assert_eq!(heard(&mut world), "al: Anyway. / [Yes.]");
    assert_eq!(pick(&mut world, "Yes."), "al: Good.");
}

#[test]
fn a_lead_in_is_never_put_in_the_mouth_of_the_player_or_of_a_bystander() {
    for (steps, rest) in [("[{from: Well.}]", "al: Anyway. / pat: Well."), ("[{ask: bo, on: slot}]", "bo: Hm.")] {
        let mut world = world(&format!(
            "{{characters: {{al: {{}}, bo: {{}}}},
              rules: [{{on: talk, who: al, resume: Anyway., steps: [Hi., {{if: true, steps: {steps}}}]}}, {{on: slot, say: Hm.}}, {BARKS}]}}"
        ));
        world.respond(Query::on("talk").who("al").from("pat"));
        bark_after(&mut world, 1.5, "stumble").unwrap();
        assert_eq!(heard(&mut world), rest);
    }
}

#[test]
fn a_line_that_is_said_again_is_the_same_line_and_has_its_effects_once() {
    for commit in ["at_start", "at_end"] {
        let step = "{order: in_order, say: [{text: One., once: true, remember: gold += 10, do: pay}, Two.]}";
        let mut world =
            world(&format!("rules: [{{on: talk, commit: {commit}, resume: So., steps: [Hi., {step}]}}, {BARKS}]"));
        world.respond(Query::on("talk").who("al"));
        bark_after(&mut world, 1.5, "stumble").unwrap();
        assert_eq!(heard(&mut world), "al: So. / al: One.");
        assert_facts(&world, "al", "gold=10");
    }
}

#[test]
fn an_end_ends_only_what_called_it() {
    for asks in ["{text: One., duration: 3, then: {ask: from, on: x, at: 0.5}}", "One., {ask: from, on: x}"] {
        let mut world = world(&format!(
            "rules: [{{on: talk, steps: [{{call: s}}, Back.]}}, {{id: s, steps: [{asks}, Two.]}}, {{on: x, steps: [Heckle., {{end: true}}]}}]"
        ));
        assert_eq!(talk(&mut world), "al: One. / pat: Heckle. / al: Two. / al: Back.");
    }
}

#[test]
fn a_step_waits_for_its_speaker_to_finish_an_interjection() {
    let mut world = world(
        "rules: [{on: talk, steps: [{text: One., then: {ask: from, on: x, at: 0.5}}, {from: Two.}]}, {on: x, say: Hey., duration: 3}]",
    );
    world.respond(Query::on("talk").who("al").from("pat"));
    assert_eq!(wait(&mut world, 9.0), ["0.5 pat: Hey.", "3.5 pat: Two."]);
}

#[test]
fn an_interjection_waits_while_its_speaker_offers_choices() {
    let mut world = world(
        "rules: [{on: talk, steps: [{who: from, text: Hi., then: {ask: al, on: x, at: 3}}, {choices: [One.]}]}, {on: x, choices: [Two.]}]",
    );
    assert_eq!(talk(&mut world), "pat: Hi. / [One.]");
    assert_eq!(pick(&mut world, "One."), "al: (says nothing) / [Two.]");
}

#[test]
fn nobody_who_has_left_is_made_to_speak_or_to_choose() {
    let rules = "
characters: {al: {}, bo: {}}
rules:
  - {on: talk, commit: at_end, remember: paid = true, steps: [Hi., {call: aside}, {call: toll}, Thanks.]}
  - {id: aside, who: bo, say: Bo here.}
  - {id: toll, choices: [Pay.]}";
    for (who, seconds, wanted) in [("bo", 0.5, "[Pay.]"), ("pat", 0.5, "bo: Bo here."), ("pat", 9.0, "")] {
        let mut world = world(rules);
        world.respond(Query::on("talk").who("al").from("pat"));
        wait(&mut world, seconds);
        world.set_present(who, false).unwrap();
        assert_eq!((heard(&mut world).as_str(), world.get("al", "paid").unwrap()), (wanted, None));
    }
}

#[test]
fn a_goto_with_release_frees_those_who_have_spoken_on_the_way() {
    for releases in [true, false] {
        let mut world = world(&format!(
            "
characters: {{al: {{}}, bo: {{}}}}
rules:
  - {{id: start, on: talk, steps: [Hello., {{ask: bo, on: aside}}, {{goto: hub, release: {releases}}}]}}
  - {{id: hub, steps: [choices: [Bye.]]}}
  - {{on: aside, say: Psst.}}
  - {{on: hum, say: La la.}}"
        ));
        assert_eq!(talk(&mut world), "al: Hello. / bo: Psst. / [Bye.]");
        world.load(&world.save()).unwrap();
        assert_eq!(world.respond(Query::on("hum").who("bo")).is_some(), releases);
        assert!(world.respond(Query::on("hum").who("al")).is_none());
        assert_eq!(world.choices("al").unwrap().len(), 1);
    }
}

#[test]
fn a_goto_with_release_frees_the_speaker_that_it_leaves_for_another() {
    let mut world = world(
        "
characters: {al: {}, bo: {}}
rules:
  - {id: start, on: talk, steps: [Hello., goto: spoke]}
  - {id: spoke, who: bo, steps: [Psst., {goto: hub, release: true}]}
  - {id: hub, who: al, steps: [choices: [Bye.]]}
  - {on: hum, say: La la.}",
    );
    assert_eq!(talk(&mut world), "al: Hello. / bo: Psst. / [Bye.]");
    assert!(world.respond(Query::on("hum").who("bo")).is_some());
}

#[test]
fn slips_in_flow_are_refused_with_their_cause() {
    for (steps, code) in [
        ("[{goto: nowhere}]", "unknown-rule"),
        ("[{label: a}, {label: A}]", "duplicate-name"),
        ("[{goto: r, call: r}]", "conflict"),
        ("[{call: r, release: true}]", "conflict"),
        ("[{label: a}, A., {goto: a, release: true}]", "conflict"),
        ("[{if: x}]", "missing-key"),
        ("[{else: [A]}]", "missing-key"),
        ("[{wait: soon}]", "bad-value"),
        ("[{wait: }]", "missing-key"),
        ("[{ask: anyone}]", "missing-key"),
        ("[{choices: []}]", "bad-value"),
        ("[{choices: [{text: A, say: B, steps: [C]}]}]", "conflict"),
        ("[{choices: [{text: A, show: never}]}]", "bad-value"),
        ("[A., end]", "bare-word"),
        ("[A., goto hub]", "bare-word"),
        ("[{lable: hub}]", "unknown-key"),
        ("[{timeout: 5s}]", "unknown-key"),
        ("[{from: Hi., when: x}]", "unknown-key"),
        ("[{choices: [{text: A}, {say: B}]}]", "missing-key"),
    ] {
        assert_eq!(codes_of(&format!("rules: [{{id: r, on: talk, steps: {steps}}}]")), [code], "{steps}");
    }
}
