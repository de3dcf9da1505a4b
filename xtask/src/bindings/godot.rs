//! Tests the addon in the real Godot: in the editor, in a game that is run from there, and in an exported game.
//! It also plays the example game through.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{built, source};
use crate::godot::{Godot, Project, printed_by, write_addon};
use crate::platform::Platform;
use crate::support::{files_in, from_manual, need_from_debian, require_equal, root, tools};

/// Frames follow one another with no wait, and each counts as a sixtieth of a second.
const FIXED_FRAMES: [&str; 2] = ["--fixed-fps", "60"];
const PLAYTHROUGH: &str = "res://tests/playthrough.tscn";

pub fn test(shell: &Shell, screenshots: Option<&Path>) -> Result<()> {
    lint(shell)?;
    let godot = Godot::find(shell, screenshots.is_some())?;
    let project = godot.scratch(shell)?;
    write_built_addon(shell, &project.here)?;
    test_addon(shell, &godot, &project)?;
    if let Some(folder) = screenshots {
        take_screenshots(shell, &godot, &project, &[], folder)?;
    }
    play_example(shell, &godot, screenshots)
}

pub fn install_addon(shell: &Shell, project: &Path) -> Result<()> {
    let _folder = shell.push_dir("bindings");
    cmd!(shell, "cargo build --locked --package quipwright-godot").env("CARGO_TARGET_DIR", source("target")).run()?;
    write_built_addon(shell, project)
}

fn write_built_addon(shell: &Shell, project: &Path) -> Result<()> {
    write_addon(shell, project, &[(Platform::Linux, built("libquipwright_godot.so"))])
}

fn import(shell: &Shell, godot: &Godot, project: &Project) -> Result<()> {
    // Godot crashes if it ends before it has made the help pages of an extension that is new to it.
    require_no_errors(&godot.run(shell, project, &["--import", "--frame-delay", "1000"])?)
}

/// Plays a whole case in a copy of the example game, which finds its rules two folders up.
fn play_example(shell: &Shell, godot: &Godot, screenshots: Option<&Path>) -> Result<()> {
    let copy = godot.scratch(shell)?;
    let here = &copy.here;
    let _folder = shell.push_dir(root());
    cmd!(shell, "cp -r --parents examples/godot rules/mystery {here}").run()?;
    let project = copy.subfolder("examples/godot");
    write_built_addon(shell, &project.here)?;
    import(shell, godot, &project)?;
    let printed = godot.run(shell, &project, &[PLAYTHROUGH, "--fixed-fps", "30"])?;
    require_no_errors(&printed)?;
    require_passes(&printed)?;
    screenshots.map_or(Ok(()), |folder| take_screenshots(shell, godot, &project, &[PLAYTHROUGH], folder))
}

fn take_screenshots(shell: &Shell, godot: &Godot, project: &Project, scene: &[&str], folder: &Path) -> Result<()> {
    let command = godot.editor(shell, &["xvfb-run", "-a"])?.args(["--audio-driver", "Dummy"]).args(scene);
    printed_by(command.args(FIXED_FRAMES).arg("--path").arg(&project.inside).args(["--", "--screenshots"]))?;
    for picture in files_in(shell, &project.here, "png")? {
        shell.copy_file(picture, shell.create_dir(folder)?)?;
    }
    Ok(())
}

/// Adds the tests to a folder that has the addon, and runs them.
pub fn test_addon(shell: &Shell, godot: &Godot, project: &Project) -> Result<()> {
    let (tests, here) = (source("godot/tests"), &project.here);
    let _folder = shell.push_dir(here);
    cmd!(shell, "cp -r {tests}/. .").run()?;
    shell.write_file(
        "export_presets.cfg",
        shell.read_file("export_presets.cfg")?.replace("TEMPLATE", godot.template()),
    )?;
    shell.write_file("checks/manual.gd", from_manual("godot", "gdscript")?)?;
    for recording in ["voice/mara/call.wav", "voice/es/call.wav", "voice/count+one.wav", "voice/count.wav"] {
        shell.write_file(recording, silent_wav())?;
    }

    import(shell, godot, project)?;
    let printed = godot.run(shell, project, &["--editor", "--", "--editor-checks"])?;
    let in_the_editor = [
        "warnings before: 1",
        "warnings after: 0",
        "panel: The rules have no errors or warnings.",
        "panel: res://rules/slip.yaml:2: ",
    ];
    ensure!(in_the_editor.iter().all(|line| printed.contains(line)), "the editor printed:\n{printed}");
    require_equal("the quick start's rules", &from_manual("godot", "yaml")?, &shell.read_file("rules/talk.yaml")?)?;
    require_passes(&godot.run(shell, project, &FIXED_FRAMES)?)?;

    let exported = godot.scratch(shell)?;
    let game = exported.inside.join("game.x86_64");
    let export = || godot.run(shell, project, &["--export-release", "Linux", &game.to_string_lossy()]);
    require_no_errors(&export()?)?;
    require_passes(&printed_by(godot.command(shell, &[], &game)?.arg("--headless").args(FIXED_FRAMES))?)?;

    shell.write_file("story/slip.yaml", "rules: [{sya: Hi.}]")?;
    let printed = export().unwrap_or_else(|failure| failure.to_string());
    ensure!(printed.contains("Quipwright: res://story/slip.yaml:1: "), "an export of bad rules printed:\n{printed}");
    Ok(shell.remove_path("story/slip.yaml")?)
}

fn lint(shell: &Shell) -> Result<()> {
    let tools = tools().join("gdtoolkit");
    if !tools.join("bin/gdlint").exists() {
        need_from_debian(shell, &["python3"])?;
        cmd!(shell, "python3 -m venv {tools}").run()?;
        cmd!(shell, "{tools}/bin/pip install --quiet gdtoolkit==4.5.0").run()?;
    }
    let _folder = shell.push_dir(source("godot"));
    let folders = ["addons", "tests", "../../examples/godot/scripts", "../../examples/godot/tests"];
    cmd!(shell, "{tools}/bin/gdformat --check {folders...}").run()?;
    Ok(cmd!(shell, "{tools}/bin/gdlint {folders...}").run()?)
}

/// Godot goes on after a script has failed to compile, and ends as if all were well.
fn require_no_errors(printed: &str) -> Result<()> {
    ensure!(!printed.contains("SCRIPT ERROR") && !printed.contains("Quipwright:"), "Godot printed:\n{printed}");
    Ok(())
}

fn require_passes(printed: &str) -> Result<()> {
    let summary = printed.lines().find(|line| line.ends_with(" passed, 0 failed"));
    ensure!(summary.is_some() && !printed.contains("leaked"), "the tests printed:\n{printed}");
    println!("Godot: {}", summary.unwrap_or_default());
    Ok(())
}

/// A quarter of a second, in 8 bits at 8,000 samples a second.
fn silent_wav() -> Vec<u8> {
    const SAMPLES: u32 = 2000;
    let (one_channel_of_pcm, one_byte_of_8_bits) = (0x0001_0001, 0x0008_0001);
    let format = [16, one_channel_of_pcm, 8000, 8000, one_byte_of_8_bits].map(u32::to_le_bytes).concat();
    let (size, silence) = ((36 + SAMPLES).to_le_bytes(), [128; SAMPLES as usize]);
    [b"RIFF", &size[..], b"WAVEfmt ", &format, b"data", &SAMPLES.to_le_bytes(), &silence].concat()
}
