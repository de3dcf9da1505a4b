//! The native half of the addon for Godot. It loads rules and passes requests to the protocol. The nodes that a game uses
//! are in GDScript, under `addons/quipwright`, and `docs/godot.md` is their manual.

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod rulebook;
mod world;

use godot::prelude::*;

struct Quipwright;

// SAFETY: this is the library's only entry point, and it adds nothing to what the `godot` crate does there.
#[gdextension]
unsafe impl ExtensionLibrary for Quipwright {}
