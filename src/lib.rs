#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]
// Some of the crate serves the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each layer imports only from those above it in this list.
mod error;
mod limits;

mod facts;

mod lang;

mod matcher;

mod script;

mod mind;

mod dialogue;

mod content;

mod world;

mod analysis;

mod protocol;

#[cfg(feature = "cli")]
mod scene;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use analysis::{Explanation, Outcome, TermReport, Trace, Verdict};
pub use content::{Diagnostic, Fact, LoadError, Loader, Rulebook, Severity};
pub use error::Error;
pub use facts::{Name, Value};
pub use world::{
    Action, Branch, Choice, Decision, Event, FactArg, Happening, Intent, Match, NameArg, Note, Plan, Query, Response,
    Silence, ValueArg, World,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/shipping.md")]
struct ShippingPage;
