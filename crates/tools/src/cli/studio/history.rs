//! The runs that have been put aside, and the file that keeps them and the present one until the next start.

use std::collections::BTreeSet;
use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};
use quipwright_lang::Error;
use quipwright_lang::facts::stable_hash;
use serde::{Deserialize, Serialize};

use super::script::Script;
use crate::cli::folder;

const FORMAT: u32 = 1;
const MOST_KEPT: usize = 50;

/// What the file holds.
#[derive(Serialize, Deserialize)]
struct StoredRuns {
    format: u32,
    present: Script,
    earlier: Vec<Script>,
    later: Vec<Script>,
}

impl StoredRuns {
    fn all(&self) -> impl Iterator<Item = &Script> {
        self.earlier.iter().chain(&self.later).chain([&self.present])
    }
}

fn fingerprint(script: &Script) -> u64 {
    stable_hash(&serde_json::json!(script).to_string())
}

/// The runs that undo and redo bring back, the nearest last.
pub(super) struct History {
    earlier: Vec<Script>,
    later: Vec<Script>,
    /// There is none if writing it could destroy what is there.
    file: Option<PathBuf>,
    /// The fingerprints of this studio's runs in the file. Any other run there is another studio's.
    own_runs: BTreeSet<u64>,
    /// Why the runs would be lost if the studio stopped now.
    pub(super) fault: Option<String>,
}

/// It is among the user's own files, since a run is no part of the project.
fn file_for(identity: &str) -> Result<PathBuf, String> {
    let folders = choose_base_strategy().map_err(|error| error.to_string())?;
    let home = folders.state_dir().unwrap_or_else(|| folders.data_dir());
    Ok(home.join("quipwright").join(format!("runs-{:016x}.json", stable_hash(identity))))
}

fn read(file: &PathBuf) -> Result<Option<StoredRuns>, String> {
    if !file.exists() {
        return Ok(None);
    }
    let unreadable = |cause: String| format!("`{}` cannot be read, so it is left as it is: {cause}", file.display());
    let bytes = std::fs::read(file).map_err(|error| unreadable(error.to_string()))?;
    match serde_json::from_slice::<StoredRuns>(&bytes).map_err(|error| unreadable(error.to_string()))? {
        stored if stored.format > FORMAT => Err(unreadable("a later version has written it".to_owned())),
        stored => Ok(Some(stored)),
    }
}

impl History {
    /// With the run that was under way when the studio last had this `identity` open.
    pub(super) fn open(identity: &str) -> (Self, Option<Script>) {
        let empty = Self { earlier: Vec::new(), later: Vec::new(), file: None, own_runs: BTreeSet::new(), fault: None };
        match file_for(identity).and_then(|file| Ok((read(&file)?, file))) {
            Ok((Some(stored), file)) => {
                let own_runs = stored.all().map(fingerprint).collect();
                let StoredRuns { present, earlier, later, .. } = stored;
                (Self { earlier, later, file: Some(file), own_runs, fault: None }, Some(present))
            }
            Ok((None, file)) => (Self { file: Some(file), ..empty }, None),
            Err(fault) => (Self { fault: Some(fault), ..empty }, None),
        }
    }

    pub(super) fn store(&mut self, present: Script) {
        if let Some(file) = self.file.clone() {
            self.fault = self.write(&file, present).err();
        }
    }

    /// Another studio's runs stay in the file as earlier ones, so that undo reaches them after a restart.
    fn write(&mut self, file: &PathBuf, present: Script) -> Result<(), String> {
        let (earlier, later) = (self.earlier.clone(), self.later.clone());
        let mut stored = StoredRuns { format: FORMAT, present, earlier, later };
        let own_runs: BTreeSet<_> = stored.all().map(fingerprint).collect();
        for script in read(file)?.iter().flat_map(StoredRuns::all) {
            let print = fingerprint(script);
            if !script.is_empty() && !self.own_runs.contains(&print) && !own_runs.contains(&print) {
                stored.earlier.push(script.clone());
            }
        }
        folder::replace_all(&[(file, serde_json::json!(stored).to_string())]).map_err(super::cause_of)?;
        self.own_runs = own_runs;
        Ok(())
    }

    /// Runs that were undone stay within reach, as earlier ones.
    pub(super) fn put_aside(&mut self, script: Script) {
        self.earlier.append(&mut self.later);
        self.earlier.extend((!script.is_empty()).then_some(script));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_KEPT));
    }

    /// Gives the run before the present one.
    pub(super) fn undo(&mut self, present: Script) -> Result<Script, Error> {
        let earlier = self.earlier.pop().ok_or_else(|| Error::new("there is no earlier run"))?;
        self.later.extend((!present.is_empty()).then_some(present));
        Ok(earlier)
    }

    pub(super) fn redo(&mut self, present: Script) -> Result<Script, Error> {
        let later = self.later.pop().ok_or_else(|| Error::new("there is no later run"))?;
        self.earlier.extend((!present.is_empty()).then_some(present));
        Ok(later)
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }
}
