//! Writers' tests, and the short commands that they share with `quip play`.

mod command;
mod names;
mod read;
mod run;
mod stage;

pub(crate) use command::{Command, HELP, parse_query, to_event};
pub(crate) use names::names_in;
pub(crate) use read::read_scenes;
pub(crate) use run::Outcome;
pub(crate) use stage::Stage;
