//! Tests the C# package, on .NET and on Mono.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{Reference, source};
use crate::support::{check_quick_start, files_in, from_manual};
use crate::toolchains::{DOTNET_QUIETLY, dotnet_folder, with_dotnet};

/// The parts of Mono's own library that the tests load. With no compiler at run time, each must be compiled too.
const CLASS_LIBRARY: &str = "mscorlib Facades/netstandard Mono.Security System System.Configuration System.Core \
                             System.Numerics System.Security System.Xml";

pub fn test(shell: &Shell, reference: &Reference) -> Result<()> {
    let (packages, libraries) = (shell.current_dir().join("packages"), shell.current_dir().join("lib"));
    let shell = &with_dotnet(shell, &packages)?;
    shell.set_var("NativeFolder", libraries);

    let projects = source("csharp");
    cmd!(shell, "cp -r {projects} .").run()?;
    for leftover in ["Quipwright/bin", "Quipwright/obj", "Tests/bin", "Tests/obj"] {
        shell.remove_path(format!("csharp/{leftover}"))?;
    }
    cmd!(shell, "dotnet pack csharp/Quipwright --output packages {DOTNET_QUIETLY...}").run()?;
    cmd!(shell, "dotnet build csharp/Tests {DOTNET_QUIETLY...}").run()?;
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

    check_full_aot(shell, on_mono)?;
    check_nuget_quick_start(shell, &packages)
}

/// Runs the quick start in a new project, which takes Quipwright from a folder of packages.
pub fn check_nuget_quick_start(shell: &Shell, packages: &Path) -> Result<()> {
    cmd!(shell, "dotnet new console --output game --no-restore --no-update-check").ignore_stdout().run()?;
    shell.copy_file(source("csharp/nuget.config"), "game")?;
    cmd!(shell, "dotnet add game package Quipwright --source {packages}").ignore_stdout().run()?;
    shell.write_file("game/Program.cs", from_manual("csharp", "csharp")?)?;
    cmd!(shell, "dotnet build game --output game/out {DOTNET_QUIETLY...}").run()?;
    check_quick_start(shell, "csharp", cmd!(shell, "dotnet game/out/game.dll"))
}

/// Runs the tests with no compiler at run time, and with the C library in the program itself, as on iOS.
fn check_full_aot(shell: &Shell, built: &str) -> Result<()> {
    let linked_in = "-p:DefineConstants=QUIPWRIGHT_STATIC";
    cmd!(shell, "dotnet build csharp/Quipwright {linked_in} --output aot {DOTNET_QUIETLY...}").run()?;
    shell.copy_file(format!("{built}/Tests.dll"), "aot")?;
    let _folder = shell.push_dir("aot");
    for assembly in CLASS_LIBRARY.split_whitespace() {
        shell.copy_file(dotnet_folder().join(format!("lib/mono/4.5/{assembly}.dll")), ".")?;
    }
    let (assemblies, _path) = (files_in(shell, ".", "dll")?, shell.push_env("MONO_PATH", "."));
    cmd!(shell, "mono --aot=full {assemblies...}").ignore_stdout().run()?;
    cmd!(shell, "cp -r ../bakery .").run()?;
    Ok(cmd!(shell, "mono --full-aot Tests.dll").env("LD_PRELOAD", "../lib/libquipwright_c.so").run()?)
}
