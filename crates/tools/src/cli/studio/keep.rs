//! Saves a run as a scene. A file that is there is only ever added to, and only when the writer says so.

use std::path::{Path, PathBuf};
use std::time::Duration;

use quipwright_content::files;
use quipwright_lang::Error;
use quipwright_lang::facts::fold;
use quipwright_runtime::protocol::Command;
use serde_json::{Value as Json, json};

use super::entry::EntryContent;
use super::file_source::{folder_of, leads_out};
use super::project::Project;
use super::rules::LoadedRules;
use super::run::Run;
use super::script::Step;
use crate::cli::folder;
use crate::scene::{EntryKind, SceneText, command_text, read_scenes};

/// A step that no longer works did nothing, and is left out.
fn scene_text(name: &str, loaded: &LoadedRules, run: &Run) -> Result<String, Error> {
    let (mut text, mut entries) = (SceneText::new(name, run.setup.seed), run.entries.iter().peekable());
    if let Some(locale) = run.setup.locale.clone() {
        text.command(&command_text(&Command::Locale { locale })?);
    }
    for (number, step) in run.done.iter().enumerate() {
        if let Step::Wait(length) = step {
            text.command(&command_text(&Command::tick(Duration::from_nanos(*length)))?);
        }
        while let Some(entry) = entries.next_if(|entry| entry.step == number) {
            match (&entry.content, entry.kind()) {
                (EntryContent::Command(command, None), _) => text.command(command),
                (_, Some(EntryKind::Line(line))) => text.expect_line(line, loaded.has_own_id(line.rule())),
                (_, Some(EntryKind::Silence(_, silence))) => text.expect_no_answer(silence),
                _ => {}
            }
        }
    }
    Ok(text.finish())
}

fn file_name(scene: &str) -> String {
    const LONGEST: usize = 48;
    let scene = fold(scene);
    let words: Vec<_> = scene.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String =
        if words.is_empty() { "scene".to_owned() } else { words.join("-").chars().take(LONGEST).collect() };
    format!("{}.scene.yaml", crate::voice::file_name(&stem))
}

/// For a lone rule file, the one file in which `quip test` looks.
fn place_for(scene: &str, home: &Path) -> PathBuf {
    let [usual, other] = files::scenes_beside(home);
    match () {
        () if home.is_dir() => home.join(file_name(scene)),
        () if other.exists() && !usual.exists() => other,
        () => usual,
    }
}

/// What is in a file that is to be added to, which ends in a line break unless it is empty.
fn text_so_far(path: &Path, home: &Path) -> Result<Option<String>, Error> {
    let refused = |cause: &str| Error::new(format!("cannot add to `{}`: {cause}", path.display()));
    if leads_out(path, folder_of(home)) {
        return Err(refused("it is a link that leads out of the rule folder"));
    }
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = files::read(path).1.map_err(|cause| refused(&cause))?;
    let text = String::from_utf8(bytes).map_err(|_| refused("it is not in UTF-8"))?;
    Ok(Some(if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }))
}

/// The scene is run first, as `quip test` would. An example has no folder, so its scene is only returned.
pub(super) fn keep(project: &Project, run: &Run, name: &str, may_add: bool) -> Result<Json, Error> {
    let (loaded, name) = (&project.loaded, name.trim());
    if name.is_empty() || name.contains(char::is_control) {
        return Err(Error::new("give the scene a name, on one line"));
    }
    if let Some(home) = project.source.home().filter(|home| !home.exists()) {
        return Err(Error::new(format!("`{}` is no longer there; if it was renamed, rename it back", home.display())));
    }
    if !project.errors.is_empty() {
        return Err(Error::new("the rule files have errors, so `quip test` could not run this; mend them first"));
    }
    let text = scene_text(name, loaded, run)?;
    let read = |file: &str, text: &str| {
        read_scenes((file.to_owned(), Ok(text.into())), &loaded.rulebook).map_err(|faults| {
            let first = faults.first().map(|fault| format!("line {}: {}", fault.line(), fault.message()));
            Error::new(format!("`{file}` would not load, at {}", first.unwrap_or_default()))
        })
    };
    let scene = read(&file_name(name), &text)?.pop().ok_or_else(|| Error::new("there is nothing to save"))?;
    let outcome = scene.run(&loaded.rulebook, run.setup.seed);
    if let Some((_, cause)) = &outcome.failure {
        return Err(Error::new(format!("this scene would fail, so it is not saved: {cause}")));
    }
    let Some(home) = project.source.home() else { return Ok(json!({ "file": file_name(name), "text": text })) };
    let path = place_for(name, home);
    let (file, recording) = (files::name_of(&path), path.with_extension("txt"));
    let bad_recording = |cause: &str| Err(Error::new(format!("`{}` {cause}", recording.display())));
    let written = match (text_so_far(&path, home)?, text_so_far(&recording, home)?) {
        (None, None) => folder::create(&path, &text),
        (None, Some(_)) => return bad_recording("is another scene's recording; pick another name"),
        (Some(_), _) if !may_add => return Ok(json!({ "file": file, "exists": true })),
        (Some(old), recorded) => {
            let line_break = if old.contains("\r\n") { "\r\n" } else { "\n" };
            // A document of its own fits after a list in any style.
            let whole = [old, format!("---\n{text}").replace('\n', line_break)].concat();
            let is_heading = |line: &&str| line.trim_start_matches('\u{feff}').starts_with("== ");
            let sections = recorded.as_ref().map(|old| old.lines().filter(is_heading).count());
            // Recordings are paired with scenes by their order.
            let scenes = read(&file, &whole)?.len();
            if sections.is_some_and(|sections| sections + 1 != scenes) {
                return bad_recording("is out of date; run `quip test` with `--record` first");
            }
            let recorded = recorded.map(|old| (&recording, [old, outcome.recording(name)].concat()));
            folder::replace_all(&[(&path, whole)].into_iter().chain(recorded).collect::<Vec<_>>())
        }
    };
    written.map_err(|failure| Error::new(super::cause_of(failure)))?;
    Ok(json!({ "file": file, "has_layers": project.files.layers.len() > 1 }))
}
