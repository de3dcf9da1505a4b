//! The example worlds: each folder of `rules/` that has a README.

use std::time::Duration;

use include_dir::Dir;
use quipwright_content::Loader;
use quipwright_lang::Error;
use quipwright_runtime::protocol::Command;
use quipwright_runtime::world::Response;
use serde_json::{Value as Json, json};

use super::file_source::FileSource;
use crate::scene::{Instruction, Recorder, Scene, read_scenes};

const LINES: usize = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// Its title, and the paragraph after that.
fn blurb(folder: &'static Dir<'static>) -> Option<(&'static str, &'static str)> {
    let (title, rest) = folder.get_file(folder.path().join("README.md"))?.contents_utf8()?.split_once('\n')?;
    Some((title.trim_start_matches('#').trim(), rest.trim().split("\n\n").next()?))
}

pub(super) fn example(examples: &'static Dir<'static>, name: &str) -> Result<FileSource, Error> {
    let folder = examples.dirs().find(|folder| folder.path().as_os_str() == name && blurb(folder).is_some());
    let folder = folder.ok_or_else(|| Error::new(format!("there is no example called `{name}`")))?;
    Ok(FileSource::Example(folder, Default::default()))
}

fn excerpt(line: &Response) -> Json {
    let deed = || line.actions().next().map(|action| format!("({})", action.name()));
    json!({ "speaker": line.speaker_name(), "text": line.plain_text().map(str::to_owned).or_else(deed) })
}

/// Plays no more of a scene than a card shows, since some scenes run for days.
fn play_opening(scene: &Scene, recorder: &mut Recorder) {
    for instruction in scene.instructions() {
        if let Instruction::Once(Command::Tick { seconds, .. }) = instruction
            && seconds.duration().is_ok_and(|wait| wait > LONGEST_WAIT)
        {
            _ = recorder.follow(&Instruction::Once(Command::tick(LONGEST_WAIT)));
            return;
        }
        let has_failed = recorder.follow(instruction).is_err();
        if has_failed || recorder.log.lines.iter().filter(|line| line.text().is_some()).count() >= LINES {
            return;
        }
    }
}

/// With the opening of the scene in which the most characters speak.
fn card(folder: &'static Dir<'static>) -> Option<Json> {
    let ((title, about), source) = (blurb(folder)?, FileSource::Example(folder, Default::default()));
    let files = source.read();
    let rulebook = Loader::of_layers(files.layers).load().ok()?;
    let scenes = files.scenes.into_iter().flat_map(|file| read_scenes(file, &rulebook).unwrap_or_default());
    let opening = |scene: Scene| {
        let mut recorder = Recorder::new(&rulebook, scene.seed.unwrap_or_default());
        play_opening(&scene, &mut recorder);
        let has_words = recorder.log.lines.iter().any(|line| line.text().is_some());
        recorder.log.lines.retain(|line| line.text().is_some() || (!has_words && line.actions().len() > 0));
        recorder.log.lines.truncate(LINES);
        let turns = recorder.log.lines.chunk_by(|earlier, later| earlier.who() == later.who()).count();
        ((has_words, turns, recorder.log.lines.len()), recorder.log.lines)
    };
    let (scene, (_, lines)) =
        scenes.map(opening).enumerate().min_by_key(|(_, (merit, _))| std::cmp::Reverse(*merit))?;
    Some(
        json!({ "name": source.name(), "title": title, "about": about, "scene": scene, "lines": lines.iter().map(excerpt).collect::<Vec<_>>() }),
    )
}

pub(super) fn cards(examples: &'static Dir<'static>) -> Json {
    examples.dirs().filter_map(card).collect()
}
