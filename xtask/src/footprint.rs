//! Holds a game that only plays compiled rules to a short list of dependencies.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Other projects' crates, procedural macros and their dependencies included.
const MOST_CRATES: usize = 30;
/// Parts of the names of crates that only a feature may bring in.
const OPTIONAL: [&str; 5] = ["saphyr", "granit", "rhai", "smartstring", "icu"];

pub fn check(shell: &Shell) -> Result<()> {
    let tree = cmd!(shell, "cargo tree --locked --no-default-features --edges normal --prefix none").read()?;
    let packages = tree.lines().map(|line| line.split(" (").next().unwrap_or(line));
    let crates: BTreeSet<_> = packages.filter(|package| !package.starts_with("quipwright")).collect();
    println!("{} crates: {}", crates.len(), Vec::from_iter(crates.iter().copied()).join(", "));
    for package in &crates {
        ensure!(!OPTIONAL.iter().any(|part| package.contains(part)), "`{package}` is linked with no feature on");
    }
    ensure!(crates.len() <= MOST_CRATES, "that is over the limit of {MOST_CRATES}");
    Ok(())
}
