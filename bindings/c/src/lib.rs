//! Quipwright's C interface. `docs/c.md` is its manual, and the comments on public items become the header's.
//!
//! # Safety
//!
//! Every function has the same contract. A pointer is null, or else points to what its type says: an object from this
//! library that has not been freed, text that ends in a NUL, as many items as are counted, or room for a result. An
//! object that is passed without `const` is in use by no other call.

#![expect(clippy::missing_safety_doc, reason = "the one contract is above, and would fill the header")]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod answer;
mod direct;
mod function;
mod handles;
mod loader;
mod pointers;
mod status;
mod tick;
mod value;
#[cfg(any(target_family = "wasm", clippy))]
mod wasm;
mod world;

pub use answer::*;
pub use direct::*;
pub use function::*;
pub use handles::*;
pub use loader::*;
pub use status::*;
pub use tick::*;
pub use value::*;
pub use world::*;
