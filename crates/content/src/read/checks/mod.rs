//! Checks that need all the rules, and that every load runs. They change nothing but the report.

mod formulas;
mod influences;
mod names;
mod trait_conflicts;

pub(super) use formulas::check_formulas;
pub(super) use influences::{check_influences, check_weighing};
pub(super) use names::NameChecker;
pub(super) use trait_conflicts::check_traits;
