//! The `quip` command, as a user runs it.
#![cfg(feature = "cli")]

mod browser;
mod check;
mod commands;
mod docs;
mod editor;
mod importer;
mod lines;
mod lsp;
mod proofs;
mod running;
mod schema;
mod simulate;
mod studio;
mod support;
mod valve;
