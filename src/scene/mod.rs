//! Writers' tests, and the short commands that they share with `quip play`.

mod command;
mod read;
mod run;

pub(crate) use command::{Command, HELP, Stage, parse_query};
pub(crate) use read::read_scenes;
pub(crate) use run::Outcome;
