//! Makes a release: archives for each system, and the packages of npm, NuGet and Unity. Then it tries each of them.

mod trial;
mod unity;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::godot::write_addon;
use crate::platform::Platform;
use crate::support::{need_from_debian, root, tools};
use crate::toolchains::{DOTNET_QUIETLY, NPM_QUIETLY, WASM, with_dotnet, with_wasm};

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

/// The files of one release.
struct Release {
    folder: PathBuf,
    version: String,
}

pub fn make(shell: &Shell) -> Result<()> {
    need_from_debian(shell, &["zip", "unzip", "npm"])?;
    let id = cmd!(shell, "cargo pkgid quipwright").read()?;
    let version = id.rsplit(['@', '#']).next().context("cargo gave no version")?.to_owned();
    shell.remove_path("target/dist")?;
    let release = Release { folder: shell.create_dir("target/dist")?, version };
    shell.set_var("CARGO_TARGET_DIR", root().join("bindings/target"));
    for platform in Platform::ALL {
        build(&platform.prepare(shell)?, platform)?;
    }

    let staging = shell.create_temp_dir()?;
    shell.change_dir(staging.path());
    for platform in Platform::ALL {
        release.pack_quip(shell, platform)?;
        release.pack_c_library(shell, platform)?;
    }
    release.pack_addon(shell)?;
    release.pack_for_npm(shell)?;
    release.pack_for_nuget(shell)?;
    unity::pack(shell, &release)?;

    trial::try_all(shell, &release)?;
    let folder = &release.folder;
    Ok(cmd!(shell, "ls -l {folder}").run()?)
}

fn build(shell: &Shell, platform: Platform) -> Result<()> {
    let target = platform.rust_target();
    cmd!(shell, "rustup target add {target}").run()?;
    // So that the messages of panics do not name the folders of whoever has made the release.
    let (checkout, home) = (root().display(), shell.var("HOME")?);
    let flags = format!("--remap-path-prefix={home}=~\x1f--remap-path-prefix={checkout}=quipwright\x1f-Cstrip=symbols");
    let _flags = shell.push_env("CARGO_ENCODED_RUSTFLAGS", flags);
    cmd!(shell, "cargo build --locked --release --target {target} --bin quip").run()?;
    let _folder = shell.push_dir("bindings");
    Ok(cmd!(shell, "cargo build --locked --release --target {target} -p quipwright-c -p quipwright-godot").run()?)
}

fn built(platform: Platform, file: &str) -> PathBuf {
    root().join("bindings/target").join(platform.rust_target()).join("release").join(file)
}

fn c_library(platform: Platform) -> PathBuf {
    built(platform, &platform.library("quipwright_c"))
}

/// Writes Quipwright's licences, and those of all that the crate in `source` links for these targets.
fn write_licences(shell: &Shell, folder: &Path, source: &str, targets: &[&str]) -> Result<()> {
    let (about, settings) = (tools().join("about"), root().join("xtask/notices"));
    if !about.join("bin/cargo-about").exists() {
        // Its own settings take many times as long to build, and with none it takes minutes to run.
        cmd!(shell, "cargo install --locked --root {about} cargo-about --version ^0.9 --features cli")
            .envs([("CARGO_PROFILE_RELEASE_LTO", "off"), ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")])
            .run()?;
    }
    let (manifest, out) = (root().join(source).join("Cargo.toml"), shell.create_dir(folder)?.join(NOTICES));
    let targets = targets.iter().flat_map(|target| ["--target", target]);
    cmd!(shell, "cargo fetch --locked --manifest-path {manifest}").quiet().run()?;
    cmd!(shell, "{about}/bin/cargo-about generate --frozen --fail --config {settings}/about.toml {targets...}")
        .args(["--manifest-path".as_ref(), manifest.as_path(), "--output-file".as_ref(), &out])
        .arg(settings.join("notices.hbs"))
        .run()?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        shell.copy_file(root().join(licence), folder)?;
    }
    Ok(())
}

impl Release {
    /// The name of an archive, and of the one folder in it.
    fn name(&self, product: &str, platform: Platform) -> String {
        format!("{product}-{}-{}", self.version, platform.name())
    }

    fn archive(&self, product: &str, platform: Platform) -> PathBuf {
        let extension = if platform == Platform::Windows { "zip" } else { "tar.gz" };
        self.folder.join(format!("{}.{extension}", self.name(product, platform)))
    }

    fn addon(&self) -> PathBuf {
        self.folder.join(format!("quipwright-godot-{}.zip", self.version))
    }

    fn pack_quip(&self, shell: &Shell, platform: Platform) -> Result<()> {
        let folder = PathBuf::from(self.name("quip", platform));
        write_licences(shell, &folder, ".", &[platform.rust_target()])?;
        let notices = [folder.join(NOTICES), root().join("studio/page/vendor/NOTICES.txt")];
        shell.write_file(&notices[0], [shell.read_file(&notices[0])?, shell.read_file(&notices[1])?].join("\n"))?;
        shell.copy_file(built(platform, &platform.program("quip")), &folder)?;
        let (docs, readme) = (root().join("docs"), root().join("README.md"));
        cmd!(shell, "cp -r {docs} {readme} {folder}").run()?;
        compress(shell, &folder, &self.archive("quip", platform))
    }

    fn pack_c_library(&self, shell: &Shell, platform: Platform) -> Result<()> {
        let folder = PathBuf::from(self.name("quipwright-c", platform));
        write_licences(shell, &folder, "bindings/c", &[platform.rust_target()])?;
        shell.copy_file(root().join("bindings/c/include/quipwright.h"), shell.create_dir(folder.join("include"))?)?;
        let imports = (platform == Platform::Windows).then(|| built(platform, "libquipwright_c.dll.a"));
        for library in [c_library(platform), built(platform, "libquipwright_c.a")].into_iter().chain(imports) {
            shell.copy_file(library, shell.create_dir(folder.join("lib"))?)?;
        }
        compress(shell, &folder, &self.archive("quipwright-c", platform))
    }

    /// One addon has the libraries of all systems, since a game is exported from any to any.
    fn pack_addon(&self, shell: &Shell) -> Result<()> {
        let libraries = Platform::ALL.map(|own| (own, built(own, &own.library("quipwright_godot"))));
        write_addon(shell, ".".as_ref(), &libraries)?;
        write_licences(
            shell,
            "addons/quipwright".as_ref(),
            "bindings/godot",
            &Platform::ALL.map(Platform::rust_target),
        )?;
        compress(shell, "addons".as_ref(), &self.addon())
    }

    fn pack_for_npm(&self, shell: &Shell) -> Result<()> {
        let (shell, out) = (with_wasm(shell)?, &self.folder);
        shell.change_dir(root().join("bindings/js"));
        write_licences(&shell, "dist".as_ref(), "bindings/c", &[WASM])?;
        cmd!(shell, "npm ci {NPM_QUIETLY...}").run()?;
        Ok(cmd!(shell, "npm pack --silent --pack-destination {out}").run()?)
    }

    fn pack_for_nuget(&self, shell: &Shell) -> Result<()> {
        let (shell, out, sources) = (with_dotnet(shell, &self.folder)?, &self.folder, root().join("bindings/csharp"));
        cmd!(shell, "cp -r {sources} .").run()?;
        let project = Path::new("csharp/Quipwright");
        for leftover in ["bin", "obj"] {
            shell.remove_path(project.join(leftover))?;
        }
        for (platform, runtime) in [(Platform::ArmLinux, "linux-arm64"), (Platform::Windows, "win-x64")] {
            shell.copy_file(
                c_library(platform),
                shell.create_dir(project.join(format!("runtimes/{runtime}/native")))?,
            )?;
        }
        write_licences(&shell, project, "bindings/c", &Platform::ALL.map(Platform::rust_target))?;
        shell.set_var("NativeFolder", built(Platform::Linux, ""));
        Ok(cmd!(shell, "dotnet pack {project} --output {out} {DOTNET_QUIETLY...}").run()?)
    }
}

fn compress(shell: &Shell, folder: &Path, archive: &Path) -> Result<()> {
    if archive.extension().is_some_and(|extension| extension == "zip") {
        Ok(cmd!(shell, "zip --quiet --recurse-paths {archive} {folder}").run()?)
    } else {
        Ok(cmd!(shell, "tar --create --gzip --owner 0 --group 0 --file {archive} {folder}").run()?)
    }
}
