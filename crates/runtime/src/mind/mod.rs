//! Running minds: what each character makes of an event.
//!
//! Whoever perceives an event closes the expectations that it meets, or else applies the feelings
//! and norms that match it. Those can stir emotions, open expectations and make suggestions. What
//! comes of that (an appraisal, a felt emotion, a met expectation) is an *inner* event, which the
//! same character's rules answer in turn. Last, one suggestion of each kind is chosen.

mod aftermath;
mod agent;
pub(crate) mod beliefs;
pub(crate) mod effects;
pub(crate) mod emotion;
pub(crate) mod event;
pub(crate) mod expectation;
pub(crate) mod journal;
pub(crate) mod memory;
mod plan_effects;
mod react;
mod suggest;
pub(crate) mod will;

use emotion::episodes::Episodes;
pub use event::Event;
use expectation::store::Expectations;
use journal::Journal;
pub use journal::Verb;
use memory::Memories;
use will::state::Will;
pub use will::{Branch, Decision, Intent, Plan};

/// What a character holds besides facts: one part for each system of mind.
#[derive(Clone, Default)]
pub(crate) struct Mind {
    pub(crate) episodes: Episodes,
    pub(crate) expectations: Expectations,
    pub(crate) journal: Journal,
    pub(crate) memories: Memories,
    pub(crate) will: Will,
}
