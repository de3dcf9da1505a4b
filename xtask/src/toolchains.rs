//! Installs .NET and Rust's target for WebAssembly. Each function gives a shell that is set up to use one.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::support::{is_installed, need_from_conda_forge, path_with, tools};

pub const WASM: &str = "wasm32-unknown-unknown";
pub const DOTNET_QUIETLY: [&str; 3] = ["--disable-build-servers", "--verbosity", "quiet"];
pub const NPM_QUIETLY: [&str; 4] = ["--no-audit", "--no-fund", "--loglevel", "error"];

/// Where .NET and Mono are installed.
pub fn dotnet_folder() -> PathBuf {
    tools().join("dotnet")
}

/// It restores packages from the folder `packages`, and keeps them below the shell's own folder.
pub fn with_dotnet(shell: &Shell, packages: &Path) -> Result<Shell> {
    let (shell, tools) = (shell.clone(), dotnet_folder());
    // The SDK after this one has to download .NET Standard's reference assemblies.
    need_from_conda_forge(&shell, &tools, &["dotnet-sdk=9.0", "mono=6.12"])?;
    shell.set_var("PATH", path_with(&shell, &[tools.join("lib/dotnet"), tools.join("bin")])?);
    shell.set_var("DOTNET_ROOT", tools.join("lib/dotnet"));
    for switch in ["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO"] {
        shell.set_var(switch, "1");
    }
    shell.set_var("NUGET_PACKAGES", shell.current_dir().join("nuget"));
    shell.set_var("RestoreAdditionalProjectSources", packages);
    Ok(shell)
}

pub fn with_wasm(shell: &Shell) -> Result<Shell> {
    let shell = shell.clone();
    if Path::new(&cmd!(shell, "rustc --print target-libdir --target {WASM}").read()?).is_dir() {
        return Ok(shell);
    }
    if is_installed("micromamba") {
        let tools = tools().join("wasm");
        need_from_conda_forge(&shell, &tools, &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"])?;
        shell.set_var("PATH", path_with(&shell, &[tools.join("bin")])?);
    } else {
        cmd!(shell, "rustup target add {WASM}").run()?;
    }
    Ok(shell)
}
