//! The `quip` command, as a user runs it.
#![cfg(feature = "cli")]

mod commands;
mod docs;
mod importer;
mod running;
mod simulate;
mod support;
mod valve;
