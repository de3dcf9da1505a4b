//! The last rules that loaded, with what is wrong with the files now.

use std::cell::OnceCell;
use std::collections::HashSet;

use quipwright_content::Diagnostic;
use quipwright_lang::Error;
use quipwright_program::{LineRef, RuleId};
use serde_json::{Value as Json, json};

use super::file_source::{FileSource, Files};
use super::rules::LoadedRules;
use crate::scene::{Scene, read_scenes};

/// A project's files, the last rules that loaded from them, and its scenes.
pub(super) struct Project {
    pub(super) source: FileSource,
    pub(super) files: Files,
    pub(super) loaded: LoadedRules,
    /// Why the files as they are now do not load.
    pub(super) errors: Vec<Json>,
    /// Each with the name of its file.
    pub(super) scenes: Vec<(String, Scene)>,
    /// Why some scene files could not be read.
    pub(super) scene_faults: Vec<Diagnostic>,
    played_by_scenes: OnceCell<Played>,
}

/// What has been heard.
#[derive(Default)]
pub(super) struct Played {
    pub(super) rules: HashSet<String>,
    pub(super) lines: HashSet<(RuleId, LineRef)>,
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
                Ok(scenes) => self.scenes.extend(scenes.into_iter().map(|scene| (file.0.clone(), scene))),
                Err(faults) => self.scene_faults.extend(faults),
            }
        }
        self.files = latest;
        Some(is_reloaded)
    }

    pub(super) fn played_by_scenes(&self, seed: u64) -> &Played {
        self.played_by_scenes.get_or_init(|| {
            let mut played = Played::default();
            for result in self.scenes.iter().map(|(_, scene)| scene.run(&self.loaded.rulebook, seed)) {
                played.rules.extend(result.rules_played);
                played.lines.extend(result.lines.iter().filter_map(|line| Some((line.data().rule, line.data().line?))));
            }
            played
        })
    }

    /// Where and why `quip test` would fail the scene of this name.
    pub(super) fn failure_of(&self, name: &str, seed: u64) -> Option<Json> {
        let (file, scene) = self.scenes.iter().find(|(_, scene)| scene.name == name)?;
        let (line, cause) = scene.run(&self.loaded.rulebook, seed).failure?;
        Some(json!({ "scene": name, "file": file, "line": line, "cause": cause }))
    }
}
