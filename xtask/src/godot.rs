//! Finds or installs Godot, and lays out the addon.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, TempDir, cmd};

use crate::platform::Platform;
use crate::support::{need_from_debian, root, tools};

const TO_DRAW: &str = "xvfb xauth libgl1 libgl1-mesa-dri libglx-mesa0 libxcursor1 libxinerama1 libxi6 libxrandr2 libxkbcommon0 \
                       fonts-dejavu-mono fontconfig";
/// It only keeps a failure from hanging.
const MOST_SECONDS: &str = "300";

/// The program that `GODOT` names, or else Debian's. That is only in its unstable suite, so it has a root folder of its own.
pub struct Godot {
    debian: Option<PathBuf>,
}

impl Godot {
    pub fn find(shell: &Shell, has_to_draw: bool) -> Result<Self> {
        if shell.var_os("GODOT").is_some() {
            return Ok(Self { debian: None });
        }
        let debian = tools().join("godot");
        let install = || cmd!(shell, "chroot {debian} apt-get install -y -qq --no-install-recommends").ignore_stdout();
        if !debian.join("usr/bin/godot-template-release").exists() {
            need_from_debian(shell, &["debootstrap"])?;
            shell.remove_path(&debian)?;
            cmd!(shell, "debootstrap --variant=minbase sid {debian}").ignore_stdout().run()?;
            install().args(["godot", "godot-template-release"]).run()?;
        }
        if has_to_draw {
            install().args(TO_DRAW.split_whitespace()).run()?;
        }
        Ok(Self { debian: Some(debian) })
    }

    /// A folder that Godot can see, which is deleted when it is dropped.
    pub fn scratch(&self, shell: &Shell) -> Result<Scratch> {
        let outside = shell.create_temp_dir()?;
        let inside = outside.path().to_owned();
        let here = match &self.debian {
            Some(debian) => shell.create_dir(debian.join(inside.strip_prefix("/")?))?,
            None => inside.clone(),
        };
        Ok(Scratch { project: Project { here, inside }, _outside: outside })
    }

    /// The export template to name in a preset. With no text, Godot uses the one that it has installed.
    pub fn template(&self) -> &str {
        if self.debian.is_some() { "/usr/bin/godot-template-release" } else { "" }
    }

    /// Godot's editor, under the programs in `wrapper`.
    pub fn editor<'s>(&self, shell: &'s Shell, wrapper: &[&str]) -> Result<Cmd<'s>> {
        let program = shell.var("GODOT").unwrap_or_else(|_| "/usr/bin/godot".to_owned());
        self.command(shell, wrapper, program.as_ref())
    }

    /// The editor or an exported game, run so that it sees the folders that Godot does.
    pub fn command<'s>(&self, shell: &'s Shell, wrapper: &[&str], program: &Path) -> Result<Cmd<'s>> {
        let Some(debian) = &self.debian else {
            return Ok(cmd!(shell, "timeout {MOST_SECONDS} {wrapper...} {program}"));
        };
        // Godot finds its own folder by this link, and nothing is mounted there.
        let process = shell.create_dir(debian.join("proc/self"))?;
        cmd!(shell, "ln -sf {program} {process}/exe").quiet().run()?;
        Ok(cmd!(shell, "timeout {MOST_SECONDS} chroot {debian} {wrapper...} {program}"))
    }

    /// Runs Godot on a project with no window, and returns all that it prints.
    pub fn run(&self, shell: &Shell, project: &Project, arguments: &[&str]) -> Result<String> {
        let command = self.editor(shell, &[])?.args(["--headless", "--path"]).arg(&project.inside);
        printed_by(command.args(arguments))
    }
}

/// A folder by its two paths.
pub struct Project {
    pub here: PathBuf,
    /// As Godot sees it.
    pub inside: PathBuf,
}

impl Project {
    pub fn subfolder(&self, path: &str) -> Self {
        Self { here: self.here.join(path), inside: self.inside.join(path) }
    }
}

/// A project that is deleted when it is dropped.
pub struct Scratch {
    project: Project,
    /// It reserves the name.
    _outside: TempDir,
}

impl std::ops::Deref for Scratch {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.here);
    }
}

/// Godot's errors and its output together. It fails if Godot does.
pub fn printed_by(command: Cmd<'_>) -> Result<String> {
    let output = command.ignore_status().output()?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "Godot ended with {}:\n{printed}", output.status);
    Ok(printed)
}

/// Writes `addons/quipwright` in a folder.
pub fn write_addon(shell: &Shell, folder: &Path, libraries: &[(Platform, PathBuf)]) -> Result<()> {
    let addons = root().join("bindings/godot/addons");
    cmd!(shell, "cp -r {addons} {folder}").run()?;
    for (platform, library) in libraries {
        shell.copy_file(library, shell.create_dir(folder.join("addons/quipwright/bin").join(platform.name()))?)?;
    }
    Ok(())
}
