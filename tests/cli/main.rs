//! The `quip` command, as a user runs it.
#![cfg(feature = "cli")]

mod browser;
mod check;
mod commands;
mod docs;
mod editor;
mod formats;
mod importer;
#[cfg(target_os = "linux")]
mod limits;
mod lines;
mod lsp;
mod mystery;
mod paths;
mod proofs;
mod round_trips;
mod running;
mod schema;
mod sheets;
mod simulate;
mod studio;
mod support;
mod valve;
#[cfg(target_os = "linux")]
mod voice;
mod writing;
mod yarn;
