use serde_json::json;

use crate::support::*;

const RULES: &str = "
facts: {health: {type: number, default: 100}, code: text, luck: {roll: 0..9}}
characters: {Mara: {}}
rules:
  - {id: plain, on: see, say: Zombie!}
  - {id: hurt, on: see, when: health < 40, say: 'Help, {from}!', do: limp}
  - {id: agent, on: see, when: code == '007', say: Shaken.}
  - {id: rolled, on: dice, when: luck >= 0}
  - {id: unlikely, on: dice, chance: 0%}
  - {id: once, on: first, once: true, say: Only once., remember: world.said = true}
";

fn desk() -> Desk {
    Desk::new(&[("r.yaml", RULES), ("bad.yaml", "rules:\n  - id: a\n    when: x => 1\n    wen: 2")])
}

#[test]
fn ask_prints_the_answer_as_text_or_json() {
    let desk = desk();
    assert_eq!(desk.quip("ask r.yaml see --who mara health=-1 from=Otis").out, "Mara: Help, Otis! [limp]\n");
    assert_eq!(desk.quip("ask r.yaml see code=007").out, "Shaken.\n");
    let answer = &json_lines(&desk.quip("ask r.yaml see --who MARA --from Otis health=20 --json --seed 3").out)[0];
    let expected = json!({"rule": "hurt", "score": 2, "best": ["hurt"], "who": "Mara", "say": "Help, Otis!", "do": [{"action": "limp", "args": {}}]});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&answer[key], value);
    }
}

#[test]
fn ask_warns_of_names_that_no_rule_knows() {
    let run = desk().quip("ask r.yaml se --who maar helth=1 --json");
    let answer = &json_lines(&run.out)[0];
    assert_eq!(
        (run.status, &answer["rule"], &answer["best"], &answer["reason"]),
        (0, &json!(null), &json!([]), &json!("no_match"))
    );
    for hint in ["`see`?", "`Mara`?", "`health`?"] {
        assert!(run.err.contains(hint), "{}", run.err);
    }
}

#[test]
fn explain_and_why_not_have_json_forms() {
    let answer = &json_lines(&desk().quip("ask r.yaml see --explain --why-not hurt --json").out)[0];
    assert_eq!(answer["explain"]["best"][0]["rule"], "plain");
    assert_eq!(
        answer["why_not"]["terms"][1],
        json!({"key": "when", "text": "health < 40", "holds": false, "weight": 1, "saw": {"health": 100}})
    );
}

#[test]
fn a_batch_answers_each_line_from_the_start_and_rolls_nothing() {
    let lines = [
        "\u{feff}{\"on\": \"first\", \"note\": [1]}\r",
        "{\"on\": \"first\"}",
        "",
        "{\"on\": \"dice\"}",
        "{\"on\": \"dice\", \"facts\": {\"luck\": 3}}",
        "{oops",
        "{\"on\": \"see\", \"facts\": {\"health\": \"low\"}}",
        "{\"On\": \"see\", \"facts\": {\"health\": 1, \"from\": \"Otis\", \"unread\": null}}",
    ];
    let run = desk().feed("ask r.yaml --batch -", &lines.join("\n"));
    let answers = json_lines(&run.out);
    let rules: Vec<_> = answers.iter().map(|answer| answer["rule"].as_str().unwrap_or("-")).collect();
    assert_eq!((run.status, rules), (1, vec!["once", "once", "unlikely", "rolled", "-", "-", "hurt"]));
    assert!(answers[5]["error"]["message"].as_str().unwrap().starts_with("line 7: `health` holds a number"));
    assert_eq!(answers[6]["say"], "Help, Otis!");
}

#[test]
fn a_batch_file_may_be_utf16() {
    let desk = desk();
    desk.write(
        "q.jsonl",
        "\u{feff}{\"on\": \"see\"}\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(json_lines(&desk.quip("ask r.yaml --batch q.jsonl").out)[0]["rule"], "plain");
}

#[test]
fn check_prints_every_diagnostic() {
    let run = desk().quip("check bad.yaml --json");
    let found = json_lines(&run.out);
    let expected =
        json!({"severity": "error", "code": "syntax", "file": "bad.yaml", "line": 3, "column": 13, "rule": "a"});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&found[0][key], value);
    }
    assert_eq!((run.status, found.len()), (1, 2));
}

#[test]
fn the_exit_status_tells_content_faults_from_wrong_calls() {
    let desk = desk();
    let wrong_calls = [
        "ask none.yaml see",
        "ask r.yaml see health",
        "ask r.yaml see health=low",
        "ask r.yaml see --why-not nope",
        "ask r.yaml --batch none",
        "ask r.yaml",
        "frob",
    ];
    for (call, status) in
        wrong_calls.map(|call| (call, 2)).into_iter().chain([("ask bad.yaml see", 1), ("bench bad.yaml", 1)])
    {
        let run = desk.quip(call);
        assert_eq!((run.status, run.out.as_str(), run.err.is_empty()), (status, "", false), "{call}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = desk();
    desk.write("q.jsonl", "{\"on\": \"see\"}\n".repeat(50_000));
    let mut child = desk.command("ask r.yaml --batch q.jsonl").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn bench_measures_given_or_made_up_queries() {
    let desk = desk();
    desk.write("q.jsonl", "{\"on\": \"see\", \"facts\": {\"code\": \"007\"}}\n{\"on\": \"other\"}");
    for (call, queries, answered) in [("bench r.yaml --json", 6, 6), ("bench r.yaml --queries q.jsonl --json", 2, 1)] {
        let row = &json_lines(&desk.quip(call).out)[0];
        assert_eq!((&row["rules"], &row["queries"], &row["answered"]), (&json!(6), &json!(queries), &json!(answered)));
    }
}

#[test]
fn bench_makes_up_facts_that_meet_a_rules_tests_and_does_not_time_it_once_it_is_used_up() {
    let rules = "
conditions: {hurt: health < 40}
rules: [{id: ow, on: see, when: [hurt, armed, weapon == axe, kills > 3], say: Ow., once: true}]";
    let row = &json_lines(&Desk::new(&[("r.yaml", rules)]).quip("bench r.yaml --json").out)[0];
    assert_eq!([&row["queries"], &row["answered"], &row["share_answered"]], [&json!(1), &json!(1), &json!(1.0)]);
}

#[test]
fn a_sheet_names_twenty_of_a_crowd_and_counts_the_rest() {
    let names: Vec<_> = (10..35).map(|number| format!("p{number}")).collect();
    let rules = format!("characters: {{{}: {{}}}}\nrules: [{{on: see, say: Look.}}]", names.join(": {}, "));
    let desk = Desk::new(&[("r.yaml", &rules)]);
    assert!(desk.quip("lines export r.yaml").out.contains(&format!("\"{} and 5 more\"", names[..20].join(", "))));
    assert_eq!(json_lines(&desk.quip("lines export r.yaml --json").out)[0]["speakers"], json!(names));
}

#[test]
fn the_survivors_load_with_no_warning() {
    let desk = Desk::new(&[]);
    desk.copy("rules");
    let run = desk.quip("check rules/survivors");
    assert_eq!((run.status, run.out.as_str()), (0, ""));
    assert!(run.err.split(' ').next().unwrap().parse::<u32>().unwrap() >= 60);
}

#[test]
fn a_built_pack_is_played_like_rules_and_a_failed_build_leaves_the_old_one() {
    let desk =
        Desk::new(&[("rules.yaml", "rules: [{on: greet, say: Hello.}]"), ("broken.yaml", "rules: [{when: a >}]")]);
    let built = json_lines(&desk.quip("build rules.yaml --out out/game.quip --json").out);
    assert_eq!(built[0]["bytes"], std::fs::metadata(desk.path("out/game.quip")).unwrap().len());
    assert_eq!(desk.quip("build broken.yaml --out out/game.quip").status, 1);
    assert_eq!(desk.quip("ask out/game.quip greet").out, "Hello.\n");
    assert_eq!(desk.quip("build rules.yaml --out game.bytes").status, 0);
    assert_eq!(desk.quip("ask game.bytes greet").out, "Hello.\n");
    assert_eq!(desk.quip("build rules.yaml --out rules.yaml").status, 2);
    let check = desk.quip("check out/game.quip");
    assert!(check.status == 1 && check.out.contains("give the rule files"), "{}", check.out);
    desk.write("out/game.quip", &std::fs::read(desk.path("out/game.quip")).unwrap()[..40]);
    let ask = desk.quip("ask out/game.quip greet");
    assert!(ask.status == 1 && ask.err.contains("damaged"), "{}", ask.err);
}

#[test]
fn bench_makes_up_queries_that_meet_tests_of_arguments_and_of_from() {
    let rules = "rules: [{on: a, when: carries(key)}, {on: b, when: from->hp < 3}, {on: c, when: liking($from) > 3}]";
    let row = json_lines(&Desk::new(&[("r.yaml", rules)]).quip("bench r.yaml --json").out).remove(0);
    assert_eq!([&row["queries"], &row["answered"]], [&json!(3), &json!(3)]);
}
