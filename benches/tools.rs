//! `check`, `reach` and the language server on Left 4 Dead 2's rules, each against a load of them.
//!
//! `cargo bench --bench tools`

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
    for (what, time) in ["a load", "check", "reach", "an edit"].iter().zip(quickest) {
        println!("{what:8} {:7.1} ms, {:.2}x a load", time.as_secs_f64() * 1e3, time.div_duration_f64(quickest[0]));
    }
}
