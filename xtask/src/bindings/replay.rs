//! Holds a program like `bindings/replay/replay.rs` to the results that Rust gets.
//!
//! Such a program takes rules, a file to save to, and perhaps a save to load first. It answers the requests on its input.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{built, source};
use crate::support::{output_of, require_equal, root};

/// Example worlds that run by themselves.
const WORLDS: [&str; 3] = ["homestead", "school", "village"];

/// What Rust replied and saved.
pub struct Reference {
    morning: String,
    afternoon: String,
    /// Of the morning and the afternoon together. To record it again, keep what `replay` prints for them.
    transcript: String,
    noon_save: String,
    dusk_save: String,
    /// Four hours of ticks, and what each of [`WORLDS`] replies and saves.
    ticks: String,
    worlds: Vec<Run>,
}

/// The results of one run of a program.
struct Run {
    replies: String,
    save: String,
}

fn run(shell: &Shell, program: &[&str], rules: &str, from_save: Option<&str>, requests: &str) -> Result<Run> {
    let (name, options) = (program[0], &program[1..]);
    shell.remove_path("out.save")?;
    let replies = output_of(cmd!(shell, "{name} {options...} {rules} out.save {from_save...}").stdin(requests))?;
    Ok(Run { replies, save: shell.read_file("out.save")? })
}

impl Reference {
    /// Also copies the rules into the shell's folder, where every later replay runs.
    pub fn record(shell: &Shell) -> Result<Self> {
        let replay = built("replay");
        let rust = &[&*replay.to_string_lossy()];
        let read = |name: &str| shell.read_file(source("replay").join(name));
        let (morning, afternoon) = (read("morning.jsonl")?, read("afternoon.jsonl")?);
        let transcript = read("transcript.jsonl")?;

        let bakery = source("replay/bakery");
        let examples = WORLDS.map(|world| root().join("rules").join(world));
        cmd!(shell, "cp -r {bakery} {examples...} .").run()?;
        cmd!(shell, "{replay} --compile bakery bakery.quip").run()?;

        let day = run(shell, rust, "bakery", None, &format!("{morning}{afternoon}"))?;
        require_equal("bindings/replay/transcript.jsonl", &transcript, &day.replies)?;
        let noon_save = run(shell, rust, "bakery", None, &morning)?.save;
        shell.write_file("noon.save", &noon_save)?;

        let ticks: String = (1..=60).map(|part| format!("{{\"op\": \"tick\", \"seconds\": 240.{part}}}\n")).collect();
        let mut worlds = Vec::new();
        for world in WORLDS {
            let hours = run(shell, rust, world, None, &ticks)?;
            ensure!(hours.replies.matches(r#""kind":"line""#).count() >= 10, "`{world}` says too little to compare");
            worlds.push(hours);
        }
        Ok(Self { morning, afternoon, transcript, noon_save, dusk_save: day.save, ticks, worlds })
    }

    pub fn check(&self, shell: &Shell, program: &[&str]) -> Result<()> {
        println!("replaying with {}", program.join(" "));
        let morning = run(shell, program, "bakery", None, &self.morning)?;
        require_equal("the save at noon", &self.noon_save, &morning.save)?;
        let afternoon = run(shell, program, "bakery", Some("noon.save"), &self.afternoon)?;
        require_equal("the day's transcript", &self.transcript, &(morning.replies + &afternoon.replies))?;
        require_equal("the save at dusk", &self.dusk_save, &afternoon.save)?;
        self.check_compiled(shell, program)?;
        for (world, expected) in WORLDS.iter().zip(&self.worlds) {
            let actual = run(shell, program, world, None, &self.ticks)?;
            require_equal(&format!("the transcript of `{world}`"), &expected.replies, &actual.replies)?;
            require_equal(&format!("the save of `{world}`"), &expected.save, &actual.save)?;
        }
        Ok(())
    }

    /// The same day, from `quip serve`.
    pub fn check_served(&self, shell: &Shell, quip: &[&str]) -> Result<()> {
        let (name, options) = (quip[0], &quip[1..]);
        let requests = format!("{}{}{{\"op\": \"save\"}}\n", self.morning, self.afternoon);
        let replies = output_of(cmd!(shell, "{name} {options...} serve bakery --seed 2012").stdin(requests))?;
        let (day, last) = replies.trim_end().rsplit_once('\n').context("`quip serve` gave too few replies")?;
        require_equal("the transcript from `quip serve`", self.transcript.trim_end(), day)?;
        let last: serde_json::Value = serde_json::from_str(last)?;
        require_equal("the save from `quip serve`", &self.dusk_save, last["save"].as_str().unwrap_or_default())
    }

    /// The same day, from compiled rules.
    pub fn check_compiled(&self, shell: &Shell, program: &[&str]) -> Result<()> {
        let day = run(shell, program, "bakery.quip", None, &format!("{}{}", self.morning, self.afternoon))?;
        require_equal("the transcript from compiled rules", &self.transcript, &day.replies)
    }
}
