//! Tests the bindings as their users get them. Each has to replay the same requests with Rust's results.

mod c;
mod csharp;
mod js;
mod platforms;
mod replay;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Cmd, Shell, cmd};

use crate::support::{from_manual, output_of, require_equal, root};
use replay::Reference;

/// A binding that is not written in Rust, or another system.
#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    C,
    Csharp,
    Js,
    Windows,
    Arm,
    /// Android, iOS, macOS and MSVC, for which the C library is only checked to compile
    Others,
}

pub fn test(shell: &Shell, parts: &[Part]) -> Result<()> {
    shell.set_var("CARGO_TARGET_DIR", source("target"));
    test_rust(shell)?;

    // Outside the checkout, so that a package is tested with nothing but what it holds.
    let scratch = shell.create_temp_dir()?;
    shell.change_dir(scratch.path());
    let libraries = shell.create_dir("lib")?;
    for library in ["libquipwright_c.a", "libquipwright_c.so"] {
        shell.copy_file(built(library), &libraries)?;
    }
    let reference = Reference::record(shell)?;
    reference.check(shell, &[&built("replay").to_string_lossy()])?;

    for part in if parts.is_empty() { Part::value_variants() } else { parts } {
        match part {
            Part::C => c::test(shell, &reference)?,
            Part::Csharp => csharp::test(shell, &reference)?,
            Part::Js => js::test(shell, &reference)?,
            Part::Windows => platforms::test_windows(shell, &reference)?,
            Part::Arm => platforms::test_arm(shell, &reference)?,
            Part::Others => platforms::check_others(shell)?,
        }
    }
    Ok(())
}

fn test_rust(shell: &Shell) -> Result<()> {
    let _folder = shell.push_dir("bindings");
    cmd!(shell, "cargo fmt --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo build --locked --workspace --all-targets").run()?;
    // Bevy's quick start runs until it hears its last line.
    cmd!(shell, "timeout 900 cargo test --locked --workspace").run()?;

    let gate = from_manual("bindings", "yaml")?;
    require_equal("Bevy's gate.yaml", &gate, &shell.read_file("bevy/assets/gate.yaml")?)
}

/// A path below `bindings/`.
fn source(path: &str) -> PathBuf {
    root().join("bindings").join(path)
}

/// A file that cargo has built.
fn built(name: &str) -> PathBuf {
    source("target/debug").join(name)
}

/// Runs a quick start, which has to print what its page of the manual shows.
fn check_quick_start(shell: &Shell, page: &str, command: Cmd<'_>) -> Result<()> {
    shell.write_file("gate.yaml", from_manual("bindings", "yaml")?)?;
    require_equal(&format!("the quick start in docs/{page}.md"), &from_manual(page, "text")?, &output_of(command)?)
}
