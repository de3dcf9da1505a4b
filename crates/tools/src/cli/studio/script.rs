//! What a writer has done, in a form that can be stored, and replayed under other rules.

use quipwright_lang::Error;
use quipwright_lang::facts::{Nanos, SECOND, fold};
use quipwright_program::Program;
use quipwright_runtime::protocol::Command;
use quipwright_runtime::world::Choice;
use serde::{Deserialize, Serialize};

use crate::rules::lines_of;
use crate::scene::command_text;

/// The longest that a cue waits for talk to end, since in some worlds it never does.
pub(super) const PATIENCE: Nanos = 300 * SECOND;

/// What a run starts from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) seed: u64,
    pub(super) locale: Option<String>,
    /// The name of the scene whose steps it began with.
    pub(super) scene: Option<String>,
}

/// A whole run, without what came of it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Script {
    pub(super) setup: Setup,
    pub(super) done: Vec<Step>,
    /// All had been said when the last of those was done.
    pub(super) ends_after_talk: bool,
    /// What was rewound over, or is left of a scene.
    pub(super) ahead: Vec<Step>,
}

/// One step of a run.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Cue(Cue),
    Wait(Nanos),
}

/// Any command but `wait`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cue {
    /// It is kept as text, since other rules may read it another way.
    pub(super) text: String,
    /// How long it may yet wait for the talk to end: 0 if it first came in mid-talk, and none until it has been done.
    pub(super) patience: Option<Nanos>,
    /// For a `choose`, the names of all that was on offer. For the `force` of a line, the ids of its rule and that rule's lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) offered: Vec<String>,
}

impl Script {
    pub(super) fn with_ahead(setup: Setup, ahead: Vec<Step>) -> Self {
        Self { setup, done: Vec::new(), ends_after_talk: false, ahead }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.done.is_empty() && self.ahead.is_empty()
    }
}

impl Step {
    pub(super) fn of(command: &Command) -> Result<Self, Error> {
        Ok(match command {
            Command::Tick { seconds, most_steps: None } => Self::Wait(seconds.duration()?.as_nanos() as Nanos),
            _ => Self::Cue(Cue { text: command_text(command)?, patience: None, offered: Vec::new() }),
        })
    }
}

/// What `choose` can take for a choice: its id if the writer gave it one. An id that was made up can change with any edit
/// to its rule, so the words are used in its place, where they are always the same and no other choice has them.
pub(super) fn lasting_name(choice: &Choice, offered: &[Choice], program: &Program) -> String {
    let line = program.line_called(&choice.id).map(|at| program.line(at)).filter(|line| !line.is_named);
    let are_fixed = line.and_then(|line| line.text.as_ref()).is_some_and(|text| text.to_string() == choice.text);
    let are_unique = offered.iter().filter(|other| fold(&other.plain_text) == fold(&choice.plain_text)).count() == 1;
    let are_one_line = choice.text.trim() == choice.text && !choice.text.contains('\n');
    let name = if are_fixed && are_unique && are_one_line { &choice.text } else { &choice.id };
    if name.parse::<usize>().is_ok() { format!("\"{name}\"") } else { name.clone() }
}

impl Cue {
    /// A choice with no id of its own has another name once it is reworded. That is known by its being the only change.
    pub(super) fn reworded<'o>(&self, name: &str, offered: &'o [String]) -> Option<&'o String> {
        let mut changed = self.offered.iter().zip(offered).filter(|(old, new)| old != new);
        let (old, new) = changed.next()?;
        (self.offered.len() == offered.len() && old == name && changed.next().is_none()).then_some(new)
    }

    /// The id that a `force` is to have now, which is another if its line has been reworded.
    pub(super) fn forced_line(&mut self, id: &str, program: &Program) -> String {
        let owner =
            program.find_line(id).map(|(rule, ..)| rule).or_else(|| program.find_rule(self.offered.first()?).ok());
        let Some(rule) = owner.map(|rule| &program.rules[rule]) else { return id.to_owned() };
        let lines = lines_of(rule, program).map(|line| line.id.to_string());
        let ids: Vec<_> = [rule.id.to_string()].into_iter().chain(lines).collect();
        let id = self.reworded(id, &ids).map_or(id, String::as_str).to_owned();
        if ids.contains(&id) {
            self.offered = ids;
        }
        id
    }
}
