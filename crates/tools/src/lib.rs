//! Writers' tools, which the `quip` command brings together. Games do not depend on this crate.

mod cli;
mod prover;
mod rules;
mod scene;
mod sheets;
mod talker;
mod unknown;

pub use cli::{Assets, run, use_portable_search};
