//! What a character is trying to do.
//!
//! `state` and `intention` are what is stored. `goals` and `adopt` take goals up and end them, and `review` says which go ahead. The `planner` finds
//! ways to reach one, from authored plans and with the `searcher`. `tree` chooses among those, by what `values` says things are
//! worth and `profiles` says others will do; `choice` has the other ways of choosing. `steps` hands the chosen steps to the game.

pub(crate) mod adopt;
pub(crate) mod branch_record;
pub mod choice;
mod course;
pub(crate) mod decision;
pub mod deliberate;
pub(crate) mod endings;
mod exchange;
mod failures;
pub(crate) mod goals;
pub(crate) mod ground;
pub mod inspect;
pub mod intention;
pub(crate) mod joint_plans;
pub(crate) mod labels;
pub mod obstacles;
mod planner;
mod policy;
pub(crate) mod profiles;
mod recombine;
mod retries;
pub(crate) mod review;
pub mod schedule;
mod searcher;
pub mod state;
pub mod steps;
pub(crate) mod substitutes;
pub mod tasks;
pub(crate) mod tree;
pub(crate) mod values;

pub use choice::Intent;
pub use decision::{Branch, Decision, Plan};
