//! Lays the C# sources out as a package for Unity's package manager.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Release, c_library, compress, write_licences};
use crate::platform::Platform;
use crate::support::{files_in, root};

/// Each system that Unity's editor runs on, with Unity's names for it as a player and as an editor.
const PLUGINS: [(Platform, &str, &str); 2] =
    [(Platform::Linux, "Linux64", "Linux"), (Platform::Windows, "Win64", "Windows")];

pub fn archive(release: &Release) -> PathBuf {
    release.folder.join(format!("quipwright-unity-{}.tgz", release.version))
}

pub fn pack(shell: &Shell, release: &Release) -> Result<()> {
    let (package, sources) = (Path::new("package"), root().join("bindings/csharp"));
    write_licences(shell, package, "bindings/c", &PLUGINS.map(|(platform, ..)| platform.rust_target()))?;
    shell.copy_file(sources.join("unity/package.json"), package)?;
    for file in
        files_in(shell, sources.join("Quipwright"), "cs")?.into_iter().chain([sources.join("unity/Quipwright.asmdef")])
    {
        shell.copy_file(file, shell.create_dir(package.join("Runtime"))?)?;
    }
    for (platform, ..) in PLUGINS {
        shell.copy_file(c_library(platform), shell.create_dir(package.join("Plugins").join(platform.name()))?)?;
    }
    for path in cmd!(shell, "find {package} -mindepth 1").read()?.lines() {
        shell.write_file(format!("{path}.meta"), meta_for(shell, path)?)?;
    }
    compress(shell, package, &archive(release))
}

/// Unity passes over a file of a package that has no `.meta`. The id in that has to stay the same from release to release.
fn meta_for(shell: &Shell, path: &str) -> Result<String> {
    let digest = cmd!(shell, "md5sum").stdin(format!("quipwright/{path}")).read()?;
    let mut meta = format!("fileFormatVersion: 2\nguid: {digest:.32}\n");
    if shell.current_dir().join(path).is_dir() {
        meta += "folderAsset: yes\n";
    } else if let Some((_, player, editor)) = PLUGINS.iter().find(|(platform, ..)| path.contains(platform.name())) {
        meta += &format!(
            "PluginImporter:
  serializedVersion: 2
  platformData:
  - first: {{Any: }}
    second: {{enabled: 0, settings: {{}}}}
  - first: {{Editor: Editor}}
    second: {{enabled: 1, settings: {{CPU: x86_64, DefaultValueInitialized: true, OS: {editor}}}}}
  - first: {{Standalone: {player}}}
    second: {{enabled: 1, settings: {{CPU: x86_64}}}}
"
        );
    }
    Ok(meta)
}
