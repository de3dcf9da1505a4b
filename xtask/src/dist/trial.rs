//! Unpacks each file of a release somewhere else, and runs its quick start there.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{NOTICES, Release, unity};
use crate::bindings::{check_nuget_quick_start, test_addon};
use crate::godot::Godot;
use crate::platform::Platform;
use crate::support::{check_quick_start, from_manual, root};
use crate::toolchains::{DOTNET_QUIETLY, NPM_QUIETLY, with_dotnet};

/// It links only if the library has Godot's entry point, and runs only if the system can load the library.
const LOADS_THE_EXTENSION: &str =
    "void gdext_rust_init(void); void (*volatile entry)(void) = gdext_rust_init; int main(void) { return !entry; }";

const UNITY_SOURCES_AS_A_PROGRAM: &str = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType><TargetFramework>net9.0</TargetFramework><LangVersion>9</LangVersion><UseAppHost>false</UseAppHost>
</PropertyGroup></Project>"#;

pub fn try_all(shell: &Shell, release: &Release) -> Result<()> {
    for platform in Platform::ALL {
        let shell = platform.prepare(shell)?;
        elsewhere(&shell, |shell| try_quip(shell, release, platform))?;
        elsewhere(&shell, |shell| try_c_library(shell, release, platform))?;
        elsewhere(&shell, |shell| try_loading_the_extension(shell, release, platform))?;
    }
    elsewhere(shell, |shell| try_addon(shell, release))?;
    elsewhere(shell, |shell| try_npm(shell, release))?;
    elsewhere(shell, |shell| try_nuget(shell, release))?;
    elsewhere(shell, |shell| try_unity(shell, release))
}

fn elsewhere(shell: &Shell, trial: impl FnOnce(&Shell) -> Result<()>) -> Result<()> {
    let (shell, folder) = (shell.clone(), shell.create_temp_dir()?);
    shell.change_dir(folder.path());
    trial(&shell)
}

/// Unpacks it in the shell's folder, and checks that it has its notices.
fn unpack(shell: &Shell, archive: &Path) -> Result<()> {
    if archive.extension().is_some_and(|extension| extension == "zip" || extension == "nupkg") {
        cmd!(shell, "unzip -q {archive}").run()?;
    } else {
        cmd!(shell, "tar --extract --file {archive}").run()?;
    }
    let notices = shell.read_file(cmd!(shell, "find . -name {NOTICES}").read()?)?;
    ensure!(
        notices.contains("  rhai ") && notices.contains("Mozilla Public License"),
        "{archive:?} lacks some notices"
    );
    Ok(())
}

fn try_quip(shell: &Shell, release: &Release, platform: Platform) -> Result<()> {
    unpack(shell, &release.archive("quip", platform))?;
    let quip = format!("{}/{}", release.name("quip", platform), platform.program("quip"));
    for arguments in [["new", "game"], ["check", "game"], ["test", "game"]] {
        cmd!(shell, "env").args(platform.running(&quip)).args(arguments).run()?;
    }
    Ok(())
}

fn try_c_library(shell: &Shell, release: &Release, platform: Platform) -> Result<()> {
    unpack(shell, &release.archive("quipwright-c", platform))?;
    shell.change_dir(release.name("quipwright-c", platform));
    shell.write_file("main.c", from_manual("c", "c")?)?;
    let (compiler, main) = (platform.c_compiler(), platform.program("lib/main"));
    let system = if platform == Platform::Windows { "-lntdll -luserenv -lws2_32 -ldbghelp" } else { "-lm" };
    for libraries in [format!("lib/libquipwright_c.a {system}"), "-Llib -lquipwright_c".to_owned()] {
        cmd!(shell, "{compiler} main.c -Iinclude -o {main}").args(libraries.split(' ')).run()?;
        check_quick_start(shell, "c", cmd!(shell, "env LD_LIBRARY_PATH=lib").args(platform.running(&main)))?;
    }
    Ok(())
}

/// Godot itself can be run here only for Linux on x86-64.
fn try_loading_the_extension(shell: &Shell, release: &Release, platform: Platform) -> Result<()> {
    unpack(shell, &release.addon())?;
    shell.change_dir(format!("addons/quipwright/bin/{}", platform.name()));
    let (compiler, main) = (platform.c_compiler(), platform.program("./main"));
    cmd!(shell, "{compiler} -x c - -L. -lquipwright_godot -o {main}").stdin(LOADS_THE_EXTENSION).run()?;
    Ok(cmd!(shell, "env LD_LIBRARY_PATH=.").args(platform.running(&main)).run()?)
}

fn try_addon(shell: &Shell, release: &Release) -> Result<()> {
    let godot = Godot::find(shell, false)?;
    let project = godot.scratch(shell)?;
    shell.change_dir(&project.here);
    unpack(shell, &release.addon())?;
    test_addon(shell, &godot, &project)
}

fn try_npm(shell: &Shell, release: &Release) -> Result<()> {
    let archive = release.folder.join(format!("quipwright-{}.tgz", release.version));
    unpack(shell, &archive)?;
    shell.write_file("package.json", r#"{"type": "module"}"#)?;
    shell.write_file("main.js", from_manual("javascript", "js")?)?;
    cmd!(shell, "npm install {NPM_QUIETLY...} {archive}").run()?;
    check_quick_start(shell, "javascript", cmd!(shell, "node main.js"))
}

fn try_nuget(shell: &Shell, release: &Release) -> Result<()> {
    unpack(shell, &release.folder.join(format!("Quipwright.{}.nupkg", release.version)))?;
    for runtime in ["linux-x64", "linux-arm64", "win-x64"] {
        ensure!(shell.read_dir(format!("runtimes/{runtime}/native"))?.len() == 1, "the package lacks {runtime}");
    }
    check_nuget_quick_start(&with_dotnet(shell, &release.folder)?, &release.folder)
}

/// Unity cannot be installed, so .NET compiles the package's sources, and runs them with its library.
fn try_unity(shell: &Shell, release: &Release) -> Result<()> {
    unpack(shell, &unity::archive(release))?;
    let shell = with_dotnet(shell, &release.folder)?;
    shell.write_file("game.csproj", UNITY_SOURCES_AS_A_PROGRAM)?;
    shell.write_file("Program.cs", from_manual("csharp", "csharp")?)?;
    shell.copy_file(root().join("bindings/csharp/nuget.config"), ".")?;
    cmd!(shell, "dotnet build game.csproj --output out {DOTNET_QUIETLY...}").run()?;
    check_quick_start(
        &shell,
        "csharp",
        cmd!(shell, "env LD_LIBRARY_PATH=package/Plugins/linux-x86_64 dotnet out/game.dll"),
    )
}
