//! Running minds: what each character makes of an event.
//!
//! Whoever perceives an event closes the expectations that it meets, or else applies the feelings
//! and norms that match it. Those can stir emotions, open expectations and make suggestions. What
//! comes of that (an appraisal, a felt emotion, a met expectation) is an *inner* event, which the
//! same character's rules answer in turn. Last, one suggestion of each kind is chosen.

mod aftermath;
mod beliefs;
mod episodes;
mod event;
mod expect;
mod feel;
mod history;
mod impact;
mod journal;
mod memories;
mod react;
mod suggest;
mod thinker;
pub(in crate::world) mod will;

use std::collections::VecDeque;

pub(super) use episodes::Episode;
pub use event::Event;
pub(super) use expect::Expected;
pub(super) use impact::{Act, Impact, Utility};
pub use journal::Verb;
pub(crate) use journal::{Cause, Entry, Watch};
pub(super) use memories::Recollection;
pub(super) use react::Deed;
pub(super) use thinker::name_cycle;
pub use will::{Branch, Decision, Intent, Plan};

/// What a character holds besides facts.
#[derive(Clone, Default)]
pub(super) struct Mind {
    pub(super) episodes: Vec<Episode>,
    /// The members of its open expectations. Each group is also an `expecting` fact.
    pub(super) expected: Vec<Expected>,
    /// The oldest first.
    pub(super) journal: VecDeque<Entry>,
    pub(super) memories: Vec<Recollection>,
    pub(super) will: will::Will,
}

/// For one more. Thousands of characters have these lists, so they grow by a little and not by double.
fn make_room<T>(list: &mut Vec<T>) {
    if list.len() == list.capacity() {
        list.reserve_exact(1 + list.len() / 8);
    }
}
