//! Writers' tools, which the `quip` command brings together. Games do not depend on this crate.

mod catalogue;
mod cli;
mod prover;
mod rules;
mod scene;
mod sheets;
mod talker;
mod unknown;
mod voice;
mod workbook;
mod xml;

pub use cli::{Assets, run, use_portable_search};
