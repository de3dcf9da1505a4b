//! Runs one of the targets in `fuzz/`. It needs cargo-fuzz. Inputs that fail are left in `fuzz/artifacts`.

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::Value as Json;
use xshell::{Shell, cmd};

use crate::support::{code_blocks, files_in};

/// A kind of input that the engine reads.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Target {
    Condition,
    Template,
    Rules,
    Yarn,
    Talker,
    Sheet,
    Save,
    Pack,
    Protocol,
}

pub fn run(shell: &Shell, target: Target, seconds: u32) -> Result<()> {
    cmd!(shell, "cargo build --locked").run()?;
    let name = format!("{target:?}").to_lowercase();
    for (number, seed) in seeds(shell, target)?.iter().enumerate() {
        shell.write_file(format!("fuzz/corpus/{name}/seed-{number}"), seed)?;
    }
    let seconds = seconds.to_string();
    let go_on = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1", "-close_fd_mask=1"];
    // The engine is nearly all safe Rust, so there is no sanitizer, and stable Rust will do.
    cmd!(shell, "cargo fuzz run --sanitizer none --codegen-units 16 {name} --")
        .args(["-dict=fuzz/words.dict", "-timeout=20", &format!("-max_total_time={seconds}")])
        .args(go_on)
        .run()?;
    Ok(())
}

fn seeds(shell: &Shell, target: Target) -> Result<Vec<Vec<u8>>> {
    let quip = shell.current_dir().join("target/debug/quip");
    let texts = match target {
        Target::Condition => values_of(shell, &["when", "prefer", "remember"])?,
        Target::Template => values_of(shell, &["say", "text"])?,
        Target::Rules => in_manual(shell, "yaml")?,
        Target::Yarn => in_manual(shell, "yarn")?,
        Target::Talker => {
            let files = shell.read_dir("tests/fixtures/talker/scripts/talker")?;
            return Ok(files.iter().map(|file| shell.read_binary_file(file)).collect::<Result<_, _>>()?);
        }
        Target::Sheet => {
            let export = |format| cmd!(shell, "{quip} lines export fuzz/inn.yaml --locale pl --format {format}").read();
            let csv = export("csv")?.replace("Here.,", "Here.,Masz.");
            vec![csv, export("xliff")?.replace("</source>", "</source><target>Masz.</target>")]
        }
        Target::Save => {
            let requests = r#"{"op": "respond", "on": "talk", "who": "mara", "from": "player"}
                {"op": "event", "on": "encounter", "from": "player", "to": "bob"}
                {"op": "tick", "seconds": 1}
                {"op": "save"}"#;
            let mut saves = Vec::new();
            for world in ["survivors", "bar", "village"] {
                let replies = cmd!(shell, "{quip} serve rules/{world}").stdin(requests).read()?;
                let last: Json = serde_json::from_str(replies.lines().last().unwrap_or_default())?;
                saves.push(last["save"].as_str().context("the last reply is not a save")?.to_owned());
            }
            saves
        }
        Target::Pack => {
            let folder = shell.create_temp_dir()?;
            let (out, mut packs) = (folder.path().join("seed.quip"), Vec::new());
            for rules in ["fuzz/inn.yaml", "rules/prisoners", "rules/bar"] {
                cmd!(shell, "{quip} build {rules} --out {out} --force").run()?;
                packs.push(shell.read_binary_file(&out)?);
            }
            return Ok(packs);
        }
        Target::Protocol => {
            let manual = shell.read_file("docs/protocol.md")?;
            let replay = shell.read_file("bindings/replay/morning.jsonl")?
                + &shell.read_file("bindings/replay/afternoon.jsonl")?;
            let requests: Vec<_> =
                manual.lines().filter_map(|line| line.strip_prefix("> ")).chain(replay.lines()).collect();
            requests.chunks(4).map(|few| few.join("\n")).collect()
        }
    };
    Ok(texts.into_iter().map(String::into_bytes).collect())
}

fn in_manual(shell: &Shell, language: &str) -> Result<Vec<String>> {
    let mut blocks = Vec::new();
    for page in files_in(shell, "docs", "md")? {
        blocks.extend(code_blocks(&shell.read_file(page)?, language).map(str::to_owned));
    }
    Ok(blocks)
}

/// Each value that the examples and the manual give one of these keys.
fn values_of(shell: &Shell, keys: &[&str]) -> Result<Vec<String>> {
    let mut documents = in_manual(shell, "yaml")?;
    for folder in shell.read_dir("rules")? {
        for file in files_in(shell, folder, "yaml")? {
            documents.push(shell.read_file(file)?);
        }
    }
    let pairs = documents.iter().flat_map(|text| text.lines()).filter_map(|line| line.trim_start().split_once(": "));
    Ok(pairs.filter(|(key, _)| keys.contains(key)).map(|(_, value)| value.trim_matches('"').to_owned()).collect())
}
