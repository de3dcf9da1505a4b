//! One row of the transcript on the page.

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, Nanos, to_seconds};
use quipwright_runtime::world::World;
use serde_json::{Value as Json, json};

use crate::scene::EntryKind;

/// A row, with its place in the run.
pub(super) struct Entry {
    /// The step that it came of.
    pub(super) step: usize,
    pub(super) time: Nanos,
    /// How many questions the world's `trace` had by then, or 0 for a command.
    pub(super) questions: usize,
    pub(super) content: EntryContent,
}

/// What a row holds: a command that the writer gave, or something that came of one.
pub(super) enum EntryContent {
    /// With why it was refused, if it has stopped working since it was first done.
    Command(String, Option<Error>),
    Recorded(EntryKind),
}

impl Entry {
    /// What happened, unless this is a command.
    pub(super) fn kind(&self) -> Option<&EntryKind> {
        if let EntryContent::Recorded(kind) = &self.content { Some(kind) } else { None }
    }

    pub(super) fn to_json(&self, world: &World) -> Json {
        let mut shown = match &self.content {
            EntryContent::Command(text, refusal) => {
                json!({ "kind": "cue", "text": text, "refusal": refusal.as_ref().map(ToString::to_string) })
            }
            EntryContent::Recorded(kind) => recorded_json(kind, world),
        };
        (shown["step"], shown["time"]) = (self.step.into(), to_seconds(self.time).into());
        shown
    }
}

fn recorded_json(kind: &EntryKind, world: &World) -> Json {
    let (kind, text) = match kind {
        EntryKind::Line(line) => {
            return json!({
                "kind": "line",
                "who": line.who(),
                "speaker": line.speaker_name(),
                "text": line.text(),
                "actions": line.actions().map(|action| action.to_string()).collect::<Vec<_>>(),
                "rule": line.rule(),
                "duration": quipwright_runtime::protocol::seconds(line.duration()),
            });
        }
        EntryKind::Thought(who, trace) => {
            let name = Name::from(who.as_str());
            let (speaker, rule) = (world.rulebook.program.shown(&name, None), trace.rules.last());
            return json!({ "kind": "thought", "who": who, "speaker": speaker, "text": trace.summary(), "rule": rule });
        }
        EntryKind::ChoicesChanged => ("aside", "the choices change".to_owned()),
        EntryKind::Choice(number, text) => ("choice", format!("{number}. {text}")),
        EntryKind::Silence(event, silence) => ("silence", format!("no answer to `{event}`: {silence}")),
        EntryKind::Note { text, is_fault } => (if *is_fault { "fault" } else { "note" }, text.clone()),
        EntryKind::CutOff(who) => ("aside", format!("{who} is cut off")),
        EntryKind::TimedOut => ("aside", "time runs out".to_owned()),
    };
    json!({ "kind": kind, "text": text })
}
