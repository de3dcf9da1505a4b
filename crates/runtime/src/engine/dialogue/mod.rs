//! Conversations: who has the floor, and what falls due next.
//!
//! A conversation is an answer and all that follows from it. Everyone who has spoken in it is busy
//! while any of its lines plays.

pub(crate) mod choices;
pub(crate) mod floor;
mod follow_ups;
mod interrupt;
pub(crate) mod plan;
mod respond;
pub(crate) mod select;
mod speech;
pub(crate) mod turn;
