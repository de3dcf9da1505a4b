//! Conversations: who has the floor, and what falls due next.
//!
//! A conversation is an answer and all that follows from it. Everyone who has spoken in it is busy
//! while any of its lines plays.

pub mod choices;
pub mod endings;
pub mod follow_ups;
pub mod interrupt;
pub mod lines;
pub mod pace;
pub mod respond;
pub mod select;
mod speech;
pub mod under_way;
