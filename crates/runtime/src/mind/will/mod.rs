//! What a character is trying to do.
//!
//! `state` and `intention` are what is stored. `goals` adopts and ends goals, and `review` says which go ahead. `courses` finds ways to reach one, from
//! authored plans and by search. `tree` chooses among those, by what `values` says things are
//! worth and `profiles` says others will do; `choice` has the other ways of choosing. `steps` hands the chosen steps to the game.

mod choice;
mod courses;
mod decision;
mod deliberate;
mod effects;
mod goals;
mod ground;
mod inspect;
pub(crate) mod intention;
pub(crate) mod joint_plans;
mod obstacles;
mod profiles;
mod review;
pub(crate) mod schedule;
pub(crate) mod state;
mod steps;
mod substitutes;
mod tasks;
mod tree;
mod values;

pub use choice::Intent;
pub use decision::{Branch, Decision, Plan};
