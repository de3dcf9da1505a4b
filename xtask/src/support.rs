//! What several chores share.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xshell::{Cmd, Shell, cmd};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the checkout")
}

/// Where programs are installed that the system does not have.
pub fn tools() -> PathBuf {
    root().join("bindings/target/tools")
}

/// What a command prints, to the last byte. Its errors go to the terminal.
pub fn output_of(command: Cmd<'_>) -> Result<String> {
    let output = command.ignore_status().output()?;
    if !output.status.success() {
        bail!("a command ended with {}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Fails with the first line that differs.
pub fn require_equal(what: &str, expected: &str, actual: &str) -> Result<()> {
    if expected == actual {
        return Ok(());
    }
    let same = expected.lines().zip(actual.lines()).take_while(|(one, other)| one == other).count();
    let [expected, actual] = [expected, actual].map(|text| text.lines().nth(same).unwrap_or("(the end)"));
    bail!("{what} differs at line {}\nexpected: {expected:.2000}\n  actual: {actual:.2000}", same + 1)
}

/// The fenced blocks of one language in a page of Markdown.
pub fn code_blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The first block of this language in a page of the manual.
pub fn from_manual(page: &str, language: &str) -> Result<String> {
    let text = std::fs::read_to_string(root().join(format!("docs/{page}.md")))?;
    let block = code_blocks(&text, language).next();
    Ok(block.with_context(|| format!("docs/{page}.md has no block of {language}"))?.to_owned())
}

/// Runs a quick start, which has to print what its page of the manual shows.
pub fn check_quick_start(shell: &Shell, page: &str, command: Cmd<'_>) -> Result<()> {
    shell.write_file("gate.yaml", from_manual("bindings", "yaml")?)?;
    // A program in C ends its lines as its system does.
    let printed = output_of(command)?.replace("\r\n", "\n");
    require_equal(&format!("the quick start in docs/{page}.md"), &from_manual(page, "text")?, &printed)
}

/// The files in a folder that have this extension.
pub fn files_in(shell: &Shell, folder: impl AsRef<Path>, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = shell.read_dir(folder)?;
    files.retain(|file| file.extension().is_some_and(|own| own == extension));
    Ok(files)
}

pub fn is_installed(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

/// Installs each program that is missing, from the Debian package of the same name.
pub fn need_from_debian(shell: &Shell, programs: &[&str]) -> Result<()> {
    let missing: Vec<_> = programs.iter().copied().filter(|program| !is_installed(program)).collect();
    need_packages(shell, &missing)
}

/// Installs these packages of Debian, unless all are there.
pub fn need_packages(shell: &Shell, packages: &[&str]) -> Result<()> {
    if !packages.is_empty()
        && cmd!(shell, "dpkg -s {packages...}").quiet().ignore_stdout().ignore_stderr().run().is_err()
    {
        cmd!(shell, "apt-get update -qq").run()?;
        cmd!(shell, "apt-get install -y -qq {packages...}").ignore_stdout().run()?;
    }
    Ok(())
}

/// Installs packages of conda-forge into a folder, unless an earlier run did.
pub fn need_from_conda_forge(shell: &Shell, folder: &Path, packages: &[&str]) -> Result<()> {
    let mark = folder.join("installed");
    if !mark.exists() {
        cmd!(shell, "micromamba create -q -y -p {folder} --override-channels -c conda-forge {packages...}").run()?;
        shell.write_file(mark, "")?;
    }
    Ok(())
}

/// The shell's `PATH` with these folders in front.
pub fn path_with(shell: &Shell, folders: &[PathBuf]) -> Result<std::ffi::OsString> {
    let old = shell.var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(folders.iter().cloned().chain(env::split_paths(&old)))?)
}
