//! Writers' tests, and the short commands that they share with `quip play`.

mod beat;
mod command;
mod names;
mod read;
mod run;
mod stage;
mod write;

pub(crate) use beat::{Beat, What};
pub(crate) use command::{Command, HELP, parse_query, to_event};
pub(crate) use names::names_in;
pub(crate) use read::{Scene, read_scenes};
pub(crate) use run::Outcome;
pub(crate) use stage::Stage;
pub(crate) use write::SceneText;
