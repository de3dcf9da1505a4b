//! What the reader keeps track of, apart from the contents that it builds. None of it outlives the load.

mod declared;
mod deferred;
mod events;
mod fact_uses;
mod file_set;
mod interner;
mod tasks;
mod traits;
mod variables;

pub(super) use declared::DeclaredNames;
pub(super) use deferred::{Check, DeferredChecks, NameUse};
pub(super) use events::RaisedEvents;
pub(super) use fact_uses::FactUses;
pub(crate) use file_set::{File, FileSet};
pub(super) use interner::Interner;
pub(super) use tasks::{PlanStep, Tasks};
pub(super) use traits::{TraitRule, Traits};
pub(super) use variables::VariableScope;
