//! Running minds: what each character makes of an event.
//!
//! Whoever perceives an event closes the expectations that it meets, or else applies the feelings
//! and norms that match it. Those can stir emotions, open expectations and make suggestions. What
//! comes of that (an appraisal, a felt emotion, a met expectation) is an *inner* event, which the
//! same character's rules answer in turn. Last, one suggestion of each kind is chosen.

mod aftermath;
pub mod agent;
mod alarms;
mod audience;
pub mod beliefs;
pub mod effects;
pub mod emotion;
mod evaluate_effects;
pub mod event;
pub mod expectation;
pub mod extension;
pub mod journal;
pub mod memory;
pub mod patterns;
mod perform;
mod practices;
mod ranking;
mod react;
mod reaction_plan;
mod shortlist;
pub mod state;
pub mod suggestion;
mod trigger_candidates;
mod trigger_guards;
mod triggers;
mod viewpoint;
pub mod will;

pub use event::Event;
pub use journal::Verb;
pub use will::{Branch, Decision, Intent, Plan};
