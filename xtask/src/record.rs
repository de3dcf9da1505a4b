//! Records what one build of `quip` does with the example worlds. After a change that should alter no behaviour,
//! record again and compare the two folders with `diff -r`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};
use xshell::{Cmd, Shell, cmd};

use crate::support::files_in;

pub fn all_worlds(shell: &Shell, quip: &Path, seeds: usize, folder: &Path) -> Result<()> {
    for world in shell.read_dir("rules")? {
        if world.join("README.md").exists() {
            let name = world.file_name().context("a folder with no name")?;
            one_world(shell, quip, &Path::new("rules").join(name), seeds, &folder.join(name))?;
        }
    }
    Ok(())
}

fn one_world(shell: &Shell, quip: &Path, rules: &Path, seeds: usize, folder: &Path) -> Result<()> {
    let record = |file: &str, command: Cmd<'_>| -> Result<String> {
        let output = command.ignore_status().output()?;
        shell.write_file(folder.join(file), [&output.stdout[..], &output.stderr].concat())?;
        Ok(String::from_utf8(output.stdout)?)
    };
    record("check.jsonl", cmd!(shell, "{quip} check {rules} --json"))?;
    record("test.txt", cmd!(shell, "{quip} test {rules} --coverage"))?;
    record("lines.csv", cmd!(shell, "{quip} lines export {rules}"))?;
    let reached = record("reach.jsonl", cmd!(shell, "{quip} reach {rules} --json"))?;
    let reached = reached.lines().map(serde_json::from_str).collect::<Result<Vec<Json>, _>>()?;
    let queries: Vec<_> = reached.iter().map(|rule| &rule["query"]).filter(|query| query.is_object()).collect();
    let commands = commands_of_scenes(shell, rules)?;
    for seed in 0..seeds {
        let options = ["--seed".to_owned(), seed.to_string()];
        let options = &options;
        record(&format!("play-{seed}.txt"), cmd!(shell, "{quip} play {rules} --paused {options...}").stdin(&commands))?;
        let serve = cmd!(shell, "{quip} serve {rules} {options...}").stdin(requests(&queries, seed));
        record(&format!("serve-{seed}.jsonl"), serve)?;
    }
    Ok(())
}

/// The commands of all the scenes, one after another, with no expectations.
fn commands_of_scenes(shell: &Shell, rules: &Path) -> Result<String> {
    let mut commands = String::new();
    for file in files_in(shell, rules, "yaml")? {
        if file.to_string_lossy().ends_with(".scene.yaml") {
            let text = shell.read_file(file)?;
            let steps = text.lines().filter_map(|line| line.strip_prefix("    - "));
            commands.extend(steps.filter(|step| !step.contains(':')).map(|step| format!("{step}\n")));
        }
    }
    Ok(commands)
}

/// Explains, asks and raises each query, with time between, and then looks into each mind and saves.
fn requests(queries: &[&Json], seed: usize) -> String {
    let mut requests = Vec::new();
    for query in queries.iter().cycle().skip(7 * seed).take(queries.len()) {
        for op in ["explain", "respond"] {
            let mut request = (*query).clone();
            request["op"] = json!(op);
            requests.push(request);
        }
        requests.push(json!({ "op": "tick", "seconds": 1.5 }));
        requests.push(json!({ "op": "event", "on": query["on"], "from": query["from"], "to": query["who"] }));
        requests.push(json!({ "op": "tick", "seconds": 20 }));
    }
    requests.extend(std::iter::repeat_n(json!({ "op": "tick", "seconds": 120 }), 20));
    let speakers: BTreeSet<_> = queries.iter().filter_map(|query| query["who"].as_str()).collect();
    for who in speakers {
        requests.extend(["facts", "explain_mind", "intents"].map(|op| json!({ "op": op, "who": who })));
    }
    requests.push(json!({ "op": "save" }));
    requests.iter().map(|request| format!("{request}\n")).collect()
}
