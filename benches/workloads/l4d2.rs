//! The imported Left 4 Dead 2 rules. A match finds each query's facts stored, and a whole call passes them, as that game does.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

use crate::workloads::{Call, Event, Round, Rule, State, Term, Workload};

const STATES_IN_A_ROUND: usize = 256;

fn parse_yaml(text: &str) -> Json {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        budget: serde_saphyr::budget! { max_nodes: 10_000_000, max_events: 20_000_000 },
    };
    serde_saphyr::from_str_with_options(text, options).expect("the workload is YAML")
}

fn text(value: &Json) -> Option<String> {
    (!value.is_null()).then(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn term(item: &Json) -> Term {
    (text(item.get("if").unwrap_or(item)).expect("a condition"), item["weight"].as_f64())
}

fn terms(list: &Json) -> impl Iterator<Item = Term> {
    list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice).iter().filter(|item| !item.is_null()).map(term)
}

fn rule(written: &Json) -> Rule {
    let split = |(text, weight): Term| match weight {
        Some(_) => vec![(text, weight)],
        None => text.split(" and ").map(|name| (name.to_owned(), None)).collect(),
    };
    Rule {
        id: text(&written["id"]).expect("an id"),
        on: text(&written["on"]),
        who: text(&written["who"]),
        when: terms(&written["when"]).flat_map(split).collect(),
        prefer: terms(&written["prefer"]).collect(),
        bonus: written["bonus"].as_f64().unwrap_or(0.0),
        limit: None,
    }
}

fn round(cases: &[Json]) -> Round {
    let (states, events) = cases
        .iter()
        .enumerate()
        .map(|(number, case)| {
            let facts = case["facts"].as_object().expect("facts").iter().filter(|(name, _)| *name != "from");
            let facts = facts
                .map(|(name, value)| (name.clone(), serde_json::from_value(value.clone()).expect("a value")))
                .collect();
            let state = State { world: number, character: text(&case["who"]), speaker: text(&case["who"]), facts };
            (
                state,
                Event { state: number, on: text(&case["on"]), from: text(&case["facts"]["from"]), facts: Vec::new() },
            )
        })
        .unzip();
    Round { states, events }
}

/// `None` if the scripts are absent.
pub fn import() -> Option<Workload> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/talker/l4d2");
    let cases = std::fs::read_to_string(data.join("cases.jsonl")).ok()?;
    let cases: Vec<Json> = cases.lines().map(|line| serde_json::from_str(line).expect("a case")).collect();
    let out = tempfile::tempdir().expect("a scratch folder");
    let mut quip = Command::new(env!("CARGO_BIN_EXE_quip"));
    quip.args(["import", "talker"]).arg(data.join("scripts/talker/terror_player.txt")).arg("--out").arg(out.path());
    assert!(quip.stdout(Stdio::null()).stderr(Stdio::null()).status().expect("quip runs").success());

    let mut paths: Vec<_> =
        out.path().read_dir().expect("the import").map(|entry| entry.expect("a file").path()).collect();
    paths.sort();
    let rounds = cases.chunks(STATES_IN_A_ROUND).map(round).collect();
    let mut workload = Workload {
        files: Vec::new(),
        rules: Vec::new(),
        conditions: Default::default(),
        rounds,
        call: Call::PassingTheState,
    };
    for path in paths {
        let yaml = std::fs::read_to_string(&path).expect("a rule file");
        let file = parse_yaml(&yaml);
        workload.rules.extend(file["rules"].as_array().into_iter().flatten().map(rule));
        workload.conditions.extend(
            file["conditions"].as_object().into_iter().flatten().map(|(name, body)| (name.to_lowercase(), term(body))),
        );
        workload.files.push((path.display().to_string(), yaml));
    }
    Some(workload)
}
