//! The project's chores. Each starts in the root of the checkout, and installs the programs that it needs.

mod api;
mod bindings;
mod book;
mod dist;
mod footprint;
mod fuzz;
mod godot;
mod install;
mod platform;
mod record;
mod support;
mod toolchains;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

/// The project's chores.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Chore {
    /// Build the Godot addon for x86-64 Linux, and put it in a project's folder
    Addon { project: PathBuf },
    /// Write the library's public API to xtask/api.txt
    Api {
        /// Compare with that file, and leave it as it is
        #[arg(long)]
        check: bool,
    },
    /// Build the manual as a book with search, in the folder `book`, and check its links
    Book,
    /// Write the archives and packages of a release to target/dist, and try each
    Dist,
    /// Check which crates a game links when it turns on no features
    Footprint,
    /// Fuzz one target, from seeds that are made of the project's own files
    Fuzz { target: fuzz::Target, seconds: u32 },
    /// Install `quip` from the packaged crates into a folder, and try it there
    Install { folder: PathBuf },
    /// Write transcripts and saves of every example world to a folder, to compare two builds by
    Record {
        folder: PathBuf,
        /// The `quip` to run
        #[arg(long, default_value = "target/debug/quip")]
        quip: PathBuf,
        /// How many seeds to run each world with
        #[arg(long, default_value_t = 4)]
        seeds: usize,
    },
    /// Test the bindings and systems that are named, or all of them
    Test {
        parts: Vec<bindings::Part>,
        /// Also draw the screens of the Godot addon and the example game into this folder
        #[arg(long)]
        screenshots: Option<PathBuf>,
    },
}

fn main() -> Result<()> {
    let chore = Chore::parse();
    let shell = Shell::new()?;
    shell.change_dir(support::root());
    match chore {
        Chore::Addon { project } => bindings::install_addon(&shell, &shell.current_dir().join(project)),
        Chore::Api { check: true } => api::check(&shell),
        Chore::Api { check: false } => api::write(&shell),
        Chore::Book => book::build(&shell),
        Chore::Dist => dist::make(&shell),
        Chore::Footprint => footprint::check(&shell),
        Chore::Fuzz { target, seconds } => fuzz::run(&shell, target, seconds),
        Chore::Install { folder } => install::from_packages(&shell, &shell.current_dir().join(folder)),
        Chore::Record { folder, quip, seeds } => {
            record::all_worlds(&shell, &shell.current_dir().join(quip), seeds, &folder)
        }
        Chore::Test { parts, screenshots } => {
            bindings::test(&shell, &parts, screenshots.map(|folder| shell.current_dir().join(folder)).as_deref())
        }
    }
}
