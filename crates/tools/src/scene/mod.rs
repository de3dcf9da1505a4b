//! Writers' tests, and the text spelling of commands that they share with `quip play` and the studio.

mod beat;
mod names;
mod read;
mod run;
mod stage;
mod text;
mod write;

pub(crate) use beat::{Beat, What};
pub(crate) use names::names_in;
pub(crate) use read::{Scene, read_scenes};
pub(crate) use run::Outcome;
pub(crate) use stage::Stage;
pub(crate) use text::{HELP, Instruction, command_text, parse_command, parse_query, to_event};
pub(crate) use write::SceneText;
