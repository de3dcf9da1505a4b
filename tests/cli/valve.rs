//! Real games' scripts, with the winners that Valve's own library gives. They are not ours to
//! ship, so these tests skip unless the scripts are in `../shared/talker`.

use std::io::Write;

use crate::support::*;

/// A desk with the game imported to `out`, the import's warnings, and the game's cases.
pub fn import(game: &str, root: &str) -> Option<(Desk, Vec<serde_json::Value>, String)> {
    let data = checkout().join("../shared/talker").join(game);
    let Ok(cases) = std::fs::read_to_string(data.join("cases.jsonl")) else {
        // Written directly, since the test runner hides what a passing test prints.
        _ = writeln!(std::io::stderr(), "skipped: the {game} scripts are not in ../shared/talker");
        return None;
    };
    let desk = Desk::new(&[]);
    let run =
        desk.quip(&format!("import talker '{}' --out out --json", data.join("scripts/talker").join(root).display()));
    assert_eq!(run.status, 0, "{}", run.err);
    Some((desk, json_lines(&run.err), cases))
}

fn assert_same_winners(desk: &Desk, cases: &str, count: usize) {
    let run = desk.feed("ask out --batch -", cases);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let names = |list: &serde_json::Value| {
        let mut names: Vec<_> = list
            .as_array()
            .unwrap()
            .iter()
            .map(|id| id.as_str().unwrap().split('~').next().unwrap().to_lowercase())
            .collect();
        names.sort();
        names
    };
    let (answers, cases) = (json_lines(&run.out), json_lines(cases));
    assert_eq!((answers.len(), cases.len()), (count, count));
    for (answer, case) in answers.iter().zip(cases) {
        assert_eq!(names(&answer["best"]), names(&case["expect"]["best"]), "{case}");
        assert_eq!(
            answer["score"].as_f64().map_or(0.0, |score| score + 4.0),
            case["expect"]["score"].as_f64().unwrap(),
            "{case}"
        );
    }
}

#[test]
fn left_4_dead_2_has_valves_winners() {
    let Some((desk, warnings, cases)) = import("l4d2", "terror_player.txt") else { return };
    assert_same_winners(&desk, &cases, 4_000);
    let count = |code: &str| warnings.iter().filter(|warning| warning["code"] == code).count();
    assert_eq!(["repeated-name", "dangling-follow-up", "encoding"].map(count), [9, 9, 4]);
    assert!(
        warnings.iter().any(|warning| warning["message"].as_str().unwrap().contains("`criteria` seems to be missing"))
    );
    let findings = json_lines(&desk.quip("check out --json").out);
    let count = |code: &str| findings.iter().filter(|found| found["code"] == code).count();
    assert_eq!(["dangling-follow-up", "shadowed", "never-matches", "unknown-event"].map(count), [9, 5, 0, 0]);

    let reaches = json_lines(&desk.quip("reach out --json").out);
    assert!(reaches.len() == 9_008 && reaches.iter().filter(|reach| reach["status"] == "cannot_tell").count() <= 90);
    let reached: Vec<_> = reaches.iter().filter(|reach| !reach["query"].is_null()).collect();
    let answers = json_lines(
        &desk
            .feed("ask out --batch -", &reached.iter().map(|reach| format!("{}\n", reach["query"])).collect::<String>())
            .out,
    );
    assert!(
        answers.len() == reached.len()
            && answers
                .iter()
                .zip(reached)
                .all(|(answer, reach)| answer["best"].as_array().unwrap().contains(&reach["rule"]))
    );
}

#[test]
fn half_life_2_has_valves_winners() {
    let Some((desk, _, cases)) = import("hl2", "response_rules.txt") else { return };
    assert_same_winners(&desk, &cases, 1_000);
    assert_eq!(desk.quip("check out --deny-warnings").status, 0);
}

#[test]
fn a_left_4_dead_2_conversation_plays_from_start_to_end() {
    let Some((desk, ..)) = import("l4d2", "terror_player.txt") else { return };
    let squad = "\"isCoachAlive\": 1, \"isMechanicAlive\": 1, \"isProducerAlive\": 1, \"isGamblerAlive\": 1, \"numberofteamalive\": 4";
    let mut requests = ["coach", "mechanic", "producer", "gambler"]
        .map(|who| format!(r#"{{"op": "set", "who": "{who}", "facts": {{{squad}}}}}"#))
        .to_vec();
    requests.push(r#"{"op": "respond", "on": "_C1M1_ElevatorHelloStart", "who": "coach"}"#.to_owned());
    requests.extend([120, 600].map(|seconds| format!(r#"{{"op": "tick", "seconds": {seconds}}}"#)));
    let replies = json_lines(&desk.feed("serve out", &requests.join("\n")).out);
    let later = replies[5]["happenings"].as_array().unwrap().iter().filter(|happening| happening["kind"] == "line");
    let lines: Vec<_> = std::iter::once(&replies[4]).chain(later).collect();
    let speakers: std::collections::BTreeSet<_> = lines.iter().map(|line| line["who"].as_str().unwrap()).collect();
    assert!(speakers.len() >= 3 && lines.len() >= 4, "{lines:?}");
    assert!(lines.iter().all(|line| line["do"][0]["action"] == "scene"), "{lines:?}");
    // The last line asks for nothing more: none was dropped, and none is left to come.
    assert_eq!(
        (replies[5].get("notes"), replies[5].get("faults"), &replies[6]),
        (None, None, &serde_json::json!({"happenings": []}))
    );
}
