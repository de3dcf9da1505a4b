//! Runs the examples in the manual. Rust examples run as doctests.
//!
//! A `yaml` block is saved under the name in its first line's comment, and has to load unless that
//! name starts with `broken`. In a `console` block, each `$ quip` line has to print what follows it.

use crate::support::*;

fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn run_session(desk: &Desk, session: &str) {
    for exchange in format!("\n{session}").split("\n$ ").skip(1) {
        let (call, rest) = exchange.split_once('\n').unwrap_or((exchange, ""));
        // What is typed to a command that reads its input is shown after `> `.
        let (typed, expected): (Vec<_>, Vec<_>) = rest.lines().partition(|line| line.starts_with("> "));
        let input: String = typed.iter().map(|line| format!("{}\n", &line[2..])).collect();
        let words = call.strip_prefix("quip ").or_else(|| call.strip_prefix("cargo run -q -- ")).unwrap();
        assert_eq!(desk.feed(words, &input).out.trim_end(), expected.join("\n").trim_end(), "{call}");
    }
}

#[test]
fn the_examples_in_the_manual_work() {
    let pages = checkout().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for path in pages.chain([checkout().join("README.md")]) {
        let desk = Desk::new(&[]);
        desk.copy("rules");
        for (language, body) in blocks(&std::fs::read_to_string(&path).unwrap()) {
            examples += usize::from(["yaml", "console"].contains(&language));
            match language {
                "yaml" => {
                    let name = body.strip_prefix("# ").and_then(|named| named.lines().next()).unwrap_or("example.yaml");
                    desk.write(name, format!("{body}\n"));
                    if !name.starts_with("broken") && !name.contains('/') && !name.ends_with(".scene.yaml") {
                        assert_eq!(desk.quip(&format!("check {name}")).out, "", "{}", path.display());
                    }
                }
                "console" => run_session(&desk, body),
                _ => {}
            }
        }
    }
    assert!(examples > 10);
}

#[test]
fn every_diagnostic_code_is_in_the_manual() {
    fn codes_in(path: &std::path::Path, codes: &mut Vec<String>) {
        let Ok(source) = std::fs::read_to_string(path) else {
            return path.read_dir().unwrap().for_each(|entry| codes_in(&entry.unwrap().path(), codes));
        };
        let source: String = source.split_whitespace().collect();
        for call in [".error(\"", ".warning(\"", "Problem::new(\"", "warn(\"", "self.fault(\""] {
            codes.extend(source.split(call).skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()));
        }
    }
    let mut codes = Vec::new();
    codes_in(&checkout().join("src"), &mut codes);
    let manual = ["diagnostics", "importing"]
        .map(|page| std::fs::read_to_string(checkout().join(format!("docs/{page}.md"))).unwrap())
        .concat();
    assert!(codes.len() > 50);
    codes.iter().for_each(|code| assert!(manual.contains(&format!("`{code}`")), "{code}"));
}
