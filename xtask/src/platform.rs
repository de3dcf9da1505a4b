//! The systems that releases are built for. Programs for Windows run here under Wine, and those for Arm under qemu.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::support::{need_packages, root};

/// Rust's standard library takes random bytes from this DLL, which Debian's Wine lacks.
const BCRYPT_PRIMITIVES: &str = "
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
";

/// A system and a processor.
#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    Linux,
    ArmLinux,
    Windows,
}

impl Platform {
    pub const ALL: [Self; 3] = [Self::Linux, Self::ArmLinux, Self::Windows];

    /// As archives and the Godot addon have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux-x86_64",
            Self::ArmLinux => "linux-arm64",
            Self::Windows => "windows-x86_64",
        }
    }

    pub fn rust_target(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::ArmLinux => "aarch64-unknown-linux-gnu",
            Self::Windows => "x86_64-pc-windows-gnu",
        }
    }

    pub fn c_compiler(self) -> &'static str {
        match self {
            Self::Linux => "gcc",
            Self::ArmLinux => "aarch64-linux-gnu-gcc",
            Self::Windows => "x86_64-w64-mingw32-gcc",
        }
    }

    /// The file of the program with this name.
    pub fn program(self, name: &str) -> String {
        if self == Self::Windows { format!("{name}.exe") } else { name.to_owned() }
    }

    /// The file of the shared library with this name.
    pub fn library(self, name: &str) -> String {
        if self == Self::Windows { format!("{name}.dll") } else { format!("lib{name}.so") }
    }

    /// The words of a command that runs one of its programs here.
    pub fn running(self, program: &str) -> Vec<&str> {
        match self {
            Self::Linux => vec![program],
            Self::ArmLinux => vec!["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program],
            Self::Windows => vec!["wine", program],
        }
    }

    /// Installs what it takes to link and run its programs, and gives a shell that is set up for that.
    pub fn prepare(self, shell: &Shell) -> Result<Shell> {
        let shell = shell.clone();
        match self {
            Self::Linux => need_packages(&shell, &["gcc"])?,
            Self::ArmLinux => {
                need_packages(&shell, &["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user"])?;
                shell.set_var("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", self.c_compiler());
            }
            Self::Windows => {
                need_packages(&shell, &["gcc-mingw-w64-x86-64-win32", "wine", "wine64"])?;
                let prefix = shell.create_dir(root().join("bindings/target/wine"))?;
                shell.set_var("WINEPREFIX", &prefix);
                shell.set_var("WINEDEBUG", "-all");
                shell.set_var("LC_ALL", "C.UTF-8");
                cmd!(shell, "wineboot --init").ignore_stderr().run()?;
                let (gcc, library) = (self.c_compiler(), prefix.join("drive_c/windows/system32/bcryptprimitives.dll"));
                cmd!(shell, "{gcc} -shared -x c - -o {library}").stdin(BCRYPT_PRIMITIVES).run()?;
            }
        }
        Ok(shell)
    }
}
