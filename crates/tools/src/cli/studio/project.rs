//! The last rules that loaded, with what is wrong with the files now.

use std::cell::OnceCell;
use std::collections::HashSet;

use quipwright_content::files::Raw;
use quipwright_content::source::Source;
use quipwright_content::{Diagnostic, Inspection, Loader, Rulebook, Severity};
use quipwright_lang::Error;
use quipwright_program::Program;
use serde_json::{Value as Json, json};

use super::file_source::{FileSource, Files};
use super::rules::SearchRow;
use crate::prover::check::check;
use crate::scene::{Scene, read_scenes};

/// Rules that loaded with no errors, with their sources and what `check` found in them.
pub(super) struct LoadedRules {
    pub(super) rulebook: Rulebook,
    pub(super) inspection: Inspection,
    pub(super) findings: Vec<Diagnostic>,
    pub(super) rows: OnceCell<Vec<SearchRow>>,
}

/// A project's files, the last rules that loaded from them, and its scenes.
pub(super) struct Project {
    pub(super) source: FileSource,
    pub(super) files: Files,
    pub(super) loaded: LoadedRules,
    /// Why the files as they are now do not load.
    pub(super) errors: Vec<Json>,
    pub(super) scenes: Vec<Scene>,
    /// Why some scene files could not be read.
    pub(super) scene_faults: Vec<Diagnostic>,
    played_by_scenes: OnceCell<HashSet<String>>,
}

/// A diagnostic, with the lines round it.
pub(super) fn with_source(diagnostic: &Diagnostic, sources: &[Source]) -> Json {
    const AROUND: usize = 2;
    let (mut shown, line) = (json!(diagnostic), diagnostic.line());
    if let Some(source) = sources.iter().find(|source| source.name == diagnostic.file() && line > 0) {
        shown["source"] = excerpt(source, line.saturating_sub(AROUND).max(1), line + AROUND);
    }
    shown
}

/// The lines of a file from `first` to `last`, both counted from 1.
pub(super) fn excerpt(source: &Source, first: usize, last: usize) -> Json {
    const WIDEST: usize = 400;
    let lines = source.text.lines().take(last).skip(first.saturating_sub(1));
    json!({ "first": first, "lines": lines.map(|line| line.chars().take(WIDEST).collect()).collect::<Vec<String>>() })
}

impl LoadedRules {
    fn load(layers: Vec<Vec<Raw>>) -> Result<Self, Vec<Json>> {
        const MOST_SHOWN: usize = 20;
        let mut inspection = Loader::of_layers(layers).inspect();
        let findings = check(&mut inspection, &|| false).unwrap_or_default();
        let errors = findings.iter().filter(|finding| finding.severity() == Severity::Error).take(MOST_SHOWN);
        let errors: Vec<_> = errors.map(|error| with_source(error, &inspection.sources)).collect();
        match inspection.rulebook.clone() {
            Some(rulebook) if errors.is_empty() => Ok(Self { rulebook, inspection, findings, rows: OnceCell::new() }),
            _ => Err(errors),
        }
    }

    pub(super) fn program(&self) -> &Program {
        &self.rulebook.program
    }
}

impl Project {
    /// If its rules are broken, it starts with none.
    pub(super) fn open(source: FileSource) -> Result<Self, Error> {
        let loaded = LoadedRules::load(Vec::new()).map_err(|_| Error::new("the engine's own packs do not load"))?;
        let (files, errors, scenes, scene_faults, played_by_scenes) = Default::default();
        let mut project = Self { source, files, loaded, errors, scenes, scene_faults, played_by_scenes };
        project.refresh();
        Ok(project)
    }

    /// Reads the files again. If any has changed, says whether other rules are now in force.
    pub(super) fn refresh(&mut self) -> Option<bool> {
        let latest = Some(self.source.read()).filter(|latest| *latest != self.files)?;
        let mut is_reloaded = false;
        if latest.layers != self.files.layers {
            match LoadedRules::load(latest.layers.clone()) {
                Ok(loaded) => (self.loaded, self.errors, is_reloaded) = (loaded, Vec::new(), true),
                Err(errors) => self.errors = errors,
            }
        }
        (self.scenes, self.scene_faults, self.played_by_scenes) = Default::default();
        for file in &latest.scenes {
            match read_scenes(file.clone(), &self.loaded.rulebook) {
                Ok(scenes) => self.scenes.extend(scenes),
                Err(faults) => self.scene_faults.extend(faults),
            }
        }
        self.files = latest;
        Some(is_reloaded)
    }

    pub(super) fn played_by_scenes(&self, seed: u64) -> &HashSet<String> {
        let played = |scene: &Scene| scene.run(&self.loaded.rulebook, seed).rules_played;
        self.played_by_scenes.get_or_init(|| self.scenes.iter().flat_map(played).collect())
    }
}
