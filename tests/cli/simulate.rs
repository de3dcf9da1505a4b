//! `quip simulate`, and `quip bench --intents`.

use serde_json::json;

use crate::support::*;

#[test]
fn the_results_do_not_depend_on_the_number_of_threads() {
    let desk = Desk::new(&[]);
    desk.copy("rules");
    for (world, fact) in [("school", "nadia->standing"), ("village", "ede->money"), ("homestead", "tam->quality")] {
        let run = |flags: &str| {
            let run = desk.quip(&format!(
                "simulate rules/{world} --for 2h --seeds 5 --track '{fact}' --csv a.csv --svg a.svg --force {flags}"
            ));
            assert_eq!((run.status, &*run.err), (0, ""), "{}", run.out);
            [run.out, desk.read("a.csv"), desk.read("a.svg")]
        };
        let alone = run("--threads 1");
        assert_eq!(alone, run("--threads 4"));
        assert_eq!(alone[1].lines().count(), 1 + 5 * 101);
        assert_ne!(alone[0], run("--seed 5")[0]);
    }
}

const SHOP: &str = "
characters: {ann: {}, bob: {}}
actions: {sweep: {remember: swept += $pace}}
goals: {tidy: {who: ann, when: true, again: 9s, perform: sweep}}
norms:
  - {id: eager, on: sweep, suggest: {cheer: {attitude: 1}}}
  - {id: idle_thought, on: sweep, suggest: {jeer: {attitude: -1}}}
rules:
  - {id: offer, on: talk, say: Well?, choices: [{text: Yes., remember: world.sales += 1}]}
  - {id: unheard, on: fire, say: Fire!}";

#[test]
fn it_stands_in_for_the_game_and_reports_what_happened_for_each_swept_value() {
    let desk = Desk::new(&[("shop.yaml", SHOP)]);
    let call = "simulate shop.yaml --for 1m --every 20s --seeds 2 --each 'raise talk who=cy from=di' --sweep 'ann->pace=1..3' --points 2";
    let report =
        json_lines(&desk.quip(&format!("{call} --track 'ann->swept' --track world.sales --json --csv out/a.csv")).out)
            .remove(0);
    assert_eq!(
        report["groups"][1]["actions"],
        json!({"ann": {"sweep": 7.0}, "bob": {"cheer": 6.0}, "cy": {"cheer": 6.0}})
    );
    assert_eq!(
        report["groups"][1]["at_the_end"],
        json!({"ann->swept": {"mean": 18.0, "deviation": 0.0, "unset": 0}, "world.sales": {"mean": 3.0, "deviation": 0.0, "unset": 0}})
    );
    assert_eq!(
        [&report["never_fired"], &report["never_changed_a_choice"]],
        [&json!(["unheard"]), &json!(["idle_thought"])]
    );
    assert_eq!((&report["runs"], &report["repeated_lines"][0]["times"]), (&json!(4), &json!(3.0)));
    assert!(
        desk.read("out/a.csv")
            .starts_with("ann->pace at the start,seed,seconds,ann->swept,world.sales\n1,0,0,,\n1,0,20,2,1\n")
    );
}

#[test]
fn text_stays_text_in_the_sheet_and_the_plot() {
    let desk = Desk::new(&[("a.yaml", "characters: {ann: {facts: {motto: '=1+1', debt: -2, 'likes(\"<b>&\")': 1}}}")]);
    desk.quip("simulate a.yaml --seeds 1 --every 1h --track 'ann->motto' --track 'ann->debt' --track 'ann->likes(\"<b>&\")' --csv a.csv --svg a.svg");
    assert!(desk.read("a.csv").ends_with("0,3600,'=1+1,-2,1\n"));
    let plot = desk.read("a.svg");
    assert!(
        plot.contains("likes(&quot;&lt;b&gt;&amp;&quot;)") && !plot.contains("<b>") && !plot.contains("NaN"),
        "{plot}"
    );
}

#[test]
fn a_wrong_call_writes_nothing_and_a_fault_is_reported() {
    let desk = Desk::new(&[
        ("a.yaml", "characters: {ann: {}}\nfacts: {care: {range: 0..1}}\nrules: [{on: go, say: '{gap}'}]"),
        ("a.csv", "old"),
    ]);
    for (flags, cause) in [
        ("--for 0s", "above zero"),
        ("--seeds 0", "0"),
        ("--sweep care", "a fact and a range"),
        ("--sweep 'ann->care=0..2'", "runs from 0 to 1"),
        ("--track care", "say whose"),
        ("--start dance", "not a command"),
        ("--for 100d --every 1s", "moments"),
        ("--svg .", "is a folder"),
    ] {
        let run = desk.quip(&format!("simulate a.yaml --track 'ann->care' --csv a.csv --force {flags}"));
        assert!(run.status == 2 && run.err.contains(cause), "{flags}: {}", run.err);
    }
    assert_eq!(desk.read("a.csv"), "old");
    let run = desk.quip("simulate a.yaml --each 'raise go'");
    assert!(run.status == 1 && run.out.contains("Faults\n  rule `go-"), "{}", run.out);
}

#[test]
fn the_schools_intents_are_those_of_the_plain_scan_and_reach_the_protocol() {
    let desk = Desk::new(&[]);
    desk.copy("rules");
    let run = desk.quip("bench rules/school --intents --start 'wait 3h' --json");
    assert!(json_lines(&run.out)[0]["intents"].as_u64() > Some(100), "{}", run.err);
    let reply = json_lines(&desk.feed("serve rules/school", r#"{"op": "intents", "who": "theo"}"#).out).remove(0);
    assert_eq!(
        reply["intents"][0],
        json!({"who": "theo", "wish": "woo(priya)", "weight": 6.0, "influences": [["has_a_crush", 6.0]]})
    );
}

#[test]
fn a_counter_that_never_started_counts_as_0() {
    let rules = "characters: {jim: {}}\nactions: {bet: {duration: 0s, outcomes: {won: {chance: 50%, remember: wins += 1}, lost: {chance: 50%}}}}";
    let run = Desk::new(&[("a.yaml", rules)])
        .quip("simulate a.yaml --seeds 20 --start 'set jim->wants.bet=true' --track 'jim->wins' --json");
    let wins = &json_lines(&run.out)[0]["groups"][0]["at_the_end"]["jim->wins"];
    let (mean, unset) = (wins["mean"].as_f64().unwrap(), wins["unset"].as_f64().unwrap());
    assert!(unset > 0.0 && (mean - (20.0 - unset) / 20.0).abs() < 1e-9, "{wins}");
}

const STALE: &str = "
characters: {ann: {}, bob: {}, cy: {facts: {attitude(ann): 2}}}
actions:
  flatter: {args: {to: [bob]}, remember: 'attitude(?to) += 3', duration: 10s}
  yawn: {duration: 30s}
goals:
  fawn: {who: ann, when: true, again: 0s, perform: flatter}
  droop: {who: bob, when: true, again: 0s, perform: yawn}
rules:
  - {id: praise, on: flatter, say: [Fine hat., Fine coat.]}
  - {id: unheard, on: fire, say: Fire!}";

#[test]
fn it_reports_and_plots_the_signs_of_a_stale_world() {
    let desk = Desk::new(&[("stale.yaml", STALE)]);
    let run = desk.quip("simulate stale.yaml --for 115s --every 60s --seeds 2 --json --csv a.csv --svg a.svg");
    let wanted = json!({
        "attitudes_at_ends": 0.5,
        "last_new_line": 10.0,
        "repeats": {"bob": 0.833, "cy": 0.833},
        "commonest_action": {"action": "flatter", "share": 0.75},
        "idle": {"cy": 2},
        "never_fired": ["unheard"],
    });
    assert_eq!(json_lines(&run.out)[0]["health"], wanted);
    assert!(desk.read("a.csv").contains("\n0,115,0.5,0,0.75,0.333"), "{}", desk.read("a.csv"));
    assert!(desk.read("a.csv").contains("\n0,0,0,,,\n"), "{}", desk.read("a.csv"));
    assert!(desk.read("a.svg").contains("attitudes at their ends"));
}

#[test]
fn a_repeated_line_is_listed_as_it_is_written() {
    let desk = Desk::new(&[("r.yaml", "characters: {ann: {}, bo: {}}\nrules: [{on: hail, say: 'Move, {from}.'}]")]);
    let run = desk.quip("simulate r.yaml --for 1m --every 20s --seeds 1 --each 'raise hail who=ann from=bo' --json");
    assert_eq!(json_lines(&run.out)[0]["repeated_lines"][0]["text"], "Move, {from}.");
}
