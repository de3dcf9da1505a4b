//! One row of the transcript on the page.

use std::collections::BTreeSet;
use std::ops::Range;

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, Nanos, to_seconds};
use quipwright_program::{Program, Rule};
use quipwright_runtime::world::{Response, World};
use serde_json::{Value as Json, json};

use crate::prover::reach::join_list;
use crate::scene::{EntryKind, Log};

/// A row, with its place in the run.
pub(super) struct Entry {
    /// The step that it came of.
    pub(super) step: usize,
    pub(super) time: Nanos,
    /// In a replay with a `trace`, those of its questions that were asked in bringing this about.
    pub(super) questions: Range<usize>,
    pub(super) content: EntryContent,
}

/// What a row holds: a command that the writer gave, or something that came of one.
pub(super) enum EntryContent {
    /// With why it was refused, if it has stopped working since it was first done.
    Command(String, Option<Error>),
    Recorded(EntryKind),
    /// What came of an event, where the rest of the transcript does not show that.
    Reactions(String),
}

impl EntryContent {
    /// Unless what the event has left in the log speaks for itself.
    pub(super) fn reactions(event: &Name, log: &Log, program: &Program) -> Option<Self> {
        let is_on_it = |rule: &Rule| event.with_kinds().any(|kind| rule.on.contains(kind));
        let rules = log.applied.iter().filter_map(|id| Some(&program.rules[program.find_rule(id).ok()?]));
        let ids: BTreeSet<_> = rules.filter(|rule| is_on_it(rule)).map(|rule| format!("`{}`", rule.id)).collect();
        let was_expected = log.thoughts.iter().any(|(_, thought)| thought.what == "met");
        let is_passed_over = ids.is_empty() && !was_expected && event.has_kind_in(&program.minds().reacted_to);
        let text = match &log.missed[..] {
            _ if !is_passed_over && !log.transcript.is_empty() => return None,
            _ if !ids.is_empty() => format!("{} applied, and nothing was said or felt", join_list(ids, "and")),
            [] => format!("no feeling or norm applies to `{event}`"),
            missed => format!("no feeling or norm applies to `{event}`, and {}", join_list(missed, "and")),
        };
        Some(Self::Reactions(text))
    }
}

impl Entry {
    /// What happened, unless this is a command.
    pub(super) fn kind(&self) -> Option<&EntryKind> {
        if let EntryContent::Recorded(kind) = &self.content { Some(kind) } else { None }
    }

    pub(super) fn line(&self) -> Option<&Response> {
        if let EntryKind::Line(line) = self.kind()? { Some(line) } else { None }
    }

    pub(super) fn to_json(&self, world: &World) -> Json {
        let mut shown = match &self.content {
            EntryContent::Command(text, refusal) => {
                json!({ "kind": "cue", "text": text, "refusal": refusal.as_ref().map(ToString::to_string) })
            }
            EntryContent::Recorded(kind) => recorded_json(kind, world),
            EntryContent::Reactions(text) => json!({ "kind": "note", "text": text }),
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
                "line": line.line(),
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
