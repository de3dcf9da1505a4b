//! Runs the examples in the manual. Rust examples run as doctests.
//!
//! A `yaml` block is saved under the name in its first line's comment, and has to pass `check` unless that
//! name starts with `broken`. A `yarn` block is saved likewise, and a `csv` block as `sheet.csv`.
//! In a `console` block, each `$ quip` line has to print what follows it.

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
    let folders = ["docs", "docs/recipes"].map(|folder| checkout().join(folder).read_dir().unwrap());
    let pages = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let (mut examples, mut faults) = (0, String::new());
    for path in pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([checkout().join("README.md")])
    {
        let desk = Desk::new(&[]);
        desk.copy("rules");
        for (language, body) in blocks(&std::fs::read_to_string(&path).unwrap()) {
            examples += usize::from(["yaml", "console"].contains(&language));
            match language {
                "yaml" => {
                    let name = body
                        .strip_prefix("# ")
                        .and_then(|named| named.lines().next())
                        .filter(|name| !name.contains(' '))
                        .unwrap_or("example.yaml");
                    desk.write(name, format!("{body}\n"));
                    if !name.starts_with("broken") && !name.contains('/') && !name.ends_with(".scene.yaml") {
                        let run = desk.quip(&format!("check {name} --deny-warnings"));
                        faults.extend((run.status != 0).then(|| format!("{}\n{}", path.display(), run.out)));
                    }
                }
                "yarn" => desk.write(body.lines().next().unwrap().strip_prefix("// ").unwrap(), body),
                "csv" => desk.write("sheet.csv", body),
                "console" => run_session(&desk, body),
                _ => {}
            }
        }
    }
    assert!(examples > 10 && faults.is_empty(), "{faults}");
}

#[test]
fn every_diagnostic_code_is_in_the_manual() {
    fn codes_in(path: &std::path::Path, codes: &mut Vec<String>) {
        let Ok(source) = std::fs::read_to_string(path) else {
            return path.read_dir().unwrap().for_each(|entry| codes_in(&entry.unwrap().path(), codes));
        };
        let source: String = source.split_whitespace().collect();
        for call in
            [".error(\"", ".warning(\"", "Problem::new(\"", "warn(\"", "objection(\"", ".note(\"", "warn_at((\""]
        {
            codes.extend(source.split(call).skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()));
        }
    }
    let mut codes = Vec::new();
    codes_in(&checkout().join("crates"), &mut codes);
    let manual = ["diagnostics", "importing", "translation", "yarn"]
        .map(|page| std::fs::read_to_string(checkout().join(format!("docs/{page}.md"))).unwrap())
        .concat();
    assert!(codes.len() > 50);
    codes.iter().for_each(|code| assert!(manual.contains(&format!("`{code}`")), "{code}"));
}

#[test]
fn the_example_of_each_diagnostic_gives_it() {
    let page = std::fs::read_to_string(checkout().join("docs/diagnostics.md")).unwrap();
    let mut rows = 0;
    for (section, severity) in page.split("\n## ").skip(2).zip(["error", "warning", "warning", "note"]) {
        for cells in
            section.lines().filter(|line| line.starts_with("| `")).map(|row| row.split(" | ").collect::<Vec<_>>())
        {
            let (desk, code) = (Desk::new(&[]), cells[0].trim_matches(['|', ' ', '`']));
            if let Some(example) =
                cells[2].split('`').nth(1).map(|example| example.replace('⏎', "\n").replace('⇥', "\t"))
            {
                desk.write("rules.yaml", example.split('\u{fffd}').map(str::as_bytes).collect::<Vec<_>>().join(&0xe9));
            }
            let found = json_lines(&desk.quip("check . --json").out);
            assert!(found.iter().any(|one| one["code"] == code && one["severity"] == severity), "{code}: {found:?}");
            // Each that is no error can be allowed.
            if severity != "error" {
                let allowed = desk.read("rules.yaml");
                desk.write(
                    "rules.yaml",
                    allowed
                        .strip_prefix('{')
                        .map_or(format!("allow: {code}\n{allowed}"), |rest| format!("{{allow: {code}, {rest}")),
                );
                assert!(
                    json_lines(&desk.quip("check . --json").out)
                        .iter()
                        .all(|one| one["code"] != code && one["severity"] != "error"),
                    "{code}"
                );
            }
            rows += 1;
        }
    }
    assert!(rows > 55);
}
