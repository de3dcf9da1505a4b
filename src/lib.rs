#![doc = include_str!("../README.md")]

pub use quipwright_content::{Diagnostic, Fact, LoadError, Loader, Rulebook, Severity};
pub use quipwright_lang::facts::{Name, Value};
pub use quipwright_lang::{Error, Span};
pub use quipwright_runtime::analysis::{Explanation, Outcome, Reason, TermReport, Verdict};
pub use quipwright_runtime::world::{
    Action, Choice, Ending, FactArg, Happening, LineEnd, Match, NameArg, Note, Offer, PlanStep, Query, Response,
    Silence, UnderWay, ValueArg, World,
};
#[cfg(feature = "minds")]
pub use quipwright_runtime::{
    analysis::Trace,
    world::{Branch, Decision, Event, Intent, Plan},
};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/shipping.md")]
struct ShippingPage;
