//! Writers' tests, and the text spelling of commands that they share with `quip play` and the studio.

mod names;
mod read;
mod recorder;
mod run;
mod text;
mod transcript;
mod write;

pub(crate) use names::names_in;
pub(crate) use read::{Scene, read_scenes};
pub(crate) use recorder::{Log, Recorder};
pub(crate) use run::SceneResult;
pub(crate) use text::{
    HELP, Instruction, command_text, parse_command, parse_query, to_event, with_yarn_variable_as_fact,
};
pub(crate) use transcript::{EntryKind, TranscriptEntry};
pub(crate) use write::SceneText;
