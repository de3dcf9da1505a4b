//! The options that several commands take.

use std::path::PathBuf;

use clap::Args;
use quipwright_content::{Loader, Rulebook};
use quipwright_runtime::world::World;

use super::console;
use super::console::{Console, Failure};

/// The arguments that say which rules a command loads.
#[derive(Args)]
pub(super) struct Rules {
    /// A rule file, or a folder of them
    #[arg(value_name = "RULES")]
    pub(super) path: PathBuf,
    /// More rules to lay on top, such as a mod; may be repeated
    #[arg(long, value_name = "RULES")]
    pub(super) layer: Vec<PathBuf>,
}

impl Rules {
    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.path).chain(&self.layer)
    }

    pub(super) fn loader(&self) -> Result<Loader, Failure> {
        self.paths().try_fold(Loader::new(), |loader, path| Ok(loader.path(console::existing(path)?)))
    }

    /// Loads the rules, and prints their diagnostics to standard error.
    pub(super) fn load(&self, console: &Console) -> Result<Rulebook, Failure> {
        let loaded = self.loader()?.load();
        console.warn_of(loaded.as_ref().map_or_else(|error| error.diagnostics(), Rulebook::warnings));
        loaded.map_err(|_| Failure::Reported)
    }
}

/// The global options with which a command starts each of its worlds.
#[derive(Clone)]
pub(super) struct WorldOptions {
    pub(super) seed: u64,
    pub(super) locale: Option<String>,
}

impl WorldOptions {
    pub(super) fn world(&self, rulebook: &Rulebook, console: &Console) -> Result<World, Failure> {
        let mut world = World::new(rulebook, self.seed);
        if let Some(locale) = &self.locale {
            world.set_locale(locale)?;
        }
        for note in world.take_notes() {
            console.remark(format_args!("warning: {note}"));
        }
        Ok(world)
    }
}
