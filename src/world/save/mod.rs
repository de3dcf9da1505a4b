//! Saving, loading, and reloading rules into a running world.

mod capture;
mod format;
mod minds;
mod restore;
mod wills;

use format::{Envelope, FORMAT, VERSION, Whole};

use super::World;
use crate::content::Rulebook;
use crate::error::Error;
use crate::facts::stable_hash;

fn checksum(world: &format::World) -> u64 {
    stable_hash(&serde_json::to_string(world).unwrap_or_default())
}

impl World {
    /// All that has changed since the world began, as JSON. It can be taken at any moment, in
    /// mid-line too.
    pub fn save(&self) -> String {
        let world = capture::world(&self.rulebook.book, &self.state);
        let envelope =
            Envelope { format: FORMAT.to_owned(), version: VERSION, checksum: Whole(checksum(&world)), world };
        // Strings and finite numbers cannot fail to serialize.
        serde_json::to_string(&envelope).unwrap_or_default()
    }

    /// Replaces this world's state with a [`save`](Self::save), which may come from other rules.
    /// Returns what no longer fits and was dropped. A damaged or newer save changes nothing.
    pub fn load(&mut self, save: &str) -> Result<Vec<String>, Error> {
        #[derive(serde::Deserialize)]
        struct Header {
            format: String,
            version: u64,
        }
        let damaged = |cause: &dyn std::fmt::Display| Error::new(format!("this save is damaged: {cause}"));
        let save = save.trim_start_matches('\u{feff}');
        match serde_json::from_str(save).map_err(|error| damaged(&error))? {
            Header { format, .. } if format != FORMAT => return Err(Error::new("this is not a Quipwright save")),
            Header { version: VERSION, .. } => {}
            Header { version: 0, .. } => return Err(damaged(&"there is no version 0")),
            Header { version, .. } => {
                return Err(Error::new(format!(
                    "this save has version {version}, and needs a newer engine: this one reads up to {VERSION}"
                )));
            }
        }
        let envelope: Envelope = serde_json::from_str(save).map_err(|error| damaged(&error))?;
        // A fuzzer stands for someone who forges the checksum.
        if !cfg!(fuzzing) && checksum(&envelope.world) != envelope.checksum.0 {
            return Err(damaged(&"its content does not match its checksum"));
        }
        Ok(self.restore(&envelope.world))
    }

    /// Goes on with other rules, as if saved and loaded. Returns what no longer fits and was dropped.
    ///
    /// A broken edit never gets this far: its load fails, and the old rules stay in force.
    pub fn reload(&mut self, rulebook: &Rulebook) -> Vec<String> {
        let saved = capture::world(&self.rulebook.book, &self.state);
        (self.rulebook, self.spare) = (rulebook.clone(), None);
        let dropped = self.restore(&saved);
        self.state.wake_all(&self.rulebook.book);
        dropped
    }

    fn restore(&mut self, saved: &format::World) -> Vec<String> {
        let dropped;
        (self.state, dropped) = restore::world(&self.rulebook.book, saved);

        self.state.language = self.rulebook.book.languages.first_of(&self.locales).flatten();
        dropped
    }
}
