//! Saving, loading, and reloading rules into a running world.

mod basics;
mod capture;
mod conversations;
mod format;
mod memory;
#[cfg(feature = "minds")]
mod minds;
mod places;
mod renames;
pub(crate) mod restore;
mod rewording;
pub(crate) mod set_aside;
mod values;

use capture::Characters;
use format::{Envelope, FORMAT, U64AsString, VERSION};
use quipwright_content::Rulebook;
use quipwright_lang::Error;
use quipwright_lang::facts::{stable_hash, whole_number};
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

use super::World;

/// How a fraction is written. One type has both ways, so that a game links the code that writes a save only once.
enum Fractions {
    AsDigits,
    /// For the checksum, since the digits that `serde_json` picks can differ between its versions.
    AsBits,
}

impl Formatter for Fractions {
    fn write_f64<W: ?Sized + std::io::Write>(&mut self, writer: &mut W, value: f64) -> std::io::Result<()> {
        match self {
            Self::AsDigits => CompactFormatter.write_f64(writer, value),
            // JavaScript writes -0 as 0.
            Self::AsBits => write!(writer, "#{:x}", (value + 0.0).to_bits()),
        }
    }
}

fn to_json(value: &impl Serialize, fractions: Fractions) -> String {
    let mut text = Vec::new();
    // Strings and finite numbers cannot fail to serialize.
    _ = value.serialize(&mut Serializer::with_formatter(&mut text, fractions));
    String::from_utf8(text).unwrap_or_default()
}

fn checksum(world: &format::World<impl Serialize>) -> u64 {
    stable_hash(&to_json(world, Fractions::AsBits))
}

impl World {
    /// All that has changed since the world began, as JSON. It can be taken at any moment, in
    /// mid-line too.
    pub fn save(&self) -> String {
        let world = self.capture(Characters(self));
        let envelope =
            Envelope { format: FORMAT.to_owned(), version: VERSION, checksum: U64AsString(checksum(&world)), world };
        to_json(&envelope, Fractions::AsDigits)
    }

    /// Replaces this world's state with a [`save`](Self::save), which may come from other rules.
    /// Returns what no longer fits. Characters, facts and plays among that are set aside and saved again, so they
    /// come back when their rules do. A damaged or newer save changes nothing.
    pub fn load(&mut self, save: &str) -> Result<Vec<String>, Error> {
        /// What every version of a save starts with.
        #[derive(serde::Deserialize)]
        struct Header {
            format: String,
            #[serde(deserialize_with = "whole_number")]
            version: u64,
        }
        let damaged = |cause: &dyn std::fmt::Display| Error::new(format!("this save is damaged: {cause}"));
        let save = save.trim_start_matches('\u{feff}');
        match serde_json::from_str(save).map_err(|error| damaged(&error))? {
            Header { format, .. } if format != FORMAT => return Err(Error::new("this is not a Quipwright save")),
            Header { version: 1..=VERSION, .. } => {}
            Header { version: 0, .. } => return Err(damaged(&"there is no version 0")),
            Header { version, .. } => {
                return Err(Error::new(format!(
                    "this save has version {version}, and needs a newer engine: this one reads up to {VERSION}"
                )));
            }
        }
        let envelope: Envelope = serde_json::from_str(save).map_err(|error| damaged(&error))?;
        let has_minds = envelope.world.characters.iter().any(|character| character.mind.is_some());
        if !cfg!(feature = "minds")
            && (has_minds || !envelope.world.history.is_empty() || !envelope.world.matches.is_empty())
        {
            return Err(Error::new("this save has minds, so the game needs Quipwright's feature `minds`"));
        }
        // A fuzzer stands for someone who forges the checksum.
        if !cfg!(fuzzing) && checksum(&envelope.world) != envelope.checksum.0 {
            return Err(damaged(&"its content does not match its checksum"));
        }
        Ok(self.restore(envelope.world, envelope.version))
    }

    /// Goes on with other rules, as if saved and loaded. Returns what no longer fits.
    ///
    /// A broken edit never gets this far: its load fails, and the old rules stay in force.
    ///
    /// ```
    /// # use quipwright::*;
    /// let mut world = World::new(&Rulebook::from_yaml("facts: {mood: number}")?, 1);
    /// world.set("ann", "mood", 3)?;
    /// let dropped = world.reload(&Rulebook::from_yaml("facts: {mood: {one_of: [glad, sad]}}")?);
    /// assert_eq!((dropped.len(), world.get("ann", "mood")?), (1, None));
    /// assert_eq!(world.rulebook().rule_ids().len(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reload(&mut self, rulebook: &Rulebook) -> Vec<String> {
        let saved = self.capture(Characters(self).iter().collect());
        self.rulebook = rulebook.clone();
        let dropped = self.restore(saved, VERSION);
        self.engine.start_extension();
        dropped
    }

    fn capture<Characters>(&self, characters: Characters) -> format::World<Characters> {
        #[cfg_attr(not(feature = "minds"), expect(unused_mut))]
        let mut saved = capture::world(self, characters);
        #[cfg(feature = "minds")]
        minds::capture_shared(&self.engine.program, &self.engine.state, &mut saved);
        saved
    }

    fn restore(&mut self, mut saved: format::World, version: u64) -> Vec<String> {
        renames::apply(&self.rulebook.program, &mut saved);
        let mut engine = super::new_engine(&self.rulebook, &self.functions, 0);
        let (set_aside, dropped) = restore::world(&self.rulebook.program, &mut engine, &saved, version);
        self.engine.replace(engine);
        *self.set_aside = set_aside;
        dropped
    }
}
