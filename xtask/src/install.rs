//! Checks that `quip` builds from what would be published, and works away from the checkout.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::support::{files_in, root};

/// Leaves the command in `folder/bin`.
pub fn from_packages(shell: &Shell, folder: &Path) -> Result<()> {
    cmd!(shell, "cargo package --quiet --locked --workspace --no-verify --allow-dirty --target-dir {folder}").run()?;
    shell.change_dir(folder);

    // The packages name one another by version, and no registry has them yet.
    let (mut settings, mut command_source) = (Vec::new(), None);
    for archive in files_in(shell, "package", "crate")? {
        cmd!(shell, "tar -xzf {archive}").run()?;
        let unpacked = archive.file_stem().context("an archive with no name")?.to_string_lossy().into_owned();
        let (name, _version) = unpacked.rsplit_once('-').context("an archive with no version")?;
        let source = folder.join(&unpacked);
        // What is tested is that the packages are whole, which needs no optimizing.
        settings.push(format!("--config=profile.dev.package.{name}.opt-level=0"));
        if name == "quipwright" {
            command_source = Some(source);
        } else {
            settings.push(format!("--config=patch.crates-io.{name}.path='{}'", source.display()));
        }
    }
    let command_source = command_source.context("`quipwright` was not packaged")?;
    // The checkout's own folder has the dependencies, already built.
    let target = root().join("target");
    cmd!(
        shell,
        "cargo install --quiet --locked --debug {settings...} --root . --target-dir {target} --path {command_source}"
    )
    .run()?;

    let quip = folder.join("bin/quip");
    cmd!(shell, "{quip} new game").run()?;
    cmd!(shell, "{quip} test game").run()?;
    Ok(())
}
