//! Running minds: what each character makes of an event.
//!
//! Whoever perceives an event closes the expectations that it meets, or else applies the feelings
//! and norms that match it. Those can stir emotions, open expectations and make suggestions. What
//! comes of that (an appraisal, a felt emotion, a met expectation) is an *inner* event, which the
//! same character's rules answer in turn. Last, one suggestion of each kind is chosen.

mod aftermath;
pub(crate) mod agent;
mod beliefs;
pub(crate) mod effects;
pub(crate) mod episodes;
mod event;
pub(crate) mod expect;
mod feel;
mod history;
pub(crate) mod journal;
pub(crate) mod memories;
pub(crate) mod react;
mod suggest;
pub(crate) mod will;

use std::collections::VecDeque;

use episodes::Episode;
pub use event::Event;
use expect::Expectation;
use journal::JournalEntry;
pub use journal::Verb;
use memories::EpisodicMemory;
pub use will::{Branch, Decision, Intent, Plan};

/// What a character holds besides facts: one part for each system of mind.
#[derive(Clone, Default)]
pub(crate) struct Mind {
    pub(crate) episodes: Vec<Episode>,
    /// The members of its open expectations. Each group is also an `expecting` fact.
    pub(crate) expected: Vec<Expectation>,
    /// The oldest first.
    pub(crate) journal: VecDeque<JournalEntry>,
    pub(crate) memories: Vec<EpisodicMemory>,
    pub(crate) will: will::Will,
}

/// For one more. Thousands of characters have these lists, so they grow by a little and not by double.
fn reserve_one<T>(list: &mut Vec<T>) {
    if list.len() == list.capacity() {
        list.reserve_exact(1 + list.len() / 8);
    }
}
