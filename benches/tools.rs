//! `check`, `reach`, the language server and the studio on Left 4 Dead 2's rules, each against a load of them.
//!
//! `cargo bench --bench tools`

#[path = "../tests/cli/browser.rs"]
mod browser;
#[path = "../tests/cli/editor.rs"]
mod editor;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use quipwright::Rulebook;
use serde_json::json;

fn quip(words: &[&str], paths: &[&Path]) {
    let output = Command::new(env!("CARGO_BIN_EXE_quip")).args(words).args(paths).output().expect("quip runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let (started, result) = (Instant::now(), work());
    (started.elapsed(), result)
}

/// The slowest of each request, over lines from all through the rules, in one run that grows.
fn time_the_studio(rules: &Path) -> Vec<(&'static str, Duration)> {
    let mut quip = Command::new(env!("CARGO_BIN_EXE_quip"));
    let studio =
        browser::Studio::start(quip.arg("studio").arg(rules).env("XDG_STATE_HOME", rules.with_extension("runs")));
    let (rulebook, mut slowest) = (Rulebook::load(rules).expect("the rules load"), Vec::<(_, Duration)>::new());
    let mut ask = |name: &'static str, mut request: serde_json::Value| {
        request["studio"] = name.into();
        let (time, reply) = timed(|| studio.ask(request));
        assert!(reply["error"].is_null(), "{reply}");
        match slowest.iter_mut().find(|(known, _)| *known == name) {
            Some((_, worst)) => *worst = time.max(*worst),
            None => slowest.push((name, time)),
        }
        reply
    };
    let (mut asked, mut played) = (0, 0);
    for rule in rulebook.rule_ids().step_by(90) {
        ask("search", json!({ "text": rule }));
        let event = ask("why_not", json!({ "rule": rule }))["question"]["on"].as_str().unwrap_or_default().to_owned();
        asked += 1;
        played += usize::from(ask("summon", json!({ "rule": rule, "restarts": false }))["commands"].is_array());
        let last = ask("view", json!({}))["total"].as_u64().unwrap_or_default().saturating_sub(1);
        ask("why", json!({ "entry": last }));
        ask("controls", json!({ "on": event, "filter": "" }));
        ask("map", json!({ "event": event, "page": 0 }));
        ask("poll", json!({}));
    }
    println!("the studio made {played} of {asked} rules play");
    slowest
}

fn main() {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/talker/l4d2/scripts/talker/terror_player.txt");
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") || !script.exists() {
        return println!("skipped: this needs `cargo bench`, and the l4d2 scripts in ../shared/talker");
    }
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let rules = scratch.path().join("l4d2");
    quip(&["import", "talker", "--out"], &[&rules, &script]);
    let files = rules.read_dir().expect("the rules").map(|entry| entry.expect("a file").path());
    let largest = files.max_by_key(|path| path.metadata().expect("its size").len()).expect("a file");
    let text = std::fs::read_to_string(&largest).expect("its text");
    let mut editor = editor::Editor::start(&rules);
    editor.open(&largest, &text);
    let mut quickest = [Duration::MAX; 4];
    for round in 0..7 {
        // The whole text is sent, with a fault in one rule. It is mended again, and the server left to settle.
        let at = text.match_indices("    when: ").nth(100 * round).expect("a condition").0 + "    when: ".len();
        let broken = json!({ "text": format!("{}and {}", &text[..at], &text[at..]) });
        let (edit, found) = timed(|| editor.change(&largest, broken));
        assert!(found.iter().any(|one| one["code"] == "syntax"));
        editor.change(&largest, json!({ "text": text }));
        std::thread::sleep(Duration::from_secs(4));
        let load = timed(|| Rulebook::load(&rules).expect("the rules load")).0;
        let [check, reach] = ["check", "reach"].map(|command| timed(|| quip(&[command, "--json"], &[&rules])).0);
        quickest
            .iter_mut()
            .zip([load, check, reach, edit])
            .for_each(|(quickest, time)| *quickest = time.min(*quickest));
    }
    editor.stop();
    for (what, time) in ["a load", "check", "reach", "an edit"].into_iter().zip(quickest).chain(time_the_studio(&rules))
    {
        println!("{what:8} {:7.1} ms, {:.2}x a load", time.as_secs_f64() * 1e3, time.div_duration_f64(quickest[0]));
    }
}
