use serde_json::{Value, json};

use crate::support::*;

const IMPORT_FIXTURE: &str = "import talker tests/fixtures/talker/scripts/talker/root.txt --out out --json";

pub fn imported() -> (Desk, Run) {
    let desk = Desk::new(&[]);
    desk.copy("tests/fixtures");
    let run = desk.quip(IMPORT_FIXTURE);
    assert_eq!(run.status, 0, "{}", run.err);
    (desk, run)
}

fn ask(desk: &Desk, query: &str) -> Value {
    json_lines(&desk.quip(&format!("ask out {query} --json")).out).remove(0)
}

#[test]
fn scores_are_valves_less_four() {
    let (desk, _) = imported();
    for (query, rule, valves) in [
        ("wave", "Hello", 5),
        ("greet --who pip armed=1", "HelloPip", 8),
        // A group scores the sum of its members, times its own weight.
        ("greet wet=1", "HelloMiserable", 25),
        ("greet cold=1", "HelloMiserable", 35),
        ("greet wet=1 cold=1", "HelloMiserable", 55),
        // `forceweight` replaces the score, and does not add to it.
        ("greet mood=3", "HelloForced", 35),
        ("greet mood=3 wet=1", "HelloForced", 35),
        ("greet mood=3 wet=1 cold=1", "HelloMiserable", 55),
        ("farewell", "Hello~2", 11),
        ("farewell weather=rain", "Hello~2", 15),
    ] {
        let answer = ask(&desk, query);
        assert_eq!((&answer["best"], &answer["score"]), (&json!([rule]), &json!(valves - 4)), "{query}");
    }
}

#[test]
fn comments_become_lines_and_scenes_become_actions() {
    let answer = ask(&imported().0, "wave");
    assert_eq!(answer["say"], "Well: {hello} there, #1");
    assert_eq!(answer["do"], json!([{"action": "scene", "args": {"file": "scenes/$gender/hello.vcd"}}]));
}

#[test]
fn each_matcher_reads_a_missing_fact_as_valve_does() {
    let values = ["", "x=0", "x=foo", "x=1", "x=5"];
    for (matcher, expected) in [
        ("", "-YY--"),
        ("!=", "---YY"),
        ("1", "---Y-"),
        ("!=1", "YYY-Y"),
        ("!5", "YYYY-"),
        ("<5", "YYYY-"),
        (">0", "---YY"),
        (">=0,<=1", "YYYY-"),
        (">=1, <3", "---Y-"),
        ("!>3", "----Y"),
        ("1st", "---Y-"),
        ("FOO", "--Y--"),
        ("!=foo", "YY-YY"),
        ("bar,foo", "--Y--"),
    ] {
        let desk = Desk::new(&[("a.txt", &format!("rule R {{\n x \"{matcher}\" required\n}}"))]);
        assert_eq!(desk.quip("import talker a.txt --out out").status, 0);
        let found: String = values
            .iter()
            .map(|fact| if ask(&desk, &format!("any {fact}"))["rule"].is_null() { '-' } else { 'Y' })
            .collect();
        assert_eq!(found, expected, "{matcher}");
    }
}

#[test]
fn what_is_dropped_or_changed_is_reported_with_its_place() {
    let warnings = json_lines(&imported().1.err);
    let found: Vec<_> =
        warnings.iter().map(|warning| (warning["code"].as_str().unwrap(), warning["line"].as_u64().unwrap())).collect();
    assert_eq!(
        found,
        [
            ("renamed", 9),
            ("renamed", 10),
            ("renamed", 11),
            ("renamed", 15),
            ("repeated-name", 40),
            ("undefined", 49),
            ("dangling-follow-up", 10)
        ]
    );
}

#[test]
fn a_missing_include_is_reported_and_an_unknown_dialect_writes_nothing() {
    for (script, code, line, status) in [
        ("\n#include \"talker/gone.txt\"", "missing-include", 2, 0),
        ("\nconceptpriority Greet 5", "unknown-dialect", 2, 1),
        ("response R {\n print a\n}\nconceptpriority Greet 5", "unknown-dialect", 4, 1),
        ("response R\n{\n response {\n }\n}", "unknown-dialect", 3, 1),
        ("response R\n{\n speak a thensimple 1 speak b\n}", "unknown-dialect", 3, 1),
    ] {
        let desk = Desk::new(&[("a.txt", script)]);
        let run = desk.quip("import talker a.txt --out out --json");
        let found = &json_lines(&run.err)[0];
        assert_eq!((&found["code"], &found["file"], &found["line"]), (&json!(code), &json!("a.txt"), &json!(line)));
        assert_eq!((run.status, desk.path("out").exists()), (status, status == 0));
    }
}

#[test]
fn a_folder_is_never_overwritten_unasked() {
    let (desk, _) = imported();
    desk.write("out/root.yaml", "# edited");
    desk.write("out/mine.yaml", "# mine");
    assert_eq!((desk.quip(IMPORT_FIXTURE).status, desk.read("out/root.yaml").as_str()), (2, "# edited"));
    assert_eq!(desk.quip(&format!("{IMPORT_FIXTURE} --force")).status, 0);
    assert!(desk.read("out/root.yaml").contains("HelloPip") && desk.read("out/mine.yaml") == "# mine");
}

/// Whatever is cut from a script, the import ends in rules that load or in a placed error.
#[test]
fn a_damaged_script_never_gives_rules_that_fail_to_load() {
    let fixture =
        |name| std::fs::read_to_string(checkout().join("tests/fixtures/talker/scripts/talker").join(name)).unwrap();
    let script = fixture("lines.txt") + fixture("root.txt").as_str();
    let words: Vec<_> = script.split(' ').collect();
    for gone in 0..words.len() {
        let desk = Desk::new(&[("a.txt", &[&words[..gone], &words[gone + 1..]].concat().join(" "))]);
        let run = desk.quip("import talker a.txt --out out --json");
        assert!(
            run.status <= 1 && json_lines(&run.err).iter().all(|found| found["file"] == "a.txt"),
            "without `{}`: {}",
            words[gone],
            run.err
        );
    }
}

#[test]
fn mapbases_wildcards_patterns_and_bit_tests_become_conditions() {
    for (matcher, fits, misses) in [
        ("npc_*", "npc_crow", "crow"),
        ("!=npc_*", "crow", "npc_crow"),
        ("d?_canals", "d1_canals", "d1_canals_2"),
        ("@/crow[0-9]+", "crow12", "crow"),
        ("&4", "6", "3"),
        ("~4", "3", "6"),
    ] {
        let script = format!(
            "criterion c concept look required\ncriterion k x \"{matcher}\" required
response r {{ print Caw. }}\nrule seen {{ criteria c k\nresponse r }}"
        );
        let desk = Desk::new(&[("root.txt", &script)]);
        assert_eq!(desk.quip("import talker root.txt --out out").status, 0);
        assert_eq!(ask(&desk, &format!("look x={fits}"))["rule"], "seen", "{matcher}");
        assert_eq!(ask(&desk, &format!("look x={misses}"))["rule"], Value::Null, "{matcher}");
    }
}
