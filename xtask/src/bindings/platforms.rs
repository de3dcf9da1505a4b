//! Builds for other systems, whose programs have to give the same results as here.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::replay::Reference;
use super::source;
use crate::platform::Platform;
use crate::support::{output_of, require_equal, root};

/// These cannot be linked or run without their makers' tools.
const CHECKED_ONLY: [&str; 4] =
    ["aarch64-linux-android", "aarch64-apple-ios", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"];

pub fn test(shell: &Shell, reference: &Reference, platform: Platform) -> Result<()> {
    if !has_target(shell, platform.rust_target()) {
        return Ok(());
    }
    let shell = &platform.prepare(shell)?;
    let [quip, replay] = build(shell, platform.rust_target())?.map(|program| platform.program(&program));
    reference.check(shell, &platform.running(&replay))?;
    check_quip(shell, reference, &platform.running(&quip))?;
    if platform == Platform::Windows {
        check_windows_files(shell, &quip)?;
    }
    Ok(())
}

pub fn check_others(shell: &Shell) -> Result<()> {
    let _folder = shell.push_dir(source("c"));
    for target in CHECKED_ONLY.into_iter().filter(|target| has_target(shell, target)) {
        cmd!(shell, "cargo check --locked --target {target}").run()?;
    }
    Ok(())
}

fn has_target(shell: &Shell, target: &str) -> bool {
    let _folder = shell.push_dir(root());
    let is_there = cmd!(shell, "rustup target add {target}").run().is_ok();
    if !is_there {
        println!("skipped {target}: rustup cannot get it");
    }
    is_there
}

/// Returns the paths of `quip` and `replay`.
fn build(shell: &Shell, target: &str) -> Result<[String; 2]> {
    // They run for less time than it would take to optimise them.
    let _level = shell.push_env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    for (folder, program) in [(root(), "quip"), (&*source("replay"), "replay")] {
        let _folder = shell.push_dir(folder);
        cmd!(shell, "cargo build --locked --target {target} --bin {program}").run()?;
    }
    Ok(["quip", "replay"].map(|program| source(&format!("target/{target}/debug/{program}")).display().to_string()))
}

fn check_quip(shell: &Shell, reference: &Reference, quip: &[&str]) -> Result<()> {
    reference.check_served(shell, quip)?;
    let (runner, quip) = (quip[0], &quip[1..]);
    // Their scenes hold recorded transcripts, and one is in Polish.
    for world in ["bar", "survivors"].map(|world| root().join("rules").join(world)) {
        cmd!(shell, "{runner} {quip...} test {world}").ignore_stdout().run()?;
    }
    Ok(())
}

/// Windows has no file called `con`, and does not replace one that another program has open.
fn check_windows_files(shell: &Shell, quip: &str) -> Result<()> {
    let rules = |line: &str| format!("{{characters: {{con: {{}}, zoe: {{}}}}, rules: [{{on: greet, say: {line}}}]}}");
    shell.copy_file(quip, "quip.exe")?;
    shell.write_file("cast.yaml", rules("Hello."))?;
    output_of(cmd!(shell, "wine quip.exe lines script cast.yaml --out scripts"))?;
    let before = shell.read_file("scripts/con_.txt")?;

    shell.write_file("cast.yaml", rules("Goodbye."))?;
    let holding_one_open = r"quip.exe lines script cast.yaml --out scripts --force < scripts\zoe.txt";
    shell.write_file("hold.bat", holding_one_open)?;
    let message = cmd!(shell, "wine cmd /c hold.bat").ignore_status().read_stderr()?;
    ensure!(message.contains(r"cannot write `scripts\zoe.txt`"), "a file that is open gave: {message}");
    require_equal("a script after a write that failed", &before, &shell.read_file("scripts/con_.txt")?)
}
