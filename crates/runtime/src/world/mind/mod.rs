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
mod emotions;
pub(crate) mod episodes;
mod event;
mod expect;
pub(crate) mod expectations;
mod feel;
pub(crate) mod history;
pub(crate) mod journal;
pub(crate) mod memories;
mod plan_effects;
mod react;
mod suggest;
pub(crate) mod will;

use episodes::Episodes;
pub use event::Event;
use expectations::Expectations;
use journal::Journal;
pub use journal::Verb;
use memories::Memories;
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
