//! Forward search for the cheapest plan. It works on a [`Problem`] of numbered slots, and knows
//! nothing of facts, characters or time.

mod landmarks;
mod problem;
mod search;

pub use problem::{Assignment, Cost, Move, Problem, Slot};
pub use search::{Progress, Search};
