#![doc = include_str!("../README.md")]

pub use quipwright_content::{Diagnostic, Fact, LoadError, Loader, Rulebook, Severity};
pub use quipwright_lang::Error;
pub use quipwright_lang::facts::{Name, Value};
pub use quipwright_runtime::analysis::{Explanation, Outcome, TermReport, Trace, Verdict};
pub use quipwright_runtime::world::{
    Action, Branch, Choice, Decision, Event, FactArg, Happening, Intent, Match, NameArg, Note, Plan, Query, Response,
    Silence, ValueArg, World,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/shipping.md")]
struct ShippingPage;
