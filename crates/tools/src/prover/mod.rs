//! Proofs about rules: which can play, and in what state of the world.

pub(crate) mod check;
pub(crate) mod reach;
