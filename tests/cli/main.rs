//! The `quip` command, as a user runs it.
#![cfg(feature = "cli")]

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
mod support;
mod valve;
