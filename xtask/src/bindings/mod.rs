//! Tests the bindings as their users get them. Each has to replay the same requests with Rust's results.

mod c;
mod csharp;
mod godot;
mod js;
mod platforms;
mod replay;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::platform::Platform;
use crate::support::{from_manual, require_equal, root};
pub use csharp::check_nuget_quick_start;
pub use godot::{install_addon, test_addon};
use replay::Reference;

/// A binding, or another system.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// The lints and tests of all that is written in Rust, which includes the Bevy plugin
    Rust,
    C,
    Csharp,
    Js,
    Godot,
    Windows,
    Arm,
    /// Android, iOS, macOS and MSVC, for which the C library is only checked to compile
    Others,
}

pub fn test(shell: &Shell, parts: &[Part], screenshots: Option<&Path>) -> Result<()> {
    let parts = if parts.is_empty() { Part::value_variants() } else { parts };
    shell.set_var("CARGO_TARGET_DIR", source("target"));
    if parts.contains(&Part::Rust) {
        test_rust(shell)?;
    } else {
        let _folder = shell.push_dir("bindings");
        cmd!(shell, "cargo build --locked --workspace --exclude bevy_quipwright").run()?;
    }

    // Outside the checkout, so that a package is tested with nothing but what it holds.
    let scratch = shell.create_temp_dir()?;
    shell.change_dir(scratch.path());
    let libraries = shell.create_dir("lib")?;
    for library in ["libquipwright_c.a", "libquipwright_c.so"] {
        shell.copy_file(built(library), &libraries)?;
    }
    let reference = Reference::record(shell)?;
    reference.check(shell, &[&built("replay").to_string_lossy()])?;

    for part in parts {
        match part {
            Part::Rust => {}
            Part::C => c::test(shell, &reference)?,
            Part::Csharp => csharp::test(shell, &reference)?,
            Part::Js => js::test(shell, &reference)?,
            Part::Godot => godot::test(shell, screenshots)?,
            Part::Windows => platforms::test(shell, &reference, Platform::Windows)?,
            Part::Arm => platforms::test(shell, &reference, Platform::ArmLinux)?,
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
