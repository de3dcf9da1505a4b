//! Tests the C# package, on .NET and on Mono.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{Reference, check_quick_start, source};
use crate::support::{from_manual, need_from_conda_forge, path_with};

const QUIETLY: [&str; 3] = ["--disable-build-servers", "--verbosity", "quiet"];

pub fn test(shell: &Shell, reference: &Reference) -> Result<()> {
    let (tools, here) = (source("target/tools/dotnet"), shell.current_dir());
    // The SDK after this one has to download .NET Standard's reference assemblies.
    need_from_conda_forge(shell, &tools, &["dotnet-sdk=9.0", "mono=6.12"])?;
    let _environment = [
        shell.push_env("PATH", path_with(shell, &[tools.join("lib/dotnet"), tools.join("bin")])?),
        shell.push_env("DOTNET_ROOT", tools.join("lib/dotnet")),
        shell.push_env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        shell.push_env("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        shell.push_env("DOTNET_NOLOGO", "1"),
        shell.push_env("NUGET_PACKAGES", here.join("nuget")),
        shell.push_env("RestoreAdditionalProjectSources", here.join("packages")),
        shell.push_env("NativeFolder", here.join("lib")),
    ];

    let projects = source("csharp");
    cmd!(shell, "cp -r {projects} .").run()?;
    for leftover in ["Quipwright/bin", "Quipwright/obj", "Tests/bin", "Tests/obj"] {
        shell.remove_path(format!("csharp/{leftover}"))?;
    }
    cmd!(shell, "dotnet pack csharp/Quipwright --output packages {QUIETLY...}").run()?;
    cmd!(shell, "dotnet build csharp/Tests {QUIETLY...}").run()?;
    for project in ["Quipwright", "Tests"] {
        cmd!(shell, "dotnet format csharp/{project} --verify-no-changes --no-restore").run()?;
    }

    // Mono does not look for a native library inside a package.
    let on_mono = "csharp/Tests/bin/Debug/netstandard2.1";
    let native = cmd!(shell, "find nuget/quipwright -path '*/native/*' -type f").read()?;
    shell.copy_file(native.lines().next().context("the package has no native library")?, on_mono)?;
    for (runtime, folder) in [("dotnet", "csharp/Tests/bin/Debug/net9.0"), ("mono", on_mono)] {
        let tests = format!("{folder}/Tests.dll");
        cmd!(shell, "{runtime} {tests}").run()?;
        reference.check(shell, &[runtime, &tests])?;
    }

    cmd!(shell, "dotnet new console --output game --no-restore --no-update-check").ignore_stdout().run()?;
    shell.copy_file("csharp/nuget.config", "game")?;
    cmd!(shell, "dotnet add game package Quipwright --source {here}/packages").ignore_stdout().run()?;
    shell.write_file("game/Program.cs", from_manual("csharp", "csharp")?)?;
    cmd!(shell, "dotnet build game --output game/out {QUIETLY...}").run()?;
    check_quick_start(shell, "csharp", cmd!(shell, "dotnet game/out/game.dll"))
}
